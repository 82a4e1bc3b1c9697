//! Checks a policy's patterns and lays them out as the body of an image.

mod automaton;
mod files;
mod index;
mod packs;
mod words;
mod writer;

use cyberboar_runtime::image::RuleText;
use cyberboar_runtime::image::format::{MANIFEST_ENCODING, Manifest, Section, Span};
use cyberboar_runtime::{List, RuleRef};

use crate::pattern::slips;
use crate::policy::Policy;
use files::Files;
use index::IndexBuilder;
use writer::{Writer, records};

/// The first rule that cannot be compiled, and why.
pub struct BadPattern {
    /// `None` for the rules of packs.
    pub rule: Option<RuleRef>,
    pub message: String,
}

pub fn build(policy: &Policy) -> Result<Vec<u8>, BadPattern> {
    let mut writer = Writer::default();
    // The manifest is known last but stands first, on the pages that opening an image touches anyway.
    // Encoding takes at most five bytes for every four.
    let signs: usize = policy.pack_rules.iter().map(|rule| rule.signs.len()).sum();
    let room = encode(&policy.settings).len() + size_of::<Manifest>() * 5 / 4 + 6 * signs;
    writer.section(Section::Manifest, |writer| writer.bytes.resize(room, 0));

    let mut files = Files::default();
    let [mut commands, mut mcp, mut hosts] = <[IndexBuilder; 3]>::default();
    for list in List::ALL {
        for (index, RuleText { pattern, .. }) in (0..).zip(policy.rules(list)) {
            use List::*;
            let rule = RuleRef { list, index };
            let mut add = |pattern: &str| match list {
                FilesAllow | FilesAsk | FilesDeny | FilesExcept | FilesReadOnly => {
                    files.add(&mut writer, rule, pattern).map_err(String::from)
                }
                CommandsAllow | CommandsAsk | CommandsDeny => {
                    words::add_command(&mut commands, rule, pattern)
                }
                McpAllow | McpAsk | McpDeny => words::add_mcp(&mut mcp, rule, pattern),
                NetworkAllow | NetworkAsk | NetworkDeny => words::add_host(&mut hosts, rule, pattern),
            };
            add(pattern).map_err(|message| BadPattern { rule: Some(rule), message })?;
            // A guess that is no valid pattern must not make a valid policy fail.
            slips::meant(list, pattern).iter().for_each(|meant| _ = add(meant));
        }
    }

    // Fields are written in this order.
    let manifest = Manifest {
        files: writer.section(Section::Files, |writer| files.write_indexes(writer)),
        directories: writer.section(Section::Directories, |writer| files.write_directories(writer)),
        commands: writer.section(Section::Commands, |writer| commands.write_with_all(writer)),
        mcp: writer.section(Section::Mcp, |writer| mcp.write_with_all(writer)),
        hosts: writer.section(Section::Network, |writer| hosts.write(writer)),
        texts: writer
            .section(Section::Texts, |writer| List::ALL.map(|list| write_texts(writer, policy.rules(list)))),
        packs: writer
            .section(Section::Packs, |writer| packs::write(writer, &policy.pack_rules))
            .map_err(|message| BadPattern { rule: None, message })?,
        lists_below: files.lists_below,
        sections: writer.sections.clone(),
        settings: policy.settings.clone(),
    };
    let record = records([encode(&manifest)]);
    writer.bytes[..room][..record.len()].copy_from_slice(&record);
    Ok(writer.bytes)
}

fn encode(value: &impl bincode::Encode) -> Vec<u8> {
    bincode::encode_to_vec(value, MANIFEST_ENCODING).expect("a vector takes any value")
}

fn write_texts(writer: &mut Writer, rules: &[RuleText]) -> Span {
    let mut write = |rule: &RuleText| {
        let fields = [Some(&*rule.pattern), rule.reason.as_deref(), rule.instead.as_deref()];
        writer.record(&records(fields.map(Option::unwrap_or_default))).to_le_bytes()
    };
    let offsets: Vec<_> = rules.iter().map(&mut write).collect();
    writer.array(offsets)
}
