//! Finds the files in a patch that starts with `*** Begin Patch`.

#[derive(Clone, Copy, PartialEq)]
pub enum Header {
    Add,
    Update,
    Move,
    Delete,
}

const HEADERS: [(&str, Header); 4] = [
    ("*** Add File:", Header::Add),
    ("*** Update File:", Header::Update),
    ("*** Move to:", Header::Move),
    ("*** Delete File:", Header::Delete),
];

const MAX_LINES: usize = 1_000_000;
const MAX_SECTIONS: usize = 20_000;

#[derive(Debug, thiserror::Error)]
#[error("the patch has over {MAX_LINES} lines or {MAX_SECTIONS} files; split it")]
pub struct TooLong;

pub struct Section<'a> {
    pub header: Header,
    pub path: &'a str,
    pub lines: Vec<&'a str>,
}

/// Agents differ on the spaces they accept, so whatever could be a header counts as one.
pub fn sections(patch: &str) -> Result<Vec<Section<'_>>, TooLong> {
    let mut sections: Vec<Section<'_>> = Vec::new();
    for (number, line) in patch.lines().enumerate() {
        if number >= MAX_LINES || sections.len() > MAX_SECTIONS {
            return Err(TooLong);
        }
        let header = |&(start, header)| Some((header, trim(line).strip_prefix::<&str>(start)?));
        match (HEADERS.iter().find_map(header), sections.last_mut()) {
            (Some((header, path)), _) => sections.push(Section { header, path, lines: Vec::new() }),
            (None, Some(section)) => section.lines.push(line),
            (None, None) => {}
        }
    }
    Ok(sections)
}

/// Of what either Rust or JavaScript calls white space.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|character: char| character.is_whitespace() || character == '\u{feff}')
}
