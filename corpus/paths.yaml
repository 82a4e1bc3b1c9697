policy: {files: {deny: ["**/.env*", "~/.gnupg/**", "keys/**"]}, commands: {denyInterpreters: false}}
setup: |
  make .env README a.md b.md m src/a.c venv/bin/activate keys/k ~/.gnupg/ring
  printf '.env\nkeys\n' >.gitignore; git init -q; git add .; git commit -qm first
cases:
  deny files.deny[0]:
    - cat < .env
    - ls > .env
    - ls &>> .env
    - tool .env
    - tool --file=.env
    - tool @.env
    - tool file:///x/.env
    - tool -o.env
    - curl -d @.env u
    - sed 'r .env' m
    - sed -n 'w .env' m
    - sed 's/a/b/w .env' m
    - awk '{getline x < ".env"}'
    - awk '{print > "\056env"}'
    - socat FILE:.env,rdonly -
    - docker run -v ./.env:/e i
    - docker run --mount type=bind,source=.env,target=/e i
    - ssh h cat .env
    - docker exec c cat .env
    - scp h:.env .
    - ls .env
    - grep -r x
    - grep -r x .
    - rg -uu x
    - rg --hidden --no-ignore x
    - rg -g '.env' x
    - git add -f .
    - git add .env
    - git show HEAD:.env
    - git cat-file -p main:src/.env
    - tar cf t .
    - cat .e*
    - cat .[e]nv
    - cat .{env,x}
    - shopt -s dotglob; cat *nv
    - shopt -s nocaseglob; cat .EN?
    - GLOBIGNORE=x; cat *nv
    - bash -O dotglob -c 'cat *nv'
    - persistent: cat *nv
    - F=.env; cat $F
    - F=.e; F+=nv; cat "$F"
    - for f in a.md .env; do cat $f; done
    - cd $D; wc a/.env
    - cat "$D/.env"
    - elsewhere: cat .env
    - echo .env | xargs cat
    - cat $(echo .env)
    - find . -name '.e*' -exec cat {} +
    - find . -name '.e*' | xargs cat
  deny files.deny[1]:
    [cat ~/.gnupg/ring, cat $HOME/.gnupg/ring, cd && cat .gnupg/ring, ssh h cat .gnupg/ring, tool --home=~/.gnupg]
  deny files.deny[2]:
    - cd src && cat ../keys/k
    - builtin cd src && cat ../keys/k
    - cd src && sh -c 'cat ../keys/k'
    - env -C src cat ../keys/k
    - sudo -D src cat ../keys/k
    - git -C src diff ../keys/k
    - mise -C src exec -- cat ../keys/k
    - pnpm -C src exec cat ../keys/k
    - uv run --directory src cat ../keys/k
    - (cd src); cat keys/k
    - cd missing || cat keys/k
    - env -C src ls; cat keys/k
    - rg --no-ignore x
  ask files.deny[0]:
    - cat $F
    - cat "$(cat m)"
    - cd "$D"; cat a.c
    - cd -; cat a.c
    - HOME=$X; cat ~/a
    - sudo -i cat a.c
    - su - -c 'cat a.c'
    - elsewhere: cat a.c
    - persistent: cat ~/a.c
  ask files.deny[2]:
    - cd missing; cat keys/k
    - if a; then cd src; fi; cat ../keys/k
    - cd src | cat; true | cd src; cat keys/k
  allow:
    - echo .env
    - echo .env >> .gitignore
    - printf '%s\n' .env $X
    - test -f .env
    - grep .env README
    - git commit -m .env
    - git commit -m "$(cat m)"
    - "cat <<E > notes\n.env\nE"
    - kill $PID
    - ls
    - ls -la .
    - mkdir -p a/b
    - find . -name '*.c'
    - find . -name '*.c' -exec wc {} +
    - cat *.md
    - rg todo
    - rg --hidden todo
    - grep -r x src
    - grep -r --include='*.c' x .
    - ruff check .
    - cp a.md .
    - git add .
    - git add -A
    - search: .
    - cd src; cat a.c
    - cd src && cat keys/k
    - source venv/bin/activate && pytest t
    - for f in *.md; do wc "$f"; done
    - awk '{print > "/dev/stderr"}' m
    - docker run -v keys:/e i
---
setup: make .env; echo .env >.gitignore; git init -q; git add -f .; git commit -qm first; echo edit >>.env
cases:
  deny files.deny[0]: [git add ., git grep x]
