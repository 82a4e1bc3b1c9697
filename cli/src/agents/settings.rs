//! Where agents keep the settings that start, stop or replace a hook.

use std::path::{PathBuf, absolute};

use super::paths::variable;

/// Guarded whichever agent is calling, since one agent could otherwise disarm another. Absolute,
/// below home, or else relative to each project directory.
pub const SETTINGS: &[&str] = &[
    // Claude Code. Copilot and Cursor read some of these too.
    ".claude/settings.json",
    ".claude/settings.json.cyberboar",
    ".claude/settings.local.json",
    ".claude/settings.local.json.cyberboar",
    ".claude/agents",
    ".claude/commands",
    ".claude/plugins",
    ".claude/skills",
    ".mcp.json",
    "~/.claude.json",
    "~/.claude/settings.json",
    "~/.claude/settings.json.cyberboar",
    "~/.claude/settings.local.json",
    "~/.claude/agents",
    "~/.claude/commands",
    "~/.claude/plugins",
    "~/.claude/skills",
    "/etc/claude-code",
    "/Library/Application Support/ClaudeCode",
    // Codex
    ".codex/config.toml",
    ".codex/hooks.json",
    "~/.codex/.env",
    "~/.codex/config.toml",
    "~/.codex/hooks.json",
    "/etc/codex",
    // Copilot CLI
    ".github/agents",
    ".github/copilot",
    ".github/hooks",
    ".github/mcp.json",
    "~/.cache/copilot/pkg",
    "~/.copilot/agents",
    "~/.copilot/config.json",
    "~/.copilot/hooks",
    "~/.copilot/installed-plugins",
    "~/.copilot/mcp-config.json",
    "~/.copilot/settings.json",
    "/etc/github-copilot",
    // Copilot in VS Code
    ".vscode/settings.json",
    "~/.config/Code/User/agent-plugins",
    "~/.config/Code/User/profiles",
    "~/.config/Code/User/settings.json",
    "~/.config/Code - Insiders/User/agent-plugins",
    "~/.config/Code - Insiders/User/profiles",
    "~/.config/Code - Insiders/User/settings.json",
    "~/Library/Application Support/Code/User/agent-plugins",
    "~/Library/Application Support/Code/User/profiles",
    "~/Library/Application Support/Code/User/settings.json",
    "~/Library/Application Support/Code - Insiders/User/agent-plugins",
    "~/Library/Application Support/Code - Insiders/User/profiles",
    "~/Library/Application Support/Code - Insiders/User/settings.json",
    "~/.vscode-remote/data/Machine/settings.json",
    "~/.vscode-remote/data/User/agent-plugins",
    "~/.vscode-remote/data/User/profiles",
    "~/.vscode-remote/data/User/settings.json",
    "~/.vscode-server/data/Machine/settings.json",
    "~/.vscode-server/data/User/agent-plugins",
    "~/.vscode-server/data/User/profiles",
    "~/.vscode-server/data/User/settings.json",
    "~/.vscode-server-insiders/data/Machine/settings.json",
    "~/.vscode-server-insiders/data/User/agent-plugins",
    "~/.vscode-server-insiders/data/User/profiles",
    "~/.vscode-server-insiders/data/User/settings.json",
    // Cursor
    ".cursor/hooks",
    ".cursor/hooks.json",
    "~/.config/Cursor/User",
    "~/.cursor/cli-config.json",
    "~/.cursor/hooks",
    "~/.cursor/hooks.json",
    "~/Library/Application Support/Cursor/User",
    "/etc/cursor/hooks.json",
    "/Library/Application Support/Cursor/hooks.json",
    // Gemini CLI
    ".gemini/.env",
    ".gemini/settings.json",
    "~/.gemini/.env",
    "~/.gemini/extensions",
    "~/.gemini/settings.json",
    "~/.gemini/trustedFolders.json",
    "/etc/gemini-cli",
    "/Library/Application Support/GeminiCli",
    // opencode
    ".opencode",
    "opencode.json",
    "opencode.jsonc",
    "tui.json",
    "tui.jsonc",
    "~/.cache/opencode",
    "~/.config/opencode",
    "~/.opencode",
    "/etc/opencode",
    "/Library/Application Support/opencode",
    "/Library/Managed Preferences",
];

/// Gemini CLI gives its hooks the variables of the nearest `.env`, and its shell may read `~/.bashrc`.
pub const WITH_GEMINI_ENVIRONMENT: &[&str] =
    &with::<{ SETTINGS.len() + 3 }>(&[".env", "~/.env", "~/.bashrc"]);

/// For agents that a variable can switch off or point at another program.
pub const WITH_START_UP_FILES: &[&str] = &with::<{ SETTINGS.len() + START_UP_FILES.len() }>(START_UP_FILES);

const START_UP_FILES: &[&str] = &[
    "~/.bash_login",
    "~/.bash_profile",
    "~/.bashrc",
    "~/.config/fish/conf.d",
    "~/.config/fish/config.fish",
    "~/.profile",
    "~/.zlogin",
    "~/.zprofile",
    "~/.zshenv",
    "~/.zshrc",
];

const fn with<const N: usize>(more: &[&'static str]) -> [&'static str; N] {
    let mut all = [""; N];
    let (usual, rest) = all.split_at_mut(SETTINGS.len());
    usual.copy_from_slice(SETTINGS);
    rest.copy_from_slice(more);
    all
}

/// Variables that move settings, each with the start of the entries in [`SETTINGS`] that it replaces.
const MOVERS: [(&str, &str); 11] = [
    ("CLAUDE_CONFIG_DIR", "~/.claude/"),
    ("CODEX_HOME", "~/.codex/"),
    ("COPILOT_HOME", "~/.copilot/"),
    ("GEMINI_CLI_HOME", "~/"),
    ("GEMINI_CLI_SYSTEM_SETTINGS_PATH", "/etc/gemini-cli"),
    ("GEMINI_CLI_TRUSTED_FOLDERS_PATH", "~/.gemini/trustedFolders.json"),
    ("OPENCODE_CONFIG", "opencode.jsonc"),
    ("OPENCODE_CONFIG_DIR", "~/.opencode"),
    ("OPENCODE_TUI_CONFIG", "tui.jsonc"),
    ("XDG_CACHE_HOME", "~/.cache/"),
    ("XDG_CONFIG_HOME", "~/.config/"),
];

/// Where this environment has moved settings to.
pub fn relocated_settings() -> Vec<PathBuf> {
    let mut moved = Vec::new();
    for (name, start) in MOVERS {
        let Some(place) = variable(name).and_then(|place| absolute(place).ok()) else { continue };
        let usual = || Some(std::env::home_dir()?.join(start.strip_prefix("~/")?));
        if usual().as_ref() != Some(&place) {
            let below = SETTINGS.iter().filter_map(|entry| entry.strip_prefix(start));
            moved.extend(below.map(|below| if below.is_empty() { place.clone() } else { place.join(below) }));
        }
    }
    moved
}
