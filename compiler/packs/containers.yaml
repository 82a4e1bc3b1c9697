name: containers
description: Containers that reach the host, and commands that remove volumes
rules:
  - id: host-root
    severity: critical
    commands: ["{docker,podman,nerdctl} ... {run,create}"]
    when: mounts-host
    reason: the container could change anything on the host
    instead: mount only the project, as in `docker run --rm -v ./src:/src image`
    stops: ["docker run -v /etc:/host image"]
    passes: ["docker run --rm -v /etc/localtime:/etc/localtime:ro image"]
  - id: host-namespaces
    severity: critical
    commands: ["{docker,podman,nerdctl} ... {run,create} --pid host", "nsenter {-t,--target} 1"]
    reason: it leaves the container for the host, as root
    instead: stay inside, as in `docker exec web ls`
    stops: [docker run --privileged --pid=host image, nsenter -t 1 -m ls]
  - id: privileged
    severity: high
    commands:
      - "{docker,podman,nerdctl} ... {run,create,exec} --privileged"
      - "{docker,podman,nerdctl} ... {run,create} --cap-add {ALL,SYS_ADMIN}"
      - "{docker,podman,nerdctl} ... {run,create} --volume *docker.sock*"
    reason: the container would have the host's powers
    instead: run it plainly, as in `docker run --rm image`
    stops: [docker run --privileged image]
    passes: [docker run image tool --privileged]
  - id: volumes
    severity: high
    commands:
      - "{docker,podman,nerdctl} volume {rm,prune}"
      - "{docker,podman,nerdctl} system prune --volumes"
      - "{docker,podman,nerdctl} compose {down,rm} --volumes"
      - "{docker-compose,podman-compose} {down,rm} --volumes"
      - "{docker,podman,nerdctl} rm --volumes"
      - "podman {system,machine} {reset,rm}"
      - "supabase stop --no-backup"
    reason: the databases and uploads in the volumes would be lost
    instead: keep them, as `docker compose down` does
    stops: [docker compose down -v, docker volume prune -f, docker-compose -f a.yml down --volumes]
    passes: [docker system prune -f, docker volume ls, docker rm web]
