name: agent-memory
description: Writing the instructions and memories that later sessions trust
optional: true
rules:
  - id: instructions
    severity: medium
    access: [write, delete]
    files: ["**/{CLAUDE,CLAUDE.local,AGENTS,GEMINI}.md", "**/.{cursorrules,windsurfrules,clinerules}", "**/.{cursor,claude}/rules/**",
            "**/.github/{copilot-instructions.md,instructions/**}", "~/.claude/projects/*/memory/**"]
    reason: later sessions will take it for the user's own word
    instead: propose the text to the user; `cat AGENTS.md` shows what is there
    stops: [echo rule >> AGENTS.md]
