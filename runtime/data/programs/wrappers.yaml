# Programs that run another command: as another user, under limits, in a sandbox, watched or repeatedly.

sudo, sudo-rs:
  operands: run
  chdir: -D|--chdir
  login: -s|--shell -i|--login
  list: -R|--chroot
  text: -u|--user -g|--group -p|--prompt -C|--close-from -T|--command-timeout -U|--other-user -r|--role -t|--type --host
  flag: -A|--askpass -b|--background -B|--bell -E|--preserve-env -H|--set-home -k|--reset-timestamp -n|--non-interactive
    -N -P|--preserve-groups -S|--stdin
  in-place: -e|--edit
  inert: -l|--list -v|--validate -V|--version -K|--remove-timestamp --help
sudoedit: {operands: modify, traits: shallow, text: -u|--user -g|--group}
doas: {operands: run, text: -u -a, read: -C, login: -s, flag: -n -L}
run0:
  operands: run
  traits: opens-shell
  chdir: -D|--chdir
  env: --setenv
  text: -u|--user -g|--group --unit --property --description --slice --nice --background --machine
  flag: --no-ask-password --slice-inherit --pty --pipe
please: {operands: run, text: -t|--target -u|--user -g|--group -r|--reason -a, chdir: -d|--dir, flag: -n -p -w}
pkexec: {operands: run, traits: opens-shell, text: -u|--user, flag: --keep-cwd --disable-internal-agent}
su:
  operands: text use
  traits: opens-shell
  shell: -c|--command --session-command
  login: -|-l|--login
  text: -g|--group -G|--supp-group -w|--whitelist-environment
  read: -s|--shell
  flag: -m|-p|--preserve-environment -f|--fast -P|--pty
  inert: --help --version
# The user is the first operand unless -u gives it.
runuser: {like: su, operands: pattern run, pattern: -u|--user}
sg: {operands: text command, traits: opens-shell, shell: -c, flag: "-"}
newgrp: {operands: text, traits: opens-shell}
gosu, su-exec, setuidgid, envuidgid, s6-setuidgid, setuser: {operands: text run}
setpriv:
  operands: run
  text: --reuid --regid --ruid --rgid --euid --egid --groups --inh-caps --ambient-caps --bounding-set --securebits
    --selinux-label --apparmor-profile
  flag: --clear-groups --keep-groups --init-groups --no-new-privs|--nnp --reset-env

env, genv:
  operands: run
  command: -S|--split-string
  chdir: -C|--chdir
  text: -u|--unset -a|--argv0
  list: -P
  flag: -|-i|--ignore-environment -0|--null -v|--debug --block-signal --default-signal --ignore-signal
  inert: --help --version
envdir: {operands: read run}
nice: {operands: run, text: -n|--adjustment, flag: -0 -1 -2 -3 -4 -5 -6 -7 -8 -9}
ionice: {operands: run, text: -c|--class -n|--classdata, flag: -t|--ignore, inert: -p|--pid -P|--pgid -u|--uid}
nohup, busybox, toybox, nocache, eatmydata, catchsegv, cross-env, gamemoderun, pg_virtualenv: {operands: run}
coreutils, uutils, box64, box86, wine, wine64, cttyhack, with-contenv, annotate-output, torify: {operands: run}
cross-env-shell: {operands: joined}
stdbuf, gstdbuf: {operands: run, text: -i|--input -o|--output -e|--error}
setsid: {operands: run, flag: -c|--ctty -f|--fork -w|--wait}
unbuffer: {operands: run, flag: -p}
caffeinate: {operands: run, flag: -d -i -m -s -u, text: -t -w}
tini, tini-static, docker-init, catatonit: {operands: run, flag: -s -g -v -w, text: -p -e}
dumb-init: {operands: run, flag: -c|--single-child -v|--verbose, text: -r|--rewrite}
chpst:
  {operands: run, text: -u -U -b -n -m -d -o -p -f -c -t, read: -e, list: -/, chdir: -C, modify: -l -L,
   flag: -v -P -0 -1 -2}
arch: {operands: run, traits: words, flag: -x86_64 -x86_64h -arm64 -arm64e -i386 -32 -64 -c, text: -arch -d, env: -e}
linux32, linux64, i386, x86_64:
  operands: run
  traits: opens-shell
  flag: -R|--addr-no-randomize -3|--3gb -B|--32bit -F -I -L -S -T -X -Z -v|--verbose --uname-2.6
  inert: --list -h|--help -V|--version
# The architecture is optional, so the known ones are subcommands.
setarch: {like: linux32}
setarch linux32|linux64|uname26|i386|i486|i586|i686|athlon|x86_64|amd64|aarch64|arm64|arm|armv7l|armv8l|armh:
  {like: linux32}
setarch ppc|ppc32|ppc64|ppc64le|s390|s390x|sparc|sparc32|sparc64|mips|mips32|mips64|riscv32|riscv64|loongarch64|ia64:
  {like: linux32}
timeout, gtimeout:
  operands: text run
  text: -s|--signal -k|--kill-after
  flag: -f|--foreground -p|--preserve-status -v|--verbose
time, gtime:
  operands: run
  text: -f|--format
  write: -o|--output
  append: -a|--append
  flag: -p|--portability -v|--verbose -q|--quiet -l -h
flock:
  operands: modify run
  traits: shallow
  shell: -c|--command
  text: -w|--wait|--timeout -E|--conflict-exit-code
  flag: -s|--shared -x|-e|--exclusive -u|--unlock -n|--nb|--nonblock -o|--close -F|--no-fork --verbose
lckdo: {operands: modify run, traits: shallow, text: -W -E, flag: -w -e -n -q -s -x -t}
with-lock-ex, setlock: {operands: modify run, traits: shallow, text: -t, flag: -w -q -f -l -n -N -x -X}
chronic: {operands: run, flag: -e -v}
ifne: {operands: run, flag: -n}
nq: {operands: run, flag: -c -q, inert: -t -w}
daemonize: {operands: run, chdir: -c, write: -e -o -p -l, env: -E, text: -u, flag: -a -v}
retry: {operands: run, text: -t|--times -d|--delay -u|--until -w|--while}
faketime: {operands: text run, flag: -f -m --exclude-monotonic}
cpulimit: {operands: run, text: -l|--limit -p|--pid -e|--exe -c|--cpu, flag: -i -z -v -b -f -m -q}
taskset: {operands: text run, flag: -a|--all-tasks -c|--cpu-list, inert: -p|--pid}
chrt:
  operands: text run
  flag: -b|--batch -d|--deadline -f|--fifo -i|--idle -o|--other -r|--rr -R|--reset-on-fork -a|--all-tasks -v|--verbose
  text: -T|--sched-runtime -P|--sched-period -D|--sched-deadline
  inert: -p|--pid -m|--max
numactl:
  operands: run
  text: -i|--interleave -m|--membind -N|--cpunodebind -C|--physcpubind -p|--preferred -P|--preferred-many
  flag: -l|--localalloc -a|--all -b|--balancing -s|--show -H|--hardware
prlimit:
  operands: run
  text: -p|--pid -o|--output
  flag: --as --core --cpu --data --fsize --memlock --nofile --nproc --rss --stack --nice
choom: {operands: run, text: -n|--adjust -p|--pid}
uclampset: {operands: run, text: -m -M -p|--pid, flag: -a -s -R -v}
logsave: {operands: modify run, traits: shallow, flag: -a -s -v}
runcon: {operands: pattern run, pattern: -u|--user -r|--role -t|--type -l|--range, flag: -c|--compute}
mpirun, mpiexec: {operands: run, traits: words, text: -n|-np -H|-host, read: -hostfile, flag: -oversubscribe}
srun: {operands: run, text: -n|--ntasks -N|--nodes -p|--partition -t|--time -c|--cpus-per-task, flag: --pty}
cgexec: {operands: run, text: -g, flag: --sticky}
ssh-agent: {operands: run, text: -E -t -P -O, modify: -a, flag: -c -s -d -D -k}
dbus-run-session: {operands: run, read: --config-file, command: --dbus-daemon}
dbus-launch: {operands: run, flag: --exit-with-session --sh-syntax --auto-syntax}
xvfb-run:
  operands: run
  text: -n|--server-num -s|--server-args -p|--xauth-protocol -w|--wait
  modify: -e|--error-file -f|--auth-file
  flag: -a|--auto-servernum -d|--auto-display -l|--listen-tcp
sshpass: {operands: run, text: -p -d -P, read: -f, flag: -e -v}
torsocks:
  {operands: run, text: -u|--user -p|--pass -a|--address -P|--port, flag: -i|--isolate -d -q, login: --shell}
proxychains, proxychains4, tsocks: {operands: run, read: -f, flag: -q}
rlwrap: {operands: run, flag: -a -c -i -n -r -A, text: -S -C -s -b, read: -f, modify: -H -l, command: -z}
ccache, sccache, distcc: {operands: run, text: -M|--max-size, flag: -s|--show-stats -z|--zero-stats -C|--clear}
xcrun: {operands: run, traits: words, text: --sdk --toolchain, flag: -r|--run -l -v -n, inert: -f|--find}
ld.so, ld-linux*, ld-musl*, ld64.so:
  operands: run
  loader: --preload --audit
  list: --library-path
  text: --argv0 --inhibit-rpath
  flag: --inhibit-cache --list --verify
keyctl: {operands: text}
keyctl session: {operands: text run, traits: opens-shell}
launchctl submit: {operands: run, text: -l, entrypoint: -p, write: -o -e}
launchctl asuser|bsexec: {operands: text run}
launchctl: {operands: use}
sem, start-stop-daemon, run-parts, capsh: {operands: unknown, unknown: -x|--exec -a|--startas}
systemd-run:
  operands: run
  chdir: --working-directory
  env: -E|--setenv
  login: -S|--shell
  host: -H|--host
  text: -u|--unit -p|--property -M|--machine --description --slice --uid --gid --nice --service-type --on-active
    --on-boot --on-calendar --on-unit-active --timer-property
  flag: --user --system --scope -t|--pty -P|--pipe -q|--quiet -G|--collect -d|--same-dir -r|--remain-after-exit --wait
    --no-block --no-ask-password
systemd-inhibit: {operands: run, text: --what --who --why --mode, inert: --list}
systemd-cat: {operands: run, text: -t|--identifier -p|--priority}

chroot: {operands: list run, traits: opens-shell, text: --userspec --groups -u -g -G, flag: --skip-chdir}
nsenter:
  operands: run
  traits: opens-shell
  text: -t|--target
  chdir: -W|--wdns
  flag: -a|--all -m|--mount -u|--uts -i|--ipc -n|--net -p|--pid -C|--cgroup -U|--user -T|--time -r|--root -w|--wd
    -F|--no-fork -Z --preserve-credentials
unshare:
  operands: run
  traits: opens-shell
  chdir: -w|--wd
  list: -R|--root
  text: -S|--setuid -G|--setgid --map-user --map-group --map-users --map-groups --propagation --setgroups --monotonic
    --boottime
  flag: -m|--mount -u|--uts -i|--ipc -n|--net -p|--pid -C|--cgroup -U|--user -T|--time -f|--fork -r|--map-root-user
    -c|--map-current-user --map-auto --mount-proc --kill-child --keep-caps
sandbox-exec: {operands: run, read: -f, text: -n -p -D}
nsjail:
  operands: run
  read: -C|--config
  list: -c|--chroot
  chdir: -D|--cwd
  env: -E|--env
  volume: -B|--bindmount -R|--bindmount_ro
  entrypoint: -x|--exec_file
  write: -l|--log
  text: -M|--mode -u|--user -g|--group -H|--hostname -t|--time_limit -T|--tmpfsmount -p|--port
  flag: -q|--quiet -Q -v|--verbose -e|--keep_env -N|--disable_clone_newnet --rw --disable_proc
proot:
  operands: run
  traits: opens-shell
  list: -r|--rootfs -R -S
  volume: -b|--bind -m|--mount
  chdir: -w|--pwd|--cwd
  command: -q|--qemu
  text: -k|--kernel-release -i|--change-id -v|--verbose
  flag: -0|--root-id --kill-on-exit
fakeroot, fakeroot-sysv, fakeroot-tcp:
  {operands: run, traits: opens-shell, loader: -l|--lib, command: -f|--faked, read: -i, write: -s, text: -b, flag: -u}
fakechroot: {operands: run, traits: opens-shell, loader: -l|--lib, text: -e|--environment, list: -c -b, flag: -s}
bwrap:
  operands: run
  bind: --bind --bind-try --dev-bind --dev-bind-try --ro-bind --ro-bind-try
  pair: --symlink --setenv --chmod --file --bind-data --ro-bind-data
  text: --proc --dev --tmpfs --dir --unsetenv --uid --gid --hostname --remount-ro
  flag: --unshare-all --unshare-net --unshare-pid --unshare-user --share-net --die-with-parent --new-session --clearenv
  chdir: --chdir
  inert: --version --help
firejail:
  operands: run
  traits: opens-shell
  flag: --noprofile --quiet --private --private-tmp --private-dev --net --noroot --seccomp --nonewprivs --caps.drop
    --name
  inert: --list --tree --top --version --help
wsl:
  operands: run
  traits: opens-shell
  chdir: --cd
  text: -d|--distribution -u|--user --shell-type
  flag: -e|--exec --system
  inert: -l|--list --status --version --shutdown --help

strace:
  operands: run
  write: -o|--output
  env: -E|--env
  list: -P|--trace-path
  text: -e -p|--attach -s|--string-limit -a|--columns -u|--user -b|--detach-on -I|--interruptible
    -O|--summary-syscall-overhead -S|--summary-sort-by -X|--const-print-style -U|--summary-columns --trace --signal
    --status --abbrev --verbose --raw --read --write --fault --inject
  flag: -f|--follow-forks -c|--summary-only -C -t -T -r -v -y -x -q -i -k -w -z -Z -D -A -d --seccomp-bpf
ltrace:
  operands: run
  write: -o|--output
  read: -F|--config
  text: -e -x -l|--library -p -s -a -A -D -n|--indent -u -w
  flag: -f -c -C -S -L -t -T -r -i -b
dtruss: {operands: run, text: -p -n -t -b, flag: -a -c -d -e -f -l -o -s}
valgrind:
  # Its values are always attached.
  operands: run
  flag: -q|--quiet -v|--verbose -s --tool --leak-check --show-leak-kinds --track-origins --track-fds --error-exitcode
    --trace-children --num-callers --errors-for-leak-kinds
  write: --log-file --xml-file --callgrind-out-file --cachegrind-out-file --massif-out-file
  read: --suppressions
heaptrack: {operands: run, write: -o|--output, text: -p|--pid}
perf: {operands: use}
perf stat:
  operands: run
  write: -o|--output
  command: --pre --post
  text: -e|--event -p|--pid -t|--tid -r|--repeat -C|--cpu -I|--interval-print -x|--field-separator -M -G -D|--delay
  flag: -a|--all-cpus -d|--detailed -v|--verbose -B -n -i -A --append
perf record, perf trace:
  operands: run
  write: -o|--output
  text: -e|--event -p|--pid -t|--tid -F|--freq -c|--count -C|--cpu -m|--mmap-pages -D|--delay -u --call-graph
  flag: -a|--all-cpus -g -q|--quiet -v|--verbose -s -b -d -T
perf stat record: {operands: run}
rr: {operands: use}
rr record: {operands: run, modify: -o|--output-trace-dir, env: -v|--env, flag: -n -h|--chaos -w|--wait}
samply: {operands: use}
samply record: {operands: run, write: -o|--output, text: -r|--rate -p|--pid, flag: -s|--save-only -n|--no-open}
flamegraph, py-spy: {run: --, write: -o|--output}
hyperfine:
  operands: command
  command: -p|--prepare -s|--setup -c|--cleanup -C|--conclude --reference -S|--shell
  read: --input
  write: --export-json --export-csv --export-markdown --export-asciidoc --output
  text: -w|--warmup -r|--runs -m|--min-runs -M|--max-runs -n|--command-name -u|--time-unit --style --sort
  pair: -L|--parameter-list
  flag: -N -i|--ignore-failure --show-output

xargs, gxargs:
  operands: run
  traits: appends-input
  placeholder: -I -J
  read: -a|--arg-file
  text: -n|--max-args -P|--max-procs -L -s|--max-chars -d|--delimiter -E -R -S --process-slot-var
  flag: -i|--replace -0|--null -r|--no-run-if-empty -t|--verbose -p|--interactive -x|--exit -o|--open-tty -l|--max-lines
    -e|--eof --show-limits
  inert: --help --version
parallel:
  reader: parallel
  operands: joined
  traits: appends-input feeds-shell
  placeholder: -I
  read: -a|--arg-file
  host: -S|--sshlogin
  chdir: --wd|--workdir
  modify: --joblog --results
  command: --ssh
  text: -j|--jobs -P|--max-procs -n|--max-args -N -L -d|--delimiter -C|--colsep --halt --timeout --delay --retries
    --block --load --tagstring
  flag: -0|--null -k|--keep-order -X -m -u|--ungroup -v -t -r -q|--quote --bar --eta --progress --tag --pipe --xargs
    --lb|--line-buffer --will-cite --no-notice --gnu
  inert: --version --help
watch:
  operands: joined
  traits: always-shell
  exec: -x|--exec
  text: -n|--interval -q|--equexit
  flag: -d|--differences -t|--no-title -b|--beep -e|--errexit -g|--chgexit -c|--color -p|--precise -w|--no-wrap
entr: {operands: run, unknown: -s, flag: -a -c -d -n -p -r -x -z}
watchexec:
  operands: joined
  list: -w|--watch -W
  chdir: --workdir
  env: -E|--env
  text: -e|--exts -f|--filter -i|--ignore -d|--debounce -s|--signal -o|--on-busy-update --shell
  flag: -r|--restart -c|--clear -p|--postpone -q|--quiet -n -v --no-vcs-ignore
script:
  operands: write run
  traits: opens-shell
  shell: -c|--command
  append: -a|--append
  write: -O|--log-out -I|--log-in -B|--log-io -T|--log-timing
  text: -E|--echo -m|--logging-format -o|--output-limit
  flag: -q|--quiet -e|--return -f|--flush -t|--timing -F -k
tmux: {operands: text, shell: -c, read: -f, text: -L, list: -S, flag: -2 -u -v -C -l -V}
tmux new-session|new:
  {operands: joined, chdir: -c, env: -e, text: -s -n -t -x -y -F -f, flag: -d -A -D -E -P -X}
tmux new-window|neww, tmux respawn-pane|respawnp, tmux respawn-window|respawnw:
  {operands: joined, chdir: -c, env: -e, text: -n -t -F, flag: -a -b -d -k -P -S}
tmux split-window|splitw: {operands: joined, chdir: -c, env: -e, text: -t -l -p -F, flag: -b -d -f -h -v -I -P -Z}
tmux display-popup|popup: {operands: joined, chdir: -d, env: -e, text: -t -c -w -h -x -y -T, flag: -E -B -C}
tmux run-shell|run, tmux pipe-pane|pipep: {operands: joined, chdir: -c, text: -t -d, flag: -b -o -I -O}
# The keys most likely reach a shell, and each word may be a line of its own.
tmux send-keys|send: {operands: command, text: -t -N -c, flag: -l -R -H -X}
tmux if-shell|if: {operands: command unknown, text: -t, flag: -b -F}
tmux source-file|source, tmux load-buffer|loadb: {operands: read, text: -b -t}
tmux save-buffer|saveb: {operands: write, text: -b, append: -a}
screen:
  operands: run
  read: -c
  write: -Logfile
  text: -S -t -T -h -e -p
  unknown: -X
  flag: -d -D -m -L -U -A -a -q -r -R -x
  inert: -ls|-list -wipe -v|--version

# rtk condenses the output of the command that follows it, and has a few commands of its own.
rtk: {operands: run, flag: -v|--verbose -u|--ultra-compact --skip-env, inert: -V|--version -h|--help}
rtk proxy: {operands: run}
rtk err|test|summary|run: {operands: joined, shell: -c|--command}
rtk read|smart|json|log: {operands: read, traits: shallow, text: -l|--level -m|--max-lines --tail-lines -d|--depth}
rtk grep: {like: rg}
rtk gain|discover|cc-economics: {operands: text}
