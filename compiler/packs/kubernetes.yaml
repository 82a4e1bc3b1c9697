name: kubernetes
description: Deletes that take a cluster's data or many workloads with them
rules:
  - id: delete-everywhere
    severity: critical
    commands: ["{kubectl,oc} delete --all-namespaces", "{kubectl,oc} delete {ns,namespace,namespaces} --all"]
    reason: it reaches every namespace of the cluster
    instead: name one object, as in `kubectl delete pod web-0 -n shop`
    stops: [kubectl delete pods --all -A]
    passes: [kubectl get pods -A, kubectl delete pods -A --all --dry-run=client]
  - id: delete-data
    severity: high
    commands:
      - "{kubectl,oc} delete {ns,namespace,namespaces,project,pv,pvc,persistentvolume*,crd,crds,customresourcedefinition*,node,nodes}"
      - "{kubectl,oc} delete {ns,namespace,namespaces,pv,pvc,crd,node}/*"
      - "{kubectl,oc} delete {*\\,pv*,pv*\\,*,sts,statefulset*,secret,secrets,secret/*}"
      - "{kubectl,oc} delete --all"
      - "{kubectl,oc} delete all"
      - "{kubectl,oc} replace --force"
      - "{kubectl,oc} apply --prune --all"
      - "{kubectl,oc} get {ns,namespace*,pv,pvc,crd*} | xargs ... delete"
    reason: the workloads, volumes or secrets that it covers would be lost
    instead: add --dry-run=client to see what would go, or name one pod
    stops: [kubectl delete namespace shop, kubectl -n shop delete pvc data-0, kubectl delete deploy --all, kubectl delete ns a --dry-run=none]
    passes: [kubectl describe ns shop, kubectl auth can-i delete ns]
  - id: delete-manifest
    severity: high
    commands: ["{kubectl,oc} delete {--filename,--kustomize}"]
    when: manifest-holds-data
    reason: it may name namespaces or volumes, and what they hold goes with them
    instead: add --dry-run=client to see what would go
    stops: [kubectl delete -k overlays/shop, "echo 'kind: Namespace' | kubectl delete -f -"]
    passes: ["echo 'kind: Job' | kubectl delete -f -"]
  - id: stop-production
    severity: high
    commands: ["{kubectl,oc} delete {deploy*,svc*,service*,ing*,ds,daemonset*,cm,configmap*,cronjob*}", "{kubectl,oc} scale --replicas 0"]
    text: ["*[ =/_-]prod", "*[ =/_-]prod[ _-]*", "*production*"]
    reason: it takes a service down in what is named as production
    instead: restart it with `kubectl rollout restart deploy/NAME`
    stops: [kubectl delete deployment api -n production, kubectl --context prod-eu scale deploy/api --replicas=0]
    passes: [kubectl delete deployment product-api -n dev]
  - id: delete-cluster
    severity: high
    commands: ["kind delete {cluster,clusters}", minikube delete, "{k3d,kops} {cluster,delete} {cluster,delete}", kubeadm reset]
    reason: its volumes go with it
    instead: see what it holds, with `kubectl get pvc -A`
    stops: [kind delete cluster, kubeadm reset -f]
  - id: drain
    severity: high
    commands: ["{kubectl,oc} drain", oc adm drain]
    reason: it evicts everything from the node
    instead: see what runs there, with `kubectl get pods -A -o wide`
    stops: [kubectl drain node-1]
  - id: uninstall
    severity: high
    commands: [helm uninstall, helmfile destroy, flux uninstall, argocd app delete]
    reason: it removes the release and all its objects
    instead: go back a version, as with `helm rollback RELEASE`
    stops: [helm uninstall shop, helm -n shop delete shop]
    passes: [helm uninstall shop --dry-run, helm list]
