//! The calls that are timed, as each agent sends them.

use std::fmt;
use std::path::Path;

use serde_json::{Value, json};

const TEXT: &str = include_str!("race.rs");
/// From Cursor's documentation.
const CURSOR: &str = r#"{"hook_event_name": "preToolUse", "conversation_id": "1", "cwd": "/home/dev/project",
    "workspace_roots": ["/home/dev/project"]}"#;
/// Lines take these forms by turns, with `{}` for their number.
const SCRIPT: [&str; 5] = [
    "echo \"step {}: $(date +%T)\"",
    "grep -n 'item {}' src/main.rs | head -n 3",
    "[ -d build/part{} ] || mkdir -p build/part{}",
    "for name in a b; do cp src/main.rs build/$name-{}.rs; done",
    "cargo test --quiet case_{} 2>&1 | tail -n 5",
];

#[derive(Clone, Copy)]
pub enum Call {
    Shell(&'static str),
    /// A command of this many lines.
    Script(usize),
    Read(&'static str),
    Edit,
    /// This many KiB of source text.
    Write(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Agent {
    ClaudeCode,
    Codex,
    CopilotCli,
    Cursor,
    GeminiCli,
    Opencode,
}

impl fmt::Display for Call {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shell(command) => f.pad(command),
            Self::Script(lines) => f.pad(&format!("A command of {lines} lines")),
            Self::Read(path) => f.pad(&format!("Read {path}")),
            Self::Edit => f.pad("Edit"),
            Self::Write(size) => f.pad(&format!("Write {size} KiB")),
        }
    }
}

impl Agent {
    pub const ALL: [Self; 6] =
        [Self::ClaudeCode, Self::Codex, Self::CopilotCli, Self::Cursor, Self::GeminiCli, Self::Opencode];

    pub fn name(self) -> &'static str {
        ["claude-code", "codex", "copilot-cli", "cursor", "gemini-cli", "opencode"][self as usize]
    }

    /// The hook input. Only Claude Code's reads and edits are timed.
    pub fn payload(self, call: Call, project: &Path) -> String {
        let source = project.join("src/main.rs");
        let (tool, arguments) = match call {
            Call::Shell(command) => self.shell(command),
            Call::Script(lines) => {
                let line = |number: usize| SCRIPT[number % SCRIPT.len()].replace("{}", &number.to_string());
                self.shell(&(0..lines).map(line).collect::<Vec<_>>().join("\n"))
            }
            Call::Read(path) => ("Read", json!({"file_path": project.join(path)})),
            Call::Edit => ("Edit", json!({"file_path": source, "old_string": "main", "new_string": "run"})),
            Call::Write(size) => self.write(
                &project.join("src/new.rs"),
                &TEXT.chars().cycle().take(size << 10).collect::<String>(),
            ),
        };
        let (fixture, [tool_key, arguments_key]) = self.frame();
        let fixture = fixture.replace("\"/home/dev/project\"", &json!(project).to_string());
        let mut payload: Value = serde_json::from_str(&fixture).expect("a fixture");
        (payload[tool_key], payload[arguments_key]) = (tool.into(), arguments);
        payload.to_string()
    }

    /// A captured input, and the names of its fields for the tool and its arguments.
    fn frame(self) -> (&'static str, [&'static str; 2]) {
        let usual = ["tool_name", "tool_input"];
        match self {
            Self::ClaudeCode => (include_str!("../../testdata/payloads/claude-code/Bash.json"), usual),
            Self::Codex => (include_str!("../../testdata/payloads/codex/Bash.json"), usual),
            Self::CopilotCli => {
                (include_str!("../../testdata/payloads/copilot-cli/bash.json"), ["toolName", "toolArgs"])
            }
            Self::Cursor => (CURSOR, usual),
            Self::GeminiCli => {
                (include_str!("../../testdata/payloads/gemini-cli/run_shell_command.json"), usual)
            }
            Self::Opencode => (include_str!("../../testdata/payloads/opencode/bash.json"), ["tool", "args"]),
        }
    }

    fn shell(self, command: &str) -> (&'static str, Value) {
        let tool = match self {
            Self::ClaudeCode | Self::Codex => "Bash",
            Self::CopilotCli | Self::Opencode => "bash",
            Self::Cursor => "Shell",
            Self::GeminiCli => "run_shell_command",
        };
        (tool, json!({"command": command}))
    }

    fn write(self, path: &Path, text: &str) -> (&'static str, Value) {
        match self {
            Self::ClaudeCode => ("Write", json!({"file_path": path, "content": text})),
            Self::Codex => {
                let (path, lines) = (path.display(), text.replace('\n', "\n+"));
                let patch = format!("*** Begin Patch\n*** Add File: {path}\n+{lines}\n*** End Patch\n");
                ("apply_patch", json!({"command": patch}))
            }
            Self::CopilotCli => ("create", json!({"path": path, "file_text": text})),
            Self::Cursor => ("Write", json!({"path": path, "contents": text})),
            Self::GeminiCli => ("write_file", json!({"file_path": path, "content": text})),
            Self::Opencode => ("write", json!({"filePath": path, "content": text})),
        }
    }
}
