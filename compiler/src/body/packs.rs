//! Lays out the rules of packs, in indexes of their own.

use cyberboar_runtime::image::format::Packs;
use cyberboar_runtime::{List, RuleRef};

use super::files::Files;
use super::index::IndexBuilder;
use super::writer::Writer;
use super::{encode, words};
use crate::packs::Rule;

/// Patterns were checked when their pack was read, so only their sum can be at fault.
pub fn write(writer: &mut Writer, rules: &[Rule]) -> Result<Option<Packs>, String> {
    if rules.is_empty() {
        return Ok(None);
    }
    let (mut files, mut signs) = (Files::default(), Vec::new());
    let [mut commands, mut hosts] = <[IndexBuilder; 2]>::default();
    for (index, rule) in (0..).zip(rules) {
        let under = |list| RuleRef { list, index };
        for (list, patterns) in [(List::FilesDeny, &rule.files), (List::FilesExcept, &rule.except)] {
            patterns.iter().try_for_each(|pattern| files.add(writer, under(list), pattern))?;
        }
        rule.commands
            .iter()
            .for_each(|stages| words::add_stages(&mut commands, under(List::CommandsDeny), stages));
        rule.hosts.iter().try_for_each(|host| words::add_host(&mut hosts, under(List::NetworkDeny), host))?;
        signs.extend(rule.signs.iter().map(|&sign| (sign, index)));
    }
    let (commands, files, hosts) =
        (commands.write_with_all(writer), files.write_indexes(writer), hosts.write(writer));
    let offsets: Vec<_> =
        rules.iter().map(|rule| writer.record(&encode(&rule.stored)).to_le_bytes()).collect();
    Ok(Some(Packs { rules: writer.array(offsets), commands, files, hosts, signs }))
}
