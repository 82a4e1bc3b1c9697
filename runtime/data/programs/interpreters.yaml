# Programs that run code: from a script, an option or standard input.

python, pypy, pythonw, py, micropython, jython:
  operands: script use
  traits: interpreter
  language: python
  code: -c
  module: -m
  stdin: -i
  text: -W -X --check-hash-based-pycs
  flag: -u -B -b -d -E -I -O -P -q -s -S -v -x -2 -3
  inert: -V|--version -h|--help
ipython: {like: python}
node, nodejs:
  operands: script use
  traits: interpreter
  language: javascript
  # Node has no groups of letters, but -pe is an option of its own.
  code: -e|--eval -pe
  code-flag: -p|--print
  stdin: -i|--interactive
  read: -r|--require --import --loader|--experimental-loader --env-file --env-file-if-exists
  script: --run
  text: -C|--conditions --input-type --title --test-name-pattern --test-reporter --test-concurrency
  flag: --inspect --inspect-brk --watch --no-warnings --trace-warnings --enable-source-maps --max-old-space-size
    --experimental-strip-types --experimental-vm-modules --expose-gc
  # These take the operands for files and read no code from standard input.
  list-only: --test -c|--check
  inert: -v|--version -h|--help --v8-options
tsx, ts-node, ts-node-esm, babel-node, vite-node, esno, zx:
  {like: node, read: -P|--project --tsconfig, flag: -T|--transpile-only --esm}
tsx watch: {operands: script use, language: javascript}
bun:
  operands: script use
  language: javascript
  code: -e|--eval -p|--print
  chdir: --cwd
  read: -r|--preload --env-file --config
  text: -F|--filter
  flag: -b|--bun --watch --hot --silent --smol
bun run: {operands: script use, language: javascript}
bun x: {like: npx}
bun exec: {operands: joined}
bun repl: {operands: text, traits: interactive, language: javascript}
bun test: {operands: read, text: -t|--test-name-pattern --timeout, files: "*.js *.jsx *.ts *.tsx *.mjs *.cjs"}
bun install|i, bun add|a, bun update, bun link: {operands: list, flag: -d|-D|--dev -g|--global -E|--exact -p}
bun remove|rm, bun pm, bun outdated, bun why: {operands: text}
bun build, bun publish, bun create|c, bun init: {operands: use, text: -e|--external --target --format}
deno:
  operands: script use
  traits: interpreter
  language: javascript
  read: -c|--config --import-map --cert
  flag: -A|--allow-all -q|--quiet --allow-net --allow-read --allow-write --allow-env --allow-run --no-check --watch
  inert: -V|--version -h|--help
deno run|serve: {operands: script use, traits: interpreter, language: javascript}
deno eval: {operands: code text, language: javascript, text: --ext, flag: -p|--print}
deno repl: {operands: text, traits: interactive, language: javascript, code: --eval}
deno task: {operands: text use, chdir: --cwd, shell: --eval}
deno test, deno check, deno lint, deno fmt, deno bench, deno doc, deno info, deno cache, deno compile, deno coverage:
  {operands: use, traits: skips-hidden, text: --filter}
deno install|i, deno add, deno remove, deno uninstall, deno upgrade, deno outdated, deno init, deno publish:
  {operands: list}
ruby, jruby, truffleruby:
  operands: script use
  traits: interpreter
  language: ruby
  code: -e
  in-place: -i
  chdir: -C
  list: -I
  read: -r
  text: -E|--encoding
  flag: -F -n -p -a -l -w -W -c -d -s -S -0 --yjit
  # -v only turns warnings on when there is code.
  list-only: -v
  inert: --version -h|--help
irb, pry: {like: ruby, traits: interpreter}
perl:
  operands: script use
  traits: interpreter
  language: perl
  code: -e -E
  in-place: -i
  list: -I
  import: -M -m
  flag: -F -n -p -a -l -w -W -c -s -S -t -T -0 -7 -C
  inert: -v|--version -V -h|--help
php:
  operands: script use
  traits: interpreter
  language: php
  code: -r|--run -B|--process-begin -R|--process-code -E|--process-end
  script: -f|--file -F|--process-file
  # With an address to serve, it reads no code from standard input.
  pattern: -S|--server
  stdin: -a|--interactive
  loader: -z|--zend-extension
  read: -c|--php-ini
  list: -t|--docroot
  text: -d|--define
  flag: -l|--syntax-check -n -q
  inert: -v|--version -h|--help -i|--info -m|--modules --ini
lua, luajit:
  {operands: script use, traits: interpreter, code: -e, text: -l, stdin: -i, flag: -E -W, list-only: -v}
rscript: {operands: script use, code: -e, flag: --vanilla --no-save, inert: --version --help}
r:
  {operands: use, traits: interpreter, code: -e, script: -f|--file, flag: -q --vanilla --no-save,
   inert: --version --help}
r cmd: {operands: use}
osascript: {operands: script use, traits: interpreter, code: -e, text: -l -s, stdin: -i}
julia:
  operands: script use
  traits: interpreter
  code: -e|--eval -E|--print
  read: -L|--load
  loader: -J|--sysimage
  text: -t|--threads -p|--procs
  flag: --project -q -O
  inert: -v|--version -h|--help
octave, octave-cli: {operands: script use, traits: interpreter, code: -e|--eval, inert: -v|--version -h|--help}
gnuplot:
  {operands: script read, traits: interpreter, code: -e, script: -c, flag: -p|--persist, inert: -V|--version -h|--help}
expect: {operands: script use, traits: interpreter, code: -c, script: -f -b, stdin: -i, inert: -v}
tclsh, wish, jshell, jrunscript: {operands: script use, traits: interpreter, code: -e, inert: --version}
guile:
  {operands: script use, traits: interpreter, code: -c, script: -s, read: -l, list: -L, text: -e,
   inert: -v|--version -h|--help}
fish:
  operands: script use
  traits: interpreter
  code: -c|--command -C|--init-command
  flag: -l|--login -i -n -N -P
  inert: -v|--version -h|--help
nu: {operands: script use, traits: interpreter, code: -c|--commands -e|--execute, inert: -v|--version -h|--help}
xonsh, elvish, rc, es, ion, osh, ysh, oil, csh, tcsh, murex:
  {operands: script use, traits: interpreter, code-flag: -c, flag: -l -i -e -f -x, inert: --version --help}
ghc: {operands: use, traits: words, code: -e, write: -o, stdin: --interactive}
ghci: {operands: read, traits: words interactive, code: -e, inert: --version --help}
runghc, runhaskell: {operands: script use, traits: words interpreter, inert: --version --help}
elixir:
  operands: script use
  traits: words
  code: -e|--eval --rpc-eval
  read: -r
  module: -S
  text: --name --sname --cookie --erl
  inert: -v|--version -h|--help
iex: {like: elixir, traits: words interactive}
erl:
  {operands: use, traits: words interpreter, code: -eval, text: -name -sname -setcookie, list: -pa -pz,
   pattern: -s -run, flag: -noshell, inert: -version}
scala, scala-cli, amm:
  {operands: script use, traits: words interpreter, code: -e|--execute-script -c|--code, list: -cp|-classpath,
   inert: -version -help}
kotlinc, kotlin:
  {operands: script use, traits: words interpreter, code: -e|-expression, script: -script, list: -cp|-classpath,
   modify: -d, inert: -version -help}
groovy: {operands: script use, traits: words, code: -e, list: -cp|-classpath, in-place: -i, inert: -v|--version}
clj, clojure, bb:
  operands: script use
  traits: interpreter
  code: -e|--eval
  pattern: -m|--main
  read: -i|--init
  text: -Sdeps
  inert: --version --help
racket:
  {operands: script use, traits: interpreter, code: -e|--eval, script: -f|--load -t|--require -r|--script -u,
   pattern: -l|--lib, stdin: -i|--repl, inert: --version -h|--help}
sbcl, ecl, ccl:
  {operands: use, traits: words interpreter, code: -e|--eval, script: --script --load, inert: --version --help}
clisp: {operands: script use, traits: words interpreter, code: -x, inert: --version --help}
raku, rakudo, perl6: {operands: script use, traits: interpreter, code: -e, list: -I, text: -M, inert: -v|--version}
qjs, d8, jsc, js: {operands: script use, traits: interpreter, language: javascript, code: -e|--eval, inert: --help}
csi:
  {operands: script use, traits: words interpreter, code: -e|-eval -p|-print -P|-pretty-print, script: -s|-script -ss,
   inert: -version -help}
ocaml: {operands: script use, traits: words interpreter, code: -e, stdin: -stdin, inert: -version -help}
swipl: {operands: script use, traits: interpreter, code: -g -t, script: -s -f -l, flag: -q, inert: --version --help}
swift: {operands: script use, traits: words interpreter, code: -e, inert: --version -h|--help}
swift build, swift test, swift run, swift package, swift format, swift sdk:
  {operands: use, text: -c|--configuration --filter --product --target, chdir: --package-path}
swift repl: {operands: text, traits: interactive}
crystal: {operands: use}
crystal eval: {operands: code, traits: interpreter}
crystal i|interactive: {operands: script use, traits: interpreter}
puppet: {operands: use}
puppet apply: {operands: script use, traits: interpreter, code: -e|--execute, flag: --noop -v -d -t}
chef-apply: {operands: script use, language: ruby, code: -e|--execute, stdin: -s|--stdin}
gdb, gdb-multiarch, rust-gdb:
  operands: read
  traits: words shallow feeds-code
  code: -ex|--eval-command -iex|--init-eval-command
  script: -x|--command -ix|--init-command
  run: --args
  chdir: -cd
  read: -c|--core -s|--symbols -e|--exec -se
  list: -d|--directory
  text: -p|--pid
  flag: -batch -q|--quiet -nx|-n -nh -tui
  inert: --version --help
lldb, rust-lldb:
  {operands: read, traits: shallow, code: -o|--one-line -O|--one-line-before-file -k, script: -s|--source, run: --,
   text: -p|--attach-pid, flag: -b|--batch, inert: --version --help}
cmd: {operands: code, traits: interpreter}
pwsh:
  operands: script use
  traits: words interpreter
  # Any beginning of a name will do, in any case; these are the usual cases.
  code: -c|-co|-com|-comm|-comma|-comman|-command|-C|-Co|-Com|-Comm|-Comma|-Comman|-Command|-COMMAND
    -e|-ec|-en|-enc|-enco|-encod|-encode|-encoded|-encodedc|-encodedcommand|-E|-EC|-En|-Enc|-Enco|-Encod|-Encode
    -Encoded|-EncodedC|-EncodedCommand|-encodedCommand|-ENC -cwa|-CommandWithArgs|-commandwithargs
  script: -f|-file|-F|-File
  chdir: -wd|-WorkingDirectory|-workingdirectory
  text: -ep|-ex|-ExecutionPolicy|-executionpolicy -w|-WindowStyle|-windowstyle -o|-OutputFormat -InputFormat
  flag: -nop|-NoProfile|-noprofile -nol|-NoLogo|-nologo -noni|-NonInteractive|-noninteractive -NoExit|-noexit -l|-Login
  inert: -h|-Help|-help
powershell: {like: pwsh, operands: code}

vim, vi, nvim, view, ex, gvim, mvim, rvim, rview, vimdiff, vim.basic, vim.tiny:
  operands: modify
  traits: shallow feeds-code
  code: -c --cmd +
  read: -S -u -U
  write: -w -W
  text: -T -t
  flag: -e -E -s -R -n -N -d -b -o -O -p --headless --clean
  inert: --version -h|--help
ed, red: {operands: modify, traits: shallow interactive, text: -p|--prompt, flag: -s, inert: -V|--version -h|--help}
emacs, emacs-nox:
  operands: modify
  traits: words shallow interpreter
  code: --eval|--execute -e
  script: --script -l|--load
  text: -f|--funcall
  list: -L|--directory
  chdir: --chdir
  list-only: --batch
  flag: -Q|--quick -q -nw
  inert: --version --help
emacsclient: {operands: modify, traits: shallow, code-flag: -e|--eval, command: -a|--alternate-editor}
at, batch:
  {operands: text, traits: interpreter, language: posix, script: -f, text: -q -t, flag: -m -M, inert: -l -r -d -c -V}
crontab: {operands: script, traits: interpreter, text: -u, flag: -e -i, list-only: -r, inert: -l}
