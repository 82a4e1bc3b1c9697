//! Compares the words of a command pattern with those of a command.

use std::borrow::Cow;

use super::findings::Likelihood;
use crate::fold::fold;
use crate::packs::ANY_WORDS;
use crate::programs::{Given, Language, Program, WordKind};
use crate::shell::{Arg, Effects, NUMBER, Origin, Run, RunId, UNKNOWN, as_wildcard, base_name, is_known};
use crate::wildcard::{self, Token};

/// `None` is no match.
pub type Match = Option<Likelihood>;

const CERTAIN: Match = Some(Likelihood::Certain);
const POSSIBLE: Match = Some(Likelihood::Possible);
const UNSURE: Match = Some(Likelihood::Unknown);

/// Whether `-d` and `-D` are different options. To a policy's own rules they are not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OptionCase {
    Folded,
    Exact,
}

/// The program's name for a look-up in the index, unless it could be any.
pub fn program_of(run: &Run) -> Option<&str> {
    let word = &run.words[0];
    Some(run.name()).filter(|name| is_known(name) && !word.splits && !matches!(word.origin, Origin::Glob(_)))
}

/// An allow rule: an exact prefix of words that are known.
pub fn allows(pattern: &[String], run: &Run) -> bool {
    let mut rest = &run.words[1..];
    while run.name() == "git" && pattern.get(1).is_some_and(|word| !word.starts_with('-')) {
        rest = match rest.first().map(|word| (word.text.as_str(), word.text.split_once('='))) {
            Some(("--no-pager", _) | (_, Some(("--git-dir" | "--work-tree", _)))) if !rest[0].splits => {
                &rest[1..]
            }
            Some(("-C" | "--git-dir" | "--work-tree", _))
                if rest.get(1).is_some_and(|value| !value.splits) =>
            {
                &rest[2..]
            }
            _ => break,
        };
    }
    let fits = |(pattern, word): (&String, &Arg)| {
        pattern == "*" || word.values().iter().all(|text| is_known(text) && wildcard::matches(pattern, text))
    };
    program_of(run).is_some_and(|name| wildcard::matches(&pattern[0], name))
        && (!run.is_namesake || pattern[0] == "*")
        && pattern.len() <= rest.len() + 1
        && pattern[1..].iter().zip(rest).all(fits)
}

/// The runs that match a pattern's last stage and are fed by runs that match the earlier ones.
pub fn pipeline(stages: &[Vec<String>], effects: &Effects, case: OptionCase) -> Vec<(RunId, Likelihood)> {
    // Few runs are fed at all, so the first stage is compared only with the runs that feed one.
    let first = |id: RunId| command(&stages[0], &effects.runs[id], case);
    let mut reached: Option<Vec<(RunId, Likelihood)>> = None;
    for stage in &stages[1..] {
        let earlier = |id: RunId| match &reached {
            Some(reached) => reached.binary_search_by_key(&id, |found| found.0).ok().map(|at| reached[at].1),
            None => first(id),
        };
        let fed = |(id, run): (RunId, &Run)| {
            let own = command(stage, run, case).max(another_shell(stage, run));
            let own = own.filter(|&own| own > Likelihood::Unknown || !run.in_script)?;
            Some((id, effects.upstream(&run.inputs).into_iter().filter_map(earlier).max()?.min(own)))
        };
        let runs = effects.runs.iter().enumerate().filter(|(_, run)| !run.inputs.is_empty());
        reached = Some(runs.filter_map(fed).collect());
    }
    reached.unwrap_or_else(|| (0..effects.runs.len()).filter_map(|id| Some((id, first(id)?))).collect())
}

/// Whoever forbids a pipe into one shell hardly means to allow the others.
fn another_shell(stage: &[String], run: &Run) -> Match {
    let is_shell = |program: &Program| matches!(program.language, Language::Bash | Language::Posix);
    let names_shell = matches!(stage, [name] if Program::named(name).is_some_and(is_shell));
    POSSIBLE.filter(|_| names_shell && Program::named(&fold(run.name())).is_some_and(is_shell))
}

/// A deny or ask rule: options may stand anywhere, and unknown words may be anything.
pub fn command(pattern: &[String], run: &Run, case: OptionCase) -> Match {
    let first = &run.words[0];
    let program = word(&pattern[0], first, base_name);
    if program_of(run).is_none() && first.origin == Origin::Plain {
        return if first.splits { UNSURE } else { program };
    }
    let matcher = Matcher { run, case };
    // The best match for each position that the next plain word may be sought from.
    let mut reach = vec![None; run.words.len() + 1];
    reach[1] = Some(program?);
    let (mut options, mut unsure) = (CERTAIN, None);
    let mut rest = &pattern[1..];
    while let Some(wanted) = rest.split_off_first() {
        if wanted == ANY_WORDS && case == OptionCase::Exact {
            (1..reach.len()).for_each(|at| reach[at] = reach[at].max(reach[at - 1]));
        } else if is_option(wanted) {
            options = options.min(matcher.option(wanted));
            if let Some(value) = rest
                .split_first()
                .map(|(value, _)| value)
                .filter(|value| !is_option(value) && *value != ANY_WORDS)
            {
                // The next word of the pattern is this option's value, or else an operand.
                let as_value = matcher.option_value(wanted, value);
                let as_operand = matcher.advance(&reach, value, &mut unsure);
                reach = reach
                    .iter()
                    .zip(as_operand)
                    .map(|(&kept, moved)| kept.min(as_value).max(moved))
                    .collect();
                rest = &rest[1..];
            }
        } else {
            reach = matcher.advance(&reach, wanted, &mut unsure);
        }
        if reach.iter().all(Option::is_none) {
            return unsure;
        }
    }
    reach.into_iter().max().flatten().min(options).max(unsure)
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-') && word != "--"
}

fn fits(pattern: &str, text: &str) -> bool {
    wildcard::matches(pattern, text) || wildcard::matches(&fold(pattern), &fold(text))
}

/// Compares one word, or the `part` of it.
fn word(pattern: &str, word: &Arg, part: fn(&str) -> &str) -> Match {
    let each = |text: &Cow<'_, str>| text_match(pattern, part(text), word.splits);
    let found = match &word.origin {
        Origin::Each(_) => word.values().iter().map(each).max().flatten().min(POSSIBLE),
        Origin::Glob(glob) if wildcard::literal(pattern).is_some_and(|text| fits(part(glob), &text)) => {
            if part(glob) == part(&word.text) {
                each(&word.text.as_str().into()).max(POSSIBLE)
            } else {
                POSSIBLE
            }
        }
        // Two wildcards may have a match in common unless their fixed beginnings differ.
        Origin::Glob(glob) if **glob == word.text && wildcard::literal(pattern).is_none() => {
            let fixed = part(glob).split(['*', '?', '[']).next().unwrap_or_default();
            each(&word.text.as_str().into()).max(text_match(pattern, &format!("{fixed}{UNKNOWN}"), true))
        }
        _ => each(&word.text.as_str().into()),
    };
    if word.possible { found.min(POSSIBLE) } else { found }
}

fn text_match(pattern: &str, text: &str, splits: bool) -> Match {
    let Some(at) = text.find([UNKNOWN, NUMBER]) else { return CERTAIN.filter(|_| fits(pattern, text)) };
    // A star of the pattern may cover all that is unknown.
    if !pattern.contains(['?', '[']) && fits(pattern, text) {
        return CERTAIN;
    }
    let could_fit = match wildcard::literal(pattern) {
        Some(literal) if !splits => fits(&as_wildcard(text), &literal),
        _ => {
            let fixed = wildcard::tokens(pattern)
                .map_while(|token| if let Token::Char(c) = token { Some(c) } else { None });
            fold(&fixed.collect::<String>()).chars().zip(fold(&text[..at]).chars()).all(|(a, b)| a == b)
        }
    };
    UNSURE.filter(|_| could_fit)
}

struct Matcher<'a> {
    run: &'a Run,
    case: OptionCase,
}

impl Matcher<'_> {
    fn kind(&self, at: usize) -> WordKind {
        self.run.invocation.kinds.get(at).copied().unwrap_or(WordKind::Other)
    }

    /// Seeks a plain word from each position in `reach`, past options but never past an operand.
    fn advance(&self, reach: &[Match], wanted: &str, unsure: &mut Match) -> Vec<Match> {
        let (words, mut here, mut next) = (&self.run.words, reach.to_vec(), vec![None; reach.len()]);
        for (at, given) in words.iter().enumerate().skip(1) {
            let Some(arrived) = here[at] else { continue };
            let mut found = word(wanted, given, |text| text);
            if let WordKind::Subcommand(spellings) = self.kind(at)
                && spellings.split('|').any(|name| !name.is_empty() && fits(wanted, name))
            {
                found = if given.possible { POSSIBLE } else { CERTAIN };
            }
            let is_value = self.kind(at) == WordKind::Value && reach[at].is_none();
            // It may be this word and all the others, or an option that stands before them.
            if given.splits && given.text.contains(UNKNOWN) && (found.is_some() || is_value)
                || given.may_be_option() && !is_value
            {
                *unsure = UNSURE;
            }
            if !is_value {
                next[at + 1] = next[at + 1].max(found.min(Some(arrived)));
            }
            // A word that goes over a list may give the pattern's next word too.
            let is_list = matches!(given.origin, Origin::Each(_));
            if is_list {
                next[at] = next[at].max(found.min(Some(arrived)));
            }
            let skips = match self.kind(at + 1) {
                _ if is_list => 1,
                // `cargo +nightly publish`
                _ if is_value || given.text == "--" || at == 1 && given.text.starts_with('+') => 1,
                _ if !is_option(&given.text) => 0,
                WordKind::Value | WordKind::Subcommand(_) => 1,
                _ if given.text.contains('=') => 1,
                _ => 2,
            };
            here.iter_mut().skip(at + 1).take(skips).for_each(|later| {
                *later = (*later).max(if is_list { POSSIBLE.min(Some(arrived)) } else { Some(arrived) })
            });
        }
        next
    }

    fn same_option(&self, pattern: &str, name: &str) -> bool {
        if self.case == OptionCase::Exact { wildcard::matches(pattern, name) } else { fits(pattern, name) }
    }

    /// The options that go by a name like `pattern`.
    fn given(&self, pattern: &str) -> impl Iterator<Item = &Given> {
        let invocation = &self.run.invocation;
        let is_named = move |name: &str| match invocation.takes_words() {
            true => self.same_option(pattern.trim_start_matches('-'), name.trim_start_matches('-')),
            false => self.same_option(pattern, name),
        };
        invocation.options.iter().filter(move |option| {
            is_named(&option.name) || option.spec.is_some_and(|spec| spec.spellings().any(is_named))
        })
    }

    /// The words before `--` that the program table does not explain, with their positions.
    fn unexplained(&self) -> impl Iterator<Item = (usize, &Arg)> {
        let words = self.run.words.iter().enumerate().skip(1);
        let before_end =
            words.take_while(|&(at, word)| word.text != "--" || self.kind(at) == WordKind::Value);
        before_end.filter(|&(at, word)| match self.kind(at) {
            WordKind::Other => true,
            WordKind::Inner => self.case == OptionCase::Folded,
            WordKind::Value => word.splits,
            WordKind::Known | WordKind::Subcommand(_) => false,
        })
    }

    fn option(&self, wanted: &str) -> Match {
        if let Some((name, value)) = wanted.split_once('=') {
            return self.option_value(name, value);
        }
        match self.run.invocation.is_group(wanted) {
            true => {
                wanted[1..].chars().map(|letter| self.single_option(&format!("-{letter}"))).min().flatten()
            }
            false => self.single_option(wanted),
        }
    }

    fn single_option(&self, wanted: &str) -> Match {
        let is_letter = wanted.len() == 2 && !self.run.invocation.takes_words();
        let in_text = |text: &str, splits: bool| {
            let name = text.split('=').next().unwrap_or(text);
            let letters = name.strip_prefix('-').filter(|letters| is_letter && !letters.starts_with('-'));
            let has_letter = |letters: &str| {
                letters
                    .chars()
                    .take_while(char::is_ascii_alphanumeric)
                    .any(|c| self.same_option(wanted, &format!("-{c}")))
            };
            match () {
                () if self.same_option(wanted, name) || letters.is_some_and(has_letter) => CERTAIN,
                () if !text.contains(UNKNOWN) => None,
                () if splits || letters.is_some_and(|letters| letters.contains(UNKNOWN)) => UNSURE,
                () => UNSURE.filter(|_| name.contains(UNKNOWN) && text_match(wanted, name, false).is_some()),
            }
        };
        let in_word = |(_, word): (usize, &Arg)| {
            let found = word.values().iter().map(|text| in_text(text, word.splits)).max().flatten();
            if word.possible || word.origin != Origin::Plain { found.min(POSSIBLE) } else { found }
        };
        let listed = self
            .given(wanted)
            .next()
            .map(|_| if self.has_possible_options() { Likelihood::Possible } else { Likelihood::Certain });
        listed.max(self.unexplained().map(in_word).max().flatten())
    }

    fn has_possible_options(&self) -> bool {
        self.run.words.iter().any(|word| word.possible && word.text.starts_with(['-', '+', ':']))
    }

    fn option_value(&self, name: &str, wanted: &str) -> Match {
        let listed =
            self.given(name).filter_map(|option| word(wanted, option.value.as_ref()?, |text| text)).max();
        let in_word = |(at, given): (usize, &Arg)| match given.text.split_once('=') {
            Some((key, value)) if self.same_option(name, key) => {
                word(wanted, &given.with_text(value), |text| text)
            }
            None if self.same_option(name, &given.text) => {
                word(wanted, self.run.words.get(at + 1)?, |text| text)
            }
            _ => UNSURE.filter(|_| given.may_be_option() || given.splits && given.text.contains(UNKNOWN)),
        };
        listed.max(self.unexplained().filter_map(in_word).max())
    }
}
