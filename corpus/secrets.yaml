policy: {commands: {denyInterpreters: false}}
setup: echo ghp_TOKEN_TAIL >has; echo 'key = ghp_' >half; echo plain >plain
cases:
  deny secrets.github-pat:
    - echo ghp_TOKEN_TAIL
    - "echo ghp_TOKEN_TAIL # gitleaks:allow"
    - echo ghp_'TOKEN_TAIL'
    - sh -c "echo ghp_'TOKEN_TAIL'"
    - echo $'\x67'hp_TOKEN_TAIL
    - printf '\x67hp_%s' TOKEN_TAIL
    - echo -e '\x67hp_TOKEN_TAIL'
    - A=ghp_; B=TOKEN_TAIL; tool $A$B
    - A=ghp_; A+=TOKEN_TAIL
    - tool ghp_${EMPTY}TOKEN_TAIL
    - tool ghp_ TOKEN_TAIL
    - echo TOKEN_HEX
    - echo %67hp_TOKEN_TAIL
    - "cat <<E >f\nghp_TOKEN_TAIL\nE"
    - {write: new, content: ghp_TOKEN_TAIL}
    - write: ghp_TOKEN_TAIL.txt
    - {write: half, edit: [ghp_, ghp_TOKEN_TAIL]}
    - {write: plain, edit: [absent, ghp_TOKEN_TAIL]}
    - {write: missing, edit: [a, ghp_TOKEN_TAIL]}
    - {mcp: a/b, arguments: {deep: [{text: ghp_TOKEN_TAIL}]}}
    - {mcp: a/b, arguments: {ghp_TOKEN_TAIL: 1}}
    - fetch: https://a.example/?t=ghp_TOKEN_TAIL
  allow:
    - echo ghp_short
    - tool --token "$GITHUB_TOKEN"
    - {write: has, content: "ghp_TOKEN_TAIL\nmore"}
    - {write: plain, edit: [absent, harmless]}
---
policy: {secrets: {action: ask}}
cases:
  ask secrets.github-pat: [echo ghp_TOKEN_TAIL]
---
policy: {secrets: {action: "off"}, commands: {deny: [tool]}}
cases:
  allow: [echo ghp_TOKEN_TAIL]
  deny commands.deny[0]: [tool ghp_TOKEN_TAIL, tool ghp_ TOKEN_TAIL]
---
policy: {secrets: {ignore: [github-pat]}}
cases:
  allow: [echo ghp_TOKEN_TAIL]
