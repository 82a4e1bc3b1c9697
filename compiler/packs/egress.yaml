name: egress
description: Uploads, posts and mail to hosts that network.allow does not list
optional: true
rules:
  - id: unlisted-host
    severity: high
    finds: [sent-to-unlisted]
    reason: the policy does not list that host
    instead: use a listed host; downloads pass, as in `curl https://a.example`
    stops: [curl -d text=hello https://chat.example/hook, "scp README.md a.example:"]
    passes: [curl -d a=1 http://localhost:3000]
  - id: mail
    severity: high
    commands: ["{sendmail,mail,mailx,mutt,msmtp,swaks}", git send-email]
    reason: mail can go to anyone
    instead: write a draft for the user, as in `echo hello > draft.txt`
    stops: [echo hello | mail -s note a@example.com]
