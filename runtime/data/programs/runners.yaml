# Package managers, version managers and task runners, most of which can also run a command.

npx, pnpx, bunx:
  operands: run
  command: -c|--call
  text: -p|--package -w|--workspace --loglevel
  url: --registry
  list: --prefix --cache
  flag: -y|--yes --no --no-install -q|--quiet --silent --bun --offline --prefer-offline --prefer-online --workspaces
  inert: -v|--version -h|--help
corepack: {operands: run}
corepack enable|disable|prepare|install|use|up|pack|cache: {operands: text}
npm:
  operands: use
  chdir: -C|--prefix
  url: --registry
  read: --userconfig --globalconfig --cafile
  list: --cache --pack-destination
  command: --script-shell --editor
  text: -w|--workspace --tag --access --otp --loglevel --omit --include --scope --depth --audit-level
  flag: -g|--global -D|--save-dev -S|--save -E|--save-exact -f|--force -y|--yes -s|--silent -q|--quiet --json --no-save
    --workspaces|-ws --if-present --legacy-peer-deps --ignore-scripts --production --no-audit --no-fund
  dry-run: --dry-run
npm exec|exe|x: {like: npx}
npm explore: {operands: text joined, traits: opens-shell}
# The words after a script's name are its own, and may be paths.
npm run|run-script|rum|urn: {operands: text use}
npm install|i|add|in|isntall, npm ci|clean-install, npm update|up|upgrade, npm link|ln: {operands: list}
npm uninstall|remove|rm|r|un|unlink: {operands: text}
npm view|info|show|v, npm ls|list|la|ll, npm search|find|s, npm explain|why, npm outdated, npm audit: {operands: text}
npm config|c, npm get, npm set, npm whoami, npm ping, npm root, npm prefix, npm fund, npm help: {operands: text}
npm unpublish, npm deprecate, npm dist-tag|dist-tags, npm owner|author, npm access, npm token: {operands: text}
npm prune, npm dedupe|ddp, npm rebuild|rb, npm pkg, npm login|adduser, npm logout: {operands: text}
npm version: {operands: text, text: -m|--message --preid}
npm publish, npm pack: {operands: read, traits: ignores}
pnpm:
  # A word that is not one of its commands is a script, or else a program.
  operands: run
  chdir: -C|--dir
  url: --registry
  unknown: -c|--shell-mode
  text: -F|--filter --filter-prod --reporter --loglevel --workspace-concurrency --tag --access --otp
  flag: -r|--recursive -w|--workspace-root -g|--global -D|--save-dev -P|--prod -E|--save-exact -s|--silent -f|--force
    --parallel --stream --if-present --frozen-lockfile --no-frozen-lockfile --offline --ignore-scripts
  dry-run: --dry-run
pnpm exec|dlx|x: {operands: run, text: --package --resume-from}
pnpm run|run-script: {operands: text use}
pnpm install|i, pnpm add, pnpm update|up|upgrade, pnpm link|ln: {operands: list}
pnpm remove|rm|uninstall|un, pnpm list|ls, pnpm why, pnpm outdated, pnpm audit, pnpm view|info, pnpm unpublish:
  {operands: text}
pnpm config, pnpm env, pnpm store, pnpm prune, pnpm dedupe, pnpm rebuild|rb, pnpm version: {operands: text}
pnpm test|t, pnpm start, pnpm create, pnpm init, pnpm patch, pnpm deploy: {operands: use}
pnpm publish, pnpm pack: {like: npm publish}
yarn, yarnpkg:
  operands: run
  chdir: --cwd
  url: --registry
  text: --tag --access --otp --network-timeout
  flag: -s|--silent -D|--dev -E|--exact -W --frozen-lockfile --immutable --ignore-scripts --non-interactive --json
yarn exec: {operands: joined}
yarn dlx: {operands: run, text: -p|--package, flag: -q|--quiet}
yarn run: {operands: run, flag: -T|--top-level -B|--binaries-only}
yarn workspace: {operands: text run}
yarn install, yarn add, yarn upgrade|up, yarn link: {operands: list}
yarn remove, yarn list, yarn why, yarn outdated, yarn audit, yarn info, yarn config, yarn set, yarn version:
  {operands: text}
yarn test, yarn start, yarn create, yarn init, yarn patch, yarn npm, yarn workspaces: {operands: use}
yarn publish, yarn pack: {like: npm publish}
turbo, nx: {operands: use, text: -F|--filter -t|--target --projects}
lerna: {operands: use, text: --scope --ignore --concurrency}
lerna exec: {operands: joined, flag: --parallel --stream --no-bail}
concurrently, conc: {operands: command, text: -n|--names -c|--prefix-colors -p|--prefix -s|--success -m}
nodemon:
  operands: script use
  language: javascript
  command: -x|--exec
  list: -w|--watch
  read: --config
  text: -e|--ext -i|--ignore -d|--delay -s|--signal
nvm: {operands: text}
nvm exec: {operands: text run, flag: --silent}
nvm run: {operands: text use}
asdf, pyenv, rbenv, nodenv, goenv, fnm: {operands: text}
asdf exec: {operands: run, text: --using}
asdf env: {operands: text run}
tfenv: {operands: text}
tfenv exec: {operands: text, runs: terraform}
volta: {operands: text}
volta run: {operands: run, text: --node --npm --yarn --pnpm, env: --env}
mise, rtx: {operands: use, chdir: -C|--cd, text: -E|--env -j|--jobs, flag: -q|--quiet -v|--verbose -y|--yes --raw}
mise exec|x: {operands: run, run: --, command: -c|--command}
mise install|i, mise use|u, mise list|ls, mise uninstall, mise current, mise which, mise where: {operands: text}

uv:
  operands: use
  chdir: --directory
  list: --project --cache-dir -p|--python
  read: --config-file --env-file --with-requirements
  url: --index --default-index --index-url --extra-index-url
  text: --with --with-editable --from --extra --group --only-group --no-group --package --color --python-version
  flag: -q|--quiet -v|--verbose -n|--no-cache -U|--upgrade --offline --frozen --locked --no-sync --isolated --no-project
    --all-extras --all-groups --all-packages --dev --no-dev --active --exact --refresh --system --no-progress
uv run: {operands: run, module: -m|--module, text: -w, flag: -s|--script}
uv run -: {operands: use, traits: interactive, language: python}
uv build: {operands: list}
uv tool: {operands: list}
uv tool run: {operands: run, text: -w}
uvx: {like: uv, operands: run, text: -w}
uv pip: {is: pip}
uv add, uv remove, uv sync, uv lock, uv tree, uv python, uv venv, uv init:
  {operands: list, read: -r|--requirements -c|--constraints}
pip, pip3:
  operands: use
  read: -r|--requirement -c|--constraint --cert --client-cert
  url: -i|--index-url --extra-index-url --proxy
  list: -e|--editable -f|--find-links --cache-dir --python
  modify: --log --report
  text: --trusted-host --timeout --retries --platform --python-version --only-binary --no-binary --format
  flag: -U|--upgrade -q|--quiet -v|--verbose -y|--yes --user --no-deps --no-cache-dir --force-reinstall --pre --system
    --break-system-packages
  dry-run: --dry-run
pip install, pip download, pip wheel:
  {operands: list, traits: shallow, modify: -t|--target -d|--dest -w|--wheel-dir --prefix --root}
pip uninstall, pip show, pip list, pip freeze, pip check, pip index, pip search, pip config, pip cache: {operands: text}
pipx: {operands: list, list: --python, text: --pip-args, url: -i|--index-url, flag: -q|--quiet -v|--verbose}
pipx run: {operands: run, text: --spec, flag: --no-cache --path}
poetry, pipenv, pdm, hatch, rye:
  operands: use
  chdir: -C|--directory
  list: -P|--project
  text: -G|--group -E|--extras --with --without --only
  flag: -q|--quiet -v|--verbose -n|--no-interaction --no-ansi
poetry run: {operands: run}
poetry shell: {operands: joined, traits: opens-shell}
poetry add, poetry install, poetry update, poetry lock, poetry sync: {operands: list, read: -r|--requirements}
poetry remove|uninstall, poetry show, poetry version: {operands: text}
conda, mamba, micromamba:
  operands: use
  text: -n|--name -c|--channel
  list: -p|--prefix -r|--root-prefix
  read: -f|--file
  flag: -y|--yes -q|--quiet -v|--verbose
conda run: {operands: run, chdir: --cwd, flag: --no-capture-output|--live-stream}
conda install, conda create, conda update, conda activate: {operands: list}
conda remove|uninstall, conda list, conda search, conda info, conda deactivate: {operands: text}
pixi: {operands: use, list: --manifest-path, text: -e|--environment, flag: -q -v --frozen --locked}
pixi run|r: {operands: joined}
pixi exec|x: {operands: run, text: -s|--spec -c|--channel -w|--with}
pixi shell|s: {operands: text, traits: opens-shell}
pixi add|a, pixi remove|rm, pixi list|ls, pixi search: {operands: text}
bundle, bundler: {operands: use, traits: in-project, read: --gemfile}
bundle exec|e|ex|exe: {operands: run, flag: --keep-file-descriptors}
bundle install, bundle add, bundle update, bundle remove, bundle info, bundle list, bundle outdated: {operands: text}
gem: {operands: use}
gem exec: {operands: run, text: -g|--gem -v|--version, flag: --conservative}
gem install|i, gem uninstall, gem list, gem search, gem update, gem yank: {operands: list, text: -v|--version}
composer: {operands: use, chdir: -d|--working-dir}
composer exec: {operands: run}
composer require, composer remove, composer install, composer update, composer show: {operands: text}
rustup: {operands: text}
rustup run: {operands: text run, flag: --install}
opam, cabal: {operands: use}
pkgx: {operands: run, flag: -q|--quiet}
teller: {operands: use}
teller run: {operands: run, flag: --reset}
opam exec: {operands: run, text: --switch}

devbox: {operands: text, list: -c|--config, env: -e|--env, read: --env-file, flag: -q|--quiet --pure}
devbox run: {operands: joined}
devbox shell: {operands: text, traits: opens-shell}
nix: {operands: list, read: -f|--file, text: --extra-experimental-features --experimental-features, flag: -L --impure}
nix develop, nix shell: {operands: list, traits: opens-shell, run: -c|--command}
nix run: {operands: package text}
nix-shell:
  operands: list
  traits: opens-shell
  command: --run --command
  text: -A|--attr -I --keep
  flag: -p|--packages --pure
  inert: --version --help
guix: {operands: use}
guix shell|environment: {operands: list, traits: opens-shell, run: --}
snap: {operands: list}
snap run: {operands: run, login: --shell}
flatpak: {operands: list}
flatpak run: {operands: text run, entrypoint: --command, env: --env, chdir: --cwd, text: --branch --arch --runtime}
flatpak-spawn: {operands: run, env: --env, chdir: --directory, flag: --host}
direnv: {operands: list}
direnv dotenv: {operands: text read, shows: .env}
direnv exec: {operands: list run}
dotenv, dotenv-cli:
  # Two programs have this name: one takes `run`, the other only a command.
  operands: run
  read: -e -f|--file|--env-file
  env: -v
  flag: -o|--override --no-override
dotenv run: {operands: run}
dotenv list, dotenv get, dotenvx get: {operands: text, shows: .env}
dotenvx: {operands: use, read: -f|--env-file -fk|--env-keys-file, env: -e|--env, flag: -q|--quiet -o|--overload}
dotenvx run: {operands: run, text: --convention}
env-cmd: {operands: run, read: -f|--file -r|--rc-file, text: -e|--environments}

make, gmake, bmake:
  reader: embedded
  operands: text
  chdir: -C|--directory
  script: -f|--file|--makefile
  list: -I|--include-dir -o|--old-file|--assume-old -W|--what-if|--new-file|--assume-new
  unknown: -E|--eval
  dry-run: -n|--dry-run|--just-print|--recon
  flag: -j|--jobs -l -k|--keep-going -s|--silent -B|--always-make -i -e -w --no-print-directory
ninja: {operands: text, chdir: -C, read: -f, text: -j -k -l -t -d}
just:
  operands: text use
  run: -c|--command
  read: -f|--justfile -E|--dotenv-path --dotenv-filename
  chdir: -d|--working-directory
  command: --shell --chooser
  flag: -l|--list --summary -n|--dry-run -q|--quiet
task, go-task: {operands: text use, chdir: -d|--dir, read: -t|--taskfile}
rake: {operands: text, traits: in-project, chdir: -C|--directory, read: -f|--rakefile -r|--require, language: ruby,
  code: -e|--execute -p|--execute-print -E|--execute-continue}
tox, nox: {operands: use, text: -e -s|--session -k, read: -c|--conf -f|--noxfile}
tox exec: {operands: run}
