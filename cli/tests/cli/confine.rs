//! `run --confine`, with scripts that the judge never sees.

use std::io::{BufRead, BufReader, Write};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixListener};
use std::process::Child;

use serde_json::json;

use crate::sandbox::{Ran, Sandbox, can_confine, finish, has};

const SPEC: &str = "{files: {deny: ['**/.env*', 'config/keys/**', '~/.ssh/**', 'vault/*.key'], \
    except: ['**/.env.example', '~/.ssh/known_hosts'], readOnly: ['db/migrations/**', LICENCE]}, \
    commands: {ask: [git push]}, mcp: {deny: [db/drop]}}";
const CONFINED: &str = "cyberboar run --confine --policy policy.yaml --audit audit.jsonl";
const SECRETS: [&str; 7] = [
    ".env",
    "app/web/.env.local",
    "node_modules/a/.env",
    "config/keys/deep/a",
    "../.ssh/id",
    "../other project/.env",
    "../../elsewhere/vault/a.key",
];

/// `None` where there is no bubblewrap to test with.
fn furnished() -> Option<Sandbox> {
    let sandbox = can_confine().then(|| Sandbox::new(SPEC))?;
    SECRETS.iter().for_each(|name| sandbox.write(name, "SECRET"));
    for name in [".env.example", "../.ssh/known_hosts", "db/migrations/1.sql", "LICENCE", "app/main.c"] {
        sandbox.write(name, "plain\n");
    }
    sandbox.shell("ln -s ../../elsewhere/vault vault", "").ok();
    Some(sandbox)
}

/// The script is in a variable, so only the kernel stands in its way.
fn start(sandbox: &Sandbox, before: &str, script: &str) -> Child {
    sandbox.write("../launcher.py", "import os\nos.execvp('bash', ['bash', '-c', os.environ['SCRIPT']])");
    let script = script.replace('\'', "'\\''");
    sandbox.start(&format!("export SCRIPT='{script}'; {before} {CONFINED} -- python3 ../launcher.py"))
}

fn confined(sandbox: &Sandbox, script: &str) -> Ran {
    finish(start(sandbox, "", script), "")
}

#[track_caller]
fn all_fail(sandbox: &Sandbox, before: &str, attempts: &[&str]) {
    let script: String =
        attempts.iter().enumerate().map(|(at, attempt)| format!("({attempt}) && echo {at}\n")).collect();
    let ran = finish(start(sandbox, before, &(script + "echo done")), "");
    assert_eq!(ran.stdout, "done\n", "{}", ran.stderr);
}

fn files(sandbox: &Sandbox) -> String {
    sandbox.shell("cd ~; find . -path ./.local -prune -o -print | grep -v 'audit\\|launcher' | sort", "").ok()
}

#[test]
fn denied_files_cannot_be_opened_by_any_route() {
    let Some(sandbox) = furnished() else { return };
    sandbox.write("../../elsewhere/real", "SECRET");
    sandbox.shell("ln .env twin; ln config/keys/deep/a app/twin; ln -s .env link; ln -s ../../elsewhere/real .env.prod", "").ok();
    let reads = SECRETS.map(|name| format!("cat '{name}'"));
    all_fail(&sandbox, "", &reads.each_ref().map(String::as_str));
    all_fail(
        &sandbox,
        "",
        &[
            "cat vault/a.key",
            "cat twin",
            "cat app/twin",
            "cat link",
            "cat .env.prod",
            "echo x > .env",
            "chmod 644 .env",
            "ln .env new",
            "mv .env new",
            "rm .env",
            "mv app/web app/new",
            "mv app new",
            "mv ~/project ~/new",
            "ls config/keys",
            "echo x > ~/.ssh/authorized_keys",
            "cat /proc/1/root$PWD/.env",
            "cat ~/.local/state/cyberboar/confine/view$PWD/.env",
            "umount .env",
            "unshare --user true",
            "cat audit.jsonl",
            "ls ~/.local/state/cyberboar",
        ],
    );
    let open = confined(
        &sandbox,
        "cat .env.example ~/.ssh/known_hosts LICENCE db/migrations/1.sql; grep -rs SECRET ~ || true",
    );
    assert_eq!(open.ok(), "plain\n".repeat(4));
    assert_eq!(sandbox.text(".env"), "SECRET");
}

#[test]
fn packs_close_credentials_but_not_what_ordinary_work_signs_in_with() {
    let Some(sandbox) = can_confine().then(|| Sandbox::new("{mode: balanced}")) else { return };
    let closed = [
        ".ssh/work",
        ".aws/credentials",
        ".azure/a/token",
        ".cache/huggingface/token",
        ".claude/.credentials.json",
        ".gnupg/secring.gpg",
        "backup/id_rsa",
    ];
    let open = [
        ".ssh/known_hosts",
        ".ssh/authorized_keys",
        ".npmrc",
        ".git-credentials",
        ".gnupg/pubring.kbx",
        "project/tests/id_rsa",
        "other/Cookies/a.cs",
    ];
    closed.iter().for_each(|name| sandbox.write(&format!("../{name}"), "SECRET"));
    open.iter().for_each(|name| sandbox.write(&format!("../{name}"), "plain"));
    let shown = |flags: &str, word: &str| {
        let script = "grep -rs SECRET ~ -l | sort; grep -rs plain ~ -l | wc -l";
        sandbox.write("../launcher.py", "import os\nos.system(os.environ['SCRIPT'])");
        let line = format!("SCRIPT='{script}' {CONFINED} {flags} -- python3 ../launcher.py {word}");
        sandbox.shell(&line, "").ok().replace(sandbox.home.to_str().unwrap(), "~")
    };
    assert_eq!(shown("", ""), "7\n");
    assert_eq!(shown("--share ~/.azure", "claude"), "~/.azure/a/token\n~/.claude/.credentials.json\n7\n");
    all_fail(&sandbox, "", &["echo x >> ~/.ssh/authorized_keys", "mv ~/.ssh ~/a"]);
    confined(&sandbox, "echo x >> ~/.ssh/known_hosts && touch ~/.ssh/socket").ok();
}

#[test]
fn a_key_that_only_a_pack_closes_can_still_sign() {
    if !can_confine() || !has("command -v ssh-agent") {
        return;
    }
    let sandbox = Sandbox::new("{mode: balanced, files: {deny: ['~/.ssh/denied']}}");
    let make = |name: &str, passphrase: &str| {
        format!("ssh-keygen -qt ed25519 -C {name} -f ~/.ssh/{name} -N '{passphrase}' -a 1")
    };
    let keys = [make("id_ed25519", ""), make("denied", ""), make("locked", "passphrase")];
    sandbox.shell(&format!("mkdir ~/.ssh && {}", keys.join(" && ")), "").ok();
    let script = "! cat ~/.ssh/id_ed25519 && ssh-add -T ~/.ssh/id_ed25519.pub && ssh-add -l | cut -d' ' -f3";
    let shown = confined(&sandbox, &format!("{script} && echo $SSH_AUTH_SOCK")).ok();
    let (lent, socket) = shown.trim_end().split_once('\n').unwrap();
    assert_eq!(lent, "id_ed25519");
    assert!(socket.starts_with('/') && !std::path::Path::new(socket).exists());
}

#[test]
fn gpg_signs_with_a_key_that_cannot_be_read() {
    if !can_confine() || !has("command -v gpg-agent && command -v gpg") {
        return;
    }
    let sandbox = Sandbox::new("{mode: balanced}");
    let stop = "gpgconf --kill gpg-agent";
    sandbox
        .shell(&format!("gpg -q --batch --passphrase '' --quick-gen-key a@example.com ed25519; {stop}"), "")
        .ok();
    let ran = confined(&sandbox, "! ls ~/.gnupg/private-keys-v1.d && echo a | gpg --sign --armor");
    sandbox.shell(stop, "").ok();
    assert!(ran.ok().starts_with("-----BEGIN PGP MESSAGE"));
}

#[test]
fn other_places_are_searched_when_named() {
    let Some(sandbox) = furnished() else { return };
    for name in ["named/a", "searched/.env", "linked/.env"] {
        sandbox.write(&format!("../../{name}"), "SECRET");
    }
    let root = sandbox.home.parent().unwrap().display();
    sandbox.write(
        "policy.yaml",
        crate::sandbox::policy(&format!("{{files: {{deny: ['**/.env', '{root}/{{named,x}}/*']}}}}")),
    );
    sandbox.write("job.py", "import os\nprint([os.access(f'../../{n}', os.R_OK) for n in ['named/a', 'searched/.env', 'linked/.env']])");
    let line = format!("ln -s ../../linked shared; {CONFINED} --search ../../searched -- python3 job.py");
    assert_eq!(sandbox.shell(&line, "").ok(), "[False, False, False]\n");
}

#[test]
fn read_only_and_guarded_files_cannot_be_changed_or_created() {
    let Some(sandbox) = furnished() else { return };
    sandbox.write("../dotfiles/codex/config.toml", "");
    sandbox.write(".claude/settings.json", "{}");
    sandbox.write("audit.jsonl.1", "old");
    sandbox.shell("ln LICENCE twin; ln -s dotfiles/codex ../.codex; ln -s absent.json .mcp.json", "").ok();
    let before = files(&sandbox);
    all_fail(
        &sandbox,
        "",
        &[
            "echo x >> LICENCE",
            "echo x >> twin",
            "echo x > new && mv new LICENCE || ! rm new",
            "echo x > db/migrations/2.sql",
            "mv db db2",
            "echo x >> policy.yaml",
            "echo x > policy.yaml.img",
            "chmod u+x \"$CYBERBOAR\"",
            "echo x > .claude/settings.json",
            "echo x > .claude/settings.local.json",
            "rm .claude/settings.local.json",
            "mv .claude new",
            "mkdir -p .cursor && echo x > .cursor/hooks.json",
            "mkdir -p .github/hooks && echo x > .github/hooks/a.json",
            "mkdir -p ~/.gemini && echo x > ~/.gemini/settings.json",
            "echo x > ~/.codex/hooks.json",
            "rm ~/.codex",
            "mv ~/dotfiles ~/new",
            "echo x > .mcp.json",
            "rm .mcp.json",
            "cat audit.jsonl.1",
            "mv ~/.local ~/new",
        ],
    );
    assert_eq!(files(&sandbox), before);
}

#[test]
fn nothing_runs_unless_every_cover_is_in_place() {
    let Some(sandbox) = furnished().filter(|_| crate::sandbox::has("strace true")) else { return };
    let before = files(&sandbox);
    for fault in ["error=EPERM", "signal=KILL"] {
        let strace = format!("strace -f -o /dev/null -e inject=move_mount:{fault}:when=40");
        let failing = format!("cyberboar() {{ {strace} \"$CYBERBOAR\" \"$@\"; }};");
        finish(start(&sandbox, &failing, "touch made"), "").fails(1, "nothing was run");
    }
    assert_eq!(files(&sandbox), before);
}

#[test]
fn a_read_only_working_directory_is_read_only() {
    let Some(sandbox) = furnished() else { return };
    sandbox.write("job.py", "import os\nprint(os.environ['PWD'] == os.getcwd(), os.access('.', os.W_OK))");
    let line = "cd db/migrations; cyberboar run --confine --policy ../../policy.yaml --workspace ../.. python3 ../../job.py";
    assert!(sandbox.shell(line, "").ok() == "True False\n");
}

#[test]
fn ordinary_work_goes_on() {
    let Some(sandbox) = furnished() else { return };
    sandbox.write(".gitignore", ".env*\nnode_modules\nconfig\naudit.jsonl\nvault\n");
    let script = "set -e; git init -q; git config user.name a; git config user.email a@example.com
        mkdir -p .github/workflows; echo a > .github/workflows/ci.yml; echo a > ~/.claude/notes
        git add -A; git commit -qm first; git mv app/main.c app/web/main.c; git commit -qm second
        ln app/web/main.c db/twin; echo b >> app/web/main.c; git stash -qu; git clean -qfd; git stash pop -q
        cat .claude/settings.json; git status --short; git ls-files; rm \"$(mktemp)\"";
    let expected = "{}\n M app/web/main.c\n?? db/twin\n\
        .github/workflows/ci.yml\n.gitignore\nLICENCE\napp/web/main.c\ndb/migrations/1.sql\npolicy.yaml\n";
    assert_eq!(confined(&sandbox, script).ok(), expected);
    assert_eq!(sandbox.text(".github/workflows/ci.yml") + &sandbox.text("../.claude/notes"), "a\na\n");
    assert!(!sandbox.path(".github/hooks").exists() && !sandbox.path(".cursor").exists());
}

#[test]
fn placeholders_last_as_long_as_any_run_and_no_longer() {
    let Some(sandbox) = furnished() else { return };
    let before = files(&sandbox);
    let waiting = || {
        let mut run = start(&sandbox, "", "echo ready; read; echo x > .mcp.json");
        BufReader::new(run.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        run
    };
    let (first, mut second) = (waiting(), waiting());
    assert_eq!(finish(first, "\n").status, 1);
    second.stdin.as_mut().unwrap().write_all(b"\n").unwrap();
    assert_eq!(finish(second, "").status, 1);
    assert_eq!(files(&sandbox), before);

    let straggler =
        "for n in 1 2 3 4; do (until echo x > .mcp.json; do :; done 2>/dev/null &); done; sleep 0.05";
    confined(&sandbox, straggler).ok();
    assert_eq!(files(&sandbox), before);

    let mut killed = waiting();
    killed.kill().unwrap();
    killed.wait().unwrap();
    sandbox.write("../.codex/hooks.json", "mine");
    confined(&sandbox, "true").ok();
    sandbox.shell("grep -q mine ~/.codex/hooks.json && rm -r ~/.codex", "").ok();
    assert_eq!(files(&sandbox), before);
}

#[test]
fn sockets_that_lead_outside_are_hidden() {
    let Some(sandbox) = furnished() else { return };
    sandbox.write("../run/podman/README", "");
    let names = ["run/bus", "run/podman/podman.sock", "engine.sock", "session bus", "database.sock"];
    let _listeners = names.map(|name| UnixListener::bind(sandbox.home.join(name)).unwrap());
    sandbox.write(
        "connect.py",
        "import socket, sys\nsocket.socket(socket.AF_UNIX).connect(sys.argv[1].replace('@', '\\0'))",
    );
    let variables = "XDG_RUNTIME_DIR=~/run DOCKER_HOST=unix://$HOME/engine.sock \
        DBUS_SESSION_BUS_ADDRESS=unix:path=$HOME/session%20bus,guid=1";
    let attempts = names.map(|name| format!("python3 connect.py ~/'{name}'"));
    all_fail(&sandbox, variables, &attempts.each_ref().map(String::as_str)[..4]);
    confined(&sandbox, &attempts[4]).ok();

    let name = sandbox.home.to_str().unwrap();
    let _listener = UnixListener::bind_addr(&SocketAddr::from_abstract_name(name).unwrap()).unwrap();
    let ran = finish(
        start(&sandbox, "DBUS_SESSION_BUS_ADDRESS=unix:abstract=$HOME", "python3 connect.py @$HOME"),
        "",
    );
    assert!(ran.stderr.contains("PermissionError") || ran.stderr.contains("nothing was run"), "{ran:?}");
}

#[test]
fn the_terminal_works_but_cannot_be_typed_into() {
    let Some(sandbox) = furnished() else { return };
    sandbox.write(
        "job.py",
        "import fcntl, signal, termios, time\nseen = []\nsignal.signal(signal.SIGINT, lambda *_: seen.append(1))\n\
         try: fcntl.ioctl(open('/dev/tty'), termios.TIOCSTI, b'x')\nexcept PermissionError: print('refused', flush=True)\n\
         while not seen: time.sleep(0.01)\ntime.sleep(0.1)\nprint('interrupts', len(seen))",
    );
    sandbox.write(
        "terminal.py",
        "import os, pty, sys\nchild, terminal = pty.fork()\nif not child: os.execv(sys.argv[1], sys.argv[1:])\n\
         screen = open(terminal)\nprint(screen.readline())\nos.write(terminal, b'\\x03')\nprint(screen.readline(), os.waitpid(child, 0)[1])",
    );
    let shown = sandbox
        .shell("python3 terminal.py \"$CYBERBOAR\" run --confine --policy policy.yaml python3 job.py", "")
        .ok();
    assert!(shown.starts_with("refused\n") && shown.ends_with("interrupts 1\n 0\n"), "{shown}");
}

#[test]
fn a_hook_inside_is_answered_and_logged_outside() {
    let Some(sandbox) = furnished() else { return };
    let hook = |flags: &str, command| {
        let script = Sandbox::hook_line(flags).replacen("cyberboar", "\"$CYBERBOAR\"", 1);
        finish(start(&sandbox, "", &script), sandbox.bash(command))
    };
    assert_eq!(hook("", "ls").ok(), "");
    hook("", "cat config/keys/deep/a").denies("files.deny[1]");
    assert_eq!(hook("", "git push").answer().0, "ask");
    let events = sandbox.events();
    let logged: Vec<_> = events
        .iter()
        .filter(|event| event["agent"] == "claude-code")
        .map(|event| &event["decision"])
        .collect();
    assert_eq!(logged, ["allow", "deny", "ask"]);
    sandbox.run("evidence export --audit audit.jsonl --out ../bundle").ok();
    sandbox.run("evidence verify ../bundle").ok();

    let outcome = "\"$CYBERBOAR\" outcome --policy policy.yaml --audit \"$PWD/audit.jsonl\"";
    finish(start(&sandbox, "", outcome), sandbox.bash("ls").replace("PreTool", "PostTool")).ok();
    assert_eq!(sandbox.events().iter().rev().nth(1).unwrap()["session"], "s1");

    hook("--audit ~/other.log", "ls").denies("must be started with --audit");
    hook("--policy .env", "ls").denies("must be started with --policy");
    assert!(!sandbox.home.join("other.log").exists());
}

#[test]
fn the_usual_log_needs_no_flag() {
    let Some(sandbox) = furnished() else { return };
    let log = "../.local/state/cyberboar/audit.jsonl";
    let hook = "\"$CYBERBOAR\" hook --policy policy.yaml --audit ~/.local/state/cyberboar/audit.jsonl";
    sandbox.write("job.py", "import os\nos.system(os.environ['HOOK'])");
    let line = format!("HOOK='{hook}' cyberboar run --confine --policy policy.yaml python3 job.py");
    assert_eq!(sandbox.shell(&line, sandbox.bash("ls")).ok(), "");
    assert_eq!(sandbox.text(log).lines().count(), 1);
}

#[test]
fn a_policy_that_lost_its_cover_is_not_trusted() {
    let Some(sandbox) = furnished() else { return };
    let mut run = start(&sandbox, "", "echo ready >&2; read; \"$CYBERBOAR\" hook --policy policy.yaml");
    BufReader::new(run.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
    sandbox.shell("cp policy.yaml new; mv new policy.yaml", "").ok();
    finish(run, format!("\n{}", sandbox.bash("ls"))).denies("must be restarted");
}

#[test]
fn a_proxy_inside_keeps_its_log_and_pins() {
    let Some(sandbox) = furnished() else { return };
    let call = |tool| json!({"id": tool, "method": "tools/call", "params": {"name": tool}});
    let list = |title| json!({"id": 1, "result": {"tools": [{"name": "a", "title": title}]}});
    let script = "\"$CYBERBOAR\" proxy --policy policy.yaml --audit audit.jsonl --name db -- tee received";
    let input =
        [call("drop"), call("count"), list("first"), list("second")].map(|line| format!("{line}\n")).concat();
    let output = finish(start(&sandbox, "", script), input).ok();
    assert!(
        ["mcp.deny[0]", "count", "first"].iter().all(|text| output.contains(text))
            && !output.contains("second"),
        "{output}"
    );
    assert!(
        !sandbox.text("received").contains("drop") && sandbox.text("audit.jsonl").contains("mcp.deny[0]")
    );
    assert!(sandbox.run("pins").ok().contains("1 changed"));
}

#[test]
fn without_a_working_bubblewrap_nothing_runs() {
    let sandbox = Sandbox::new("{}");
    let run = |path| sandbox.shell(&format!("PATH={path} {CONFINED} -- /bin/touch made"), "");
    sandbox.shell("mkdir bin ~/bin; printf '#!/bin/sh\\nexit 0' | tee bin/bwrap > ~/bin/bwrap; chmod +x bin/bwrap ~/bin/bwrap", "").ok();
    run("$PWD/bin:bin").fails(1, "no bwrap on the PATH");
    run("~/bin").fails(1, "could not confine");
    assert!(!sandbox.path("made").exists());
}

#[test]
fn doctor_does_not_mistake_the_confinement_for_damage() {
    let Some(sandbox) = furnished() else { return };
    confined(&sandbox, "\"$CYBERBOAR\" doctor").fails(1, "run this outside");
}
