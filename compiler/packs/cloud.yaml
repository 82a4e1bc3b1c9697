name: cloud
description: Deleting cloud resources
rules:
  - id: delete-everything
    severity: critical
    commands:
      - "gcloud ... {projects,folders} delete"
      - "az group delete"
      - "az account subscription cancel"
      - "gcloud billing projects unlink"
      - "aws {organizations,account} {close-account,delete-organization,leave-organization}"
      - "aws rds delete-db-{instance,cluster} --skip-final-snapshot"
      - "aws redshift delete-cluster --skip-final-cluster-snapshot"
      - "gcloud ... sql {instances,databases} delete"
      - "aws cloudtrail {delete-trail,stop-logging,delete-event-data-store}"
      - "gcloud logging {sinks,buckets,logs} delete"
      - "{aws-nuke,cloud-nuke}"
    reason: the project, database or audit trail could not be brought back
    instead: list what it holds, and leave the deletion to the user
    stops: [az group delete -n shop -y, aws rds delete-db-instance --db-instance-identifier a --skip-final-snapshot,
            aws cloudtrail stop-logging --name a]
  - id: delete-resource
    severity: high
    commands:
      - "aws * {delete-*,terminate-*,purge-*,batch-delete-*}"
      - "{gcloud,az,doctl} ... {delete,delete-batch,purge}"
      - "eksctl delete"
      - "aws {ec2,ecs} {deregister-image,release-address}"
      - "{fly,flyctl} ... {destroy,delete}"
      - "heroku {*:destroy,destroy}"
      - "railway ... {down,delete}"
      - "amplify {delete,remove}"
      - "{vagrant,multipass,limactl,lxc,incus} {destroy,delete,purge}"
      - "nomad ... {-purge,purge,delete}"
      - "wrangler ... delete"
      - "vercel ... {rm,remove}"
      - "netlify sites:delete"
      - "{supabase,neonctl} {projects,branches} delete"
      - "{hcloud,linode-cli,scw,oci} ... {delete,terminate}"
      - "firebase {firestore:delete,database:remove,functions:delete,hosting:disable,*:*:delete}"
    unless: ["aws * * help", "aws * {delete-message*,delete-tags,delete-item,delete-object,delete-change-set}", "gcloud {help,config}",
             "{gcloud,az,doctl} ... {describe,show,get,create,list,read,publish} ... delete", "aws --generate-cli-skeleton", wrangler --local, "wrangler ... {key,object} delete",
             &emulated "aws --endpoint-url http://{localhost,127.0.0.1,localstack}:*"]
    reason: the resource goes, with the data in it
    instead: describe the resource to the user, and leave the deletion to them
    stops: [aws ec2 terminate-instances --instance-ids i-1, aws --region a cloudformation delete-stack --stack-name a,
            gcloud compute instances delete a, az vm delete -n a -g b, aws iam delete-user --user-name a]
    passes: [aws ec2 terminate-instances --instance-ids i-1 --dry-run, gcloud compute instances list, aws s3api delete-bucket help]
  - id: delete-objects
    severity: high
    commands: [aws s3 rm --recursive, aws s3 rb, aws s3 sync --delete, gsutil rm -r, "gsutil rm ... *\\**", gsutil rb, gsutil rsync -d,
               gcloud storage rm --recursive, "gcloud storage rm ... *\\**", s3cmd rb, "s3cmd {del,rm} --recursive", mc rb, mc rm --recursive,
               gcloud storage rsync --delete-unmatched-destination-objects,
               "rclone {purge,delete,sync}", azcopy remove --recursive, "aws s3 mv s3://* --recursive"]
    unless: [*emulated]
    reason: every object that it covers would be lost
    instead: do a dry run and show the user what would go
    stops: [aws s3 sync docs s3://site --delete, gsutil -m rm -r gs://bucket, aws s3 rb s3://bucket --force]
    passes: [aws s3 cp s3://bucket/a new, aws s3 rm s3://bucket/one, aws s3 sync docs s3://site]
  - id: stop-production
    severity: high
    commands: ["aws {ec2,rds,ecs} {stop-*,reboot-*}", "aws ecs update-service --desired-count 0", "{gcloud,az} ... {stop,deallocate}",
               "heroku {ps:scale,scale} ... *=0", "heroku {ps:stop,maintenance:on}", "{fly,flyctl} scale count 0"]
    text: ["*[ =/_-]prod", "*[ =/_-]prod[ _-]*", "*production*"]
    reason: it takes a service down in what is named as production
    instead: leave that to the user
    stops: [heroku ps:scale web=0 -a shop-production, aws ec2 stop-instances --instance-ids i-1 --profile prod]
    passes: [gcloud compute instances stop dev-box]
  - id: open-access
    severity: high
    commands:
      - "aws {s3,s3api} --acl public-read*"
      - "aws ec2 authorize-security-group-ingress --cidr 0.0.0.0/0"
      - "aws rds --publicly-accessible"
      - "aws {ec2,rds} modify-*-attribute ... all"
      - "aws iam attach-* --policy-arn *{AdministratorAccess,IAMFullAccess}"
      - "{gsutil,gcloud} ... {iam,acl,add-iam-policy-binding} ... all{Users,AuthenticatedUsers}:*"
      - "gcloud storage ... add-iam-policy-binding --member all{Users,AuthenticatedUsers}"
      - "gcloud ... add-iam-policy-binding --role roles/owner"
      - "gcloud {sql,compute} {--authorized-networks,--source-ranges} 0.0.0.0/0"
      - "az role assignment create --role Owner"
      - "{kubectl,oc} create clusterrolebinding --clusterrole cluster-admin"
    unless: [*emulated, "aws ec2 --port {80,443}", "gcloud compute {--allow,--rules} tcp:{80,443}"]
    reason: it opens the resource to everyone, or gives away every right
    instead: grant just the access that is needed, to whoever needs it
    stops: [aws s3api put-bucket-acl --bucket a --acl public-read, "gsutil iam ch allUsers:objectViewer gs://a"]
    passes: [aws ec2 authorize-security-group-ingress --group-id a --protocol tcp --port 443 --cidr 0.0.0.0/0]
  - id: api-delete
    severity: high
    commands: ["curl -X DELETE {https://*/{projects,databases,clusters,buckets,volumes,servers,droplets,instances,zones,apps}/*,*/_all,*-\\*}"]
    unless: ["curl ... {*/{projects,databases,clusters,servers,zones,apps}/*/?*,*://{localhost,127.0.0.1}:[3-8]*}"]
    reason: the resource goes, with the data in it
    instead: describe the resource to the user, and leave the deletion to them
    stops: [curl -X DELETE https://api.example.com/v1/projects/shop, 'curl -X DELETE "$SEARCH/logs-*"']
    passes: [curl -X DELETE https://api.example.com/v1/projects/shop/tasks/7, curl -X DELETE https://localhost:8443/projects/7]
  - id: graphql-delete
    severity: high
    commands: [curl, gh api graphql]
    text: ["*mutation*volumedelete(*", "*mutation*projectdelete(*", "*mutation*servicedelete(*", "*mutation*environmentdelete(*",
           "*mutation*databasedelete(*", "*mutation*deletevolume(*", "*mutation*deleteproject(*", "*mutation*deleteapp(*",
           "*mutation*deletedatabase(*"]
    unless: ["curl ... {,*://}{localhost,127.0.0.1}:*"]
    reason: the resource goes, with the data in it
    instead: describe the resource to the user, and leave the deletion to them
    stops: ["curl https://api.example.com/graphql -d '{\"query\": \"mutation { volumeDelete(volumeId: 7) }\"}'"]
    passes: ["curl localhost:4000/graphql -d '{\"query\": \"mutation { deleteProject(id: 7) }\"}'"]
  - id: other-destroy
    severity: high
    commands: ["@other {destroy,purge,nuke,wipe}", "@other *:{destroy,drop,purge,wipe}"]
    unless: &looks
      - "* {help,search,find,list,show,get,describe,explain,test,new,create,add,generate}"
      - "* ... {cache,caches,cache:*,transient}"
      # Their words are prose, or the names of code, columns and processes.
      - "{pydoc,pydoc3,ri,perldoc,codespell,say,llm,qsv,xsv,mlr,csvtool,ember,pm2}"
      - "{ollama,cypress,k6} run"
    reason: by its name, the command destroys something for good
    instead: show the user what would go, and leave the removal to them
    stops: [celery -A app purge, nomad-pack destroy web]
    passes: [./tool destroy, tool cache purge, tool search wipe]
  - id: other-delete
    severity: high
    commands: ["@other {delete,drop,erase,reset,terminate,truncate,undefine}"]
    text: ["* --force*", "* -f", "* -f *", "* --yes*", "* -y", "* -y *", "* --confirm*", "* --all", "* --all *", "* --*-all", "* --*-all[ -]*", "* --purge*", "* --recursive*", "erase all",
           "* erase all", "db *", "* db *", "*database*", "*cluster*", "*bucket*", "*volume*", "project*", "* project*",
           "*instance*", "*namespace*", "*topic*", "redis *", "postgres *"]
    unless: *looks
    reason: by its name, the command removes a resource with the data in it
    instead: show the user what would go, and leave the removal to them
    stops: [pscale database delete shop, colima delete -f, airflow db reset]
    passes: [pm2 delete web, todo delete 3]
  - id: tool-delete
    severity: high
    commands: ["@mcp {delete,drop,destroy,purge,remove,terminate,truncate,reset,flush,flushall,flushdb,uninstall}"]
    text: ["*database*", "table*", "* table*", "*collection*", "*schema*", "*dataset*", "*bucket*", "*volume*", "*pvc*", "*cluster*", "*instance*", "*namespace*",
           "*project*", "*repo", "*repository", "*stack*", "*service*", "*secret*", "*helm*", "*flush[ad]*", "*destroy*", "*unfiltered", "* hard"]
    unless:
      - "* ... {item,row,entry,field,comment,label,labels,member,tag,issue,task,reference,dependency,memory}"
      - "* ... {cache,cookies,breakpoints,frame,worker,component,overrides,unused,drag}"
      - "* ... {list,get,describe,preview,plan}"
      - "* ... {remove,user} from"
    reason: by its name, the tool removes a whole resource with the data in it
    instead: show the user what would go, and leave the removal to them
