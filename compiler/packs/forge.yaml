name: forge
description: Lasting changes on code forges and package registries
rules:
  - id: delete-repository
    severity: critical
    commands: ["{gh,glab} repo delete", "gh api {-X,--method} DELETE {,/}repos/*/*", "curl -X DELETE *api.github.com/repos/*/*"]
    unless: ["{gh,curl} ... *repos/*/*/?*"]
    reason: its issues, pull requests and settings go with it
    instead: leave that to the user; `gh repo view` shows it
    stops: [gh repo delete acme/app --yes, gh api -X DELETE repos/acme/app]
  - id: api-delete
    severity: high
    commands: ["{gh,glab} api {-X,--method} DELETE", "curl -X DELETE {*api.github.com/*,*/api/v4/projects/*}"]
    unless: ["{gh,curl} ... {*/comments/*,*/labels/*,*/reactions/*,*/requested_reviewers,*/caches*}"]
    reason: it removes something from the forge, such as branch protection
    instead: leave that to the user
    stops: [gh api -X DELETE repos/acme/app/branches/main/protection]
    passes: [gh api -X DELETE repos/acme/app/issues/comments/7]
  - id: settings
    severity: high
    commands: ["gh repo edit --visibility public", "gh api ... {private=false,visibility=public}", "gh repo archive", "gh repo deploy-key add",
               "{gh,glab} release {delete,delete-asset}", "{gh,glab} {secret,variable} {delete,remove}", "gh repo create --public {--source,--push}",
               gh pr merge --admin, gh repo rename, "gh api {-X,--method} {PUT,POST} {*/collaborators/*,*/transfer}", "gh {issue,project} delete", "gh ssh-key {add,delete}"]
    reason: it changes what others rely on or can see, and is hard to undo
    instead: leave that to the user
    stops: [gh repo edit --visibility public, gh release delete v1, gh secret delete TOKEN]
    passes: [gh pr create --fill, gh secret list, gh run view 7]
  - id: publish
    severity: high
    commands: ["{npm,pnpm,yarn,bun} {publish,unpublish,deprecate}", yarn npm publish, "cargo {publish,yank}", twine upload,
               "{poetry,uv,flit,hatch,pdm,lerna,changeset} publish", "gem {push,yank}", dotnet nuget push,
               "{mvn,mvnw} ... deploy", "{gradle,gradlew} ... publish", "{dart,flutter} pub publish", "{deno,jsr,vsce} publish", mix hex.publish,
               "npm {owner,dist-tag} {rm,remove}", "npm owner add", "cargo owner {--add,--remove}", pod trunk push]
    unless: [cargo publish -n]
    reason: a published version cannot be taken back, and others depend on a withdrawn one
    instead: rehearse it with --dry-run, and leave the release to the user
    stops: [npm publish, cargo yank --version 1.0.0, python -m twine upload dist/*]
    passes: [npm pack, npm run publish-docs]
