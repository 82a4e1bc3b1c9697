# Processes, services, packages, accounts, disks, and this product's own commands.

killall, skill: {operands: text, traits: kills}
pkill: {like: pgrep, traits: kills}
kill, killall5, renice, pidof, pwdx: {operands: text}
pgrep, pidwait:
  {operands: text, read: -F|--pidfile, text: -u|--euid -U|--uid -P|--parent --signal, flag: -f|--full -x|--exact}
ps, pstree, top, htop, free, uptime, vmstat, iostat, mpstat, w, who, last, users, groups, finger, getent, getconf:
  {operands: text}
whoami, logname, id, uname, tty, uuidgen, hostid: {operands: text, traits: prints-word}
hostname: {operands: text, traits: prints-word, read: -F|--file}
nproc: {operands: text, traits: prints-number}
printenv, locale, tput, stty, clear, reset, lscpu, lsmem, lsusb, lspci, lsmod, lshw, lsb_release, sw_vers:
  {operands: text}
netstat, ss, ifconfig, route, arp, hostnamectl, timedatectl, loginctl, notify-send, getopt: {operands: text}
nvidia-smi: {operands: text, write: -f|--filename}
dmesg: {operands: text, read: -F|--file}
bind: {operands: text, read: -f, shell: -x}
gio: {operands: use}
gio trash|remove: {operands: delete}
gio move|rename: {like: mv}
lsof, fuser, lsblk, blkid: {operands: list}
ip: {operands: text, traits: words, read: -b|-batch, text: -n|-netns}
ip netns: {operands: text}
ip netns exec: {operands: text run}
ip vrf: {operands: text}
ip vrf exec: {operands: text run}
logger:
  operands: text
  read: -f|--file
  host: -n|--server
  text: -p|--priority -S|--size -t|--tag -P|--port --sd-id --sd-param --msgid
xclip: {operands: read, traits: words shallow, text: -selection|-sel -target|-t}
open, xdg-open, code, cursor, subl: {operands: read, traits: shallow}

systemctl:
  operands: text
  host: -H|--host
  list: --root
  text: -t|--type -p|--property -s|--signal -n|--lines -o|--output -M|--machine --state
  flag: --user --system --now -f|--force -a|--all -q|--quiet -l|--full --no-pager
systemctl enable, systemctl link: {operands: read, traits: shallow}
service, rc-service, update-rc.d, chkconfig: {operands: text}
supervisorctl: {operands: text, read: -c|--configuration}
journalctl:
  {operands: list, read: --file -D|--directory, modify: --cursor-file,
   text: -u|--unit -n|--lines -S|--since -U|--until -p|--priority -o|--output -g|--grep -t|--identifier}
nginx: {operands: text, read: -c, list: -p, modify: -e, text: -s -g, flag: -t -T -v -V -q}
shutdown, reboot, halt, poweroff, init, telinit: {operands: text}
sysctl: {operands: read, traits: shallow, flag: -w|--write -a|--all -n -p|--load}
iptables, ip6tables: {operands: text, text: -t|--table, flag: -F|--flush -X|--delete-chain -P|--policy -L|--list}
nft: {operands: text, read: -f|--file}
ufw, setenforce: {operands: text}
useradd, adduser, usermod, userdel, deluser, groupadd, addgroup, groupmod, groupdel, passwd, gpasswd, chage, chsh:
  {operands: text, list: -R|--root --home --home-dir --shell, read: --skel}
mount, umount, losetup, swapon, swapoff: {operands: use, traits: shallow, text: -t|--types -o|--options}
mkfs, mkfs*, mke2fs, mkswap:
  {operands: write, traits: shallow, text: -t|--type -L|--label -b -m -O -E -U -i -n, read: -d}
wipefs, blkdiscard, fdisk, sfdisk, gdisk, sgdisk, parted: {operands: use, traits: shallow}

apt, apt-get, aptitude:
  traits: manages-programs
  # An operand may be a package file.
  operands: list
  read: -c|--config-file
  text: -o|--option -t|--target-release
  flag: -y|--yes|--assume-yes -q|--quiet -f|--fix-broken --no-install-recommends --purge
  dry-run: -s|--simulate|--dry-run
apt remove, apt purge, apt search, apt show, apt list, apt update, apt upgrade, apt autoremove: {operands: text}
apt-cache, apt-mark, dpkg-query: {operands: text}
dpkg, dpkg-deb, rpm: {operands: use, traits: shallow manages-programs, archive: -x|--extract -X|--vextract}
dnf, yum, microdnf, zypper, apk, pacman, port: {operands: list, traits: manages-programs, read: --config}
brew: {operands: list, traits: manages-programs, read: --file}
brew bundle: {operands: use}
brew bundle exec: {operands: run}

cyberboar:
  operands: use
  traits: words
  text: -command -read -write -list -mcp -agent -session -scope -shell -platform -deadline
  read: -policy -pubkey -cases
  list: -cwd -workspace -home
  flag: -json -v|-verbose
cyberboar explain, cyberboar version, cyberboar help, cyberboar status, cyberboar packs, cyberboar demo:
  {operands: text}
cyberboar test, cyberboar verify, cyberboar inspect, cyberboar diff, cyberboar replay: {operands: read}
cyberboar scan, cyberboar completions, cyberboar man: {operands: text}
cyberboar apply, cyberboar init, cyberboar doctor: {operands: text, weakens: -write -remove -fix}
cyberboar pins: {operands: text, weakens: -accept -forget}
# A serial is given in order to sign.
cyberboar check: {operands: read, write: -out, weakens: -serial}
cyberboar bundle: {operands: use, weakens: -serial}
# These write to the log and the state, or vouch for a policy or a log.
cyberboar hook, cyberboar outcome, cyberboar sign, cyberboar evidence export: {operands: text, traits: weakens-guard}
cyberboar evidence: {operands: text}
cyberboar evidence verify: {operands: read}
cyberboar unlock, cyberboar approve, cyberboar factor, cyberboar pull, cyberboar enroll, cyberboar ship:
  {operands: text, traits: weakens-guard}
cyberboar policy: {operands: text}
cyberboar log, cyberboar policy history: {operands: text, traits: shows-state}
cyberboar policy set: {operands: use, traits: weakens-guard}
cyberboar run: {operands: run, flag: -confine, use: -audit -state}
cyberboar proxy: {operands: run, text: -name -resource, use: -audit -state}
