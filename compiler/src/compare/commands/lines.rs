//! Command lines that a rule matches.

use cyberboar_runtime::wildcard;

use super::shape::{Stage, Word};
use crate::language::{Expr, Language, Mark, Text};

/// A command that matches `stage`, with the plain words of `text`.
pub fn words(stage: &Stage, text: &Text) -> Vec<String> {
    let mut plain = text.parts().into_iter().skip(1).step_by(2).map(|(word, _)| word);
    let word = |word: &Word| match word {
        Word::Plain(_) => plain.next().unwrap_or_default(),
        Word::Option { text, .. } => sample(text),
    };
    let mut words: Vec<_> = stage.words.iter().map(word).collect();
    words.extend(plain);
    words
}

/// A word that matches `pattern`.
pub fn sample(pattern: &str) -> String {
    let sought = || Language::new(&Expr::All(Expr::wildcards(pattern)).then(Mark::End)).sample();
    wildcard::literal(pattern).or_else(|| Some(sought()?.parts().pop()?.0)).unwrap_or_default()
}

pub fn quote(word: &str) -> String {
    // Inside an option `=` means nothing to the shell, and quotes would only be noise.
    let is_plain =
        word.starts_with('-') && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=./".contains(c));
    if is_plain { word.into() } else { shlex::try_quote(word).unwrap_or_default().into() }
}

type Variation = fn(&mut Vec<String>);

/// Ways to spell a command that tell rules apart, the most natural first.
const VARIATIONS: &[Variation] = &[
    |_| {},
    |words| words.push("x".into()),
    |words| words.push("--help".into()),
    |words| words.insert(1, "--verbose=1".into()),
    |words| words.insert(first_option(words).unwrap_or(words.len()), "x".into()),
    |words| words.insert(1, "-C".into()),
    |words| {
        if let Some(at) = first_option(words).filter(|at| at + 1 < words.len()) {
            let value = words.remove(at + 1);
            words[at] += &format!("={value}");
        }
    },
    |words| words[1..].sort_by_key(|word| word.starts_with('-')),
    |words| {
        words.iter_mut().filter(|word| word.starts_with('-')).for_each(|word| *word = word.to_uppercase())
    },
    |words| words[0] = words[0].to_uppercase(),
    |words| {
        words[0] = words[0].to_uppercase();
        words.push("x".into());
    },
];

fn first_option(words: &[String]) -> Option<usize> {
    (1..words.len()).find(|&at| words[at].starts_with('-'))
}

pub fn variations(stages: &[Vec<String>]) -> Vec<String> {
    let line = |stages: &[Vec<String>]| {
        let command =
            |words: &Vec<String>| words.iter().map(|word| quote(word)).collect::<Vec<_>>().join(" ");
        stages.iter().map(command).collect::<Vec<_>>().join(" | ")
    };
    let mut lines = Vec::new();
    for vary in VARIATIONS {
        // The last stage alone may need it, as a shell needs a script to be more than inline code.
        for from in [stages.len() - 1, 0] {
            let mut varied = stages.to_vec();
            varied[from..].iter_mut().for_each(vary);
            lines.push(line(&varied));
        }
    }
    // A rule against a pipe into one shell asks about the others.
    if let [feeders @ .., _] = stages
        && !feeders.is_empty()
    {
        lines.extend(["bash", "dash"].map(|shell| format!("{} | {shell} x", line(feeders))));
    }
    lines.dedup();
    lines
}

/// A function meets deny and ask rules, but needs no allow rule.
pub fn as_functions(stages: &[Vec<String>], line: &str) -> String {
    stages.iter().map(|words| format!("{}() {{ x=; }}; ", words[0])).chain([line.to_owned()]).collect()
}
