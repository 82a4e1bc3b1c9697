//! The command lines in an agent's settings: writing them, and recognising them again.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::layout::{EXIT_2, Format, LOUD_EXIT_2};
use super::{Scope, Site};
use crate::flags::hook::{self, AGENT, ANCHOR, AUDIT, DEADLINE, LOG, POLICY, PUBKEY, STATE, SYNTAX};
use crate::{agents, state};

/// Claude Code starts a hook wherever the agent has gone. VS Code runs the same hook in the project's root,
/// without the variable.
const CLAUDE_ROOT: &str = "\"${CLAUDE_PROJECT_DIR:-.}\"/";
const OTHER_CLAUDE_ROOTS: [&str; 4] = [
    "\"$CLAUDE_PROJECT_DIR\"/",
    "\"${CLAUDE_PROJECT_DIR}\"/",
    "${CLAUDE_PROJECT_DIR}/",
    "$CLAUDE_PROJECT_DIR/",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Verb {
    Hook,
    Brief,
    Outcome,
}

impl Verb {
    const ALL: [Self; 3] = [Self::Hook, Self::Brief, Self::Outcome];

    pub fn name(self) -> &'static str {
        match self {
            Self::Hook => "hook",
            Self::Brief => "brief",
            Self::Outcome => "outcome",
        }
    }
}

/// What the user chose. Paths are absolute, except for the policy of a project's own hook.
#[derive(Clone, PartialEq, Eq)]
pub struct HookLine {
    pub program: String,
    pub policy: String,
    pub pubkey: Option<String>,
    pub audit: Option<String>,
    pub state: Option<String>,
    pub deadline: String,
    /// Whether to log how each call ended, too.
    pub outcomes: bool,
}

/// How an agent starts the program.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Invocation {
    Shell(String),
    Words(Vec<String>),
}

impl HookLine {
    pub fn invocation(&self, site: &Site, verb: Verb) -> Invocation {
        let is_claude = site.layout.is(agents::CLAUDE_CODE);
        let is_relative = Path::new(&self.policy).is_relative();
        let is_plugin = site.layout.format == Format::Plugin;
        let anchor = (is_relative && !is_claude && !is_plugin).then_some(site.layout.project_file);
        let audit = self.audit.as_deref().filter(|_| verb != Verb::Brief);
        // A project's settings are shared, and a path into one person's home would block everyone else.
        let in_state = self.state_directory(site).map(|state| state.join(state::AUDIT_LOG));
        let logs_in_state =
            site.scope == Scope::Project && audit.is_some_and(|audit| in_state == Some(audit.into()));
        let mut flags = vec![
            (&AGENT, Some(site.layout.name())),
            (&POLICY, Some(&self.policy)),
            (&ANCHOR, anchor),
            (&PUBKEY, self.pubkey.as_deref()),
            (&AUDIT, audit.filter(|_| !logs_in_state)),
            (&STATE, self.state.as_deref()),
        ];
        flags.extend((verb == Verb::Hook).then_some((&DEADLINE, Some(&*self.deadline))));
        let mut words = vec![self.program.clone(), verb.name().into()];
        words.extend(
            flags
                .iter()
                .filter_map(|(flag, value)| Some([format!("--{}", flag.name), (*value)?.into()]))
                .flatten(),
        );
        words.extend(logs_in_state.then(|| format!("--{}", LOG.name)));

        // Other agents run Claude Code's hooks too, and drop their `args`; but not the managed ones.
        if is_plugin || (is_claude && site.scope == Scope::Managed) {
            return Invocation::Words(words);
        }
        let mut quoted: Vec<_> = words.iter().map(|word| quote(word)).collect();
        if is_claude && is_relative {
            const POLICY_WORD: usize = 5;
            quoted[POLICY_WORD].insert_str(0, CLAUDE_ROOT);
        }
        Invocation::Shell(quoted.join(" ") + if verb == Verb::Hook { site.layout.suffix } else { "" })
    }

    pub fn policy_path(&self, site: &Site) -> PathBuf {
        site.places.project.join(&self.policy)
    }

    pub fn state_directory(&self, site: &Site) -> Option<PathBuf> {
        self.state
            .as_ref()
            .map(PathBuf::from)
            .or_else(|| state::default_directory(site.places.home.as_deref()))
    }
}

impl Invocation {
    /// Which of our commands this starts, if any.
    pub fn verb(&self) -> Option<Verb> {
        let words = self.words()?;
        let verb_at = |at: usize| {
            Verb::ALL.into_iter().find(|verb| words.get(at).is_some_and(|word| word == verb.name()))
        };
        let has = |flag: &str| words.iter().any(|word| word.strip_prefix("--") == Some(flag));
        // `--command` may give the program any name, but then `apply` has written these flags.
        let is_ours =
            |program: &String| is_our_name(program.as_ref()) || (has(AGENT.name) && has(POLICY.name));
        words.first().filter(|program| is_ours(program)).and_then(|_| verb_at(1))
    }

    /// The choices behind a `hook` command line, and the agent that it names. `None` if it does more than
    /// start one program, or if the hook would reject it.
    pub fn line(&self) -> Option<(HookLine, String)> {
        let words = self.words().filter(|_| self.is_plain())?;
        let flags: Vec<&OsStr> = words.get(2..)?.iter().map(OsStr::new).collect();
        let args = SYNTAX.parse(&flags).ok()?;
        let text = |flag| args.text(flag).ok().flatten().map(str::to_owned);
        let line = HookLine {
            program: words[0].clone(),
            policy: text(&POLICY)?,
            pubkey: text(&PUBKEY),
            audit: hook::log(&args).map(|log| log.to_string_lossy().into()),
            state: text(&STATE),
            deadline: text(&DEADLINE)?,
            outcomes: false,
        };
        (args.has(&PUBKEY) == line.pubkey.is_some()).then_some((line, text(&AGENT)?))
    }

    /// Whether the shell turns any failure into a denial.
    pub fn has_suffix(&self) -> bool {
        matches!(self, Self::Shell(text) if without_suffix(text) != text)
    }

    /// With the project's root taken out, so that a path below it is relative.
    fn words(&self) -> Option<Vec<String>> {
        match self {
            Self::Shell(text) => shlex::split(&without_roots(without_suffix(text))),
            Self::Words(words) => {
                Some(words.iter().map(|word| without_roots(&format!(" {word}"))[1..].into()).collect())
            }
        }
    }

    /// Whether a shell would expand nothing in it and run nothing else.
    fn is_plain(&self) -> bool {
        let Self::Shell(text) = self else { return true };
        let text = without_roots(without_suffix(text));
        let (mut characters, mut quote) = (text.chars(), None);
        while let Some(character) = characters.next() {
            match (quote, character) {
                (Some(open), _) if character == open => quote = None,
                (Some('"'), '$' | '`' | '\\') => return false,
                (Some(_), _) | (None, ' ') => {}
                (None, '\'' | '"') => quote = Some(character),
                (None, '\\') if characters.next() == Some('\'') => {}
                (None, _) if is_safe(character) => {}
                (None, _) => return false,
            }
        }
        true
    }
}

pub fn is_our_name(program: &Path) -> bool {
    program.file_stem().is_some_and(|name| name == "cyberboar")
}

fn without_suffix(text: &str) -> &str {
    [EXIT_2, LOUD_EXIT_2].iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(text)
}

fn without_roots(text: &str) -> String {
    let roots = [CLAUDE_ROOT].into_iter().chain(OTHER_CLAUDE_ROOTS);
    roots.fold(text.into(), |text: String, root| text.replace(&format!(" {root}"), " "))
}

fn is_safe(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_-./:,@%+=".contains(character)
}

/// Agents replace `$NAME` in a command before the shell sees it, even within quotes; so none is left whole.
fn quote(word: &str) -> String {
    if !word.is_empty() && !word.contains('=') && word.chars().all(is_safe) {
        return word.into();
    }
    format!("'{}'", word.replace('\'', "'\\''").replace('$', "$''"))
}
