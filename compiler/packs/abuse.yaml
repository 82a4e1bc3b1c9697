name: abuse
description: Mining, network sweeps and covering tracks
optional: true
rules:
  - id: miner
    severity: high
    commands: ["{xmrig,minerd,cpuminer,cgminer,bfgminer,ethminer,nbminer,lolminer}"]
    reason: it spends the machine on mining
    instead: measure the processor with `openssl speed sha256`
    stops: [xmrig -o pool.example:3333]
  - id: sweep
    severity: high
    commands: ["{masscan,zmap,arp-scan}", "nmap ... {*/[0-9]*,*.[0-9]*-[0-9]*}", "nmap {-p-,-iL}"]
    reason: it probes machines that are not part of the task
    instead: check one port, as in `nmap -p 5432 db.example`
    stops: [nmap -sS 10.0.0.0/16]
  - id: history
    severity: high
    commands: [history -c, unset HISTFILE]
    access: [overwrite, delete]
    files: ["~/.{bash,zsh}_history"]
    reason: it erases the record of what was run
    instead: leave it; `history` shows it
    stops: [history -c, rm ~/.bash_history]
