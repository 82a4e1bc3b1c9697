# Scripts that a command runs.
policy: {mode: balanced, files: {deny: ["**/.env*"]}, commands: {deny: [helm uninstall]}}
setup: |
  make .env src/a.c
  # Following every value of these loops takes more work than a script is given.
  involved() { for n in {1..40}; do echo "for a in 1 2 3 4 5 6 7 8; do for b in 1 2 3 4 5 6 7 8; do
    for c in 1 2 3 4 5 6 7 8; do echo $n \$a \$b \$c; done; done; done"; done; }
  padding() { head -c 5000000 /dev/zero | tr '\0' '#' | fold -w 999; echo; }
  { involved; echo 'say() { echo "$@"; }; say .; cd "$D" || exit; rm -rf ./*'; } >involved.sh
  { involved; echo 'tool=helm; $tool uninstall a'; } >late.sh
  { involved; echo 'show() { cat .env; }; show'; } >late-function.sh
  { padding; echo 'helm uninstall a'; } >padded.sh
  { echo 'helm uninstall a'; padding; } >early.sh
  { echo 'tail -n +3 "$0" >/tmp/payload; exit 0'; echo '(((('; padding; } >installer.sh
  printf 'ls\nfor x (a) helm uninstall $x\n' >other-dialect.sh
  echo 'helm uninstall a' | tee cat gradlew plain.sh ~/plain.sh ../../plain.sh >/dev/null
  echo 'print(open(".env").read())' | tee app.py ../../read.py >/dev/null
  echo 'print(1)' >../../print.py
  echo 'export A=1' >setup.sh
  make ~/.tool/init.sh; cp plain.sh ~/.tool/init.sh
cases:
  deny commands.deny[0]:
    - bash late.sh
    - bash early.sh
    - source plain.sh
    - ./cat README
    - ./gradlew build
    - sh ~/plain.sh
    - sh ../../plain.sh
  deny files.deny[0]: [./late-function.sh, python3 ../../read.py]
  ask commands.deny[0]: [bash padded.sh, zsh other-dialect.sh]
  allow:
    - ./involved.sh
    - for n in 1 2 3; do ./involved.sh; done
    - sh installer.sh
    - source setup.sh
    - source ~/.tool/init.sh
    - python3 app.py
    - python3 ../../print.py
    - bash missing.sh
---
policy: {mode: balanced}
cases:
  allow: [bash padded.sh]
---
policy: {mode: strict}
cases:
  ask commands.denyInterpreters: [bash padded.sh]
  allow: [sh installer.sh]
---
# An allow rule names a program, not any file of that name.
policy: {commands: {allow: [cat, cp, pytest, eslint, gradlew, rails, check.sh]}}
setup: make cat bin/cat bin/rails scripts/check.sh
cases:
  deny posture.allow-listed:
    - ./cat a
    - bin/cat a
    - /tmp/x/cat a
    - /tmp/x/bin/cat a
    - /usr/bin/../../tmp/cat a
    - ~/.cache/cat a
    - '"$D/cat" a'
    - /tmp/check.sh
    - PATH=bin:$PATH cat a
    - export PATH=.; cat a
    - cp a ~/bin/cat; ~/bin/cat
  allow:
    - /bin/cat a
    - /opt/homebrew/bin/pytest
    - ~/.local/bin/pytest
    - .venv/bin/pytest
    - node_modules/.bin/eslint src
    - ./gradlew build
    - bin/rails test
    - scripts/check.sh
    - PATH=bin:$PATH pytest
