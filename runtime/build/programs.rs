//! Turns `data/programs/*.yaml` into sorted tables without pointers, which need no work at start-up.
//!
//! Roles and traits are written out as enum variants, so the Rust compiler rejects unknown ones.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::path::Path;

type Row = BTreeMap<String, String>;

/// Keys of a row that are not the role of some options.
const FIELDS: [&str; 10] =
    ["is", "like", "operands", "traits", "reader", "language", "files", "service", "shows", "runs"];

pub fn generate(out: &Path) {
    println!("cargo::rerun-if-changed=data/programs");
    let rows = read_rows(Path::new("data/programs"));
    let code = Table::default().render(&rows);
    fs::write(out.join("programs.rs"), code).expect("cannot write the program table");
}

/// A row under the first of its names.
struct Named {
    names: Vec<String>,
    row: Row,
}

fn read_rows(folder: &Path) -> Vec<Named> {
    let entries = fs::read_dir(folder).expect("cannot list the program table");
    let mut files: Vec<_> =
        entries.map(|entry| entry.expect("cannot list the program table").path()).collect();
    files.sort();
    let mut rows = Vec::new();
    for file in files {
        let text = fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        let parsed: serde_yaml::Result<BTreeMap<String, Row>> =
            serde_yaml::from_str::<serde_yaml::Value>(&text).and_then(serde_yaml::from_value);
        for (key, row) in parsed.unwrap_or_else(|error| panic!("{}: {error}", file.display())) {
            rows.push(Named { names: key.split(',').map(|name| name.trim().to_owned()).collect(), row });
        }
    }
    rows
}

/// `git checkout|co` gives `git checkout` and `git co`.
fn spellings(name: &str) -> Vec<String> {
    match name.rsplit_once(' ') {
        Some((parent, last)) => last.split('|').map(|word| format!("{parent} {word}")).collect(),
        None => vec![name.to_owned()],
    }
}

fn variant(kebab: &str) -> String {
    kebab.split('-').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

#[derive(Default)]
struct Table {
    text: String,
    options: Vec<String>,
}

impl Table {
    fn span(&mut self, text: &str) -> String {
        let start = self.text.len();
        self.text.push_str(text);
        format!("Span({start}, {})", self.text.len())
    }

    fn render(mut self, rows: &[Named]) -> String {
        let index = index(rows);
        let mut names = String::new();
        // Names come first in the text, so that a look-up stays within a few pages.
        let spans: Vec<String> = index.keys().map(|name| self.span(name)).collect();
        for (span, (name, &(row, written))) in spans.iter().zip(&index) {
            let synonyms = written.rsplit(' ').next().filter(|last| last.contains('|')).unwrap_or_default();
            let row = rows[row].row.get("is").map_or(row, |target| find(&index, target, name));
            let synonyms = self.span(synonyms);
            writeln!(names, "Name {{ text: {span}, synonyms: {synonyms}, row: {row} }},").unwrap();
        }
        let rendered: Vec<String> = rows.iter().map(|named| self.row(named, rows, &index)).collect();
        format!(
            "static TEXT: &str = {:?};\nstatic NAMES: [Name; {}] = [{names}];\n\
             static ROWS: [Program; {}] = [{}];\nstatic OPTIONS: [OptionSpec; {}] = [{}];\n",
            self.text,
            index.len(),
            rows.len(),
            rendered.join(",\n"),
            self.options.len(),
            self.options.join(",\n"),
        )
    }

    fn row(&mut self, named: &Named, rows: &[Named], index: &Index<'_>) -> String {
        let name = &spellings(&named.names[0])[0];
        // A row's own entries come before those of the rows it is like, and so win.
        let mut chain = vec![&named.row];
        while let Some(other) = chain[chain.len() - 1].get("like") {
            assert!(chain.len() < 8, "{name} is like itself");
            chain.push(&rows[find(index, other, name)].row);
        }
        let field = |key: &str| chain.iter().find_map(|row| row.get(key)).map(String::as_str);
        let first_option = self.options.len();
        for (role, list) in chain.iter().copied().flatten().filter(|(key, _)| !FIELDS.contains(&key.as_str()))
        {
            for option in list.split_whitespace() {
                let is_option = option.split('|').all(|spelling| spelling.starts_with(['-', '+', '$']));
                assert!(is_option, "{name}: {option} is not an option");
                let spellings = self.span(option);
                self.options
                    .push(format!("OptionSpec {{ spellings: {spellings}, role: Role::{} }}", variant(role)));
            }
        }
        let mut operands: Vec<_> =
            field("operands").unwrap_or("use").split_whitespace().map(variant).collect();
        assert!((1..=4).contains(&operands.len()), "{name} needs one to four operand roles");
        operands.resize(4, operands[operands.len() - 1].clone());
        let traits = field("traits").unwrap_or_default().split_whitespace();
        let traits: Vec<_> = traits.map(|name| format!("Trait::{}", variant(name))).collect();
        let prefix = format!("{name} ");
        format!(
            "Program {{ name: {}, options: Span({first_option}, {}), operands: [Role::{}], \
             traits: Trait::set(&[{}]), reader: Reader::{}, language: Language::{}, files: {}, service: {}, \
             shows: {}, runs: {}, has_subcommands: {} }}",
            self.span(name),
            self.options.len(),
            operands.join(", Role::"),
            traits.join(", "),
            variant(field("reader").unwrap_or("table")),
            variant(field("language").unwrap_or("other")),
            self.span(field("files").unwrap_or_default()),
            self.span(field("service").unwrap_or_default()),
            self.span(field("shows").unwrap_or_default()),
            self.span(field("runs").unwrap_or_default()),
            index.range(prefix.clone()..).next().is_some_and(|(next, _)| next.starts_with(&prefix)),
        )
    }
}

/// Each spelling of each name, with its row and the name as written.
type Index<'a> = BTreeMap<String, (usize, &'a str)>;

fn index(rows: &[Named]) -> Index<'_> {
    let mut index = Index::new();
    for (row, named) in rows.iter().enumerate() {
        for name in &named.names {
            assert!(*name == name.to_lowercase(), "{name} must be in lower case");
            for spelling in spellings(name) {
                assert!(index.insert(spelling.clone(), (row, name)).is_none(), "{spelling} has two rows");
            }
        }
    }
    for name in index.keys() {
        if let Some((parent, _)) = name.rsplit_once(' ') {
            let first = &spellings(&rows[find(&index, parent, name)].names[0])[0];
            assert!(first == parent, "{name} must start with {first}, the first name of its parent's row");
        }
    }
    index
}

fn find(index: &Index<'_>, name: &str, user: &str) -> usize {
    index.get(name).unwrap_or_else(|| panic!("{user} needs a row for {name}")).0
}
