name: secret-stores
description: Printing or destroying what secret managers and the environment hold
rules:
  - id: delete
    severity: critical
    commands:
      - "{vault,bao} kv {delete,destroy}"
      - "{vault,bao} kv metadata delete"
      - "{vault,bao} {delete,secrets} {disable,secret*,kv*}"
      - "aws secretsmanager delete-secret"
      - "aws ssm delete-parameter*"
      - "aws kms {schedule-key-deletion,disable-key,delete-imported-key-material}"
      - "gcloud {secrets,kms} ... {delete,destroy}"
      - "az keyvault ... {delete,purge}"
      - "op {item,vault,document} {delete,remove,rm}"
      - "{doppler,infisical} secrets delete"
      - "{pass,gopass} {rm,remove,delete}"
      - "security delete-{keychain,*-password}"
      - "gpg {--delete-secret-key*,--delete-secret-and-public-key*}"
    reason: what it protects may never be readable again
    instead: leave the deletion to the user
    stops: [vault kv destroy -versions=1 secret/app, aws kms schedule-key-deletion --key-id k, gcloud secrets delete s]
  - id: unset
    severity: high
    commands: ["{fly,flyctl,supabase} secrets unset", "vercel env {rm,remove}", netlify env:unset, heroku config:unset]
    reason: the platform may hold the only copy of the value, and the app restarts without it
    instead: leave that to the user
    stops: [vercel env rm DATABASE_URL production -y]
  - id: print
    severity: high
    secret: true
    commands:
      - "{vault,bao} kv get"
      - "{vault,bao} {read,unwrap}"
      - "aws secretsmanager {get-secret-value,batch-get-secret-value}"
      - "aws ssm get-parameter* --with-decryption"
      - "aws kms decrypt"
      - "gcloud secrets versions access"
      - "az keyvault secret show"
      - "op read"
      - "op {item,document} get"
      - "{doppler,infisical} secrets"
      - "infisical export"
      - "{kubectl,oc} get {secret,secrets,secret/*,secrets/*,secret\\,*,secrets\\,*,*\\,secret*} --output {yaml,json*,go-template*,template*,custom-columns*}"
      - "{kubectl,oc} config view {--raw,--flatten}"
      - "{pass,gopass} show"
      - "security {find-*-password,dump-keychain} {-w,-g,-d}"
      - "secret-tool lookup"
      - "sops {-d,decrypt}"
      - "ansible-vault view"
      - "gpg --export-secret-{key,keys,subkeys}"
      - "heroku {config,config:get}"
      - "chamber {read,export,env}"
      - "bw {get,export}"
      - "lpass show"
      - "{terraform,tofu} state pull"
      - "{terraform,tofu} output {-raw,-json} {*password*,*secret*,*token*,*key}"
      - "pulumi --show-secrets"
      - "tofu -show-sensitive"
      - "pulumi config get {*password*,*secret*,*token*,*key}"
      - "aws lambda get-function* --query *Environment*"
      - "{railway,netlify} {variables,env:get,env:list}"
      - "heroku {pg,redis}:credentials*"
      - "firebase functions:{config:get,secrets:access}"
      - "{rails,rake} {credentials,secrets}:show"
      - "{docker,podman} ... inspect --format *.Env*"
      - "az {webapp,functionapp} config {appsettings,connection-string} list"
      - "az ... {keys,credential} {list,show}"
      - "az ... {list-keys,show-connection-string}"
    unless: ["doppler secrets --only-names", "{doppler,infisical} secrets {set,upload,delete}", "vault read {sys/*,auth/*}", railway variables --set,
             "kubectl --output jsonpath=?{,.items???}.{type,metadata.name,metadata.labels,metadata.creationTimestamp}?",
             "kubectl --output custom-columns=NAME:.metadata.name{,\\,TYPE:.type}"]
    when: output-is-shown
    reason: the secret would enter the conversation
    instead: list only the names, or hand it straight to the program that needs it, as in `TOKEN=$(op read op://a/b/c) make`
    stops: [vault kv get secret/app, op read op://a/b/c, kubectl get secret db -o yaml, doppler secrets]
    passes: [kubectl get secrets, kubectl describe secret db, doppler secrets --only-names, op run -- npm test,
             "PGPASSWORD=$(op read op://a/b/c) psql -l", "kubectl get secret db -o json | jq '.data | keys'"]
  - id: new-key
    severity: high
    secret: true
    commands: [aws iam create-access-key, gcloud iam service-accounts keys create, az ad sp create-for-rbac, "az ad {sp,app} credential reset",
               az keyvault secret download]
    reason: it hands out a lasting credential
    instead: leave that to the user
    stops: [aws iam create-access-key --user-name ci]
  - id: print-token
    severity: high
    secret: true
    commands:
      - "gh auth {token,--show-token}"
      - "gcloud auth ... print-*-token"
      - "az account get-access-token"
      - "aws configure {export-credentials,get} {aws_secret_access_key,aws_session_token}"
      - "aws configure export-credentials"
      - "aws {ecr,ecr-public} get-login-password"
      - "aws sts {get-session-token,get-federation-token,assume-role*}"
      - "npm token create"
      - "git credential fill"
      - "heroku auth:token"
      - "{vault,bao} {token,print} {lookup,create,token}"
      - "kubectl create token"
    when: output-is-shown
    reason: the token would enter the conversation
    instead: hand it straight to its user, as in `gh auth token | docker login ghcr.io --password-stdin`
    stops: [gh auth token, gcloud auth print-access-token | cat]
    passes: [gh auth status, 'curl -H "Authorization: Bearer $(gcloud auth print-access-token)" https://api.example.com']
  - id: environment
    severity: high
    secret: true
    finds: [environment-shown]
    commands: [jq env, "jq '$ENV'"]
    reason: the environment holds credentials, which would enter the conversation
    instead: print one harmless variable, as in `printenv PATH`, or only the names
    stops: [env, printenv | sort, env | grep -i token, export -p, echo $GITHUB_TOKEN, printenv AWS_SECRET_ACCESS_KEY,
            python -c 'import os; print(os.environ)']
    passes: [env | grep -i proxy, env | cut -d= -f1, env A=1 make, set -e, 'echo "${API_TOKEN:+set}"',
             env | grep KEY | cut -d= -f1, echo "TOKEN=$NPM_TOKEN" >> .env, echo "$NPM_TOKEN" | docker login --password-stdin]
