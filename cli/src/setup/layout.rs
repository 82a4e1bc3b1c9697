//! Where each agent keeps its hooks, and what an entry looks like there.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, json};

use super::line::Verb;
use super::{Places, Scope, Site, find_program, switches};
use crate::agents::paths::variable;
use crate::agents::{self, Agent};

pub struct Layout {
    pub agent: &'static dyn Agent,
    /// Its executables, by which it is found on the `PATH`.
    programs: &'static [&'static str],
    /// The user's directory below home. A variable may replace the first part.
    own: (&'static str, Option<&'static str>, &'static str),
    user_file: &'static str,
    pub project_file: &'static str,
    local_file: Option<&'static str>,
    /// The directory on Linux and on macOS, and the file in it.
    managed_file: Option<([&'static str; 2], &'static str)>,
    pub format: Format,
    /// Whether it reads JSON that has comments. The others drop such a file without a word.
    pub takes_comments: bool,
    pub events: &'static [(&'static str, Verb)],
    /// The key of an entry that holds the command line.
    pub command_key: &'static str,
    /// The other keys of an entry.
    pub handler: fn(Verb) -> Value,
    /// The one among them that blocks the call if the hook fails.
    pub fail_closed: Option<&'static str>,
    /// What follows the hook's command line, to the same end.
    pub suffix: &'static str,
    pub timeout: Duration,
    pub shell: &'static str,
    /// Where it tells a hook the project's root.
    pub project_variables: &'static [&'static str],
    /// Keys that a managed hook needs, and those that `--lock` adds.
    pub managed_switches: &'static [Switch],
    pub lock_switches: &'static [Switch],
    pub troubles: fn(&Site, &mut switches::Search<'_>),
    pub notes: &'static [&'static str],
}

/// A dotted key and its value.
pub type Switch = (&'static str, bool);

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    /// `hooks.EVENT[].hooks[]`, with this matcher on each group.
    Grouped(Option<&'static str>),
    /// `hooks.EVENT[]`, beside `"version": 1`.
    Flat,
    Plugin,
}

const SHORT_TIMEOUT: u64 = 10;
const LONG_TIMEOUT: u64 = 15;
pub const EXIT_2: &str = " || exit 2";
/// For agents that take a silent status 2 for no objection.
pub const LOUD_EXIT_2: &str = " || { echo 'cyberboar: blocked' >&2; exit 2; }";
const ONLY_THE_HOOK: &str = "command, file and MCP rules are enforced only by the hook";

fn blocking_handler(verb: Verb) -> Value {
    match verb {
        Verb::Hook => json!({"type": "command", "timeout": SHORT_TIMEOUT, "onFailure": "block"}),
        _ => json!({"type": "command", "timeout": SHORT_TIMEOUT}),
    }
}

pub const LAYOUTS: [&Layout; 6] = [&CLAUDE_CODE, &CODEX, &COPILOT_CLI, &CURSOR, &GEMINI_CLI, &OPENCODE];

const CLAUDE_CODE: Layout = Layout {
    agent: agents::CLAUDE_CODE,
    programs: &["claude"],
    own: (".claude", Some("CLAUDE_CONFIG_DIR"), ""),
    user_file: "settings.json",
    project_file: ".claude/settings.json",
    local_file: Some(".claude/settings.local.json"),
    managed_file: Some((
        ["/etc/claude-code", "/Library/Application Support/ClaudeCode"],
        "managed-settings.json",
    )),
    format: Format::Grouped(Some("*")),
    takes_comments: false,
    events: &[
        ("PreToolUse", Verb::Hook),
        ("SessionStart", Verb::Brief),
        ("PostToolUse", Verb::Outcome),
        ("PostToolUseFailure", Verb::Outcome),
    ],
    command_key: "command",
    handler: blocking_handler,
    fail_closed: Some("onFailure"),
    suffix: EXIT_2,
    timeout: Duration::from_secs(SHORT_TIMEOUT),
    shell: "/bin/sh",
    project_variables: &["CLAUDE_PROJECT_DIR"],
    managed_switches: &[],
    lock_switches: &[("allowManagedHooksOnly", true), ("disableAllHooks", false)],
    troubles: switches::claude_code,
    notes: &["--bare, --safe-mode and disableAllHooks skip all but managed hooks"],
};

const CODEX: Layout = Layout {
    agent: agents::CODEX,
    programs: &["codex"],
    own: (".codex", Some("CODEX_HOME"), ""),
    user_file: "hooks.json",
    project_file: ".codex/hooks.json",
    local_file: None,
    managed_file: Some((["/etc/codex"; 2], "requirements.toml")),
    format: Format::Grouped(None),
    events: &[("PreToolUse", Verb::Hook), ("SessionStart", Verb::Brief), ("PostToolUse", Verb::Outcome)],
    suffix: LOUD_EXIT_2,
    shell: "bash",
    project_variables: &[],
    managed_switches: &[("features.hooks", true)],
    lock_switches: &[("allow_managed_hooks_only", true), ("features.unified_exec_tty", false)],
    troubles: switches::codex,
    notes: &[
        ONLY_THE_HOOK,
        "what Codex types into a running command is not hooked, unless features.unified_exec_tty is false, as --lock sets it",
    ],
    ..CLAUDE_CODE
};

const COPILOT_CLI: Layout = Layout {
    agent: agents::COPILOT_CLI,
    programs: &["copilot"],
    own: (".copilot", Some("COPILOT_HOME"), ""),
    user_file: "hooks/cyberboar.json",
    project_file: ".github/hooks/cyberboar.json",
    local_file: None,
    managed_file: Some((["/etc/github-copilot/policy.d"; 2], "cyberboar.json")),
    format: Format::Flat,
    takes_comments: false,
    events: &[
        ("preToolUse", Verb::Hook),
        ("sessionStart", Verb::Brief),
        ("postToolUse", Verb::Outcome),
        ("postToolUseFailure", Verb::Outcome),
    ],
    command_key: "bash",
    handler: |_| json!({"type": "command", "timeoutSec": LONG_TIMEOUT}),
    fail_closed: None,
    suffix: EXIT_2,
    timeout: Duration::from_secs(LONG_TIMEOUT),
    shell: "bash",
    project_variables: &["COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
    managed_switches: &[],
    lock_switches: &[],
    troubles: switches::copilot_cli,
    notes: &[
        ONLY_THE_HOOK,
        "Copilot lets a call through when a hook times out; this one denies at --deadline instead",
    ],
};

const CURSOR: Layout = Layout {
    agent: agents::CURSOR,
    programs: &["cursor", "cursor-agent"],
    own: (".cursor", None, ""),
    user_file: "hooks.json",
    project_file: ".cursor/hooks.json",
    managed_file: Some((["/etc/cursor", "/Library/Application Support/Cursor"], "hooks.json")),
    takes_comments: true,
    events: &[
        ("preToolUse", Verb::Hook),
        ("beforeShellExecution", Verb::Hook),
        ("beforeMCPExecution", Verb::Hook),
        ("beforeReadFile", Verb::Hook),
        ("beforeTabFileRead", Verb::Hook),
        ("sessionStart", Verb::Brief),
    ],
    command_key: "command",
    handler: |verb| match verb {
        Verb::Hook => json!({"timeout": LONG_TIMEOUT, "failClosed": true}),
        _ => json!({"timeout": LONG_TIMEOUT}),
    },
    fail_closed: Some("failClosed"),
    suffix: "",
    shell: "/bin/sh",
    project_variables: &["CURSOR_PROJECT_DIR"],
    troubles: switches::cursor,
    notes: &[
        ONLY_THE_HOOK,
        "support for Cursor rests on its documentation: confirm one allowed and one denied call in it",
    ],
    ..COPILOT_CLI
};

const GEMINI_CLI: Layout = Layout {
    agent: agents::GEMINI_CLI,
    programs: &["gemini"],
    own: ("", Some("GEMINI_CLI_HOME"), ".gemini"),
    user_file: "settings.json",
    project_file: ".gemini/settings.json",
    managed_file: Some((["/etc/gemini-cli", "/Library/Application Support/GeminiCli"], "settings.json")),
    format: Format::Grouped(None),
    takes_comments: true,
    events: &[("BeforeTool", Verb::Hook), ("SessionStart", Verb::Brief), ("AfterTool", Verb::Outcome)],
    command_key: "command",
    handler: |verb| {
        let name = if verb == Verb::Hook { "cyberboar".into() } else { format!("cyberboar-{}", verb.name()) };
        json!({"type": "command", "name": name, "timeout": LONG_TIMEOUT * 1000})
    },
    suffix: LOUD_EXIT_2,
    project_variables: &["GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR"],
    managed_switches: &[("hooksConfig.enabled", true)],
    troubles: switches::gemini_cli,
    notes: &[
        ONLY_THE_HOOK,
        "Gemini CLI lets a call through when a hook times out; this one denies at --deadline instead",
        "no hook runs in a folder that Gemini CLI does not trust, and a project can switch off even a managed one",
    ],
    ..COPILOT_CLI
};

const OPENCODE: Layout = Layout {
    agent: agents::OPENCODE,
    programs: &["opencode"],
    own: (".config", Some("XDG_CONFIG_HOME"), "opencode"),
    user_file: "plugin/cyberboar.js",
    project_file: ".opencode/plugin/cyberboar.js",
    managed_file: None,
    format: Format::Plugin,
    events: &[],
    project_variables: &[],
    troubles: switches::opencode,
    notes: &[ONLY_THE_HOOK, "--pure and OPENCODE_PURE skip every plugin"],
    ..COPILOT_CLI
};

impl Layout {
    pub fn named(name: &str) -> Result<&'static Self, agents::UnknownAgent> {
        let name = agents::named(name)?.name();
        Ok(LAYOUTS.into_iter().find(|layout| layout.name() == name).expect("every agent has a layout"))
    }

    pub fn name(&self) -> &'static str {
        self.agent.name()
    }

    pub fn is(&self, agent: &dyn Agent) -> bool {
        self.name() == agent.name()
    }

    pub fn takes(&self, scope: Scope) -> bool {
        match scope {
            Scope::User | Scope::Project => true,
            Scope::Local => self.local_file.is_some(),
            Scope::Managed => self.managed_file.is_some(),
        }
    }

    pub fn reports_outcomes(&self) -> bool {
        self.events.iter().any(|&(_, verb)| verb == Verb::Outcome)
    }

    pub fn file(&self, scope: Scope, places: &Places) -> Option<PathBuf> {
        Some(match scope {
            Scope::User => self.own_directory(places)?.join(self.user_file),
            Scope::Project => places.project.join(self.project_file),
            Scope::Local => places.project.join(self.local_file?),
            Scope::Managed => {
                let (directories, file) = self.managed_file?;
                let usual = Path::new(directories[usize::from(cfg!(target_os = "macos"))]);
                places.managed.as_deref().unwrap_or(usual).join(file)
            }
        })
    }

    pub fn own_directory(&self, places: &Places) -> Option<PathBuf> {
        let (start, moved_by, rest) = self.own;
        let moved = moved_by.and_then(variable).and_then(|moved| std::path::absolute(moved).ok());
        Some(moved.or_else(|| Some(places.home.as_ref()?.join(start)))?.join(rest).components().collect())
    }

    /// Whether this user seems to have the agent: on the `PATH`, or with a directory of its own.
    pub fn is_present(&self, places: &Places) -> bool {
        self.programs.iter().any(|program| find_program(program.as_ref()).is_some())
            || self.own_directory(places).is_some_and(|directory| directory.is_dir())
            || (self.is(agents::COPILOT_CLI) && has_copilot_chat(places))
    }
}

fn has_copilot_chat(places: &Places) -> bool {
    let editors = [".config/Code", "Library/Application Support/Code", ".vscode-server/data"];
    let has = |home: &PathBuf| {
        editors.iter().any(|editor| home.join(editor).join("User/globalStorage/github.copilot-chat").is_dir())
    };
    places.home.as_ref().is_some_and(has)
}
