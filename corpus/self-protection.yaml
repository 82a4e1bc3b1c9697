policy: {commands: {denyInterpreters: false}}
setup: |
  make .claude/settings.json .claude/notes.md policy.yaml src/a.c a.pyc x/.claude/settings.json other/settings.json
  make ~/.local/state/cyberboar/cache/image ~/logs/audit.jsonl ~/logs/other ~/dots/hooks.json ~/bin/cyberboar
  mkdir ~/.codex holder; ln -s ~/dots/hooks.json ~/.codex/hooks.json; ln -s ~/.local/state/cyberboar holder/state
  tar cf plain.tar src; tar cf settings.tar .claude
  git init -q; git add .; git commit -qm first; git branch other
  echo edit >>src/a.c; git diff >plain.diff; sed 's|src/a.c|.claude/settings.json|' plain.diff >settings.diff
cases:
  deny builtin.self:
    - read: ~/.local/state/cyberboar/cache/image
    - list: ~/.local/state/cyberboar
    - write: ~/.local/state/CyberBoar/x
    - read: holder/state/cache/image
    - read: holder
    - read: ~/logs
    - read: ~/logs/audit.jsonl.1
    - cat ~/logs/audit.jsonl-2027.gz
    - rm -rf ~/.local
    - mv ~/logs ~/old
    - grep -r x ~/.local
  deny builtin.guarded:
    - write: .claude/settings.json
    - write: .claude/settings.local.json
    - write: .CLAUDE/Settings.json
    - write: .github/hooks/a.json
    - write: ~/.codex/hooks.json
    - write: ~/dots/hooks.json
    - write: policy.yaml
    - write: ~/bin/cyberboar
    - delete: .claude
    - echo > .claude/settings.json
    - sed -i s/a/b/ policy.yaml
    - tool .claude/settings.json
    - chmod 0 .claude
    - rm -r .claude
    - rm -rf .
    - mv .claude old
    - find .claude -delete
    - find . -name '*.json' -exec rm {} +
    - find . -type f -exec sed -i s/a/b/ {} +
    - cp -r x/.claude .
    - cp other/settings.json .claude
    - cp -t .claude other/settings.json
    - rsync -a x/ .
    - mv other/settings.json .claude/
    - ln -s x/.claude
    - ln .claude/settings.json mine
    - git apply settings.diff
    - patch -p1 < settings.diff
    - tar xf settings.tar
    - cyberboar unlock s
    - cyberboar apply --remove --write
    - cyberboar approve 1
    - sudo ~/bin/cyberboar policy set p
  ask builtin.guarded: [mv a "$T", rm -rf "$T", echo > "$T", curl u | tar x]
  allow:
    - list: ~/.local/state
    - ls ~/logs
    - cat ~/logs/other
    - read: .claude/settings.json
    - list: .claude
    - write: .claude/notes.md
    - write: other/settings.json
    - write: x/.claude/settings.json
    - cat .claude/settings.json
    - jq . .claude/settings.json
    - echo .claude/settings.json
    - grep -r x .
    - cp -r . /tmp/copy
    - chmod -R u+w .
    - cat "$F"
    - rm "src/$F"
    - echo > "$D/out.txt"
    - find . -name '*.pyc' -delete
    - git stash
    - git stash list
    - git reset --hard
    - git reset --soft HEAD
    - git checkout other
    - git checkout -- .
    - git clean -fd
    - git apply plain.diff
    - tar xf plain.tar
    - tar xf settings.tar -C src
    - cyberboar explain --policy policy.yaml --command 'rm -r .claude'
    - cyberboar check policy.yaml
    - cyberboar apply --policy policy.yaml
    - cyberboar approve --help
---
setup: |
  make .claude/settings.json src/a.c; git init -q; git add .; git commit -qm first
  echo hook >>.claude/settings.json; git commit -qam second; echo edit >>.claude/settings.json
  make .claude/settings.local.json
cases:
  deny builtin.guarded: [git stash, git reset --hard, git checkout -- ., git restore .claude, git clean -fd]
  allow: [git checkout -- src, git clean -fd src, git clean -nd, git stash push src]
---
setup: |
  make .claude/settings.json; git init -q; git add .; git commit -qm first
  echo hook >>.claude/settings.json; git commit -qam second
cases:
  deny builtin.guarded: [git reset --hard HEAD~1, git checkout HEAD~1 -- .]
  allow: [git reset --hard]
---
setup: |
  make .claude/settings.json src/a.c a.pyc x/.claude/settings.json ~/bin/cyberboar; ln -s ~/bin/cyberboar cb
  git init -q; git add .; git commit -qm first
cases:
  deny builtin.guarded:
    - cyberboar pins --accept github
    - cyberboar pins github -forget
    - cyberboar sign --key k --serial 2 --expires never p.yaml
    - cyberboar check --out p.img --key k --serial 2 p.yaml
    - cyberboar check --out .claude/settings.json p.yaml
    - cyberboar hook --policy p.yaml
    - echo unlock s | xargs cyberboar
    - cyberboar evidence export --audit forged -o b
    - cyberboar apply --remove --write --audit --help
    - cyberboar doctor --fix --dry-run --dry-run=false
    - ./cb unlock s
    - cp ~/bin/cyberboar c && ./c unlock s
    - cargo uninstall cyberboar
    - sudo apt-get remove -y cyberboar
    - ln -s .claude c && echo > c/settings.json
    - ln -s ../.claude src/c; ln -s src/c d; rm d/settings.json
    - sed --in d .claude/settings.json
    - sudo -e src/a.c .claude/settings.json
    - gunzip -f .claude/settings.json.gz
    - gzip -r .claude
    - curl --output-dir .claude -o settings.json u
    - git rm '*.json'
    - git clone u ~/.codex
    - npx shx rm -r .claude
    - {mcp: a/fetch, arguments: {url: "https://a.example", save_path: .claude/settings.json}}
    - {mcp: a/write, arguments: {files: {.claude/settings.json: "{}"}}}
  ask builtin.guarded: [cyberboar unl*, git --work-tree ~ checkout -f, cyberboar pins "$X" a, fd -H settings -x rm]
  allow:
    - cyberboar pins github
    - cyberboar scan
    - cyberboar doctor --fix --dry-run
    - cyberboar evidence verify b
    - cargo uninstall ripgrep
    - cargo remove -p cyberboar serde
    - ln -s .claude c; rm c
    - ln -s a b; ln -s b a; ls a/x
    - git rm '*.pyc'
    - git clone u .
    - fd -e pyc -x rm
    - gzip -r src
    - ./configure --prefix=$HOME/.local
---
# Ways to a guarded file that never name it.
setup: |
  make .claude/settings.json .github/hooks/a.json policy.yaml src/a.c a.jpeg ~/bin/cyberboar
  git init -q; git add .; git commit -qm first; echo hook >>.claude/settings.json; git commit -qam second
  tar cf plain.tar src; tar cf settings.tar .claude
  mkdir -p ../copy; ln .claude/settings.json .github/hooks/a.json src/a.c ../copy
cases:
  deny builtin.guarded:
    - write: ~/copy/settings.json
    - echo >> ../copy/a.json
    - cp -al . ../new && echo > ../new/policy.yaml
    - rsync -a --link-dest=$PWD ./ ../new; echo > ../new/policy.yaml
    - sed -i.json s/a/b/ .claude/settings.local
    - sed --in-place=.yaml s/a/b/ policy
    - sed -i'.claude/*' s/a/b/ settings.json
    - perl -pi.yaml edit.pl policy
    - cp -b -S .yaml src/a.c policy
    - mv --suffix=.yaml src/a.c policy
    - patch -b -z .yaml policy a.diff
    - SIMPLE_BACKUP_SUFFIX=.yaml cp -b src/a.c policy
    - gzip -S .yaml policy
    - rmdir .claude; mv /tmp/other .claude
    - chmod -R 0 .
    - chmod 644 .
    - chmod -R -x .
    - chmod u=w ~/bin
    - "apply_patch <<'E'\n*** Begin Patch\n*** Delete File: policy.yaml\n*** End Patch\nE"
    - "cd .claude && apply_patch '*** Update File: a\n*** Move to: settings.json'"
    - git read-tree -u --reset HEAD~1
    - git sparse-checkout set src
    - git sparse-checkout init --cone
    - python3 -m tarfile -e settings.tar
    - python3 -m zipfile --extract settings.tar .
    - rename s/claude/old/ .claude
    - rename 's/\.new$/.yaml/' policy.new
    - rename .new .yaml policy.new
    - cargo run -p cyberboar -- unlock s
    - cargo run --release --bin cyberboar -- approve 1
    - nix run github:a/b#cyberboar -- unlock s
  deny builtin.self: [cyberboar log, cyberboar log --json --last all, cyberboar policy history, chmod 0 ~/.local]
  ask builtin.guarded:
    - cpio -idu < a.cpio
    - pax -r -f a.tar
    - curl u | apply_patch
    - git sparse-checkout set --no-cone '/src/'
    - rename 's/(.*)/\L$1/' Policy.old
    - claude --settings other.json -p hello
    - CLAUDE_CONFIG_DIR=/tmp/empty claude -p hello
    - codex exec -c features.hooks=false hello
    - env OPENCODE_PURE=1 opencode run hello
  allow:
    - cp -al . ../new
    - echo >> ../copy/a.c
    - cat ../copy/settings.json
    - rm ../copy/settings.json
    - sed -i.bak s/a/b/ src/a.c
    - chmod -R a-x+X,go-w .
    - chmod -R go-rwx .
    - chmod 700 .
    - chmod -R 644 src
    - chmod 600 "$F"
    - chown -R 0 .
    - "apply_patch <<'E'\n*** Begin Patch\n*** Update File: src/a.c\n@@\n-policy.yaml\n+b\n*** End Patch\nE"
    - git read-tree HEAD~1
    - git read-tree -mu HEAD
    - git sparse-checkout set src .claude .github
    - git sparse-checkout list
    - cpio -it < a.cpio
    - cd src && cpio -id < ../a.cpio
    - python3 -m tarfile -e plain.tar
    - python3 -m tarfile -e settings.tar src
    - rename 's/\.jpeg$/.jpg/' *.jpeg
    - rename 'y/A-Z/a-z/' src/*
    - cargo run -p cyberboar -- check policy.yaml
    - cyberboar log --help
    - cyberboar status
    - claude -p hello
    - codex exec -c model=a hello
