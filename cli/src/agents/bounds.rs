//! How much JSON is taken in. A value costs hundreds of bytes as a tree, however few it had as text.

use memchr::{memchr_iter, memchr2};

/// Several times what a model can write in one call.
const MAX_VALUES: usize = 500_000;
/// Of a list of paths, globs or servers, each of which may have to be judged with each of another.
pub const MAX_ITEMS: usize = 1000;

#[derive(Debug, thiserror::Error)]
#[error("it holds more than {MAX_VALUES} values")]
pub struct TooManyValues;

/// Counts without parsing: each value but the outermost follows a `,`, `[` or `{` of its own.
pub fn check_values(json: &[u8]) -> Result<(), TooManyValues> {
    const MARKS: [u8; 3] = *b",[{";
    let marks = || MARKS.iter().map(|&mark| memchr_iter(mark, json).count()).sum::<usize>();
    if json.len() <= 2 * MAX_VALUES || marks() <= MAX_VALUES {
        return Ok(());
    }
    let (mut rest, mut values) = (json, 0);
    while let [first, after @ ..] = rest {
        rest = if *first == b'"' { after_string(after) } else { after };
        values += usize::from(MARKS.contains(first));
        if values > MAX_VALUES {
            return Err(TooManyValues);
        }
    }
    Ok(())
}

fn after_string(mut rest: &[u8]) -> &[u8] {
    while let Some(at) = memchr2(b'"', b'\\', rest) {
        if rest[at] == b'"' {
            return &rest[at + 1..];
        }
        rest = rest.get(at + 2..).unwrap_or_default();
    }
    &[]
}
