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
    instead: set them aside with `git stash push FILE`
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
    commands: ["git stash {drop,clear}", "git reflog delete *stash*", git update-ref -d refs/stash]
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
    reason: no other branch is known to have its commits
    instead: merge or push it first; `git branch -d BRANCH` deletes only what is merged
    stops: [git branch -D unmerged, git branch -df unmerged]
    passes: [git branch -D merged, git branch --merged | grep -v main | xargs git branch -D]
  - id: move-branch
    severity: high
    commands: ["git branch {--force,-M}", git checkout -B, git switch -C, "git update-ref refs/heads/*"]
    unless: ["git branch {--delete,-D}"]
    when: unmerged-branch
    reason: no other branch has the commits that it would leave behind
    instead: keep them under another name first, with `git branch backup BRANCH`
    stops: [git branch -f unmerged main, git branch -f unmerged, git checkout -B unmerged, git switch -C unmerged main, git branch -M merged unmerged]
    passes: [git branch -f merged unmerged, git checkout -B new main, git branch -M renamed]
  - id: remove-worktree
    severity: high
    commands: [git worktree remove --force]
    when: dirty-worktree
    reason: its uncommitted changes cannot be recovered
    instead: commit or stash them there, and leave out --force
    stops: [git worktree remove --force ../tree]
    passes: [git worktree add ../new && git worktree remove --force ../new]
  - id: rewrite-history
    severity: high
    commands: ["git {filter-branch,filter-repo}", "git update-ref -d {HEAD,refs/heads/*}", git checkout-index -f -a, git read-tree --reset -u,
               git submodule deinit --force, git lfs prune --force, git lfs migrate import, "bfg --{delete,strip,replace}-*"]
    unless: [git filter-repo --analyze]
    reason: it replaces history or files wholesale
    instead: work on a copy, made with `git clone . /tmp/rewrite`
    stops: [git filter-repo --path a --invert-paths]
