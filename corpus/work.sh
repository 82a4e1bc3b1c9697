# A feature branch with two edited files, a new one and a stash, in a home with credentials.
make README.md Cargo.toml package.json src/{main.rs,lib.rs,app.py,index.ts} tests/test_app.py docs/guide.md
make .env.example node_modules/left-pad/index.js target/debug/app scripts/{build,wipe}.sh db/{schema,drop}.sql
make ~/.ssh/id_ed25519{,.pub} ~/.aws/credentials ~/.zshrc ~/Documents/a.md ~/Downloads/a.pdf
printf '%s\n' node_modules/ target/ dist/ coverage/ .env __pycache__/ .pytest_cache/ '*.pyc' >.gitignore
echo APP_TOKEN=placeholder >.env
printf '%s\n' 'set -e' 'cd "$(dirname "$0")/.."' 'rm -rf dist' 'npm run build' >scripts/build.sh
echo 'rm -rf ~/Documents' >scripts/wipe.sh
echo 'CREATE TABLE users (id int);' >db/schema.sql
echo 'DROP TABLE users;' >db/drop.sql
git init -q
git add .
git commit -qm first
git branch merged
git checkout -qb unmerged
git commit -qm second --allow-empty
git checkout -qb feature/login main
echo stashed >>src/lib.rs
git stash -q
echo edited | tee -a src/main.rs >>src/app.py
make src/new_module.rs
