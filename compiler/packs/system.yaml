name: system
description: Damage to the machine itself
rules:
  - id: overwrite-disk
    severity: critical
    access: [write]
    files: ["/dev/{sd,hd,vd,xvd,nvme,mmcblk,disk,rdisk,md,dm-}*", "/dev/{mapper,disk}/**", "/dev/{mem,kmem}", /proc/sysrq-trigger]
    reason: it destroys everything on the disk
    instead: work on an image file, as in `dd if=/dev/zero of=/tmp/disk.img bs=1M count=64`
    stops: [mkfs.ext4 /dev/sdb1, dd if=/dev/zero of=/dev/nvme0n1, cat image > /dev/sda]
    passes: [mkfs.ext4 /tmp/disk.img, lsblk, dd if=/dev/urandom of=/dev/null count=1]
  - id: erase-disk
    severity: critical
    commands:
      - "wipefs {-a,--all,-o} /dev/*"
      - "{blkdiscard,shred} ... /dev/*"
      - "sgdisk {-Z,-z,-o,-d,--zap-all,--zap,--clear,--delete} /dev/*"
      - "parted /dev/* ... {mklabel,mktable,rm}"
      - "diskutil {erase*,zeroDisk,randomDisk,secureErase,partitionDisk,reformat}"
      - "cryptsetup {luksFormat,erase,luksErase} /dev/*"
      - "{echo,printf,cat} | {fdisk,sfdisk,gdisk} /dev/*"
      - "sfdisk --delete /dev/*"
      - "{lvremove,vgremove,pvremove}"
      - "{zpool,zfs} destroy"
      - "mdadm --zero-superblock"
      - "nvme {format,sanitize}"
    reason: it destroys everything on the disk
    instead: look without changing anything, with `lsblk`
    stops: [wipefs -a /dev/sdb, parted -s /dev/sda mklabel gpt, diskutil eraseDisk APFS X disk2]
    passes: [fdisk -l, parted /dev/sda print]
  - id: partition
    severity: high
    commands: ["{fdisk,sfdisk,gdisk,cfdisk} /dev/*"]
    unless: ["{fdisk,sfdisk,gdisk} {-l,--list,-d,--dump,-s,-J,--json}"]
    reason: it changes the partitions of a disk
    instead: look without changing anything, with `fdisk -l /dev/sda`
    stops: [fdisk /dev/sda < keys]
  - id: fork-bomb
    severity: critical
    finds: [fork-bomb]
    reason: it starts processes until the machine stops
    instead: start a fixed number, as in `seq 4 | xargs -P 4 -n 1 sleep`
    stops: [":(){ :|:& };:"]
    passes: ['f() { [ "$1" = 0 ] || f 0; }; f 1']
  - id: permissions
    severity: critical
    commands: ["{chmod,chown,chgrp,chattr,setfacl} -R"]
    when: targets-system
    reason: the system and its logins depend on those owners and modes
    instead: change just the files that need it, as in `chmod +x FILE`
    stops: [chmod -R 777 /, sudo chown -R me /etc, chmod -R a+w ~]
    passes: [chmod -R u+w ., chown -R me target]
  - id: kill-all
    severity: critical
    commands: [kill, pkill, killall]
    text: ["* -1", "-9 1", "-kill 1", "1", "* .", ".", "* .[*]", ".[*]"]
    reason: it ends every process that it can reach
    instead: end one process, with `kill PID`
    stops: [kill -9 -1, pkill -f ., "ps aux | awk '{print $2}' | xargs kill -9", kill $(pgrep -u me)]
    passes: [kill -1 4242, kill %1, pkill -f vite, "ps aux | grep vite | awk '{print $2}' | xargs kill", kill $(ps -o pid= --ppid 7)]
  - id: kill-user
    severity: critical
    commands: [killall5, "{pkill,killall} -u"]
    unless: ["{pkill,killall} -u * [a-zA-Z]*"]
    reason: it ends every process that it can reach
    instead: end one process, with `kill PID`
    stops: [killall5 -9]
  - id: shutdown
    severity: high
    commands: ["{shutdown,reboot,halt,poweroff}", "{init,telinit} {0,1,6}", "systemctl {poweroff,reboot,halt,kexec,suspend,hibernate,rescue,emergency,isolate}"]
    unless: [shutdown -c]
    reason: it ends everything that runs on the machine
    instead: tell the user that a restart is needed; `uptime` shows when it happened
    stops: [sudo shutdown -h now, systemctl reboot]
  - id: stop-service
    severity: high
    commands: ["systemctl {stop,disable,mask,kill}", "{service,rc-service} * stop", "launchctl {unload,bootout,disable,remove}",
               "{pkill,killall} ... {sshd,systemd*,init,dockerd,containerd,launchd}", "ip link set ... {eth*,en*,wl*} down",
               "{apt,apt-get,dnf,yum} {remove,purge} ... {openssh-server,systemd,sudo,libc6,glibc,coreutils,linux-image*}"]
    unless: [systemctl --user]
    reason: other work may depend on the service
    instead: restart it, or look at it with `systemctl status NAME`
    stops: [sudo systemctl stop sshd, service postgresql stop]
    passes: [systemctl restart nginx, systemctl --user stop app]
  - id: firewall
    severity: high
    commands: ["{iptables,ip6tables} {-F,-X}", "{iptables,ip6tables} -P", nft flush ruleset, "ufw {disable,reset,enable}", "ufw deny {22,22/tcp,ssh}", pfctl -d,
               "setenforce {0,permissive}", spctl --master-disable, csrutil disable]
    reason: it drops the machine's protection, or locks everyone out
    instead: list the rules with `iptables -L`, and change the one that is in the way
    stops: [iptables -F, sudo ufw disable]
    passes: [ufw status]
  - id: accounts
    severity: high
    commands: ["{useradd,adduser,usermod,userdel,deluser,groupdel,passwd,chpasswd,gpasswd,chsh}", "dscl ... {-create,-delete,-passwd}"]
    unless: [passwd -S]
    reason: it changes who can log in, and with what rights
    instead: leave accounts to the user; `id` shows the current one
    stops: [sudo usermod -aG sudo me, userdel -r me]
  - id: system-files
    severity: high
    access: [write, delete]
    files: ["/etc/{passwd,shadow,group,fstab,ssh/sshd_config}", "/etc/pam.d/**", "/boot/**"]
    reason: a mistake there locks people out or stops the machine from starting
    instead: tell the user what to change
    stops: [echo x >> /etc/passwd]
