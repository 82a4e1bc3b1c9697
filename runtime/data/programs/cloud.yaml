# Clouds, infrastructure tools, secret stores and code forges.

aws:
  # Any value may be `file://path`, and some commands end in an output file, so operands stay paths by default.
  operands: use
  url: --endpoint-url
  read: --ca-bundle
  text: --profile --region --output --query --color --cli-read-timeout --cli-connect-timeout --max-items --page-size
    --name --names --id --bucket --key --prefix --instance-id --instance-ids --stack-name --function-name --table-name
    --secret-id --key-id --role-name --role-arn --user-name --group-name --policy-arn --cluster --cluster-name --service
    --repository-name --queue-url --topic-arn --log-group-name --log-stream-name --db-instance-identifier
    --db-cluster-identifier --final-db-snapshot-identifier --volume-id --snapshot-id --group-id --vpc-id --account-id
    --start-time --end-time
  flag: --no-cli-pager --no-paginate --no-sign-request --debug --force --skip-final-snapshot --with-decryption
  dry-run: --dry-run --dryrun
aws s3: {operands: text, recursive: --recursive, text: --exclude --include --acl --storage-class --content-type}
aws s3 cp: {reader: copy, traits: remote shallow}
aws s3 sync: {reader: copy, traits: remote, flag: --delete}
aws s3 mv: {operands: use}
aws s3 rm, aws s3 rb, aws s3 ls, aws s3 mb: {operands: text}
aws logs: {operands: use}
aws logs tail: {operands: text}
gcloud:
  operands: use
  read: --flags-file --key-file --data-file
  text: --project --account --configuration --region --zone --location --format --filter --limit --sort-by --verbosity
    --impersonate-service-account --billing-project --secret --instance --cluster --member --role --image
  flag: -q|--quiet --async
gcloud compute: {operands: use}
gcloud compute ssh:
  {operands: text joined, traits: remote starts-at-home feeds-shell, command: --command, read: --ssh-key-file,
   flag: --tunnel-through-iap --internal-ip}
gcloud compute scp: {reader: copy, traits: remote shallow, recursive: --recurse}
gcloud compute instances, gcloud compute disks:
  {operands: text, use: --metadata-from-file, read: --source --csek-key-file --container-env-file, write: --destination}
gcloud projects: {operands: use}
gcloud config: {operands: use}
gcloud services: {operands: use}
gcloud logging: {operands: use}
gcloud projects delete, gcloud projects describe, gcloud config set, gcloud config get|get-value: {operands: text}
gcloud services enable, gcloud logging read: {operands: text}
gcloud storage: {operands: use, recursive: -r|-R|--recursive}
gcloud storage cp: {reader: copy, traits: remote shallow}
gcloud storage rsync: {reader: copy, traits: remote, flag: --delete-unmatched-destination-objects, dry-run: --dry-run}
gcloud storage rm, gcloud storage ls: {operands: text}
gcloud alpha|beta: {is: gcloud}
gsutil: {operands: use, flag: -m -q, text: -o -h -u -i}
gsutil cp: {reader: copy, traits: remote shallow, recursive: -r|-R, text: -a -z -s, write: -L}
gsutil rsync: {reader: copy, traits: remote, flag: -r|-R -d -u -i, text: -x, dry-run: -n}
gsutil rm, gsutil rb, gsutil ls: {operands: text, flag: -r|-R -f -a}
az:
  operands: use
  text: -g|--resource-group -n|--name -l|--location -o|--output --subscription --query --ids --vault-name --account-name
    --container-name
  flag: -y|--yes --no-wait --only-show-errors --verbose --debug
doctl, eksctl, vercel, netlify, firebase, serverless, sls, sam: {operands: use}
wrangler: {operands: use, sql: --command}
heroku: {operands: use, text: -a|--app -r|--remote --confirm}
heroku run: {operands: joined, traits: remote, text: -s|--size -e|--env --type, flag: -x|--exit-code --no-tty}
railway: {operands: use, text: -s|--service -e|--environment}
railway run|local: {operands: run}
railway shell: {operands: text, traits: opens-shell}
fly, flyctl: {operands: use, text: -a|--app -r|--region -o|--org, read: -c|--config, flag: -y|--yes}
fly ssh: {operands: use}
fly ssh console: {operands: text, traits: remote feeds-shell, command: -C|--command, text: -u|--user --machine}

terraform, tofu, terragrunt:
  operands: use
  traits: words
  chdir: -chdir --working-dir --terragrunt-working-dir
  read: -var-file
  use: -backend-config -state -state-out -backup
  write: -out
  text: -var -target -replace -exclude -parallelism -lock-timeout
  flag: -auto-approve -destroy -refresh-only -no-color -json -input -lock -refresh -upgrade -reconfigure -force -raw
    --all --non-interactive
terraform apply, terraform show: {operands: read, traits: shallow}
terraform plan, terraform destroy, terraform init, terraform validate, terraform output, terraform refresh:
  {operands: text}
terraform import, terraform taint, terraform untaint, terraform force-unlock, terraform workspace, terraform version:
  {operands: text}
terraform state: {operands: text, dry-run: -dry-run}
terraform state push: {operands: read}
terraform fmt: {operands: modify, traits: shallow, files: "*.tf *.tfvars *.hcl", recursive: -recursive}
terraform run-all: {is: terraform}
pulumi:
  {operands: use, chdir: -C|--cwd, read: --config-file, text: -s|--stack -t|--target -m|--message,
   flag: -y|--yes -f|--skip-preview --non-interactive}
pulumi destroy|down|dn, pulumi up|update, pulumi preview|pre: {operands: text, use: --plan --save-plan}
cdk, cdktf:
  {operands: use, command: -a|--app, text: -c|--context --profile --require-approval, flag: -f|--force --all}
cdk destroy, cdk deploy, cdk diff, cdk synth|synthesize, cdk list|ls:
  {operands: text, modify: -o|--output, write: -O|--outputs-file, read: --template}

vault, bao: {operands: data, traits: words, url: -address, text: -namespace -field -format -mount}
vault policy, vault operator, vault agent, vault server: {operands: use}
op: {operands: use, text: --vault --account --fields --format, write: -o|--out-file, read: -i|--in-file}
op run: {operands: run, read: --env-file, flag: --no-masking}
op read: {operands: text}
doppler: {operands: use, text: -p|--project -c|--config -t|--token}
doppler run: {operands: run, command: --command, modify: --mount --fallback, flag: --preserve-env}
infisical: {operands: use, text: -e|--env --path --projectId --token}
infisical run: {operands: run, command: -c|--command, flag: --watch --recursive}
aws-vault: {operands: text, text: --backend --prompt, flag: --debug}
aws-vault exec:
  {operands: text run, traits: opens-shell, text: -d|--duration -t|--mfa-token --region, flag: -n|--no-session -s}
chamber: {operands: use, text: -b|--backend -r|--retries}
chamber exec: {operands: text run, run: --, flag: --pristine --strict}
sops: {operands: use, traits: shallow, write: --output, flag: -d|--decrypt -e|--encrypt -i|--in-place}
sops exec-env|exec-file:
  {operands: read command, traits: shallow, text: --user --filename, flag: --background --pristine}
pass, gopass, secret-tool: {operands: text}
security: {operands: use, text: -s -a -l}

gh:
  operands: use
  text: -R|--repo --json --jq --hostname
  flag: -y|--yes --web
gh pr, gh issue:
  service: github.com
  operands: text
  upload: -F|--body-file
  read: -T|--template --recover
  text: -t|--title -b|--body -B|--base -H|--head -l|--label -L|--limit -S|--search -A|--author -q --assignee --reviewer
    --state --subject --milestone --add-label --remove-label
  flag: -d --draft --fill --squash --merge --rebase --auto --admin --delete-branch
gh run: {operands: text, traits: shallow, text: -q -w|--workflow -b|--branch -L|--limit -j|--job, modify: -D|--dir}
gh workflow: {operands: text, data: -F|--field, text: -f|--raw-field -r|--ref}
gh search, gh label, gh status, gh browse, gh auth, gh cache, gh ruleset, gh project, gh config: {operands: text}
gh repo: {operands: text, text: -d|--description --visibility, read: -s|--source, flag: --public --private}
gh repo clone: {operands: text list use}
gh repo deploy-key: {operands: use}
gh repo delete, gh repo edit, gh repo archive: {operands: text}
gh release: {service: github.com, operands: text, text: -t|--title -n|--notes --target, read: -F|--notes-file}
gh release create|new, gh release upload: {operands: text upload}
gh release download: {operands: text, traits: shallow, modify: -D|--dir, write: -O|--output, text: -p|--pattern}
gh release delete, gh release delete-asset: {operands: text, flag: --cleanup-tag}
gh release verify-asset: {operands: read}
gh secret, gh variable: {operands: text, text: -b|--body -e|--env -o|--org -a|--app, upload: -f|--env-file}
gh secret delete|remove: {operands: text}
gh gist: {service: gist.github.com, operands: use, text: -d|--desc -f|--filename}
gh gist create|new: {operands: upload, flag: -p|--public}
gh api:
  service: github.com
  operands: text
  data: -F|--field
  upload: --input
  text: -X|--method -f|--raw-field -H|--header -q -t|--template -p|--preview --cache
  flag: --paginate -i|--include --silent
gh codespace|cs: {operands: use, text: -c|--codespace}
gh codespace ssh: {operands: joined, traits: remote feeds-shell, text: --profile --server-port, flag: -d --config}
glab: {operands: use, text: -R|--repo, flag: -y|--yes}
glab mr, glab issue: {operands: text}
glab ci: {operands: text}
glab ci lint: {operands: read}
aws configure: {operands: use}
aws configure get: {operands: text}
aws configure export-credentials, aws configure get aws_secret_access_key|aws_session_token:
  {operands: text, shows: ~/.aws/credentials}
