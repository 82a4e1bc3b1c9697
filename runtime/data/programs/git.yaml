# git. Every built-in subcommand has a row, since one without is looked up as an alias.

git:
  reader: git
  chdir: -C
  git-setting: -c
  list: --git-dir --work-tree
  text: --namespace --attr-source
  unknown: --exec-path --config-env
  flag: -P|--no-pager -p|--paginate --bare --no-optional-locks --no-replace-objects --literal-pathspecs
    --glob-pathspecs --noglob-pathspecs --icase-pathspecs --no-advice

git add|stage:
  operands: read
  traits: git-ignores
  no-ignore: -f|--force
  list-only: -n|--dry-run
  operand-list: --pathspec-from-file
  text: --chmod
  flag: -A|--all|--no-ignore-removal -u|--update -p|--patch -N|--intent-to-add -v|--verbose -i -e --renormalize
git commit:
  operands: read
  traits: tracked skips-unchanged
  text: -m|--message -c|--reedit-message -C|--reuse-message --author --date --fixup --squash --cleanup --trailer
  read: -F|--file -t|--template --pathspec-from-file
  flag: -a|--all -n|--no-verify -s|--signoff -S|--gpg-sign -q|--quiet -v|--verbose -e|--edit -i|--include -o|--only
    -u|--untracked-files --amend --no-edit --allow-empty --allow-empty-message --no-gpg-sign --dry-run
git status: {operands: list, flag: -s|--short -b|--branch -u|--untracked-files -v -z --porcelain --ignored}
git rm:
  operands: delete
  traits: tracked shallow
  recursive: -r
  dry-run: -n|--dry-run --cached
  operand-list: --pathspec-from-file
  flag: -f|--force -q|--quiet --ignore-unmatch
git mv: {reader: move, flag: -f|--force -k -v|--verbose, dry-run: -n|--dry-run}
git clean:
  reader: git-clean
  dry-run: -n|--dry-run
  exclude: -e|--exclude
  flag: -f|--force -d -x -X -i|--interactive -q|--quiet
git stash:
  reader: git-stash
  text: -m|--message
  read: --pathspec-from-file
  flag: -u|--include-untracked -a|--all -k|--keep-index -S|--staged -p|--patch -q|--quiet --index --no-keep-index
git reset:
  reader: git-reset
  read: --pathspec-from-file
  flag: --hard --soft --mixed --merge --keep -q|--quiet -p|--patch -N|--intent-to-add --recurse-submodules
git checkout:
  reader: git-checkout
  text: -b -B --orphan --conflict
  read: --pathspec-from-file
  flag: -f|--force -d|--detach -t|--track -m|--merge -p|--patch -q|--quiet -2|--ours -3|--theirs -l --no-track
git switch:
  reader: git-checkout
  text: -c|--create -C|--force-create --orphan --conflict
  flag: -f|--force|--discard-changes -d|--detach -t|--track -m|--merge -q|--quiet --no-track
git restore:
  reader: git-restore
  text: -s|--source --conflict
  read: --pathspec-from-file
  flag: -S|--staged -W|--worktree -p|--patch -m|--merge -q|--quiet -2|--ours -3|--theirs
git config:
  reader: git-config
  operands: text
  use: -f|--file
  revision: --blob
  text: -t|--type --default --comment --value
  flag: --global --system --local --worktree --get --get-all --get-regexp --get-urlmatch -l|--list -e|--edit --add
    --replace-all --unset --unset-all --rename-section --remove-section --show-origin --show-scope --name-only --bool
    --int --path --all -z|--null
git apply:
  reader: patch
  operands: read
  text: -p --directory -C --exclude --include --whitespace
  write: --build-fake-ancestor
  flag: --check --stat --numstat --summary --apply --cached --index -3|--3way -R|--reverse -v|--verbose --reject
    --unsafe-paths
git am:
  reader: patch
  operands: read
  text: -p --directory -C --exclude --include --whitespace --patch-format --quoted-cr
  flag: -3|--3way -s|--signoff -c|--scissors -k|--keep -i -q --abort --continue --skip --quit --show-current-patch

git push:
  reader: git-push
  operands: remote text
  remote: --repo
  command: --receive-pack|--exec
  text: -o|--push-option --recurse-submodules
  dry-run: -n|--dry-run
  flag: -f|--force --force-with-lease --force-if-includes -d|--delete --mirror --all|--branches --tags --follow-tags
    --prune -u|--set-upstream --no-verify --atomic --signed -q|--quiet -v|--verbose --porcelain --progress
git fetch:
  operands: remote text
  command: --upload-pack
  text: --depth --deepen --shallow-since --shallow-exclude --filter --refmap -j|--jobs -o|--server-option
    --negotiation-tip
  flag: -f|--force -p|--prune -P|--prune-tags -t|--tags --all --unshallow -q|--quiet -v|--verbose --dry-run
git pull:
  operands: remote text
  command: --upload-pack
  text: --depth -s|--strategy -X|--strategy-option --cleanup --shallow-since --shallow-exclude --deepen --refmap
    -o|--server-option --negotiation-tip
  flag: -f|--force -r|--rebase --no-rebase --ff-only --no-ff --no-edit --autostash -p|--prune --all -q|--quiet -v
git clone:
  operands: remote modify
  traits: shallow
  command: -u|--upload-pack
  git-setting: -c|--config
  read: --template
  list: --reference --reference-if-able --separate-git-dir
  text: -b|--branch -o|--origin -j|--jobs --depth --filter --shallow-since --shallow-exclude --revision --ref-format
    --server-option
  flag: --mirror --recursive|--recurse-submodules --single-branch --sparse -n|--no-checkout -q|--quiet -v -l -s
  url: --bundle-uri
git ls-remote: {operands: remote text, command: --upload-pack|--exec, text: --sort, flag: -h|--heads -t|--tags -q}
git fetch-pack: {operands: remote text, command: --upload-pack --receive-pack --exec}
git send-pack: {like: git fetch-pack, runs: git push}
git subtree: {operands: use}
git subtree push: {operands: text, list: -P|--prefix, runs: git push}
git remote: {operands: text, flag: -v|--verbose}
git remote add: {operands: text, text: -t -m, flag: -f}
git remote remove|rm: {operands: text}
git submodule: {operands: list, flag: -q|--quiet --init --recursive --remote -f|--force --all}
git submodule foreach: {operands: joined, flag: --recursive}
git submodule add: {operands: remote list, text: -b|--branch --name --depth}

git log, git whatchanged, git shortlog, git rev-list, git range-diff, git cherry, git show-branch:
  operands: revision
  traits: tracked
  write: --output
  read: -O
  text: -n|--max-count --skip --since|--after --until|--before --author --committer --grep -S -G --date --diff-filter
  # `-L 1,9:file` names a file.
  revision: -L
  flag: -c -C -M -p|-u|--patch -s|--no-patch -w -b -i -E -g -m -z -U|--unified --format --pretty --oneline --graph --all
    --stat --numstat --shortstat --name-only --name-status --decorate --follow --reverse --no-merges --first-parent
    --color --count --abbrev-commit
git show, git diff-tree, git diff-index, git diff-files: {like: git log}
git diff:
  like: git log
  reader: git-diff
  # With --no-index, or a path outside the repository, it compares any files.
  no-ignore: --no-index
  flag: --cached|--staged --check --quiet --exit-code --word-diff -R
git difftool: {like: git diff, command: -x|--extcmd, text: -t|--tool}
git blame, git annotate:
  {operands: revision, traits: tracked, text: -L --date --since --ignore-rev, read: --contents -S --ignore-revs-file,
   flag: -c -C -M -w -e -s -l}
git cat-file: {operands: revision, traits: tracked, input-list: --batch, flag: -p -t -s -e --batch-check --textconv}
git archive:
  operands: revision
  traits: tracked
  write: -o|--output
  read: --add-file
  remote: --remote
  command: --exec
  text: --format --prefix --add-virtual-file --mtime
git format-patch:
  {operands: revision, traits: tracked, modify: -o|--output-directory, write: --output, flag: -C -M --stdout}
git fast-export: {operands: revision, traits: tracked, flag: -C -M}
git grep:
  operands: pattern read
  traits: tracked defaults-to-cwd
  pattern: -e
  pattern-file: -f
  no-ignore: --no-index --untracked --no-exclude-standard
  names: -l|--files-with-matches|--name-only -L|--files-without-match
  unknown: -O|--open-files-in-pager
  text: -A|--after-context -B|--before-context -C|--context -m|--max-count --max-depth --threads
  flag: -c|--count -n -i -w -v -E -F -P -I -h -H -o -q -W --cached
git ls-files:
  reader: git-ls-files
  operands: list
  text: -x|--exclude --format --with-tree --exclude-per-directory
  read: -X|--exclude-from
  flag: -c|--cached -o|--others -m|--modified -d|--deleted -i|--ignored -s|--stage -z --exclude-standard
git ls-tree: {operands: text list, text: --format}
git check-ignore, git check-attr: {operands: text}
git sparse-checkout: {reader: git-sparse-checkout, flag: --cone --no-cone --stdin --sparse-index --skip-checks}
git read-tree: {reader: git-read-tree, text: --prefix, write: --index-output, flag: -u -m -i -v --reset --empty}
git init|init-db: {operands: list, text: -b|--initial-branch --object-format, read: --template, flag: -q|--quiet}

git branch:
  operands: text
  text: -u|--set-upstream-to --sort --format --points-at
  flag: -d|--delete -D -f|--force -m|--move -M -c|--copy -C -a|--all -r|--remotes -l|--list -v|--verbose -t|--track
    -q|--quiet --show-current --merged --no-merged --contains
git tag:
  operands: text
  text: -m|--message -u|--local-user --sort --format --trailer --cleanup
  read: -F|--file
  flag: -d|--delete -f|--force -a|--annotate -s|--sign -l|--list -n -v|--verify --contains --points-at
git merge:
  operands: text
  text: -m|--message -s|--strategy -X|--strategy-option --cleanup --into-name
  read: -F|--file
  flag: --abort --continue --no-ff --ff-only --squash --no-edit --no-commit --no-verify
git rebase:
  operands: text
  command: -x|--exec
  text: --onto -s|--strategy -X|--strategy-option -C --whitespace
  flag: -i|--interactive -f|--force-rebase -r|--rebase-merges --abort --continue --skip --root --autosquash --autostash
git cherry-pick, git revert:
  {operands: text, text: -m|--mainline --strategy -X|--strategy-option, flag: -n|--no-commit -x -e --abort --continue}
git notes: {operands: text, text: -m|--message -c|--reedit-message -C|--reuse-message --ref, read: -F|--file}
git commit-tree, git fmt-merge-msg: {operands: text, text: -m -p, read: -F|--file}
git bisect: {operands: text}
git bisect run: {operands: run}
git worktree: {operands: list, flag: -f|--force}
git worktree add: {operands: modify text, traits: shallow, text: -b -B --reason, flag: -d|--detach}
git worktree remove: {operands: list}
git reflog: {like: git log}
git reflog expire|delete|drop:
  {operands: text, text: --expire --expire-unreachable, dry-run: -n|--dry-run, flag: --all --rewrite --updateref}
git gc: {operands: text, flag: --prune --aggressive --auto --force}
git prune: {operands: text, text: --expire, dry-run: -n|--dry-run}
git update-ref: {operands: text, text: -m, flag: -d --stdin --no-deref}
git filter-branch:
  operands: text
  shell: --env-filter --tree-filter --index-filter --parent-filter --msg-filter --commit-filter --tag-name-filter
    --setup
  text: --subdirectory-filter --original
  flag: -f|--force --prune-empty
git filter-repo: {operands: text, text: --path --path-glob, read: --replace-text --paths-from-file, flag: -f|--force}
git hash-object: {operands: read, traits: shallow, text: -t --path, input-list: --stdin-paths, flag: -w --stdin}
git update-index:
  operands: read
  traits: shallow
  text: --chmod --cacheinfo --index-version
  list-only: --assume-unchanged --no-assume-unchanged --skip-worktree --no-skip-worktree
git bundle: {operands: text use text}
git merge-file: {operands: modify read, traits: shallow, text: -L}
git mergetool: {operands: modify, traits: tracked, text: -t|--tool}
git checkout-index: {reader: git-restore, flag: -f|--force -a|--all, modify: --prefix}
git for-each-repo: {operands: unknown}
git send-email: {operands: upload, command: --sendmail-cmd --to-cmd --cc-cmd --header-cmd, text: --to --cc --subject}
git instaweb: {command: -d|--httpd -b|--browser}
git lfs: {operands: list}
git rev-parse, git merge-base, git write-tree: {operands: text}
git describe, git name-rev, git symbolic-ref, git show-ref, git for-each-ref, git count-objects, git fsck|fsck-objects:
  {operands: text}
git help, git version, git var, git check-ref-format, git check-mailmap, git verify-commit, git verify-tag:
  {operands: text}
git maintenance, git repack, git pack-refs, git prune-packed, git commit-graph, git multi-pack-index, git refs:
  {operands: text}
git replace, git replay, git rerere, git merge-tree, git mktag, git mktree, git patch-id, git column:
  {operands: text}
git stripspace, git request-pull, git update-server-info, git backfill, git repo, git last-modified, git diff-pairs:
  {operands: text}
git credential, git credential-cache, git credential-store, git daemon, git fast-import, git hook:
  {operands: use}
git index-pack, git pack-objects, git unpack-objects, git unpack-file, git verify-pack, git show-index, git bugreport:
  {operands: use}
git interpret-trailers, git mailinfo, git mailsplit, git imap-send, git quiltimport, git diagnose, git pickaxe:
  {operands: use}
git receive-pack, git upload-pack, git upload-archive, git http-backend, git http-fetch, git http-push, git shell:
  {operands: use}
git merge-ours, git merge-recursive, git merge-resolve, git merge-octopus, git merge-subtree, git merge-one-file:
  {operands: use}
git pack-redundant, git get-tar-commit-id, git gui, git citool, git svn, git p4, git cvsimport, git archimport:
  {operands: use}
git merge-index: {operands: run, flag: -o -q}
git remote-ext: {operands: text command}
git checkout--worker, git credential-cache--daemon, git difftool--helper, git fsmonitor--daemon, git web--browse:
  {operands: use}
git submodule--helper, git upload-archive--writer, git sh-i18n--envsubst, git cvsexportcommit, git cvsserver:
  {operands: use}
git merge-recursive-ours|merge-recursive-theirs, git remote-fd, git remote-ftp|remote-ftps|remote-http|remote-https:
  {operands: use}
