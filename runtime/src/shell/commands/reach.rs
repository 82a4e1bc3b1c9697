//! Which files below a directory a command gets to, going by its row and its options.

use std::rc::Rc;

use super::Call;
use crate::files::{Filter, Ignoring, Sieve, Test, path};
use crate::programs::{Given, Role, Trait};
use crate::shell::analysis::Analysis;
use crate::shell::value::{Arg, NUMBER, UNKNOWN};

impl Analysis<'_> {
    /// What the program reaches below a directory; `None` if it stays out.
    pub(super) fn filter(&self, call: &Call) -> Option<Rc<Filter>> {
        let invocation = &call.invocation;
        if call.is(Trait::Shallow) && !invocation.has(Role::Recursive) {
            return None;
        }
        let unrestricted = invocation.options.iter().filter(|o| o.role() == Some(Role::Unrestricted)).count();
        let ignoring = match () {
            () if call.is(Trait::SkipsUnchanged) => Ignoring::Unchanged,
            () if call.is(Trait::Tracked) && !invocation.has(Role::NoIgnore) => Ignoring::Untracked,
            () if invocation.has(Role::NoIgnore) || unrestricted > 0 => Ignoring::Nothing,
            () if call.is(Trait::GitIgnores) && invocation.has_option("--update") => Ignoring::Unchanged,
            () if call.is(Trait::GitIgnores) => Ignoring::AsGit,
            () if call.is(Trait::Ignores) => Ignoring::AsRipgrep,
            () if call.is(Trait::DockerIgnores) => Ignoring::AsDocker,
            () => Ignoring::Nothing,
        };
        let globs = invocation.options.iter().filter(|option| option.role() == Some(Role::Glob)).filter_map(
            |option| {
                let glob = option.value.as_ref()?.known().unwrap_or("*");
                Some((
                    glob.to_owned(),
                    option.name == "--iglob" || invocation.has_option("--glob-case-insensitive"),
                ))
            },
        );
        let globs: Vec<_> = globs.collect();
        // ripgrep searches a hidden file whose type it was asked for, as `.env` under `-t sh`.
        let types_hide_nothing =
            invocation.values(Role::FileType).any(|name| type_files(&name.text).is_none());
        Some(Rc::new(Filter {
            ignoring,
            skips_hidden: call.is(Trait::SkipsHidden)
                && !invocation.has(Role::Hidden)
                && unrestricted < 2
                && !types_hide_nothing,
            follows_links: call.is(Trait::Follows)
                || invocation.has(Role::Follow)
                || call.program().name().is_empty(),
            globs_directory: if globs.is_empty() { String::new() } else { self.frame.directory.to_string() },
            test: name_test(call, globs.is_empty() && !types_hide_nothing),
            globs,
            sieves: Vec::new(),
            min_depth: 0,
            max_depth: invocation.values(Role::Depth).last().and_then(|depth| depth.text.parse().ok()),
        }))
    }
}

/// What `grep` keeps of a list of names, if its pattern is as plain as `test`, `\.py$` or `\.(js|ts)$`.
pub(super) fn sieve(call: &Call) -> Option<Sieve> {
    let invocation = &call.invocation;
    let is_plain = |option: &Given| matches!(&*option.name, "-E" | "-v");
    let [pattern] = &invocation.operands[..] else { return None };
    if call.name() != "grep" || !invocation.options.iter().all(is_plain) {
        return None;
    }
    let pattern = pattern.known()?;
    let (text, end) = pattern.strip_suffix('$').map_or((pattern, "*"), |text| (text, ""));
    let group =
        text.strip_suffix(')').and_then(|text| text.split_once('(')).filter(|_| invocation.has_option("-E"));
    let texts: Vec<String> = match group {
        Some((start, choices)) => choices.split('|').map(|choice| [start, choice].concat()).collect(),
        None => vec![text.into()],
    };
    let wildcard = |text: &String| {
        let (text, end) = text.strip_suffix('$').map_or((text.as_str(), end), |text| (text, ""));
        let is_literal =
            text.replace(r"\.", "").chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        is_literal.then(|| format!("*{}{end}", text.replace('\\', "")))
    };
    Some(Sieve {
        wildcards: texts.iter().map(wildcard).collect::<Option<_>>()?,
        inverted: invocation.has_option("-v"),
    })
}

/// What kubectl reads in a directory.
pub(super) fn manifests(call: &Call) -> Rc<Filter> {
    let wanted = Test::Any(["*.json", "*.yaml", "*.yml"].map(Test::name).into());
    let max_depth = (!call.invocation.has_option("--recursive")).then_some(1);
    Rc::new(Filter { test: Some(Test::selecting(wanted, Vec::new())), max_depth, ..Filter::default() })
}

/// The condition that `--include`, `--exclude` and the program's own kinds of file amount to.
pub(super) fn name_test(call: &Call, types_decide: bool) -> Option<Test> {
    let invocation = &call.invocation;
    let known = |role| invocation.values(role).filter_map(Arg::known).map(|text| text.trim_end_matches('/'));
    let mut wanted: Vec<Test> = call.program().files().map(Test::name).collect();
    let includes: Vec<_> =
        invocation.values(Role::Include).map(|glob| Test::name(as_include(&glob.text))).collect();
    let mut skipped: Vec<Test> =
        known(Role::ExcludeDir).map(|name| Test::All(vec![Test::IsDirectory, Test::name(name)])).collect();
    // With both kinds the outcome depends on their order and on the program, so neither narrows.
    if includes.is_empty() {
        let excluded = |text: &str| if text.contains('/') { Test::path(text) } else { Test::name(text) };
        let is_grep = call.program().operand_role(0) == Role::Pattern;
        let applies = |test| if is_grep { Test::All(vec![Test::IsFile, test]) } else { test };
        skipped.extend(known(Role::Exclude).map(excluded).map(applies));
    } else if !invocation.has(Role::Exclude) && call.program().operand_role(0) == Role::Pattern {
        wanted.extend(includes);
    }
    if types_decide {
        let types = invocation.values(Role::FileType).filter_map(|name| type_files(&name.text));
        wanted.extend(types.flat_map(str::split_whitespace).map(Test::name));
    }
    match (wanted.is_empty(), skipped.is_empty()) {
        (true, true) => None,
        (true, false) => Some(Test::selecting(Test::Always(true), skipped)),
        (false, _) => Some(Test::selecting(Test::Any(wanted), skipped)),
    }
}

fn as_include(glob: &str) -> String {
    path::name(glob).replace([UNKNOWN, NUMBER], "*")
}

/// The files of ripgrep's commonest types. None of them is a hidden file by its own name.
fn type_files(name: &str) -> Option<&'static str> {
    Some(match name {
        "c" => "*.[chH] *.[chH].in *.cats",
        "cpp" => "*.[ChH] *.cc *.[ch]pp *.[ch]xx *.hh *.inl *.in",
        "css" => "*.css *.scss",
        "go" => "*.go",
        "html" => "*.htm *.html *.ejs",
        "java" => "*.java *.jsp *.jspx *.properties",
        "js" => "*.js *.jsx *.vue *.cjs *.mjs",
        "md" | "markdown" => "*.md *.markdown *.mdown *.mdwn *.mkd *.mkdn *.mdx",
        "py" | "python" => "*.py *.pyi",
        "rust" => "*.rs",
        "ts" | "typescript" => "*.ts *.tsx *.cts *.mts",
        _ => return None,
    })
}
