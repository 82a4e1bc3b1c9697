//! Skills: instructions that an agent loads, which no rule of a policy governs.

use std::collections::BTreeSet;

use cyberboar_runtime::secrets;
use walkdir::WalkDir;

use super::catalog::SKILL_DIRECTORIES;
use super::report::Item;
use super::{Scan, safe};

const MAX_SIZE: usize = 4 << 20;
/// Enough for a plugin's skills in Claude Code's cache.
const MAX_DEPTH: usize = 8;

impl Scan<'_> {
    pub(super) fn skills(&mut self) {
        let mut files = BTreeSet::new();
        for root in [&self.context.cwd, &self.context.home] {
            for directory in SKILL_DIRECTORIES {
                // Skills are often shared between agents by links.
                files.extend(
                    self.files(WalkDir::new(root.join(directory)).follow_links(true).max_depth(MAX_DEPTH)),
                );
            }
        }
        for path in files.iter().filter(|path| path.ends_with("SKILL.md")) {
            let risks = self.read(path, MAX_SIZE).map(|text| risks(&text)).unwrap_or_default();
            let name = path.iter().nth_back(1).unwrap_or_default().to_string_lossy();
            self.report.skills.push(Item::new(safe(&name), self.show(path), risks, None));
        }
    }
}

fn risks(text: &str) -> Vec<String> {
    let mut lines = text.lines();
    let has_header = lines.next().is_some_and(|first| first.trim_end() == "---");
    let header: Vec<_> = lines.take_while(|line| has_header && line.trim_end() != "---").collect();
    let mut tools = header.iter().skip_while(|line| !line.starts_with("allowed-tools:"));
    let tools = tools.next().into_iter().chain(tools.take_while(|line| line.starts_with([' ', '\t', '-'])));
    let mut tools = tools.flat_map(|line| line.split([' ', '\t', ',', '[', ']', '"', '\'']));
    let is_hidden =
        |c: char| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}');
    let findings = [
        (tools.any(|tool| ["Bash", "Bash(*)", "*"].contains(&tool)), "it may run any command without asking"),
        (header.iter().any(|line| line.starts_with("hooks:")), "it declares hooks of its own"),
        (
            text.split_whitespace().any(|word| word.starts_with("!`") || word == "```!"),
            "it runs commands as it loads, which no hook sees",
        ),
        (text.lines().any(pipes_download_to_shell), "it pipes a download into a shell"),
        (text.contains(is_hidden), "it holds text that a reader cannot see"),
        (secrets::scan(text, &[]).is_some(), "it holds a credential"),
    ];
    findings.into_iter().filter(|&(holds, _)| holds).map(|(_, risk)| risk.into()).collect()
}

/// The line is prose, so it is searched and not parsed.
fn pipes_download_to_shell(line: &str) -> bool {
    let mut stages =
        line.split('|').skip_while(|stage| !stage.contains("curl ") && !stage.contains("wget ")).skip(1);
    stages.any(|stage| {
        let mut words = stage.split([' ', '`']).filter(|word| !["", "sudo"].contains(word));
        words.next().is_some_and(|program| ["sh", "bash", "zsh"].contains(&program))
    })
}
