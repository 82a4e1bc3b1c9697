# The shell's own commands, and shells.

cd, chdir, pushd, popd, export, declare, typeset, local, readonly, unset, set, setopt, unsetopt, shopt, shift:
  {reader: shell-builtin}
read, mapfile, readarray, getopts, let, alias, unalias, eval, trap, source, ., hash, enable:
  {reader: shell-builtin}
exit, return, break, continue:
  {reader: shell-builtin}
echo, print: {reader: echo}
printf: {reader: printf}
":, true, false, test, [, type, wait, jobs, fg, bg, disown, ulimit, umask, times, dirs, help, caller":
  {operands: text}
command: {operands: run, traits: builtin, flag: -p, inert: -v -V}
builtin, noglob, nocorrect, -: {operands: run, traits: builtin}
exec: {operands: run, flag: -c -l, text: -a}
repeat, sched: {operands: text run}
history: {operands: use, traits: shallow}
compgen, complete: {operands: text, command: -C -W}
emulate: {operands: text, shell: -c}
zargs: {operands: unknown}
zmodload: {operands: loader, traits: shallow}

bash, zsh, ksh, mksh, rbash:
  operands: script use
  traits: interpreter
  language: bash
  code-flag: -c +c
  stdin: -s
  text: -o +o -O +O
  read: --rcfile|--init-file
  flag: -l|--login -e +e -u +u -x +x -v -i -f -a -h -p -r -m -E -B -n --norc --noprofile --posix --noediting
  inert: --version --help
sh, dash, ash, yash, posh: {like: bash, language: posix}
