name: infrastructure
description: Destroying what Terraform, Pulumi and their kin manage
rules:
  - id: destroy-unprompted
    severity: critical
    commands:
      - "{terraform,tofu,terragrunt} ... destroy {-auto-approve,--non-interactive,--terragrunt-non-interactive}"
      - "{terraform,tofu,terragrunt} ... apply -destroy -auto-approve"
      - "pulumi destroy {--yes,--skip-preview}"
      - "{cdk,aws-cdk,cdktf} destroy {--force,--auto-approve}"
    unless: ["{terraform,tofu,terragrunt} -target", "pulumi {--target,--preview-only}"]
    reason: it removes all the infrastructure, and nobody is asked
    instead: preview what would go, as with `terraform plan -destroy`
    stops: [terraform destroy -auto-approve, terragrunt run-all destroy --non-interactive, npx cdk destroy --all -f]
  - id: destroy
    severity: high
    commands:
      - "{terraform,tofu,terragrunt} destroy"
      - "terragrunt {run,run-all} destroy"
      - "{terraform,tofu,terragrunt} apply -destroy"
      - "{pulumi,cdk,aws-cdk,cdktf} destroy"
      - "pulumi stack rm"
      - "{serverless,sls,sst} remove"
      - "sam delete"
    unless: [pulumi --preview-only]
    reason: it removes infrastructure, with the data in it
    instead: preview what would go, as with `terraform plan -destroy`
    stops: [tofu destroy, terraform destroy -target=a.b -auto-approve]
    passes: [pulumi destroy --preview-only, terraform destroy -help]
  - id: apply-unprompted
    severity: high
    commands: ["{terraform,tofu,terragrunt} ... apply {-auto-approve,--non-interactive,--terragrunt-non-interactive}", "pulumi up {--yes,--skip-preview}",
               cdk deploy --require-approval never, "{yes,echo,printf} | {terraform,tofu,terragrunt} apply"]
    reason: the changes would be made with nobody having seen them
    instead: preview them for the user, as with `terraform plan -out=tfplan`
    stops: [terraform apply -auto-approve, pulumi up -y]
    passes: [terraform init, pulumi preview]
  - id: plan-deletes
    severity: high
    commands: ["{terraform,tofu,terragrunt} apply"]
    when: plan-loses
    reason: a saved plan is applied without a question, and what it deletes takes its data along
    instead: show the plan to the user with `terraform show PLAN`
    stops: [terraform apply deletes.json, terraform plan -out=new && terraform apply new]
    passes: [terraform apply creates.json]
  - id: state
    severity: high
    commands: ["{terraform,tofu,terragrunt} state {rm,push}", "{terraform,tofu,terragrunt} force-unlock",
               "{terraform,tofu,terragrunt} workspace delete", pulumi state delete, pulumi cancel]
    reason: the state would no longer match what exists
    instead: look at it with `terraform state list`
    stops: [terraform state rm a.b, terraform force-unlock 7]
