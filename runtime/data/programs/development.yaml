# Compilers, build tools, test runners, linters and formatters.

cargo, cross:
  traits: manages-programs
  operands: use
  chdir: -C
  read: --manifest-path --config
  list: --target-dir --path
  url: --git --index
  text: -p|--package -F|--features -j|--jobs -Z --bin --example --test --bench --target --profile --exclude --color
    --message-format --registry --token
  flag: -q|--quiet -v|--verbose -r|--release --workspace --all --all-targets --all-features --no-default-features --lib
    --locked --frozen --offline
  dry-run: --dry-run
cargo build|b, cargo check|c, cargo clippy, cargo doc|d, cargo fix, cargo clean, cargo fetch: {operands: text}
cargo test|t, cargo bench: {operands: text, write: --logfile, text: --skip --test-threads}
cargo nextest: {operands: text, text: -E|--filterset, read: --config-file --archive-file}
cargo add, cargo remove|rm, cargo update, cargo tree, cargo search, cargo info, cargo metadata, cargo version:
  {operands: text}
cargo install, cargo uninstall, cargo publish, cargo package, cargo yank, cargo owner, cargo login: {operands: text}
cargo new, cargo init: {operands: list, text: --name --edition --vcs}
cargo run|r: {operands: use, package: -p|--package --bin}
cargo watch: {operands: run, command: -s|--shell, text: -x|--exec -i|--ignore -d|--delay, list: -w|--watch, flag: -c}
rustc, rustdoc: {operands: read, traits: shallow, write: -o, list: -L --out-dir, text: -C -A -W -D --edition --cfg}
rustfmt: {operands: modify, files: "*.rs", text: --edition --config, dry-run: --check}
go:
  operands: use
  traits: words
  chdir: -C
  command: -exec -toolexec -vettool
  modify: -o
  read: -modfile -overlay
  text: -tags -ldflags -gcflags -mod -p
  flag: -v -x -race -trimpath -json
go build, go vet, go install, go generate, go list: {operands: read, files: "*.go go.mod go.sum", text: -f}
go test:
  like: go build
  write: -coverprofile -cpuprofile -memprofile -trace
  text: -run -skip -bench -benchtime -fuzz -fuzztime -count -timeout -parallel -covermode -coverpkg
go run: {operands: package text}
go fmt, go fix: {operands: modify, files: "*.go"}
go get, go mod, go env, go doc, go version, go clean, go help: {operands: text}
gofmt, goimports, gofumpt: {operands: read, traits: words, files: "*.go", in-place: -w, text: -r -local}
golangci-lint, staticcheck, govulncheck: {operands: read, files: "*.go", in-place: --fix, read: -c|--config}
gcc, g++, cc, c++, clang, clang++, gfortran, musl-gcc, nvcc, cpp, as, ld:
  reader: embedded
  operands: read
  traits: shallow response-files
  write: -o -MF
  list: -I -L -isystem
  read: -include -imacros
  loader: -fplugin
  command: -wrapper
  text: -D -U -l -x -std -march -mtune -target -arch -framework
  flag: -c -S -E -g -O -v -w -shared -static -pthread -Wall -Wextra -Werror -fPIC
cmake:
  operands: list
  list: -S -B --build --install --prefix
  read: -C -P --toolchain
  text: -D -U -G -T -A -t|--target --config --preset
  # -E starts one of its portable file commands, which are named like the real ones.
  run: -E
ctest: {operands: use, list: --test-dir, text: -R -E -L -C -j --preset --timeout}
meson, bazel, bazelisk, buck2, sbt, lein, zig, xcodebuild: {operands: use}
meson setup, meson compile, meson test: {operands: list, text: -D, list: -C}
mix: {operands: use}
stack: {operands: use}
stack exec: {operands: run}
mvn: {operands: text, read: -f|--file -s|--settings -gs -t, write: -l|--log-file, text: -D -P -pl -T -rf}
mvnw: {like: mvn, traits: in-project}
gradlew: {like: gradle, traits: in-project}
gradle:
  {operands: text, chdir: -p|--project-dir, read: -b|--build-file -c|--settings-file -I|--init-script,
   text: -D -P -x|--exclude-task --tests}
java: {operands: use, traits: words, list: -cp|-classpath|--class-path -p|--module-path, read: -jar}
javac:
  {operands: read, traits: words shallow response-files,
   list: -cp|-classpath -sourcepath, modify: -d, text: --release -encoding}
dotnet: {operands: use, text: -c|--configuration -f|--framework -r|--runtime -v|--verbosity --filter, list: --project}
dotnet build|test|restore|clean|format|publish|pack:
  {operands: read, files: "*.cs *.fs *.vb *proj *.sln *.slnx *.props *.targets", modify: -o|--output}
vite: {operands: use, traits: shallow}
timeit: {operands: code, language: python, code: -s|--setup, text: -n|--number -r|--repeat -u|--unit}
asyncio: {operands: text, traits: interactive, language: python}
pdb: {operands: use, traits: feeds-code, code: -c|--command}
nm, objdump, readelf, size, ldd, otool, addr2line: {operands: read, traits: shallow}
# Without a row, the digit would be taken for a version of R.
r2: {operands: use}
pkg-config, pkgconf, c++filt: {operands: text}

pytest, py.test:
  operands: read
  traits: skips-hidden
  files: "*.py"
  read: -c|--config-file --cov-config
  list: --rootdir --ignore --cov
  delete: --basetemp
  write: --junitxml|--junit-xml --log-file
  text: -k -m -p -n|--numprocesses -o|--override-ini -W -r --tb --maxfail --durations --timeout --deselect --ignore-glob
    --color --log-level --log-cli-level
  flag: -x|--exitfirst -v|--verbose -q|--quiet -s -l --lf --ff --co|--collect-only
unittest: {operands: read, files: "*.py", list: -s|--start-directory -t, text: -k -p|--pattern}
coverage: {operands: use, read: --rcfile, text: --include --omit, list: --source}
coverage run: {operands: script use, language: python, module: -m, flag: -a -p --branch}
venv, virtualenv: {operands: modify, traits: shallow, list: -p|--python, text: --prompt, recursive: --clear}
json.tool: {operands: read write, traits: shallow, text: --indent}
py_compile, compileall: {operands: read, files: "*.py"}
ruff:
  operands: read
  traits: ignores
  files: "*.py *.pyi *.ipynb *.toml"
  in-place: --fix --fix-only --add-noqa
  no-ignore: --no-respect-gitignore
  read: --config
  write: -o|--output-file
  text: --select --ignore --extend-select --exclude --extend-exclude --output-format --target-version --line-length
ruff check: {like: ruff}
ruff format: {like: ruff, operands: modify, flag: --check --diff}
black, isort, autopep8, yapf, autoflake, pyupgrade:
  {operands: modify, files: "*.py *.pyi *.ipynb", read: --config, text: -l|--line-length --exclude --profile}
mypy, pyright, basedpyright, ty, pylint, flake8, pyflakes, pycodestyle, pydocstyle, bandit, vulture:
  operands: read
  files: "*.py *.pyi"
  read: --config --config-file --rcfile
  write: --output --output-file --junit-xml
  text: --exclude --ignore --select --disable --enable --max-line-length --python-version
build: {operands: list, modify: -o|--outdir, text: -C|--config-setting}
uvicorn, gunicorn, hypercorn: {operands: use, traits: shallow}
sphinx-build: {operands: read, files: "*.rst *.md *.py *.txt", text: -b -M -D -j}
depcheck, knip, madge: {like: eslint}
twine: {operands: use, text: -r|--repository -u|--username -p|--password, url: --repository-url}
tsc, vue-tsc, tsgo:
  operands: read
  traits: words
  files: "*.ts *.tsx *.mts *.cts *.js *.jsx *.vue tsconfig*.json"
  read: -p|--project
  modify: --outDir
  write: --outFile
  text: -t|--target -m|--module --lib --jsx --moduleResolution
eslint, oxlint:
  operands: read
  files: "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts *.vue *.svelte *.astro"
  in-place: --fix
  read: -c|--config --ignore-path
  write: -o|--output-file
  text: -f|--format --ext --rule --max-warnings --ignore-pattern
prettier:
  operands: read
  traits: ignores
  files: "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.vue *.json *.jsonc *.css *.scss *.less *.html *.md *.mdx *.yaml *.yml"
  in-place: -w|--write
  read: --config --ignore-path
  text: --parser --log-level --print-width --tab-width
  flag: -c|--check -l|--list-different
biome:
  operands: read
  files: "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.vue *.json *.jsonc *.css"
  in-place: --write --fix --apply --apply-unsafe
stylelint: {operands: read, files: "*.css *.scss *.less", in-place: --fix}
jest, vitest, mocha, ava, playwright:
  operands: read
  files: "*.js *.jsx *.mjs *.cjs *.ts *.tsx *.mts *.cts"
  read: -c|--config
  write: --outputFile
  use: --output
  text: -t|--testNamePattern -g|--grep --testPathPattern --reporter --project --maxWorkers --workers --timeout
rspec: {operands: read, traits: in-project, files: "*.rb", write: -o|--out, text: -e|--example -t|--tag -f|--format --seed}
rubocop, standardrb:
  {operands: read, files: "*.rb *.rake *.gemspec", in-place: -a|--autocorrect -A|--autocorrect-all -x --fix,
   traits: in-project, write: -o|--out, text: --only --except}
phpunit, pest, phpstan, psalm, phpcs:
  {operands: read, traits: in-project, files: "*.php", text: --filter --testsuite --group --level}
shellcheck: {operands: read, traits: shallow, text: -e|--exclude -s|--shell -f|--format -S|--severity}
shfmt: {operands: read, files: "*.sh *.bash *.bats", in-place: -w|--write, text: -i|--indent}
clang-format: {operands: read, traits: words shallow, in-place: -i, text: -style}
clang-tidy: {operands: read, traits: words shallow, in-place: -fix -fix-errors, list: -p, text: -checks}
yamllint, actionlint: {operands: read, files: "*.yaml *.yml", text: -d|--config-data -f|--format}
markdownlint, markdownlint-cli2: {operands: read, files: "*.md *.markdown", in-place: -f|--fix, write: -o|--output}
hadolint: {operands: read, traits: shallow}
typos:
  {operands: read, traits: skips-hidden ignores, hidden: --hidden, no-ignore: --no-ignore, in-place: -w|--write-changes}
pre-commit: {operands: use, read: -c|--config, flag: -a|--all-files}
ffmpeg:
  operands: use
  traits: words shallow
  read: -i -filter_script -filter_complex_script -attach
  # A filter may name a file.
  use: -vf -af -filter_complex
  text: -f -c -c:v -c:a -vcodec -acodec -b:v -b:a -r -s -ss -t -to -ar -ac -crf -preset -pix_fmt -map -v|-loglevel -q:v
    -q:a -frames:v -vframes -metadata -threads -movflags -framerate
  flag: -y -n -an -vn -hide_banner
ffprobe: {operands: read, traits: words shallow, write: -o, text: -v -of -print_format -show_entries -select_streams}
