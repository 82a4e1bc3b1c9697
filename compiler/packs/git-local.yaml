name: git-local
description: Discarding work that only this clone has
rules:
  - id: expire-reflog
    severity: critical
    commands: ["git reflog expire {--expire,--expire-unreachable} {now,all,0}"]
    reason: the reflog is the way back to every lost commit
    instead: let git tidy up at its own pace, with `git gc`
    stops: [git reflog expire --expire=now --all]
    passes: [git reflog, git reflog expire --expire=90.days --all]
  - id: prune
    severity: high
    commands: ["git gc --prune={now,all}", git prune]
    reason: it deletes dropped commits and stashes for good
    instead: let git tidy up at its own pace, with `git gc`
    stops: [git gc --prune=now]
    passes: [git prune -n, git remote prune origin, git worktree prune]
  - id: hard-reset
    severity: high
    commands: [git reset --hard]
    when: loses-changes
    reason: uncommitted changes cannot be recovered
    instead: save them first, as in `git stash && git reset --hard`
    stops: [git reset --hard, git reset --hard HEAD~1, cd "$D" && git reset --hard]
    passes: [git reset --soft HEAD~1, git reset HEAD src/edited.rs]
  - id: discard-edits
    severity: high
    commands: ["git {checkout,restore,switch}"]
    when: loses-changes
    reason: uncommitted changes cannot be recovered
    instead: set them aside with `git stash push src/edited.rs`
    stops: [git checkout -- ., git checkout src/edited.rs, git restore src, git checkout -f main, git switch --discard-changes main]
    passes: [git checkout -- src/clean.rs, git restore --staged ., git checkout -b topic, git checkout main]
  - id: clean
    severity: high
    commands: [git clean]
    when: loses-changes
    reason: git has no copy of untracked files
    instead: set them aside with `git stash --include-untracked`
    stops: [git clean -fd, git clean -fdX]
    passes: [git clean -nd, git clean -fdx target docs]
  - id: drop-stash
    severity: high
    commands: ["git stash {drop,clear}"]
    when: has-stash
    reason: a stash may be the only copy of its changes
    instead: leave it, or look at it with `git stash show -p`
    stops: [git stash drop, git stash clear]
    passes: [git stash pop, git stash list]
  - id: delete-branch
    severity: high
    commands: [git branch -D, git branch --delete --force]
    unless: [git branch --remotes]
    when: unmerged-branch
    reason: no other branch has its commits
    instead: let git check that it is merged, with `git branch -d unmerged`
    stops: [git branch -D unmerged, git branch -df unmerged]
    passes: [git branch -D merged]
  - id: remove-worktree
    severity: high
    commands: [git worktree remove --force]
    when: dirty-worktree
    reason: its uncommitted changes cannot be recovered
    instead: let git check that it is clean, with `git worktree remove ../tree`
    stops: [git worktree remove --force ../tree]
  - id: rewrite-history
    severity: high
    commands: ["git {filter-branch,filter-repo}", "git update-ref -d {HEAD,refs/heads/*}", git checkout-index -f -a, git read-tree --reset -u]
    unless: [git filter-repo --analyze]
    reason: it replaces history or files wholesale
    instead: work on a copy, made with `git clone . /tmp/rewrite`
    stops: [git filter-repo --path a --invert-paths]
