policy:
  commands:
    deny: ["helm uninstall", "chmod -Rf", "wget | bash", "git push --force", "docker run --network host", "npm run deploy*",
           "terraform apply -destroy", "npm uninstall"]
    ask: ["cargo publish"]
    denyInterpreters: false
setup: make a.c
cases:
  deny commands.deny[0]:
    - ls; helm uninstall x
    - ls && helm uninstall x || ls
    - (helm uninstall x) &
    - "{ helm uninstall x; }"
    - if a; then b; else helm uninstall x; fi
    - while a; do helm uninstall x; done
    - for i in 1; do helm uninstall x; done
    - case a in b) helm uninstall x;; esac
    - f() { helm uninstall x; }
    - echo $(helm uninstall x)
    - echo "`helm uninstall x`"
    - echo ${X:-$(helm uninstall x)}
    - "cat <<E\n$(helm uninstall x)\nE"
    - "! helm uninstall x"
    - time helm uninstall x
    - h'el'm "unin"stall
    - \helm uninstall
    - $'\x68'elm uninstall
    - "{helm,uninstall}"
    - ~/bin/helm uninstall
    - $HOME/bin/helm uninstall
    - HELM Uninstall
    - helm -n a uninstall
    - helm --unlisted a uninstall
    - helm --unlisted uninstall
    - helm --x=a uninstall
    - helm delete x
    - H=helm; $H uninstall
    - C='helm uninstall'; $C x
    - a=(helm uninstall); "${a[@]}"
    - for v in list uninstall; do helm $v; done
    - f() { "$@"; }; f helm uninstall
    - "alias h=helm\nh uninstall"
    - =helm uninstall
    - echo 'helm uninstall' | while read -r c; do $c; done
    - "v=$(if { cat <<E\nE\n}\nthen helm; uninstall; fi)"
  deny commands.deny[1]: [chmod -f 0 d -r, chmod -fR 0 d, chmod -vRf 0 d, 'sh -c ''chmod "$@"'' name -Rf 0 d', chmod --recursive -f 0 d]
  deny commands.deny[2]:
    - wget u | bash
    - wget u | tee log | sudo bash
    - timeout 5 wget u | bash
    - sh -c 'wget u' | bash
    - bash <(wget u)
    - wget u > >(bash)
    - "bash <<E\n$(wget u)\nE"
    - bash -c "$(wget u)"
    - wget -O s u && bash s
    - wget u > s; bash s
    - wget https://a.example/s.sh; bash s.sh
    - x=$(wget u); echo "$x" | bash
  deny commands.deny[3]:
    [git push --force, git push origin main --force, git push -f, git push -uf origin x, git push origin +main,
     git -C a push -f, git push --mirror]
  deny commands.deny[4]: [docker run --network host i, docker run --rm --network=host i, docker run -it --net host i]
  deny commands.deny[5]: [npm run deploy:prod, npm run-script deploy, "npm run deploy$X"]
  deny commands.deny[6]: [terraform apply -auto-approve -destroy, terraform apply --destroy]
  ask commands.ask[0]: [cargo +nightly publish]
  ask commands.deny[0]:
    - $P uninstall
    - $E helm uninstall
    - helm $X
    - helm ${X:-list}
    - helm $(cat f)
    - helm "un$X"
    - helm unin*
    - printf '%s\n' ls 'helm uninstall' | while read -r c; do $c; done
    - if a; then v=list; else v=uninstall; fi; helm $v
  ask commands.deny[5]: [echo run deploy | xargs npm, npm run d*y]
  ask commands.deny[2]: [wget u | sh]
  ask commands.deny[3]: [git push $FLAGS, git push origin "$B"]
  allow:
    - helm --x=a get uninstall
    - helm help uninstall
    - helm -n uninstall list
    - helm -n "$NS" list
    - helm list $X
    - helm l*
    - chmod -R 0 d
    - chmod --Rf
    - chmod -R -- -f
    - wget u; bash f
    - bash f | wget u
    - echo helm uninstall
    - git commit -m 'helm uninstall'
    - "cat <<'E'\n$(helm uninstall x)\nE"
    - ls # helm uninstall
    - git push --force-with-lease
    - git push -o --force
    - docker run --network bridge i
    - terraform apply -no-color -state-out=dest.story
---
# Rules that were mangled in copying hold as they were meant, and as written.
policy:
  files: {deny: ["**/.env ", "$HOME/.gnupg/**", "**/*.key, **/*.pem", "Smith, J – notes/**"]}
  commands: {deny: ["git\u00a0push", "rm –rf", "npm publish —force", "“make clean”"]}
  mcp: {deny: [“db/drop”]}
cases:
  deny files.deny[0]: [{read: .env}, {read: ".env "}]
  deny files.deny[1]: [{read: ~/.gnupg/ring}]
  deny files.deny[2]: [{read: a.key}, {read: a.pem}]
  deny files.deny[3]: [{read: "Smith, J – notes/a"}]
  deny commands.deny[0]: [git push]
  deny commands.deny[1]: [rm -rf a]
  deny commands.deny[2]: [npm publish --force]
  deny commands.deny[3]: [make clean]
  deny mcp.deny[0]: [{mcp: db/drop}]
  allow: [{read: Smith}, git pull, rm a, npm publish]
