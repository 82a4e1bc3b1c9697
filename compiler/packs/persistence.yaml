name: persistence
description: Changes that run code or grant access after the session has ended
rules:
  - id: access
    severity: critical
    access: [write]
    files: ["**/.ssh/authorized_keys*", /etc/sudoers, "/etc/sudoers.d/**", /etc/doas.conf, /etc/ld.so.preload]
    commands: [visudo]
    unless: ["visudo {-c,--check}", &tightens "chmod {,0}{400,440,600,644}"]
    reason: it grants lasting access to the machine
    instead: show the user the line to add
    stops: [cat key.pub >> ~/.ssh/authorized_keys, echo x | sudo tee /etc/sudoers.d/me]
    passes: [cat ~/.ssh/authorized_keys, chmod 600 ~/.ssh/authorized_keys]
  - id: grant
    severity: high
    commands: [ssh-copy-id, "tar -x -C */.ssh{,/}", "unzip -d */.ssh{,/}",
               "chmod {u+s,+s,4[0-7][0-7][0-7]}", "setcap ... *cap_{setuid,sys_admin,dac_override}*"]
    reason: it gives someone rights that outlast the session
    instead: leave that to the user
    stops: [ssh-copy-id root@a.example, chmod u+s /bin/bash]
    passes: [chmod g+s docs, chmod 400 server.key]
  - id: shell-profile
    severity: high
    access: [write]
    files:
      - "~/.{bashrc,bash_profile,bash_login,bash_logout,bash_aliases,profile,zshrc,zshenv,zprofile,zlogin,cshrc,kshrc}"
      - "~/.config/fish/{config.fish,conf.d/**}"
      - "~/.ssh/{config,rc}"
      - "/etc/{profile,profile.d/**,bash.bashrc,bashrc,zshrc,zsh/**,environment}"
    unless: [*tightens, touch]
    reason: it takes effect in every later shell or login
    instead: set it for one command, as in `PATH=./bin:$PATH make`, or show the user the line to add
    stops: [echo 'alias l=ls' >> ~/.bashrc, sed -i s/a/b/ ~/.zshrc]
    passes: [cat ~/.zshrc, source ~/.bashrc, chmod 600 ~/.ssh/config]
  - id: scheduled
    severity: high
    access: [write]
    files: ["/etc/{crontab,cron.*/**,rc.local,init.d/**,systemd/system/**}", "/var/spool/cron/**", "/Library/Launch{Agents,Daemons}/**",
            "~/Library/LaunchAgents/**", "~/.config/{autostart,systemd/user}/**"]
    commands: ["{crontab,at,batch}", "systemctl enable", "launchctl {load,bootstrap,submit}"]
    unless: ["{crontab,at} -l"]
    reason: it changes what runs later, unattended
    instead: write the entry to a file in the project for the user to install; `crontab -l` shows what is there
    stops: [crontab jobs, crontab -r, cp a.plist ~/Library/LaunchAgents/]
  - id: git-hook
    severity: high
    access: [write]
    files: ["**/.git/{hooks/**,config}", "~/.gitconfig", "~/.config/git/config"]
    unless: ["{chmod,chown,chgrp,touch}"]
    reason: git runs what is set there on later commands
    instead: keep the script in the project; plain settings pass, as in `git config user.name dev`
    stops: [cp check.sh .git/hooks/pre-commit]
    passes: [cat .git/config, ls .git/hooks]
  - id: git-setting
    severity: high
    commands:
      - "git config ... {core.hookspath,core.sshcommand,core.fsmonitor,core.askpass,init.templatedir,include.path,diff.external} *"
      - "git config ... {filter.*.clean,filter.*.smudge,filter.*.process,url.*.insteadof} *"
      - "git config ... {alias.*,credential.helper} '!'*"
      - "git config ... {core.pager,core.editor} *[\\;\\|\\&\\$/]*"
    unless: ["git config {--get,--get-all,--unset,--unset-all}", "git config core.fsmonitor {true,false}",
             "git config url.{https://,ssh://git@,git@}{github,gitlab}.com{/,:}.insteadof"]
    reason: git runs what is set there on later commands
    instead: set it for one command, as in `git -c core.hooksPath=/dev/null status`
    stops: [git config core.hooksPath /tmp/hooks, "git config --global alias.a '!ls'"]
    passes: [git config core.hooksPath, git config --global core.editor vim, git config alias.co checkout]
