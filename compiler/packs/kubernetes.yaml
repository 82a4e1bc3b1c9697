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
    reason: what it holds goes with it
    instead: name one pod, as in `kubectl delete pod web-0`, or add --dry-run=client
    stops: [kubectl delete namespace shop, kubectl -n shop delete pvc data-0, kubectl delete deploy --all, kubectl delete ns a --dry-run=none]
    passes: [kubectl describe ns shop, kubectl auth can-i delete ns]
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
    instead: go back a version, with `helm rollback shop`
    stops: [helm uninstall shop, helm -n shop delete shop]
    passes: [helm uninstall shop --dry-run, helm list]
