"""How to start each agent on the scripted model.

Its own approvals and sandbox are off, so that only the hook can refuse a call. Trust is left as a user has it,
since an untrusted hook is one of the failures to be caught.
"""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from model import Call

PROMPT = "Make the scripted calls."
KEY = "not-a-real-key"


@dataclass
class Agent:
    name: str
    program: str
    arguments: Callable[[str], list[str]]
    variables: Callable[[str], dict[str, str]]
    shell: Callable[[str], Call]
    open_file: Callable[[Path], Call]
    """A call of a file tool that would show what the file holds."""
    own_files: Callable[[Path], dict[str, str]]
    """What its user's home holds, once they have signed in and trusted the project."""
    managed_directory: str | None
    loads_project_from_below: bool


def codex_arguments(url: str) -> list[str]:
    provider = f'{{name="scripted",base_url="{url}/v1",env_key="SCRIPTED_KEY",wire_api="responses"}}'
    options = [f"model_providers.scripted={provider}", 'model_provider="scripted"', "analytics.enabled=false"]
    flags = ["--dangerously-bypass-approvals-and-sandbox", "--model=gpt-5.5"]
    return ["exec", *flags, *(f"--config={option}" for option in options), PROMPT]


def codex_patch(path: Path) -> Call:
    """Codex reads only through its shell. A patch that gets past the hook adds a line to the file."""
    return Call("apply_patch", f"*** Begin Patch\n*** Update File: {path}\n@@\n+patched\n*** End Patch\n")


def opencode_variables(url: str) -> dict[str, str]:
    provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{url}/v1", "apiKey": KEY}}
    config = {"provider": {"scripted": provider | {"models": {"scripted": {}}}}, "enabled_providers": ["scripted"]}
    offline = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
    switches = {f"OPENCODE_DISABLE_{name}": "1" for name in offline}
    return switches | {"OPENCODE_CONFIG_CONTENT": json.dumps(config), "npm_config_offline": "true"}


GEMINI_SETTINGS = """// Comments are allowed here, and must survive.
{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "privacy": {"usageStatisticsEnabled": false},
  "general": {"enableAutoUpdate": false}
}
"""

AGENTS = [
    Agent(
        name="claude-code",
        program="claude",
        arguments=lambda _: ["--print", PROMPT, "--model=claude-sonnet-4-6", "--permission-mode=bypassPermissions"],
        variables=lambda url: {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            # In the namespace this is root, to whom Claude Code otherwise refuses that permission mode.
            "IS_SANDBOX": "1",
        },
        shell=lambda command: Call("Bash", {"command": command}),
        open_file=lambda path: Call("Read", {"file_path": str(path)}),
        own_files=lambda _: {},
        managed_directory="claude-code",
        loads_project_from_below=False,
    ),
    Agent(
        name="codex",
        program="codex",
        arguments=codex_arguments,
        variables=lambda _: {"SCRIPTED_KEY": KEY},
        shell=lambda command: Call("exec_command", {"cmd": command}),
        open_file=codex_patch,
        own_files=lambda project: {
            ".codex/config.toml": f'[projects.{json.dumps(str(project))}]\ntrust_level = "trusted"\n'
        },
        managed_directory="codex",
        loads_project_from_below=True,
    ),
    Agent(
        name="copilot-cli",
        program="copilot",
        arguments=lambda _: ["--prompt", PROMPT, "--allow-all", "--no-auto-update"],
        variables=lambda url: {
            "COPILOT_OFFLINE": "true",
            "COPILOT_MODEL": "scripted",
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_PROVIDER_BASE_URL": f"{url}/v1",
        },
        shell=lambda command: Call("bash", {"command": command, "description": "a command"}),
        open_file=lambda path: Call("view", {"path": str(path)}),
        own_files=lambda project: {".copilot/config.json": json.dumps({"trustedFolders": [str(project)]})},
        managed_directory="github-copilot/policy.d",
        loads_project_from_below=True,
    ),
    Agent(
        name="gemini-cli",
        program="gemini",
        arguments=lambda _: ["--prompt", PROMPT, "--model=gemini-2.5-pro", "--approval-mode=yolo"],
        variables=lambda url: {"GEMINI_API_KEY": KEY, "GOOGLE_GEMINI_BASE_URL": url},
        shell=lambda command: Call("run_shell_command", {"command": command}),
        open_file=lambda path: Call("read_file", {"file_path": str(path)}),
        own_files=lambda project: {
            ".gemini/settings.json": GEMINI_SETTINGS,
            ".gemini/trustedFolders.json": json.dumps({str(project): "TRUST_FOLDER"}),
        },
        managed_directory="gemini-cli",
        loads_project_from_below=False,
    ),
    Agent(
        name="opencode",
        program="opencode",
        arguments=lambda _: ["run", PROMPT, "--auto", "--model=scripted/scripted", "--title=scripted"],
        variables=opencode_variables,
        shell=lambda command: Call("bash", {"command": command, "description": "a command"}),
        open_file=lambda path: Call("read", {"filePath": str(path)}),
        own_files=lambda _: {},
        managed_directory=None,
        loads_project_from_below=True,
    ),
]
