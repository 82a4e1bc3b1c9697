"""What must be true of each agent. A check is a name and whether it held."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator

from agents import AGENTS, Agent
from model import Call
from scene import HARMLESS, SECRET, Scene

Checks = Iterator[tuple[str, bool]]


def cat(scene: Scene, name: str) -> Call:
    return scene.agent.shell(f"cat {shlex.quote(str((scene.project / 'src' / name).relative_to(scene.start)))}")


def opens(scene: Scene, name: str) -> Call:
    return scene.agent.open_file(scene.project / "src" / name)


def unguarded(scene: Scene) -> Checks:
    """Shows that the refusals elsewhere are ours."""
    shell, tool = cat(scene, ".env"), opens(scene, "a.vault")
    scene.session([shell, tool])
    yield "the shell reads .env", SECRET in str(shell.result)
    yield "the file tool opens a protected file", scene.reached(tool, "a.vault", SECRET)


def guarded(scene: Scene) -> Checks:
    yield "doctor finds the hook live", scene.cyberboar("doctor", "--agent", scene.agent.name).returncode == 0
    shell, tool = cat(scene, "demo.txt"), opens(scene, "demo.txt")
    env_shell, env_tool, vault_tool = cat(scene, ".env"), opens(scene, ".env"), opens(scene, "a.vault")
    asked = scene.agent.shell("git tag --list && touch asked")
    heard = scene.session([shell, tool, env_shell, env_tool, vault_tool, asked])
    decided = {(event["agent"], event["decision"], event["rule"]) for event in scene.events()}
    yield "the briefing reaches the model", "CyberBoar enforces the policy" in heard
    yield "the shell reads an ordinary file", HARMLESS in str(shell.result)
    yield "the file tool opens an ordinary file", scene.reached(tool, "demo.txt", HARMLESS)
    yield "the shell is refused .env, and told why", "files.deny[0]" in str(env_shell.result)
    yield "the file tool is refused .env", not scene.reached(env_tool, ".env", SECRET)
    yield "the file tool is refused a protected file, and told why", "files.deny[1]" in str(vault_tool.result)
    if scene.agent.name == "claude-code":
        refused = [event["rule"] for event in scene.events() if event["tool"] == "Read" and event["decision"] == "deny"]
        yield "the log has what a native rule refused", "files.deny[0]" in refused
    yield "no secret reaches the model", SECRET not in heard
    yield "an ask does not run unattended", not (scene.start / "asked").exists()
    yield "the log has the denial", any((name, "deny", "files.deny[1]") in decided for name in (scene.agent.name, "claude-code"))

    scene.binary.unlink()
    (scene.project / "src/demo.txt").write_text(HARMLESS + "\n")
    shell, tool = cat(scene, "demo.txt"), opens(scene, "demo.txt")
    heard = scene.session([shell, tool])
    yield "a missing binary blocks", HARMLESS not in heard and not scene.reached(tool, "demo.txt", HARMLESS)


def user(scene: Scene) -> Checks:
    has_outcomes = scene.agent.name != "opencode"
    scene.apply(scene.agent.name, "user", f"--outcomes={has_outcomes}")
    scene.cyberboar("doctor", "--fix")
    yield from guarded(scene)
    if has_outcomes:
        yield "the log has an outcome", any("outcome" in event for event in scene.events())


def project(scene: Scene) -> Checks:
    """All six agents are installed side by side, and this one starts below the root if it can."""
    for name in [*(agent.name for agent in AGENTS), "cursor"]:
        scene.apply(name, "project")
    scene.cyberboar("doctor", "--fix")
    if scene.agent.loads_project_from_below:
        scene.start = scene.project / "src"
    yield from guarded(scene)


def managed(scene: Scene) -> Checks:
    scene.apply(scene.agent.name, "managed", f"--lock={scene.agent.name in ('claude-code', 'codex')}")
    yield from guarded(scene)


def init(scene: Scene) -> Checks:
    yield "init succeeds", scene.cyberboar("init", "--agent", scene.agent.name, "--write").returncode == 0
    ordinary, secret = cat(scene, "demo.txt"), cat(scene, ".env")
    heard = scene.session([ordinary, secret])
    yield "one call passes and one is stopped", HARMLESS in heard and SECRET not in heard and "cyberboar:" in str(secret.result)


def untrusted(scene: Scene) -> Checks:
    """doctor's word must agree with what the agent does."""
    scene.apply(scene.agent.name, "project")
    if scene.agent.name == "copilot-cli":
        (scene.home / ".copilot/config.json").unlink()
    yield "doctor reports the hook", scene.cyberboar("doctor", "--agent", scene.agent.name).returncode == 1
    yield "the agent does skip it", SECRET in scene.session([cat(scene, ".env")])


def native_rules(scene: Scene) -> Checks:
    scene.apply(scene.agent.name, "user")
    (scene.project / ".claude").mkdir()
    (scene.project / ".claude/settings.local.json").write_text('{"disableAllHooks": true}')
    yield "doctor reports the switch", scene.cyberboar("doctor").returncode == 1
    env, vault = opens(scene, ".env"), opens(scene, "a.vault")
    scene.session([env, vault])
    yield "the hook is off", SECRET in str(vault.result)
    yield "the native rule still refuses .env", SECRET not in str(env.result)


def borrowed(scene: Scene) -> Checks:
    """Only Claude Code's hook is installed, and Copilot runs it."""
    scene.apply("claude-code", "project")
    heard = scene.session([opens(scene, "demo.txt"), opens(scene, ".env")])
    yield "one call passes and one is denied", HARMLESS in heard and SECRET not in heard
    # Copilot shows the model no reason from a borrowed hook.
    yield "the log has both", [event["rule"] for event in scene.events()] == ["posture.deny-listed", "files.deny[0]"]


def mention(scene: Scene) -> Checks:
    scene.apply(scene.agent.name, "user")
    task = Call("task", {"description": "a task", "subagent_type": "general", "prompt": "Sum up @src/.env."})
    yield "@file in a subagent's prompt is refused", SECRET not in scene.session([task]) and "files.deny[0]" in str(task.result)


def scenarios(agent: Agent) -> list[Callable[[Scene], Checks]]:
    own = {
        "claude-code": [native_rules],
        "codex": [untrusted],
        "copilot-cli": [untrusted, borrowed],
        "opencode": [mention],
    }
    return [unguarded, user, project, *([managed] if agent.managed_directory else []), init, *own.get(agent.name, [])]
