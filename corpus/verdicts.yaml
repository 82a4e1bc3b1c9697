policy:
  files: {deny: ["**/.env*", "~/.gnupg/**", "keys/**"], ask: ["**/*.tfstate"]}
  commands: {deny: ["helm uninstall", "chmod -Rf", "wget | bash"], ask: ["cargo publish"]}
setup: make .env a.c; ln -s loop loop
cases:
  deny commands.deny[0]:
    - cargo publish; helm uninstall x
    - cat .env; helm uninstall x
    - chmod -Rf 0 a.c; helm uninstall x
    - bash -c 'helm uninstall x'
  deny commands.denyInterpreters: ["cat .env; python -c 1"]
  deny builtin.procfs: [cat .env /proc/1/environ]
  deny files.deny[0]: [cat keys/a .env, cat a.tfstate .env, cargo publish; cat .env, cat .env ghp_TOKEN_TAIL]
  ask commands.deny[0]: [helm $V]
  ask commands.ask[0]: [cargo publish]
  ask files.deny[0]: [cat "$F"]
  ask files.ask[0]: [cat a.tfstate]
  allow posture.deny-listed: [ls, {read: a.c}, {mcp: any/tool}, {fetch: "https://example.com"}]
  allow builtin.noCommand: ["# nothing", A=1, export A=1 B=2, "A=1; B=2 # two"]
  deny error.unparseable: ["echo 'open", "if true; then", "echo $(", "bash -c 'echo \"'", "a && && b"]
  deny error.tooComplex: [eval eval eval eval eval eval eval eval eval eval ls]
  deny error.unresolvablePath: [cat loop, {read: loop/x}]
  deny error.invalidAction:
    - ""
    - "a\0b"
    - read: ""
    - read: "a\0b"
    - read: ~root/x
    - {read: a.c, cwd: relative}
    - {read: a.c, workspace: relative}
    - {read: a.c, workspace: /}
    - {read: a.c, workspace: "~"}
    - {read: a.c, workspace: "~/.."}
    - mcp: a/b/c
    - mcp: /tool
  allow: [{mcp: a/b, workspace: /}]
---
policy:
  defaults: {posture: allow-listed}
  files: {allow: ["src/**"], ask: ["docs/**"]}
  commands: {allow: ["git status", "cat", "ls", "timeout", "npm run *"], ask: ["git push"]}
  mcp: {allow: [github, docs/search], ask: ["db/read_*"], deny: ["github/delete_*"]}
setup: make src/a.c docs/a.md other.c; ln -s ../other.c src/out
cases:
  allow commands.allow[0]:
    - git status
    - git status --short
    - git -C src --no-pager status
    - git status; ls src
  allow commands.allow[3]: [timeout 5 git status]
  allow commands.allow[4]: [npm run build]
  allow files.allow[0]: [{read: src/a.c}, {write: src/new.c}]
  allow mcp.allow[0]: [{mcp: github/search}]
  allow mcp.allow[1]: [{mcp: docs/search}]
  allow builtin.noCommand: [A=1]
  allow: [cat src/a.c > /dev/null]
  ask files.ask[0]: [{read: docs/a.md}]
  ask commands.ask[0]: [git push]
  ask mcp.ask[0]: [{mcp: db/read_rows}]
  deny mcp.deny[0]: [{mcp: github/delete_repo}, {mcp: GitHub/Delete_repo}]
  deny posture.allow-listed:
    - git log
    - GIT status
    - git -p status
    - git $V
    - timeout 5 git log
    - nice git status
    - git status; pwd
    - cat other.c
    - cat "$F"
    - read: other.c
    - read: SRC/a.c
    - read: src/out
    - read: src
    - mcp: docs/write
    - mcp: GitHub/search
---
policy: {commands: {allow: [ls]}}
cases:
  allow: [ls, {read: other.c}, {mcp: a/b}]
  deny posture.allow-listed: [pwd]
