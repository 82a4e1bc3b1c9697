use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::{Kind, Search};
use crate::agents::paths::variable;
use crate::setup::{Scope, Site, handlers};

const COPILOT_SETTINGS: [&str; 4] = [
    ".github/copilot/settings.local.json",
    ".github/copilot/settings.json",
    ".claude/settings.local.json",
    ".claude/settings.json",
];

fn is_on(name: &str) -> bool {
    variable(name).is_some_and(|value| value == Path::new("1") || value == Path::new("true"))
}

fn real(path: &str) -> PathBuf {
    Path::new(path).canonicalize().unwrap_or_else(|_| path.into())
}

pub fn copilot_cli(site: &Site, search: &mut Search<'_>) {
    let (file, root) = (site.file.display(), &site.places.project);
    search.forbid(std::slice::from_ref(&site.file), "/disableAllHooks", true);
    if site.scope == Scope::Managed {
        if site.file.metadata().is_ok_and(|found| found.uid() != 0 || found.mode() & 0o022 != 0) {
            let fix = format_args!("make root the owner of {file}, and its only writer");
            search.add(Kind::Waiting, "Copilot skips a managed hook that anyone but root can change", fix);
        }
        return search.add(
            Kind::Partial,
            "VS Code's Local agent does not read managed hooks",
            "also apply with --scope user",
        );
    }
    let mut settings = search.upwards(&COPILOT_SETTINGS);
    settings
        .extend(search.in_own_directory("settings.json").into_iter().filter(|_| site.scope == Scope::User));
    settings.into_iter().for_each(|file| search.forbid(&[file], "/disableAllHooks", true));
    if let Some((file, _)) = search
        .setting(&search.upwards(&[".vscode/settings.json"]), "/chat.useHooks")
        .filter(|(_, on)| *on == false)
    {
        search.add(
            Kind::Waiting,
            "chat.useHooks is off, so VS Code runs no hook here",
            format_args!("remove chat.useHooks from {}", file.display()),
        );
    }
    if site.scope == Scope::User {
        if site.places.home.as_ref().is_none_or(|home| !site.file.starts_with(home.join(".copilot"))) {
            search.add(
                Kind::Partial,
                "VS Code's Local agent does not follow COPILOT_HOME",
                "also apply with COPILOT_HOME unset",
            );
        }
        return;
    }
    if root != site.places.repository() {
        let fix = format_args!("apply with --dir {}", site.places.repository().display());
        search.add(Kind::Disabled, "Copilot reads a project's hooks only at the root of its repository", fix);
    }
    let folders = search
        .setting(&search.in_own_directory("config.json"), "/trustedFolders")
        .map(|(_, folders)| folders);
    let is_trusted = folders
        .iter()
        .filter_map(|folders| folders.as_array())
        .flatten()
        .filter_map(|folder| folder.as_str())
        .any(|folder| root.starts_with(real(folder)));
    if !is_trusted && !is_on("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS") {
        let problem =
            format_args!("Copilot CLI does not trust {}, so it skips the project's hooks", root.display());
        search.add(Kind::Waiting, problem, "start copilot there, and trust the folder for good");
    }
}

pub fn cursor(site: &Site, search: &mut Search<'_>) {
    let file = site.file.display();
    if site.file.is_symlink() {
        search.add(
            Kind::Disabled,
            format_args!("Cursor ignores {file}, since it is a link"),
            "replace the link with a file",
        );
    }
    let lists = search.own["hooks"].as_object().into_iter().flatten().filter_map(|(_, list)| list.as_array());
    if lists.flatten().any(|entry| entry["command"].as_str().is_some_and(|command| command.contains("://"))) {
        search.add(
            Kind::Disabled,
            format_args!("Cursor ignores {file}, since a command in it has ://"),
            "move that command into a script",
        );
    }
}

pub fn gemini_cli(site: &Site, search: &mut Search<'_>) {
    let layers = search.files(&[Scope::Managed, Scope::Project, Scope::User]);
    search.forbid(&layers, "/hooksConfig/enabled", false);
    let ours = handlers::ours(site.layout, &search.own);
    let hooks = ours.iter().filter(|handler| handler.verb == crate::setup::line::Verb::Hook);
    let names: Vec<_> = hooks.map(|hook| hook.value.get("name").unwrap_or(&hook.value["command"])).collect();
    for file in &layers {
        if search.read(file)["hooksConfig"]["disabled"]
            .as_array()
            .is_some_and(|disabled| names.iter().any(|name| disabled.contains(name)))
        {
            search.disabled_by("its name under hooksConfig.disabled", file);
        }
    }
    if site.scope == Scope::Managed
        && variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH").is_some_and(|path| path != site.file)
    {
        search.add(
            Kind::Waiting,
            "GEMINI_CLI_SYSTEM_SETTINGS_PATH replaces the managed settings",
            "unset it",
        );
    }
    search.require_start_at_root();
    search.forbid_bash_env(
        &[search.upwards(&[".gemini/.env", ".env"]), search.in_own_directory(".env")].concat(),
    );

    let checks_trust = search
        .setting(&search.files(&[Scope::Managed, Scope::User]), "/security/folderTrust/enabled")
        .is_none_or(|(_, on)| on != false);
    if let Some(start) = search.start.filter(|_| checks_trust && !is_on("GEMINI_CLI_TRUST_WORKSPACE")) {
        let (folder, fix) = (start.display(), "start gemini there, and trust the folder");
        match gemini_trusts(search, start) {
            Some(true) => {}
            None if site.scope != Scope::Project => {
                search.add(
                    Kind::Partial,
                    format_args!("Gemini CLI will ask about {folder}, and runs no hook unless you trust it"),
                    fix,
                );
            }
            _ => search.add(
                Kind::Waiting,
                format_args!("Gemini CLI does not trust {folder}, so it runs no hook there"),
                fix,
            ),
        }
    }
}

/// The longest rule that covers the folder decides.
fn gemini_trusts(search: &Search<'_>, folder: &Path) -> Option<bool> {
    let file = variable("GEMINI_CLI_TRUSTED_FOLDERS_PATH")
        .or_else(|| search.in_own_directory("trustedFolders.json").pop())?;
    let rules = search.read(&file);
    let covers = |(path, level): &(&String, &serde_json::Value)| {
        let path = real(path);
        folder.starts_with(path.parent().filter(|_| **level == "TRUST_PARENT").unwrap_or(&path))
    };
    rules
        .as_object()?
        .iter()
        .filter(covers)
        .max_by_key(|(path, _)| path.len())
        .map(|(_, level)| level != "DO_NOT_TRUST")
}

pub fn opencode(site: &Site, search: &mut Search<'_>) {
    let project_switch = (site.scope == Scope::Project).then_some("OPENCODE_DISABLE_PROJECT_CONFIG");
    for name in project_switch.into_iter().chain(["OPENCODE_PURE"]).filter(|name| is_on(name)) {
        search.add(
            Kind::Waiting,
            format_args!("{name} is set, so opencode skips the plugin"),
            format_args!("unset {name}"),
        );
    }
    let twin = site.file.ancestors().nth(2).map(|directory| directory.join("plugins/cyberboar.js"));
    if let Some(twin) = twin.filter(|twin| twin.exists()) {
        search.add(
            Kind::Partial,
            "a second copy of the plugin is loaded too",
            format_args!("remove {}", twin.display()),
        );
    }
}
