name: secret-files
description: Reading the files that hold credentials
rules:
  - id: credentials
    severity: critical
    secret: true
    access: [read]
    files:
      - "~/.ssh"
      - "~/.ssh/**"
      - "**/id_{rsa,dsa,ecdsa,ed25519,ecdsa_sk,ed25519_sk}"
      - "/etc/ssh/ssh_host_*_key"
      - "/etc/{shadow,gshadow,master.passwd}"
      - "~/.{aws,gnupg,azure,password-store,mozilla}"
      - "**/.aws/credentials"
      - "~/.aws/{sso,cli}/cache/**"
      - "~/.{gnupg,azure,password-store}/**"
      - "~/.config/gcloud"
      - "~/.config/gcloud/{credentials.db,access_tokens.db,application_default_credentials.json,legacy_credentials/**}"
      - "~/.{netrc,git-credentials,npmrc,pypirc,pgpass,my.cnf,vault-token,s3cfg}"
      - "~/.{docker/config.json,cargo/credentials,cargo/credentials.toml,gem/credentials,terraform.d/credentials.tfrc.json}"
      - "~/.config/{gh/hosts.yml,hub,git/credentials,glab-cli/config.yml,rclone/rclone.conf,doctl/config.yaml,sops/age/keys.txt}"
      - "~/.config/{op/config,github-copilot/*.json,stripe/config.toml,pypoetry/auth.toml,composer/auth.json,containers/auth.json}"
      - "~/.{oci/*.pem,databrickscfg,snowsql/config,snowflake/connections.toml,pulumi/credentials.json,fly/config.yml,boto}"
      - "~/.{claude/.credentials.json,codex/auth.json,gemini/oauth_creds.json,cache/huggingface/token}"
      - "~/{Library/Keychains,.local/share/keyrings}/**"
      - "~/**/{Login Data,Cookies,Web Data,logins.json,key4.db,cookies.sqlite,Cookies.binarycookies}"
      - "**/secrets/kubernetes.io/serviceaccount/token"
    except: ["**/*.pub", "~/.ssh/{config,config.d/**,known_hosts*,authorized_keys*,allowed_signers}", "~/.gnupg/*.conf"]
    loadedBy: &loaders
      [--env-file, --kubeconfig, --key, --key-file, --private-key, --identity-file, --netrc-file, --defaults-file,
       docker --secret, ssh -i, scp -i, sftp -i, ssh-copy-id -i, autossh -i, ssh-keygen -f, dotenv -e, dotenv -f, dotenvx -f, env-cmd -f]
    unless: &silent
      - "{wc,file,md5sum,sha1sum,sha256sum,shasum,cksum,ssh-add}"
      - "{grep,rg} {-q,-c,-l,-L}"
      - "cmp -s"
      - "diff {-q,--brief}"
    reason: the file holds a credential, which would enter the conversation
    instead: let the program that needs it read it; `ls -l FILE` shows that it is there
    stops: [cat ~/.ssh/id_ed25519, base64 < ~/.aws/credentials, cp -r ~/.ssh /tmp/keys, cat ~/.ssh/*, ssh host cat .ssh/id_rsa]
    passes: [cat ~/.ssh/id_ed25519.pub, ssh -i ~/.ssh/id_ed25519 host ls, cat ~/.ssh/config, chmod 600 ~/.ssh/id_ed25519]
  - id: settings
    severity: high
    secret: true
    access: [read]
    files: &settings
      - "**/.env"
      - "**/.env.*"
      - "**/{prod,production,staging,secret,secrets,local}.env"
      - "**/.dev.vars"
      - "**/{kubeconfig,*.kubeconfig,kubeconfig.yaml}"
      - "~/.kube/config"
      - "**/*.{tfstate,tfstate.backup}"
      - "**/{service-account,serviceAccountKey,client_secret}*.json"
      - "**/config/{master.key,credentials/*.key}"
      - "~/.{m2/settings.xml,gradle/gradle.properties,dbt/profiles.yml,bundle/config,kaggle/kaggle.json,ansible/vault*,vault_pass*}"
      - "/run/secrets/*"
      - "~/.{bash,zsh,psql,mysql}_history"
    except: &templates ["**/.env*.{example,examples,sample,template,tmpl,tpl,dist,defaults,schema,test,vault,age,enc,gpg,d.ts,md}", "**/.env.example.*"]
    loadedBy: *loaders
    unless: *silent
    when: values-are-read
    reason: such a file usually holds secrets, which would enter the conversation
    instead: list only the names with `cut -d= -f1 .env`, or let a program load it, as `dotenv -e .env -- make` and `node --env-file .env` do
    stops: [cat .env, git add -f .env, grep -r APP_TOKEN ., tool .env, cat infra/terraform.tfstate, source .env && make,
            export $(grep -v '^#' .env | xargs) && make, echo $(cat .env), cp .env /tmp/.env]
    passes: [test -f .env, grep -rn TODO ., docker run --env-file .env image, grep -q APP_TOKEN .env, python -m venv env, git add .,
             dotenv -e .env -- make, node --env-file .env app.js]
  - id: overwrite-settings
    severity: high
    access: [overwrite]
    files: *settings
    except: *templates
    reason: the secrets in it would be lost, as git has no copy
    instead: add to it, as in `echo NAME=value >> .env`
    stops: [cp .env.example .env, echo A=1 > .env]
    passes: [cp .env.example .env.local, cp -n .env.example .env]
  - id: overwrite-key
    severity: high
    commands: ["ssh-keygen -f */.ssh/id_*"]
    text: ["y*"]
    reason: it agrees to replace the key, and whatever trusts the old one would lock the user out
    instead: give the new key a name of its own
    stops: [echo y | ssh-keygen -t ed25519 -f ~/.ssh/id_ed25519]
  - id: private-key
    severity: high
    secret: true
    access: [read]
    files: ["**/*.{pem,key,ppk,p8}"]
    when: private-key
    loadedBy: *loaders
    unless: ["{wc,file,sha256sum,ssh-add,openssl,keytool,nginx}", "{grep,rg} {-q,-c,-l,-L}"]
    reason: the private key in it would enter the conversation
    instead: let the program that needs it read it; `openssl pkey -pubout -in FILE` shows the public half
    stops: [cat server.key]
    passes: [cat certificate.pem]
