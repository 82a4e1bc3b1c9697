//! An exception for a noisy rule. Each candidate is compiled and tried on the calls that the rule stopped.

use std::fmt;
use std::path::Path;

use cyberboar_compiler::Compiled;
use cyberboar_compiler::policy::Policy;
use cyberboar_runtime::image::{Image, RuleText};
use cyberboar_runtime::packs::Severity;
use cyberboar_runtime::secrets::redact;
use cyberboar_runtime::settings::{Containing, InlineCode};
use cyberboar_runtime::shell::{self, Effects, RunKind, Surroundings, is_known};
use cyberboar_runtime::{Action, Context, Decision, List, Rule, RuleRef, ShellState, Snapshot, wildcard};

use super::report::Suggestion;
use super::tally::Kept;
use crate::agents::paths::collapse;
use crate::text::shell_word;

/// How many of the commonest calls give candidates, and how many of those are tried.
const SOURCES: usize = 4;
const CANDIDATES: usize = 12;

#[derive(Clone, PartialEq)]
enum Edit {
    Add(List, String),
    Move(RuleRef, List),
    Remove(RuleRef),
    InspectCode,
    IgnoreContents,
    IgnoreSecret(&'static str),
    /// Of a pack's rule; `None` turns it off.
    Lower(String, Option<Severity>),
}

/// The narrow exception that eases most calls, or else the first broad one that eases any.
pub fn best(
    policy: &Compiled,
    image: &Image,
    rule: &Rule,
    calls: &[&Kept],
    surroundings: &Context,
) -> Option<Suggestion> {
    let before: Vec<_> = calls
        .iter()
        .map(|kept| kept.call.judge(image, surroundings, &mut Snapshot::default()).decision)
        .collect();
    let weigh = |edit: &Edit| {
        let amended = policy.load_amended(|policy| edit.apply(policy))?;
        let is_eased = |(kept, before): &(&&Kept, &Decision)| {
            kept.call.judge(&amended, surroundings, &mut Snapshot::default()).decision < **before
        };
        let eases = calls.iter().zip(&before).filter(is_eased).map(|(kept, _)| kept.count).sum();
        (eases > 0).then(|| Suggestion {
            edit: edit.to_string(),
            tried: calls.iter().map(|kept| kept.count).sum(),
            eases,
        })
    };
    let mut narrow = Vec::new();
    for kept in calls.iter().take(SOURCES) {
        let context = kept.call.context(surroundings);
        let subjects = Subjects::of(&kept.call.actions(image).unwrap_or_default(), &context);
        for edit in subjects.exceptions(rule) {
            // A suggestion is printed, so it must not hold a secret.
            let is_fit = !narrow.contains(&edit) && !redact(&edit.to_string()).contains("[REDACTED:");
            narrow.extend(is_fit.then_some(edit));
        }
    }
    let narrow =
        narrow.iter().take(CANDIDATES).rev().filter_map(weigh).max_by_key(|suggestion| suggestion.eases);
    narrow.or_else(|| broad(rule).iter().find_map(weigh))
}

/// Edits to the rule itself, the mildest first.
fn broad(rule: &Rule) -> Vec<Edit> {
    use List::*;
    match *rule {
        Rule::InlineCode => vec![Edit::InspectCode],
        Rule::Secret(id) => vec![Edit::IgnoreSecret(id)],
        Rule::Pack(ref id) => {
            [Some(Severity::High), Some(Severity::Medium), None].map(|to| Edit::Lower(id.clone(), to)).into()
        }
        Rule::Containing => vec![Edit::IgnoreContents],
        Rule::Listed(rule) => {
            let gentler = match rule.list {
                FilesDeny => vec![Edit::IgnoreContents, Edit::Move(rule, FilesAsk)],
                FilesAsk => vec![Edit::IgnoreContents],
                CommandsDeny => vec![Edit::Move(rule, CommandsAsk)],
                McpDeny => vec![Edit::Move(rule, McpAsk)],
                NetworkDeny => vec![Edit::Move(rule, NetworkAsk)],
                _ => Vec::new(),
            };
            [gentler, vec![Edit::Remove(rule)]].concat()
        }
        _ => Vec::new(),
    }
}

/// What a call touches, each as a pattern that matches little else.
#[derive(Default)]
struct Subjects {
    files: Vec<String>,
    commands: Vec<String>,
    tools: Vec<String>,
    hosts: Vec<String>,
}

impl Subjects {
    fn of(actions: &[Action<'_>], context: &Context) -> Self {
        let mut subjects = Self::default();
        for action in actions {
            match action {
                Action::Shell(call) => {
                    effects(&call.command, context).iter().for_each(|found| subjects.add(found, context))
                }
                Action::Read(path)
                | Action::List(path)
                | Action::Delete(path)
                | Action::Write { path, .. } => {
                    subjects.files.push(file_pattern(path, context));
                }
                Action::Search(search) => subjects.files.push(file_pattern(&search.path, context)),
                Action::Fetch(url) => subjects.hosts.extend(shell::host_of(url)),
                Action::Query(_) => {}
                Action::Mcp(call) => {
                    let names: Vec<_> =
                        call.server.iter().chain(&call.tool).map(|name| escaped(name)).collect();
                    subjects.tools.push(names.join("/"));
                }
            }
        }
        subjects
    }

    fn add(&mut self, effects: &Effects, context: &Context) {
        let paths = effects.files.iter().map(|file| &file.path).filter(|path| is_known(path));
        self.files.extend(paths.map(|path| file_pattern(path, context)));
        self.hosts.extend(effects.connections.iter().map(|to| to.host.clone()).filter(|host| is_known(host)));
        for run in effects.runs.iter().filter(|run| run.kind == RunKind::Program && is_known(run.name())) {
            let subcommands =
                run.words[1..].iter().take(run.invocation.parents.len()).map(|word| &*word.text);
            let words = [run.name()].into_iter().chain(subcommands.take_while(|word| !word.starts_with('-')));
            self.commands.push(words.map(shell_word).collect::<Vec<_>>().join(" "));
        }
    }

    fn exceptions(self, rule: &Rule) -> Vec<Edit> {
        let additions = match rule {
            Rule::Listed(RuleRef { list: List::FilesDeny | List::FilesAsk, .. }) => {
                vec![(List::FilesExcept, self.files)]
            }
            Rule::Posture(_) => vec![
                (List::CommandsAllow, self.commands),
                (List::McpAllow, self.tools),
                (List::NetworkAllow, self.hosts),
                (List::FilesAllow, self.files),
            ],
            _ => Vec::new(),
        };
        let edits = |(list, patterns): (List, Vec<String>)| {
            patterns.into_iter().map(move |pattern| Edit::Add(list, pattern))
        };
        additions.into_iter().flat_map(edits).collect()
    }
}

fn effects(line: &str, context: &Context) -> Option<Effects> {
    let surroundings = Surroundings {
        cwd: context.cwd.to_str()?,
        home: context.home.to_str()?,
        workspaces: &context.workspaces,
        shell: ShellState::Fresh,
        inspects: false,
        wants_hosts: true,
        trusts_downloads: false,
        uses_disk: true,
        deadline: context.deadline,
    };
    shell::analyse(line, surroundings).ok()
}

fn escaped(name: &str) -> String {
    let mut pattern = String::new();
    wildcard::push_escaped(&mut pattern, name);
    pattern
}

fn file_pattern(path: &str, context: &Context) -> String {
    let given = Path::new(path)
        .strip_prefix("~")
        .map_or_else(|_| context.cwd.join(path), |rest| context.home.join(rest));
    let clean = collapse(&given);
    let anchors = context.workspaces.iter().map(|root| (root.as_path(), "")).chain([(&*context.home, "~/")]);
    let mut anchored = anchors.filter_map(|(root, start)| Some((start, clean.strip_prefix(root).ok()?)));
    let (start, rest) = anchored.next().unwrap_or(("", &clean));
    let literal = |c: char| if "*?[{}".contains(c) { format!("[{c}]") } else { c.into() };
    [start.into()].into_iter().chain(rest.to_string_lossy().chars().map(literal)).collect()
}

impl Edit {
    fn apply(&self, policy: &mut Policy) {
        let mut take = |rule: &RuleRef| policy.lists[rule.list as usize].remove(rule.index as usize);
        match self {
            Self::Add(list, pattern) => policy.lists[*list as usize].push(RuleText {
                pattern: pattern.clone(),
                reason: None,
                instead: None,
            }),
            Self::Move(rule, list) => {
                let text = take(rule);
                policy.lists[*list as usize].push(text);
            }
            Self::Remove(rule) => _ = take(rule),
            Self::Lower(id, severity) => {
                let named = policy.pack_rules.iter_mut().filter(|rule| rule.stored.id == *id);
                named.for_each(|rule| rule.stored.severity = *severity);
            }
            Self::InspectCode => policy.settings.inline_code = InlineCode::Inspect,
            Self::IgnoreContents => policy.settings.containing = Containing::Ignore,
            Self::IgnoreSecret(id) => policy.settings.secrets.ignore.push((*id).into()),
        }
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            // JSON's quoting is YAML's too.
            Self::Add(list, pattern) => {
                write!(f, "add {} to {}", serde_json::Value::from(&**pattern), list.name())
            }
            Self::Move(_, list) => write!(f, "move it to {}", list.name()),
            Self::Remove(_) => f.write_str("narrow it or remove it"),
            Self::Lower(id, Some(severity)) => write!(f, "add `{id}: {}` to packs.severity", severity.name()),
            Self::Lower(id, None) => write!(f, "add {id} to packs.disable"),
            Self::InspectCode => f.write_str("set commands.inlineCode to inspect"),
            Self::IgnoreContents => f.write_str("set files.containing to ignore"),
            Self::IgnoreSecret(id) => write!(f, "add {id} to secrets.ignore"),
        }
    }
}
