name: git-remote
description: Rewriting or deleting what others have pulled
rules:
  - id: protected-branch
    severity: critical
    commands: ["git push {--force,--delete,--prune}"]
    when: protected-branch
    reason: it rewrites or deletes a branch that everyone builds on
    instead: push a new branch and open a pull request, as in `git push origin HEAD:fix`
    stops: [git push -f origin main, git push origin +HEAD:master, "git push origin :main", git push --mirror]
    passes: [git push origin main, git push origin --delete topic, git push -nf origin main]
  - id: force-push
    severity: high
    commands: [git push --force, gh repo sync --force]
    reason: it overwrites whatever others have pushed
    instead: use `git push --force-with-lease`
    stops: [git push -f, git push origin +topic]
  - id: lease-on-protected
    severity: high
    commands: [git push --force-with-lease]
    when: protected-branch
    reason: it rewrites a branch that everyone builds on
    instead: add a commit that undoes the change, with `git revert HEAD`
    stops: [git push --force-with-lease origin main]
    passes: [git push --force-with-lease origin topic]
  - id: delete-tag
    severity: high
    commands: [git push --delete]
    when: tag
    reason: releases and builds refer to published tags
    instead: publish a new tag, as in `git tag v1.0.1`
    stops: [git push origin --delete v1.0.0, "git push origin :refs/tags/old"]
    passes: [git push --tags, git tag -d v1.0.0]
