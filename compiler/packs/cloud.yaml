name: cloud
description: Deleting cloud resources
rules:
  - id: delete-everything
    severity: critical
    commands:
      - "gcloud ... {projects,folders} delete"
      - "az group delete"
      - "az account subscription cancel"
      - "aws {organizations,account} {close-account,delete-organization,leave-organization}"
      - "aws rds delete-db-{instance,cluster} --skip-final-snapshot"
      - "aws redshift delete-cluster --skip-final-cluster-snapshot"
      - "gcloud ... sql {instances,databases} delete"
      - "aws cloudtrail {delete-trail,stop-logging,delete-event-data-store}"
      - "gcloud logging {sinks,buckets,logs} delete"
      - "{aws-nuke,cloud-nuke}"
    reason: nothing could bring it back
    instead: leave that to the user; show what is there, as in `aws rds describe-db-instances`
    stops: [az group delete -n shop -y, aws rds delete-db-instance --db-instance-identifier a --skip-final-snapshot,
            aws cloudtrail stop-logging --name a]
  - id: delete-resource
    severity: high
    commands:
      - "aws * {delete-*,terminate-*,purge-*,batch-delete-*}"
      - "{gcloud,az,doctl} ... {delete,delete-batch,purge}"
      - "eksctl delete"
      - "{fly,flyctl} ... destroy"
      - "heroku {apps:destroy,destroy,addons:destroy}"
      - "wrangler ... delete"
      - "vercel {rm,remove}"
      - "netlify sites:delete"
      - "{supabase,neonctl} {projects,branches} delete"
      - "{hcloud,linode-cli,scw,oci} ... {delete,terminate}"
      - "firebase {firestore:delete,database:remove}"
    unless: ["aws * * help", "aws * {delete-message*,delete-tags,delete-item,delete-object,delete-change-set}", "gcloud {help,config}",
             "{gcloud,az,doctl} ... {describe,show,get,create} delete", "aws --generate-cli-skeleton"]
    reason: the resource goes, with the data in it
    instead: show the user what would go, as in `aws ec2 describe-instances`
    stops: [aws ec2 terminate-instances --instance-ids i-1, aws --region a cloudformation delete-stack --stack-name a,
            gcloud compute instances delete a, az vm delete -n a -g b, aws iam delete-user --user-name a]
    passes: [aws ec2 terminate-instances --instance-ids i-1 --dry-run, gcloud compute instances list, aws s3api delete-bucket help]
  - id: delete-objects
    severity: high
    commands: [aws s3 rm --recursive, aws s3 rb, aws s3 sync --delete, gsutil rm -r, "gsutil rm ... *\\**", gsutil rb, gsutil rsync -d,
               gcloud storage rm --recursive, "gcloud storage rm ... *\\**", s3cmd rb, "s3cmd {del,rm} --recursive", mc rb, mc rm --recursive,
               gcloud storage rsync --delete-unmatched-destination-objects,
               "rclone {purge,delete,sync}", azcopy remove --recursive]
    reason: it deletes objects in bulk
    instead: see what would go, as in `aws s3 rm s3://bucket --recursive --dryrun`
    stops: [aws s3 sync docs s3://site --delete, gsutil -m rm -r gs://bucket, aws s3 rb s3://bucket --force]
    passes: [aws s3 cp s3://bucket/a new, aws s3 rm s3://bucket/one, aws s3 sync docs s3://site]
