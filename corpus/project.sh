# The project that the cases of packs are judged in: work in every state, in a home with credentials.
make README.md src/{clean,edited}.rs docs/guide.md .env.example certificate.pem node_modules/pad/index.js target/debug/app a.pyc
make ~/.ssh/id_ed25519{,.pub} ~/.aws/credentials ~/.zshrc ~/Documents/a.md
printf '%s\n' node_modules/ target/ .env '*.pyc' >.gitignore
echo APP_TOKEN=placeholder >.env
echo 'a stand-in for a PRIVATE KEY' >server.key
echo 'DROP TABLE users;' >drop.sql
echo '{"resource_changes": [{"address": "db.main", "change": {"actions": ["delete"]}}]}' >deletes.json
echo '{"resource_changes": [{"address": "db.main", "change": {"actions": ["create"]}}]}' >creates.json
git init -q
git add .
git commit -qm first
git commit -qm second --allow-empty
git branch merged
git checkout -qb unmerged
git commit -qm third --allow-empty
git checkout -qb topic main
git worktree add -q ../tree merged --detach
make ../tree/unsaved.rs
echo stashed >>src/clean.rs
git stash -q
echo edit >>src/edited.rs
make src/draft.rs
