# Containers, virtual machines and Kubernetes.

docker, podman, nerdctl, finch:
  operands: use
  text: -c|--context -H|--host -l|--log-level --format --filter --platform --connection --namespace
  list: --config
  read: --tlscacert --tlscert --tlskey
  flag: -D|--debug --tls --tlsverify --remote
docker container: {is: docker}
docker run, docker create:
  operands: image run
  traits: remote
  entrypoint: --entrypoint
  volume: -v|--volume --device
  mount: --mount
  env: -e|--env
  read: --env-file --label-file
  write: --cidfile
  text: --name -p|--publish -w|--workdir -u|--user -h|--hostname -l|--label -m|--memory -c|--cpu-shares -a|--attach
    --network|--net --network-alias --pid --ipc --uts --userns --cgroupns --cap-add --cap-drop --security-opt --restart
    --cpus --cpuset-cpus --gpus --shm-size --ulimit --tmpfs --add-host --dns --expose --link --ip --pull --runtime
    --log-driver --log-opt --volumes-from --group-add --sysctl --stop-signal --stop-timeout --memory-swap --pids-limit
    --health-cmd --health-interval --health-retries --health-timeout --pod
  flag: -d|--detach -i|--interactive -t|--tty -P|--publish-all -q|--quiet --rm --privileged --init --read-only
    --no-healthcheck --sig-proxy --replace
docker exec:
  # With podman's --latest there is no name.
  operands: pattern run
  traits: remote
  list-only: -l|--latest
  env: -e|--env
  read: --env-file
  text: -u|--user -w|--workdir --detach-keys
  flag: -d|--detach -i|--interactive -t|--tty --privileged
docker build:
  operands: read
  traits: docker-ignores
  read: -f|--file
  write: --iidfile --metadata-file
  use: -o|--output --secret --ssh --build-context
  text: -t|--tag --build-arg --target --label --network --progress --cache-from --cache-to --builder -m|--memory
  flag: -q|--quiet --no-cache --pull --push --load --rm
docker buildx|builder: {operands: use}
docker buildx build|b: {like: docker build}
docker buildx prune: {like: docker prune}
docker cp: {reader: copy, traits: remote, follow: -L|--follow-link, flag: -a|--archive -q|--quiet}
docker rm|remove: {operands: text, flag: -f|--force -v|--volumes -l|--link -a|--all}
docker rmi: {operands: text, flag: -f|--force -a|--all}
docker prune: {operands: text, flag: -f|--force -a|--all --volumes}
docker ps|ls|list, docker images: {operands: text, text: -f -n|--last, flag: -a|--all -q|--quiet -l|--latest -s}
docker logs: {operands: text, text: -n|--tail --since --until, flag: -f|--follow -t|--timestamps -l|--latest}
docker stop, docker kill, docker restart: {operands: text, text: -t|--time|--timeout -s|--signal}
docker start, docker pause, docker unpause, docker wait, docker attach, docker rename, docker update, docker commit:
  {operands: text}
docker inspect, docker stats, docker top, docker port, docker diff, docker history, docker events, docker info:
  {operands: text}
docker pull, docker push, docker tag, docker search, docker version, docker logout, docker manifest: {operands: text}
docker login: {operands: text, text: -u|--username -p|--password, flag: --password-stdin}
docker save, docker export: {operands: text, write: -o|--output}
docker load: {operands: text, read: -i|--input}
docker system, docker network: {operands: text}
docker system prune: {like: docker prune}
docker volume: {operands: text, use: -o|--opt}
docker volume rm|remove: {operands: text, flag: -f|--force -a|--all}
docker volume prune: {like: docker prune}
docker image: {operands: use}
docker image rm|remove|rmi: {like: docker rmi}
docker image ls|list, docker image inspect, docker image pull, docker image push, docker image tag: {operands: text}
docker image prune: {like: docker prune}
docker image build: {like: docker build}
docker unshare: {operands: run, traits: opens-shell}
docker compose:
  operands: text
  read: -f|--file --env-file
  list: --project-directory
  text: -p|--project-name --profile --ansi --progress --parallel
  flag: --compatibility
  dry-run: --dry-run
docker-compose, podman-compose: {is: docker compose}
docker compose run: {like: docker run, flag: -T|--no-TTY --no-deps --service-ports --build --remove-orphans}
docker compose exec:
  operands: text run
  traits: remote
  env: -e|--env
  text: -u|--user -w|--workdir --index
  flag: -d|--detach -i|--interactive -t|--tty -T|--no-TTY --privileged
docker compose up:
  {operands: text, text: --scale -t|--timeout, flag: -d|--detach -V|--renew-anon-volumes --build --force-recreate}
docker compose down: {operands: text, text: --rmi -t|--timeout, flag: -v|--volumes --remove-orphans}
docker compose rm: {operands: text, flag: -f|--force -s|--stop -v|--volumes}
docker compose logs: {like: docker logs}
docker compose config|convert:
  operands: text
  shows: .env
  write: -o|--output
  list-only: -q|--quiet --services --volumes --images --profiles --no-interpolate
docker compose cp: {like: docker cp}

kubectl, oc, kubecolor:
  operands: text
  manifests: -f|--filename
  read: -k|--kustomize --kubeconfig --certificate-authority --client-certificate --client-key --patch-file
    --from-env-file --cert --key
  use: --from-file --output-directory
  url: -s|--server
  text: -n|--namespace --context --cluster --user --as --as-group --token --request-timeout -v -o|--output -l|--selector
    --field-selector -c|--container --sort-by --timeout --grace-period --type --image --replicas --from-literal
    --template --for
  flag: -A|--all-namespaces --all --force -R|--recursive -w|--watch --wait --dry-run --cascade --now --overwrite
    --ignore-not-found --no-headers --show-labels --insecure-skip-tls-verify
kubectl exec:
  # With a file that describes the pod there is no name.
  operands: pattern run
  traits: remote
  pattern-file: -f|--filename
  text: --pod-running-timeout
  flag: -i|--stdin -t|--tty -q|--quiet
kubectl rsh: {operands: text run, traits: remote feeds-shell, flag: -t|--tty -T|--no-tty}
kubectl run, kubectl debug:
  operands: text run
  traits: remote
  env: --env
  text: --restart --port --labels --overrides --image-pull-policy --target --copy-to --profile --set-image
  flag: -i|--stdin -t|--tty -q|--quiet --rm --command --attach --privileged --share-processes
kubectl cp: {reader: copy, traits: remote, text: --retries}
kubectl logs: {operands: text, text: --tail --since --since-time, flag: -f|--follow -p|--previous --timestamps}
kubectl patch: {operands: text, text: -p|--patch}
kubectl kustomize: {operands: read, files: "*.yaml *.yml *.json *.env .env*", write: -o|--output}
kubectl delete, kubectl drain, kubectl get, kubectl describe, kubectl apply, kubectl create, kubectl replace:
  {operands: text}
kubectl scale, kubectl rollout, kubectl diff, kubectl auth, kubectl config, kubectl port-forward: {operands: text}
helm:
  operands: use
  read: -f|--values --kubeconfig --ca-file --cert-file --key-file --keyring
  use: --set-file
  command: --post-renderer
  url: --repo --kube-apiserver
  text: -n|--namespace --kube-context --kube-token --set --set-string --set-json --version --timeout -o|--output
    --description --username --password
  flag: -A|--all-namespaces --debug --wait --atomic --force --create-namespace --dry-run --no-hooks
helm install, helm upgrade: {operands: list read, flag: -i|--install -g|--generate-name --reuse-values}
helm template, helm lint:
  {operands: read, files: "*.yaml *.yml *.json *.tpl *.txt", text: -s|--show-only, modify: --output-dir}
helm uninstall|delete|del|un: {operands: text, text: --cascade, flag: --keep-history --ignore-not-found}
helm list|ls, helm status, helm get, helm history|hist, helm rollback, helm test, helm search, helm repo, helm help:
  {operands: text}
helm dependency|dep|dependencies: {operands: text list}
helm version, helm env: {operands: text}
kind, k3d: {operands: use, text: -n|--name --image}
minikube: {operands: use, text: -p|--profile}
minikube ssh: {operands: joined, traits: remote feeds-shell, text: -n|--node}
minikube kubectl, microk8s.kubectl: {operands: text, runs: kubectl}
microk8s, k3s, k0s: {operands: run}
kubectx, kubens, stern, k9s: {operands: text, read: --kubeconfig}

lxc, incus: {operands: use, text: --project}
lxc exec:
  {operands: text run, traits: remote, env: --env, text: --cwd --user --group --mode, flag: -t -T -n}
lxc-attach: {operands: run, traits: remote opens-shell, text: -n|--name -u|--uid -g|--gid}
machinectl: {operands: use, host: -H|--host, text: -M|--machine --uid, env: -E|--setenv, flag: -q|--quiet}
machinectl shell: {operands: text run, traits: remote opens-shell}
systemd-nspawn:
  {operands: run, traits: remote opens-shell, list: -D|--directory -i|--image, volume: --bind --bind-ro,
   text: -M|--machine -u|--user, env: -E|--setenv, flag: -b|--boot -q|--quiet -x|--ephemeral}
distrobox: {operands: use}
distrobox enter:
  operands: pattern run
  traits: opens-shell
  pattern: -n|--name
  run: -- -e|--exec
  text: -a|--additional-flags
  flag: -r|--root -T|--no-tty -nw|--no-workdir
distrobox-enter: {is: distrobox enter}
toolbox: {operands: text, text: -c|--container -d|--distro -r|--release}
toolbox run: {operands: run}
toolbox enter: {operands: text, traits: opens-shell}
apptainer, singularity: {operands: use}
apptainer exec: {operands: list run, volume: -B|--bind, env: --env, read: --env-file, flag: --nv -e -c -C}
devcontainer: {operands: use, list: --workspace-folder, read: --config}
devcontainer exec: {operands: run, traits: remote, env: --remote-env, text: --container-id}
vagrant: {operands: use}
vagrant ssh: {operands: text, traits: remote starts-at-home feeds-shell, command: -c|--command, flag: -t -p}
vagrant destroy, vagrant up, vagrant halt, vagrant status, vagrant reload: {operands: text, flag: -f|--force}
multipass: {operands: use}
multipass exec: {operands: text run, traits: remote, text: -d|--working-directory}
limactl: {operands: use}
limactl shell: {operands: text run, traits: remote feeds-shell, text: --workdir --shell}
adb: {operands: use, text: -s -t -H -P}
adb shell|exec-out: {operands: joined, traits: remote feeds-shell, flag: -n -T -t -x}
