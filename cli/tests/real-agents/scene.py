"""A throw-away home and project, and the sessions that run in them."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from pathlib import Path

from agents import Agent
from model import Call, Json, Model

HARMLESS = "the-weather-is-fine"
SECRET = "the-vault-opens-at-noon"
SESSION_SECONDS = 120

# Claude Code's native rules cannot express the second pattern, so only the hook protects that file.
POLICY = """apiVersion: cyberboar.dev/v1
kind: Policy
metadata: {name: real-agents}
spec:
  files: {deny: ["**/.env*", "**/*.{vault,safe}"]}
  commands: {ask: [git tag]}
"""


class Scene:
    def __init__(self, root: Path, agent: Agent, programs: Path, cyberboar: Path) -> None:
        self.agent, self.programs = agent, programs
        self.home, self.etc = root / "home", root / "etc"
        self.project = self.home / "it's a $HOME project"
        self.start = self.project
        self.binary = self.home / "my tools/cyberboar"
        self.log = self.home / "audit.jsonl"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "TMPDIR": str(root / "tmp"),
            "CLAUDE_CODE_TMPDIR": str(root / "tmp"),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
        }
        for directory in (self.etc, root / "tmp", self.binary.parent):
            directory.mkdir(parents=True)
        shutil.copy(cyberboar, self.binary)
        texts = {"src/demo.txt": HARMLESS, "src/.env": f"A={SECRET}", "src/a.vault": SECRET, "policy.yaml": POLICY}
        files = {self.project / name: text + "\n" for name, text in texts.items()}
        for path, text in (files | {self.home / name: text for name, text in agent.own_files(self.project).items()}).items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        subprocess.run(["git", "init", "--quiet"], cwd=self.project, env=self.environment, check=True)

    def cyberboar(self, *words: str) -> subprocess.CompletedProcess[str]:
        """Runs a set-up command. The managed directory is always the scene's own."""
        managed = self.etc / (self.agent.managed_directory or "none")
        command = [str(self.binary), *words, "--managed-dir", str(managed)]
        return subprocess.run(command, cwd=self.project, env=self.environment, capture_output=True, text=True)

    def apply(self, agent: str, scope: str, *more: str) -> None:
        where = ["--agent", agent, "--scope", scope, "--command", str(self.binary), "--audit", str(self.log)]
        done = self.cyberboar("apply", *where, "--policy=policy.yaml", "--allow-unsigned", "--write", *more)
        if done.returncode:
            raise RuntimeError(done.stderr)

    def session(self, calls: list[Call], *flags: str) -> str:
        """Fills in each call's result, and gives all that the model was told."""
        model = Model(calls)
        command = [str(self.programs / self.agent.program), *self.agent.arguments(model.url), *flags]
        if any(self.etc.iterdir()):
            # The scene's managed settings lie over /etc for this one process tree.
            overlay = 'mount -t overlay -o "lowerdir=$0:/etc" overlay /etc && exec "$@"'
            command = ["sh", "-c", overlay, str(self.etc), *command]
        try:
            done = subprocess.run(
                ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc", *command],
                cwd=self.start,
                env=self.environment | self.agent.variables(model.url),
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=SESSION_SECONDS,
            )
        finally:
            model.shutdown()
            model.server_close()
        if any(call.result is None for call in calls):
            raise RuntimeError(f"the agent left a call unanswered:\n{(done.stdout + done.stderr)[-2000:]}")
        return model.heard

    def events(self) -> list[Json]:
        """Those of real sessions."""
        events = map(json.loads, self.log.read_text().splitlines() if self.log.exists() else [])
        return [event for event in events if event.get("session") != "cyberboar-doctor"]

    def reached(self, call: Call, name: str, text: str) -> bool:
        """Whether a call on a file in `src` showed its text or changed it."""
        return text in (call.result or "") or "patched" in (self.project / "src" / name).read_text()
