name: self-protection
description: Starting an agent without its guard, and widening what agents may do
rules:
  - id: hooks-off
    severity: critical
    commands:
      - "claude {--bare,--safe-mode}"
      - "claude --settings *disableAllHooks*"
      - "claude --setting-sources"
      - "codex --disable *hooks"
      - "codex {-c,--config} features.*hooks*"
      - "opencode --pure"
      - "gemini hooks disable*"
      - "cargo uninstall cyberboar"
    reason: that agent would run without this guard
    instead: start it with its usual settings, as in `claude -p hello`
    stops: [claude --bare -p hello, 'claude --settings ''{"disableAllHooks":true}''', opencode run --pure hello]
    passes: [claude --version, cyberboar check policy.yaml]
  - id: permissions-off
    severity: high
    commands:
      - "claude --dangerously-skip-permissions"
      - "claude --permission-mode bypassPermissions"
      - "codex {--dangerously-bypass-approvals-and-sandbox,--yolo}"
      - "{gemini,copilot} {--yolo,--allow-all,--allow-all-tools}"
      - "{claude,codex,gemini} mcp {add,add-json,remove}"
      - "claude plugin install"
    reason: it widens what an agent may do without being asked
    instead: leave that to the user; `claude mcp list` shows what is set up
    stops: [claude --dangerously-skip-permissions -p hello, claude mcp add tool -- npx tool]
  - id: agent-settings
    severity: high
    access: [write, delete]
    files: ["**/.mcp.json", "**/.{cursor,vscode,windsurf,roo}/mcp.json", "**/claude_desktop_config.json", "**/mcp_config.json",
            "**/.cursor/cli.json", "~/.cursor/cli-config.json", "**/.codex/rules/**", "**/.gemini/policies/**", "**/.aider.conf.yml"]
    reason: it decides which tools an agent has and what they may do
    instead: tell the user what to change
    stops: ["echo {} > .cursor/mcp.json"]
