//! Reads everything in `spec` other than the rule lists.

use std::collections::HashSet;
use std::time::Duration;

use cyberboar_runtime::packs::Severity;
use cyberboar_runtime::settings::{
    Briefing, Containing, Enforcement, InlineCode, Levels, Mode, Posture, Secrets, SecretsAction, Settings,
    Tripwire,
};

use super::{is_slug, keys, parse_duration, version};
use crate::yaml::{Code, Error, Field, MAX_SIZE, Mapping};

const POSTURES: &[(&str, Posture)] =
    &[("deny-listed", Posture::DenyListed), ("allow-listed", Posture::AllowListed)];
const CONTAINING: &[(&str, Containing)] =
    &[("deny", Containing::Deny), ("ask", Containing::Ask), ("ignore", Containing::Ignore)];
const INLINE_CODE: &[(&str, InlineCode)] = &[("inspect", InlineCode::Inspect), ("deny", InlineCode::Deny)];
const SECRETS_ACTIONS: &[(&str, SecretsAction)] =
    &[("deny", SecretsAction::Deny), ("ask", SecretsAction::Ask), ("off", SecretsAction::Off)];

const ENFORCEMENTS: &[(&str, Enforcement)] =
    &[("enforce", Enforcement::Enforce), ("monitor", Enforcement::Monitor)];

pub fn read(spec: &Mapping<'_>, packs: Vec<String>) -> Result<Settings, Error> {
    let mode = spec.optional("mode", |field| field.choice(&Mode::ALL.map(|mode| (mode.name(), mode))))?;
    let modes_inline_code =
        if matches!(mode, None | Some(Mode::Paranoid)) { InlineCode::Deny } else { InlineCode::Inspect };
    let names = |list: &Field<'_>| list.list()?.map(|name| name.text(253).map(String::from)).collect();
    let defaults = spec.section("defaults", keys::DEFAULTS)?;
    let files = spec.section("files", keys::FILES)?;
    let session = spec.section("session", keys::SESSION)?;
    let audit = spec.section("audit", keys::AUDIT)?;
    let sync = spec.section("sync", keys::SYNC)?;
    Ok(Settings {
        minimum_version: spec.optional("minimumVersion", version::read)?,
        mode,
        enforcement: spec
            .optional("enforcement", |field| field.choice(ENFORCEMENTS))?
            .unwrap_or(Enforcement::Enforce),
        levels: levels(&spec.section("levels", keys::LEVELS)?, mode.unwrap_or(Mode::Balanced).levels())?,
        packs,
        production: spec.optional("production", names)?.unwrap_or_default(),
        posture: defaults.optional("posture", |field| field.choice(POSTURES))?.unwrap_or(Posture::DenyListed),
        containing: files
            .optional("containing", |field| field.choice(CONTAINING))?
            .unwrap_or(Containing::Deny),
        inline_code: inline_code(&spec.section("commands", keys::COMMANDS)?)?.unwrap_or(modes_inline_code),
        secrets: secrets(&spec.section("secrets", keys::SECRETS)?)?,
        harmless_tools: spec
            .section("tools", keys::TOOLS)?
            .optional("harmless", tool_names)?
            .unwrap_or_default(),
        tripwire: session.optional("tripwire", tripwire)?.flatten(),
        briefing: briefing(&session.section("briefing", keys::BRIEFING)?)?,
        approvals: spec.section("approvals", keys::APPROVALS)?.optional("enabled", Field::boolean)?,
        audit_sink: audit.optional("sink", |field| field.text(MAX_SIZE))?.map(str::to_owned),
        ship_every: sync.optional("shipEvery", |field| interval(field, 1))?.unwrap_or_default(),
        pull_every: sync.optional("pullEvery", |field| interval(field, 10))?.unwrap_or_default(),
    })
}

fn levels(levels: &Mapping<'_>, usual: Levels) -> Result<Levels, Error> {
    let mut choices = Severity::ALL.map(|severity| (severity.name(), Some(severity))).to_vec();
    choices.push(("never", None));
    let level = |key| levels.optional(key, |field| field.choice(&choices));
    Ok(Levels {
        deny_at: level("denyAt")?.unwrap_or(usual.deny_at),
        ask_at: level("askAt")?.unwrap_or(usual.ask_at),
    })
}

fn inline_code(commands: &Mapping<'_>) -> Result<Option<InlineCode>, Error> {
    match (commands.get("inlineCode"), commands.optional("denyInterpreters", Field::boolean)?) {
        (Some(field), Some(_)) => {
            Err(field.key_error("cannot stand beside `denyInterpreters`; keep one of them"))
        }
        (Some(field), None) => field.choice(INLINE_CODE).map(Some),
        (None, deny) => Ok(deny.map(|deny| if deny { InlineCode::Deny } else { InlineCode::Permit })),
    }
}

fn secrets(secrets: &Mapping<'_>) -> Result<Secrets, Error> {
    Ok(Secrets {
        action: secrets
            .optional("action", |field| field.choice(SECRETS_ACTIONS))?
            .unwrap_or(SecretsAction::Deny),
        ignore: secrets.optional("ignore", detector_ids)?.unwrap_or_default(),
    })
}

fn detector_ids(list: &Field<'_>) -> Result<Vec<String>, Error> {
    let mut seen = HashSet::new();
    let id = |item: Field<'_>| match item.string()? {
        id if !is_slug(&id, 64) => Err(item.error(
            "must be a detector id such as `github-pat`: up to 64 lower-case letters, digits and hyphens",
        )),
        id if !seen.insert(id.clone()) => Err(item.error(format!("`{id}` is listed twice"))),
        id => Ok(id),
    };
    list.list()?.map(id).collect()
}

fn tool_names(list: &Field<'_>) -> Result<Vec<String>, Error> {
    let name = |item: Field<'_>| match item.text(128)? {
        name if name.contains(|c: char| c.is_whitespace() || "*?[".contains(c)) => {
            Err(item.error("must be a tool's exact name, such as `NewTool` or `codex/new_tool`"))
        }
        name => Ok(name.to_owned()),
    };
    list.list()?.map(name).collect()
}

fn tripwire(field: &Field<'_>) -> Result<Option<Tripwire>, Error> {
    let block = field.mapping(keys::TRIPWIRE)?;
    let tripwire = Tripwire {
        max_denials: block.optional("maxDenials", |field| field.integer(1..=1000))?.unwrap_or(3),
        window: block.optional("window", window)?,
    };
    Ok(block.optional("enabled", Field::boolean)?.unwrap_or(true).then_some(tripwire))
}

fn window(field: &Field<'_>) -> Result<Duration, Error> {
    let is_count = |digits: &str| digits.len() <= 4 && digits.bytes().all(|byte| byte.is_ascii_digit());
    let text = field.str().ok().filter(|text| text.strip_suffix(['s', 'm', 'h']).is_some_and(is_count));
    match text.and_then(|text| parse_duration(text).ok()) {
        None => Err(field.error("must be up to four digits and then `s`, `m` or `h`, such as `10m`")),
        Some(window) if window.as_secs() < 60 => {
            Err(field.error("must be at least a minute").with_code(Code::Pattern))
        }
        Some(window) => Ok(window),
    }
}

fn briefing(briefing: &Mapping<'_>) -> Result<Briefing, Error> {
    Ok(Briefing {
        enabled: briefing.optional("enabled", Field::boolean)?.unwrap_or(true),
        message: briefing.optional("message", |field| field.text(2000))?.map(str::to_owned),
    })
}

fn interval(field: &Field<'_>, least_seconds: u64) -> Result<Duration, Error> {
    let problem = match parse_duration(field.text(128)?) {
        Ok(interval) if interval.is_zero() || interval.as_secs() >= least_seconds => return Ok(interval),
        Ok(_) => format!("must be zero or at least {least_seconds}s"),
        Err(error) => error.to_string(),
    };
    Err(field.error(problem).with_code(Code::Pattern))
}
