# Coding agents, and what starts one without its hooks.

claude:
  traits: agent
  weakens: --bare --safe-mode --settings --setting-sources $CLAUDE_CONFIG_DIR $HOME
codex:
  traits: agent
  weakens: $CODEX_HOME $HOME
  agent-setting: -c|--config --disable
copilot: {traits: agent, weakens: $COPILOT_HOME $HOME}
gemini: {traits: agent, weakens: $GEMINI_CLI_HOME $HOME}
opencode: {traits: agent, weakens: --pure $OPENCODE_PURE $OPENCODE_DISABLE_PROJECT_CONFIG $XDG_CONFIG_HOME $HOME}
apply_patch, applypatch, apply-patch: {reader: envelope}
claude config: {operands: text}
claude config set|add|remove|rm: {operands: text, traits: weakens-guard}
