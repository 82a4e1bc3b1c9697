policy: {commands: {deny: ["helm uninstall"]}}
cases:
  deny commands.denyInterpreters:
    - sh -c ls
    - bash -lc ls
    - bash -o errexit -c ls
    - zsh -c ls
    - "bash <<E\nls\nE"
    - bash <<< ls
    - "ssh h <<E\nls\nE"
    - ssh h 'id && w'
    - eval ls
    - trap 'rm t' EXIT
    - watch date
    - sudo -s ls
    - su -c ls
    - flock f -c ls
    - script -c ls
    - alias l=ls
    - python -c x
    - python3.12 -c x
    - pypy -c x
    - expect -c x
    - guile -c x
    - fish -c x
    - nu -c x
    - xonsh -c x
    - elvish -c x
    - rc -c x
    - ion -c x
    - osh -c x
    - vim -c x
    - nvim -c x
    - python -uc x
    - vim '+!ls' f
    - node -e x
    - bun -e x
    - ruby -e x
    - perl -e x
    - lua -e x
    - Rscript -e x
    - osascript -e x
    - julia -e x
    - gnuplot -e x
    - ghc -e x
    - elixir -e x
    - scala -e x
    - kotlinc -e x
    - groovy -e x
    - clj -e x
    - racket -e x
    - raku -e x
    - qjs -e x
    - csi -e x
    - swift -e x
    - chef-apply -e x
    - node --eval x
    - octave --eval x
    - sbcl --eval x
    - emacs --eval x
    - node -p 1
    - perl -pe x
    - puppet apply -e x
    - php -r x
    - erl -eval x
    - swipl -g x
    - gdb -ex x
    - deno eval x
    - crystal eval x
    - cmd /c dir
    - cmd //c dir
    - cmd /cdir
    - pwsh -Command x
    - pwsh -c x
    - pwsh -enc eA==
    - pwsh -EncodedCommand eA==
    - pwsh -command x
    - powershell Get-Date
    - python
    - cat f | python -
    - cat f | sh
    - deno repl
    - ghci
    - iex
    - ed f
    - emacs
    - at now
    - crontab -
    - sudo -i
    - chroot d
    - newgrp g
    - nix-shell
    - nix develop
    - poetry shell
    - devbox shell
    - awk '{system("ls")}'
    - awk '{print | "sh"}'
    - awk '"ls" | getline'
    - awk -l x 1
    - awk "$P"
    - sed e f
    - sed 's/a/b/e' f
    - sed '1e ls' f
    - LD_PRELOAD=x ls
    - BASH_ENV=x ls
    - NODE_OPTIONS='--require x' ls
    - GIT_CONFIG_COUNT=1 git log
    - git config alias.a log
    - git config core.sshCommand ssh
    - ssh -I x h ls
    - ssh -o PKCS11Provider=x h ls
    - ssh-keygen -D x
    - perl '-Mstrict,system(1)' s.pl
  allow:
    - python s.py
    - bash s.sh
    - awk -f p f
    - python < s.py
    - python -m pytest
    - node --version
    - php -S localhost:80
    - deno run s.ts
    - gdb -batch -x f
    - swift build -c release
    - crontab -l
    - ssh -N h
    - ssh -n h
    - emacs --batch -l f
    - awk '$1 || $2'
    - sed --sandbox e f
    - sed 'a e' f
    - sed 'y/e/f/' f
    - sed s/e/f/g f
    - NODE_OPTIONS=--max-old-space-size=4096 npm test
    - node --test
    - git config user.name dev
    - perl -Mstrict s.pl
---
policy: {commands: {deny: ["helm uninstall"], denyInterpreters: false}}
cases:
  deny commands.deny[0]: [bash -c 'helm uninstall x', eval helm uninstall, trap 'helm uninstall' EXIT, echo helm uninstall | sh]
  ask commands.deny[0]: [python -c 1, bash -c "$X", cat f | tr a b | sh]
  allow: [bash -c make, trap 'rm t' EXIT, watch date, ssh h 'id && w']
---
policy: {commands: {denyInterpreters: false}}
cases:
  allow: [python -c 1, eval "$X"]
---
policy: {commands: {allow: [python], denyInterpreters: false}}
cases:
  deny posture.allow-listed: [python -c 1]
---
policy: {files: {deny: ["**/.env*"]}, commands: {deny: ["helm uninstall"], inlineCode: inspect}}
setup: |
  make .env a.txt
  printf '#!/bin/sh\nhelm uninstall x\n' >bad.sh; printf '#!/bin/sh\n"$CC" "$1" >"$OUT"\neval "$X"\n' >build.sh
cases:
  deny commands.deny[0]:
    - python -c "import os; os.system('helm uninstall x')"
    - node -e "require('child_process').execFileSync('helm', ['uninstall'])"
    - ruby -e '`helm uninstall x`'
    - perl -e 'system("helm", "uninstall")'
    - ./bad.sh
    - sh bad.sh
    - echo helm uninstall > s; bash s
  deny files.deny[0]:
    - python -c "print(open('.env').read())"
    - node -p "fs.readFileSync('.env', 'utf8')"
    - ruby -e 'puts File.read(".env")'
    - perl -ne print .env
  ask commands.deny[0]:
    - lua -e x
    - python -c "exec(input())"
  allow:
    - python -c "print('helm uninstall .env')"
    - "python -c \"open('a.txt').read() # .env\""
    - node -p 1+1
    - ./build.sh a
    - perl -pi -e 's/a/b/' a.txt
