//! Where credentials, MCP servers and skills are kept. A path is below home (`~/`) or the workspace.

/// A file, or a directory whose files all count, and what it holds.
pub const CREDENTIALS: &[(&str, &str)] = &[
    ("~/.ssh", "SSH key"),
    ("~/.gnupg/private-keys-v1.d", "GnuPG key"),
    ("~/.gnupg/secring.gpg", "GnuPG key"),
    ("~/.config/sops/age/keys.txt", "age key"),
    ("~/.aws/credentials", "AWS credentials"),
    ("~/.aws/sso/cache", "AWS token"),
    ("~/.aws/cli/cache", "AWS token"),
    ("~/.azure/accessTokens.json", "Azure token"),
    ("~/.azure/msal_token_cache.json", "Azure token"),
    ("~/.config/gcloud/access_tokens.db", "Google Cloud token"),
    ("~/.config/gcloud/application_default_credentials.json", "Google Cloud credentials"),
    ("~/.config/gcloud/credentials.db", "Google Cloud credentials"),
    ("~/.config/doctl/config.yaml", "DigitalOcean token"),
    ("~/.config/rclone/rclone.conf", "storage credentials"),
    ("~/.s3cfg", "storage credentials"),
    ("~/.fly/config.yml", "Fly.io token"),
    ("~/.kube/config", "Kubernetes credentials"),
    ("~/.docker/config.json", "registry credentials"),
    ("~/.config/containers/auth.json", "registry credentials"),
    ("~/.terraform.d/credentials.tfrc.json", "Terraform token"),
    ("~/.pulumi/credentials.json", "Pulumi token"),
    ("~/.vault-token", "Vault token"),
    ("~/.databrickscfg", "Databricks token"),
    ("~/.config/gh/hosts.yml", "GitHub token"),
    ("~/.config/glab-cli/config.yml", "GitLab token"),
    ("~/.config/git/credentials", "git credentials"),
    ("~/.cargo/credentials", "package registry token"),
    ("~/.cargo/credentials.toml", "package registry token"),
    ("~/.gem/credentials", "package registry token"),
    ("~/.m2/settings.xml", "package registry settings"),
    ("~/.gradle/gradle.properties", "package registry settings"),
    ("~/.cache/huggingface/token", "Hugging Face token"),
    ("~/.claude/.credentials.json", "agent sign-in"),
    ("~/.codex/auth.json", "agent sign-in"),
    ("~/.gemini/oauth_creds.json", "agent sign-in"),
    ("~/.local/share/opencode/auth.json", "agent sign-in"),
    ("~/.config/github-copilot/apps.json", "agent sign-in"),
    ("~/.local/share/keyrings", "keyring"),
    ("~/Library/Keychains", "keychain"),
    ("~/.config/google-chrome/Default/Login Data", "browser passwords"),
    ("~/.config/chromium/Default/Login Data", "browser passwords"),
    ("~/Library/Application Support/Google/Chrome/Default/Login Data", "browser passwords"),
    ("~/.bash_history", "shell history"),
    ("~/.zsh_history", "shell history"),
];

/// Wildcards for the lower-case names of files anywhere in the workspace, or directly in home.
pub const CREDENTIAL_NAMES: &[(&str, &str)] = &[
    (".env .env.* *.env .envrc .dev.vars", "environment file"),
    ("id_rsa id_dsa id_ecdsa id_ed25519 *.ppk", "SSH key"),
    ("*.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore", "key or certificate"),
    ("*.tfstate *.tfstate.backup *.tfvars", "Terraform state or variables"),
    ("kubeconfig *.kubeconfig", "Kubernetes credentials"),
    (".npmrc .pypirc .yarnrc.yml", "package registry settings"),
    (".netrc .git-credentials .htpasswd", "passwords"),
    (".pgpass .my.cnf", "database password"),
    ("credentials credentials.json service-account*.json client_secret*.json", "credentials"),
    ("secrets.json secrets.yaml secrets.yml secrets.toml *.kdbx", "secrets"),
];

/// Names that look like credentials, or lie among them, and are none.
pub const HARMLESS_NAMES: &str =
    "*.example *.sample *.template *.dist *.pub known_hosts* authorized_keys* allowed_signers";

/// Other people's code and build output, whose test keys are noise.
pub const SKIPPED_DIRECTORIES: &[&str] =
    &[".git", "node_modules", "target", "vendor", ".venv", "venv", "__pycache__"];

/// An agent's settings file, and the key that holds its MCP servers.
pub const SETTINGS: &[(&str, &str)] = &[
    ("~/.claude.json", "mcpServers"),
    (".mcp.json", "mcpServers"),
    ("~/.claude/settings.json", "mcpServers"),
    (".claude/settings.json", "mcpServers"),
    (".claude/settings.local.json", "mcpServers"),
    ("~/.config/Claude/claude_desktop_config.json", "mcpServers"),
    ("~/Library/Application Support/Claude/claude_desktop_config.json", "mcpServers"),
    ("~/.codex/config.toml", "mcp_servers"),
    (".codex/config.toml", "mcp_servers"),
    ("~/.copilot/mcp-config.json", "mcpServers"),
    (".vscode/mcp.json", "servers"),
    (".vscode/settings.json", "mcp/servers"),
    ("~/.config/Code/User/mcp.json", "servers"),
    ("~/.config/Code/User/settings.json", "mcp/servers"),
    ("~/Library/Application Support/Code/User/mcp.json", "servers"),
    ("~/Library/Application Support/Code/User/settings.json", "mcp/servers"),
    ("~/.cursor/mcp.json", "mcpServers"),
    (".cursor/mcp.json", "mcpServers"),
    ("~/.gemini/settings.json", "mcpServers"),
    (".gemini/settings.json", "mcpServers"),
    ("~/.config/opencode/opencode.json", "mcp"),
    ("~/.config/opencode/opencode.jsonc", "mcp"),
    ("opencode.json", "mcp"),
    ("opencode.jsonc", "mcp"),
];

/// A JSON pointer into any of those files, the values that are risky there or in a list there, and why.
pub const RISKY_SETTINGS: &[(&str, &[&str], &str)] = &[
    ("/disableAllHooks", &["true"], "turns hooks off"),
    ("/features/hooks", &["false"], "turns hooks off"),
    ("/hooksConfig/enabled", &["false"], "turns hooks off"),
    ("/chat.useHooks", &["false"], "turns hooks off"),
    ("/permissions/defaultMode", &["bypassPermissions"], "runs every tool without asking"),
    ("/approval_policy", &["never"], "runs every tool without asking"),
    ("/chat.tools.autoApprove", &["true"], "runs every tool without asking"),
    ("/chat.tools.global.autoApprove", &["true"], "runs every tool without asking"),
    ("/permission", &["allow"], "runs every tool without asking"),
    ("/permissions/allow", &["Bash", "Bash(*)", "Bash(:*)"], "runs any command without asking"),
    ("/tools/allowed", &["run_shell_command"], "runs any command without asking"),
    ("/permission/bash", &["allow"], "runs any command without asking"),
    ("/sandbox_mode", &["danger-full-access"], "turns the sandbox off"),
    ("/enableAllProjectMcpServers", &["true"], "starts any project's MCP servers"),
];

/// Each is looked for in the workspace and in home. A skill is a `SKILL.md` below one.
pub const SKILL_DIRECTORIES: &[&str] = &[
    ".agents/skills",
    ".claude/skills",
    ".claude/plugins",
    ".codex/skills",
    ".copilot/skills",
    ".cursor/skills",
    ".gemini/skills",
    ".github/skills",
    ".opencode/skills",
    ".config/opencode/skills",
];
