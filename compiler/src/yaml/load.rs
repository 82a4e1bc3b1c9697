//! Turns bytes into a tree.

use std::collections::HashMap;
use std::rc::Rc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, StrInput, Tag};

use super::node::{Entry, Node, Scalar, Value};
use super::{Code, Error, MAX_DEPTH, MAX_SIZE, Position, hint};

pub fn decode(source: &[u8]) -> Result<&str, Error> {
    if source.len() > MAX_SIZE {
        return Err(Error::new(Code::TooLarge, format!("the file is larger than {MAX_SIZE} bytes")));
    }
    if matches!(
        source,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, ..]
    ) {
        return Err(Error::new(Code::Syntax, "the file is encoded as UTF-16; save it as UTF-8"));
    }
    let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
    str::from_utf8(source).map_err(|error| {
        let valid = String::from_utf8_lossy(&source[..error.valid_up_to()]);
        Error::new(Code::Syntax, "the file is not valid UTF-8; save it as UTF-8")
            .at(Position::after(&valid))
            .quoting(&String::from_utf8_lossy(source))
    })
}

/// The root of the only document that is not empty.
pub fn document(text: &str) -> Result<Node, Error> {
    // The parser would take a NUL for the end of the file, and drop the rules after it.
    if let Some((offset, c)) = text.char_indices().find(|&(_, c)| is_forbidden(c)) {
        let message = format!("the control character U+{:04X} is not allowed in YAML", u32::from(c));
        return Err(Error::new(Code::Syntax, message).at(Position::after(&text[..offset])));
    }
    let mut loader =
        Loader { text, parser: Parser::new_from_str(text), anchors: HashMap::new(), repeated: 0 };
    let mut root = None;
    loop {
        match loader.next()? {
            (Event::StreamEnd, _) => break,
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (Event::Scalar(text, ScalarStyle::Plain, _, None), _) if text.is_empty() => {}
            (_, position) if root.is_some() => {
                let message = "the file holds a second YAML document; keep one in each file";
                return Err(Error::new(Code::MultipleDocuments, message).at(position));
            }
            (event, position) => root = Some(loader.node(event, position, 0)?.0),
        }
    }
    root.ok_or_else(|| Error::new(Code::Empty, "the file holds no YAML document"))
}

fn is_forbidden(c: char) -> bool {
    c.is_ascii_control() && !matches!(c, '\t' | '\n' | '\r')
}

/// What a node comes to with its aliases expanded.
#[derive(Clone, Copy)]
struct Extent {
    size: usize,
    depth: usize,
}

struct Loader<'a> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    anchors: HashMap<usize, (Value, Extent)>,
    /// The bytes that aliases have added so far.
    repeated: usize,
}

impl<'a> Loader<'a> {
    fn next(&mut self) -> Result<(Event<'a>, Position), Error> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => Ok((event, position(span.start))),
            Some(Err(error)) => Err(self.syntax_error(&error)),
            None => Err(Error::new(Code::Syntax, "the file ends too early")),
        }
    }

    fn syntax_error(&self, error: &ScanError) -> Error {
        let position = position(*error.marker());
        // The parser looks ahead through brackets, and so may reach its own limit before ours.
        if error.info().contains("recursion limit") {
            return too_deep(position);
        }
        let message = hint::syntax(error.info(), self.text, position);
        Error::new(Code::Syntax, message).at(position)
    }

    /// Reads the node that `event` starts, inside `depth` collections.
    fn node(&mut self, event: Event<'a>, position: Position, depth: usize) -> Result<(Node, Extent), Error> {
        let (anchor, (value, extent)) = match event {
            Event::Alias(anchor) => (0, self.alias(anchor, position, depth)?),
            Event::Scalar(text, style, anchor, tag) => {
                let scalar = scalar_type(&text, style, tag.as_deref()).map_err(|error| error.at(position))?;
                let extent = Extent { size: text.len() + 1, depth: 0 };
                (anchor, (Value::Scalar(scalar, text.into()), extent))
            }
            Event::SequenceStart(anchor, tag) => {
                let (items, extent) = self.children(tag.as_deref(), "seq", position, depth)?;
                (anchor, (Value::List(items.into()), extent))
            }
            Event::MappingStart(anchor, tag) => {
                let (items, extent) = self.children(tag.as_deref(), "map", position, depth)?;
                (anchor, (Value::Mapping(entries(&items)?), extent))
            }
            _ => return Err(Error::new(Code::Syntax, "expected a value").at(position)),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, (value.clone(), extent));
        }
        Ok((Node { position, value }, extent))
    }

    fn children(
        &mut self,
        tag: Option<&Tag>,
        own_tag: &str,
        position: Position,
        depth: usize,
    ) -> Result<(Vec<Node>, Extent), Error> {
        if let Some(tag) = tag.filter(|tag| core_name(tag).as_deref() != Some(own_tag)) {
            return Err(unsupported(tag).at(position));
        }
        if depth == MAX_DEPTH {
            return Err(too_deep(position));
        }
        let (mut children, mut total) = (Vec::new(), Extent { size: 1, depth: 1 });
        loop {
            let (event, position) = self.next()?;
            if matches!(event, Event::SequenceEnd | Event::MappingEnd) {
                return Ok((children, total));
            }
            let (child, extent) = self.node(event, position, depth + 1)?;
            total = Extent { size: total.size + extent.size, depth: total.depth.max(extent.depth + 1) };
            children.push(child);
        }
    }

    fn alias(&mut self, anchor: usize, position: Position, depth: usize) -> Result<(Value, Extent), Error> {
        let refuse = |message: String| Err(Error::new(Code::YamlFeature, message).at(position));
        let Some((value, extent)) = self.anchors.get(&anchor) else {
            return refuse("this alias is inside its own anchor".into());
        };
        self.repeated += extent.size;
        if self.text.len() + self.repeated > MAX_SIZE {
            return refuse(format!("aliases expand the file past {MAX_SIZE} bytes"));
        }
        if depth + extent.depth > MAX_DEPTH {
            return Err(too_deep(position));
        }
        Ok((value.clone(), *extent))
    }
}

fn position(marker: Marker) -> Position {
    Position { line: marker.line(), column: marker.col() + 1 }
}

fn too_deep(position: Position) -> Error {
    Error::new(Code::TooDeep, format!("collections are nested more than {MAX_DEPTH} levels deep"))
        .at(position)
}

/// Pairs up alternating keys and values.
fn entries(items: &[Node]) -> Result<Rc<[Entry]>, Error> {
    let mut seen = HashMap::new();
    let entry = |[key, value]: &[Node; 2]| {
        let Value::Scalar(_, text) = &key.value else {
            let message = format!("a key must be a string, not {}", key.value.describe());
            return Err(Error::new(Code::Schema, message).at(key.position));
        };
        if let Some(first) = seen.insert(text.clone(), key.position.line) {
            let message = format!("the key `{}` is repeated; it is first on line {first}", hint::brief(text));
            return Err(Error::new(Code::Syntax, message).at(key.position));
        }
        let mut value = value.clone();
        // A value that was left out has no place of its own.
        if matches!(&value.value, Value::Scalar(Scalar::Null, text) if text.is_empty()) {
            value.position = key.position;
        }
        Ok(Entry { key: text.clone(), key_position: key.position, value })
    };
    items.as_chunks().0.iter().map(entry).collect()
}

fn scalar_type(text: &str, style: ScalarStyle, tag: Option<&Tag>) -> Result<Scalar, Error> {
    let Some(tag) = tag else {
        return Ok(if style == ScalarStyle::Plain { Scalar::of_plain(text) } else { Scalar::String });
    };
    match (core_name(tag).as_deref(), Scalar::of_plain(text)) {
        (Some("str"), _) => Ok(Scalar::String),
        (Some("float"), Scalar::Float | Scalar::Integer(_)) => Ok(Scalar::Float),
        (Some("int"), scalar @ Scalar::Integer(_))
        | (Some("bool"), scalar @ Scalar::Boolean(_))
        | (Some("null"), scalar @ Scalar::Null) => Ok(scalar),
        // A lone `!` too, which would silently turn `! rm` into `rm`.
        _ => Err(unsupported(tag)),
    }
}

/// The `str` of `!!str`.
fn core_name(tag: &Tag) -> Option<String> {
    format!("{}{}", tag.handle, tag.suffix).strip_prefix("tag:yaml.org,2002:").map(str::to_owned)
}

fn unsupported(tag: &Tag) -> Error {
    let name =
        core_name(tag).map_or_else(|| format!("{}{}", tag.handle, tag.suffix), |name| format!("!!{name}"));
    let message = format!(
        "the tag `{}` is not supported here; put text that starts with `!` in quotes",
        hint::brief(&name)
    );
    Error::new(Code::YamlFeature, message)
}
