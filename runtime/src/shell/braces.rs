//! Brace expansion: `a{b,c}` and `{1..3}`.

use super::syntax::{MAX_NESTING, Part, Word};

/// The expansion would give more words than allowed, or nests too deeply.
#[derive(Debug)]
pub struct TooMany;

/// One unquoted character, or any other part of a word.
#[derive(Clone, Copy)]
enum Atom<'a> {
    Char(char),
    Part(&'a Part),
}

/// The most atoms that all the resulting words may hold together.
const MAX_ATOMS: usize = 4 << 20;

/// The words that `word` stands for, or `None` if it is just itself.
pub fn expand(word: &Word, most: usize) -> Result<Option<Vec<Word>>, TooMany> {
    let has = |c| word.0.iter().any(|part| matches!(part, Part::Bare(text) if text.contains(c)));
    if !has('{') || !has('}') {
        return Ok(None);
    }
    let mut atoms = Vec::new();
    for part in &word.0 {
        match part {
            Part::Bare(text) => atoms.extend(text.chars().map(Atom::Char)),
            other => atoms.push(Atom::Part(other)),
        }
    }
    let expanded = expand_atoms(&atoms, most.min(MAX_ATOMS / atoms.len()).max(1), 0)?;
    if matches!(expanded.as_slice(), [only] if only.len() == atoms.len()) {
        return Ok(None);
    }
    Ok(Some(expanded.iter().map(|atoms| assemble(atoms)).collect()))
}

fn assemble(atoms: &[Atom<'_>]) -> Word {
    let mut word = Word::default();
    for atom in atoms {
        match *atom {
            Atom::Char(c) => word.push_bare(c.encode_utf8(&mut [0; 4])),
            Atom::Part(part) => word.0.push(part.clone()),
        }
    }
    word
}

fn expand_atoms<'a>(atoms: &[Atom<'a>], most: usize, depth: u32) -> Result<Vec<Vec<Atom<'a>>>, TooMany> {
    if depth > MAX_NESTING {
        return Err(TooMany);
    }
    let mut results = vec![Vec::new()];
    let (mut done, mut unclosed) = (0, 0);
    for open in 0..atoms.len() {
        let starts_with_pair = open == done && matches!(atoms.get(open + 1), Some(Atom::Char('}')));
        if open < done || starts_with_pair || !matches!(atoms[open], Atom::Char('{')) {
            continue;
        }
        let Some(ends) = find_ends(atoms, open) else {
            // Each failed search reads to the end of the word.
            unclosed += 1;
            if unclosed > MAX_NESTING {
                return Err(TooMany);
            }
            continue;
        };
        let close = ends[ends.len() - 1];
        let inner = &atoms[open + 1..close];
        let mut alternatives = Vec::new();
        if inner.iter().any(|atom| matches!(atom, Atom::Char(','))) {
            let mut start = open + 1;
            for end in ends {
                alternatives.extend(expand_atoms(&atoms[start..end], most, depth + 1)?);
                start = end + 1;
                if alternatives.len() > most {
                    return Err(TooMany);
                }
            }
        } else {
            alternatives = sequence(inner, most)?.unwrap_or_else(|| vec![atoms[open..=close].to_vec()]);
        }
        if results.len() * alternatives.len() > most {
            return Err(TooMany);
        }
        results = combine(results, &atoms[done..open], &alternatives);
        done = close + 1;
    }
    Ok(combine(results, &atoms[done..], &[Vec::new()]))
}

fn combine<'a>(
    heads: Vec<Vec<Atom<'a>>>,
    middle: &[Atom<'a>],
    tails: &[Vec<Atom<'a>>],
) -> Vec<Vec<Atom<'a>>> {
    let copies = heads.into_iter().flat_map(|head| std::iter::repeat_n(head, tails.len()));
    let join = |(mut head, tail): (Vec<_>, &Vec<_>)| {
        head.extend(middle.iter().chain(tail).copied());
        head
    };
    copies.zip(tails.iter().cycle()).map(join).collect()
}

/// The commas of the group that starts at `open`, then its `}`. As in bash, a `}` closes the group
/// only after a comma or `..`.
fn find_ends(atoms: &[Atom<'_>], open: usize) -> Option<Vec<usize>> {
    let (mut ends, mut depth, mut has_dots) = (Vec::new(), 0_usize, false);
    for at in open + 1..atoms.len() {
        match atoms[at..] {
            [Atom::Char('{'), ..] => depth += 1,
            [Atom::Char('}'), ..] if depth > 0 => depth -= 1,
            [Atom::Char('}'), ..] if has_dots || !ends.is_empty() => {
                ends.push(at);
                return Some(ends);
            }
            [Atom::Char(','), ..] if depth == 0 => ends.push(at),
            [Atom::Char('.'), Atom::Char('.'), Atom::Char('}'), ..] => {}
            [Atom::Char('.'), Atom::Char('.'), ..] if depth == 0 => has_dots = true,
            _ => {}
        }
    }
    None
}

fn sequence<'a>(inner: &[Atom<'_>], most: usize) -> Result<Option<Vec<Vec<Atom<'a>>>>, TooMany> {
    let text: Option<String> =
        inner.iter().map(|a| if let Atom::Char(c) = a { Some(*c) } else { None }).collect();
    let Some(range) = text.as_deref().and_then(Range::parse) else { return Ok(None) };
    let count = (range.last - range.first).abs() / range.step + 1;
    if count > most as i128 {
        return Err(TooMany);
    }
    let step = if range.last < range.first { -range.step } else { range.step };
    let item = |index: i128| {
        let value = range.first + index * step;
        match range.width {
            Some(width) => format!("{value:0width$}").chars().map(Atom::Char).collect(),
            None => vec![Atom::Char(char::from(value.to_le_bytes()[0]))],
        }
    };
    Ok(Some((0..count).map(item).collect()))
}

struct Range {
    first: i128,
    last: i128,
    step: i128,
    /// The width of numbers; `None` for letters.
    width: Option<usize>,
}

impl Range {
    fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| text.parse::<i64>().ok().map(i128::from);
        let (first, rest) = text.split_once("..")?;
        let (last, step) = rest.split_once("..").unwrap_or((rest, "1"));
        let step = number(step)?.abs().max(1);
        if let ([a], [b]) = (first.as_bytes(), last.as_bytes())
            && a.is_ascii_alphabetic()
            && b.is_ascii_alphabetic()
        {
            return Some(Self { first: (*a).into(), last: (*b).into(), step, width: None });
        }
        let is_padded = |text: &str| matches!(text.trim_start_matches('-').as_bytes(), [b'0', _, ..]);
        let width =
            if is_padded(first) || is_padded(last) { first.len().max(last.len()).min(255) } else { 0 };
        Some(Self { first: number(first)?, last: number(last)?, step, width: Some(width) })
    }
}
