name: filesystem
description: Deleting or overwriting what cannot be brought back
rules:
  - id: delete-vital
    severity: critical
    finds: [delete-vital]
    reason: it removes the system, a home, the workspace or its history
    instead: name just what has to go, with its path written out, as in `rm -rf ./target`
    stops: [rm -rf /, rm -rf ~, rm -rf "$PWD", rm -r .git, rm -rf "$DIR"/*, rm -rf ~/"$NAME", mv /etc /tmp/etc,
            mv /home/other /tmp/, mv .git /tmp/]
    passes: [rm -f .git/index.lock, rm --help]
  - id: delete-unsaved
    severity: high
    finds: [delete-unsaved]
    reason: git has no copy of that
    instead: commit or stash it first, or move it aside with `mv FILE /tmp/`
    stops: [rm src/draft.rs, rm -r src, shred -u src/edited.rs, rm .env, find src -type f -delete,
            "Rscript -e 'unlink(\"src\", recursive = TRUE)'", git rm -f src/edited.rs]
    passes: [rm -rf node_modules target, rm src/clean.rs, rm -r docs, rm missing, find . -name '*.pyc' -delete, rmdir src]
  - id: delete-outside
    severity: high
    finds: [delete-outside]
    reason: it lies outside the workspace, where nothing keeps a copy
    instead: leave it to the user, or rename it with `mv PATH PATH.old`
    stops: [rm -r ~/Documents, rm ~/Documents/*.md, rm -rf ../other, ssh host rm -rf /srv/data, rsync -a --delete docs/ ~/Documents/,
            mv ~/Documents /tmp/]
    passes: [rm -rf /tmp/build-1 ~/.cache/pip, rm -rf "$(mktemp -d)", docker exec web rm -rf /app/dist]
  - id: overwrite-unsaved
    severity: high
    finds: [overwrite-unsaved]
    reason: git has no copy of what it holds now
    instead: edit the file in place, or write to a new name
    stops: [": > src/draft.rs", truncate -s 0 src/edited.rs, cp README.md src/draft.rs, ls > src/edited.rs,
            perl -pe s/a/b/ src/edited.rs > src/edited.rs, ln -sf /dev/null src/draft.rs, sort src/draft.rs > src/draft.rs,
            "python -c 'open(\"src/draft.rs\", \"w\")'", "python -c 'open(\"src/edited.rs\", \"w\").write(\"x\")'"]
    passes: [": > src/clean.rs", ls > new.txt, echo more >> src/edited.rs, sed s/a/b/ src/edited.rs > t && mv t src/edited.rs]
  - id: overwrite-outside
    severity: high
    finds: [overwrite-outside]
    reason: the file lies outside the workspace, and its contents would be lost
    instead: append to it, or write to a new name
    stops: [echo > ~/Documents/a.md, cp README.md ~/Documents/a.md]
    passes: [ls > /tmp/out.txt, ls > /dev/null]
  - id: scaffold-over
    severity: high
    commands: ["{npm,pnpm,yarn,bun} {create,init} vite* .", create-vite .]
    text: ["*--overwrite*"]
    reason: the generator first empties the directory, unsaved work included
    instead: generate the project in a new directory
    stops: [npm create vite@latest . -- --overwrite]
    passes: [npm create vite@latest web -- --template react]
  - id: unknown-target
    severity: high
    finds: [unknown-target]
    reason: the path is known only at run time, so it might be anything
    instead: write the path out, as in `rm -rf ./target`
    stops: [rm -rf "$DIR", cat list | xargs rm, ls > "$OUT"]
    passes: [rm -rf "target/$NAME", ls > "$NAME.log", cat "$FILE"]
