//! Shell completions, made from the flag definitions.

use std::fmt::Write;

use super::{Flag, Operands, Topic};
use crate::agents;
use crate::setup::Scope;

pub type Script = fn(&[Topic]) -> String;

pub const SHELLS: [(&str, Script); 3] = [("bash", bash), ("fish", fish), ("zsh", zsh)];

enum Values {
    Files,
    Directories,
    /// With spaces between. None, for free text.
    Words(String),
}

/// Goes by what help calls the value.
fn values(name: &str) -> Values {
    Values::Words(match name {
        "FILE" | "PATH" | "LOG" | "POLICY" | "IMAGE" | "OLD" | "NEW" | "COMMAND" => return Values::Files,
        "DIR" | "SITE" | "POLICYDIR" => return Values::Directories,
        "AGENT" => agents::names().join(" "),
        "DECISION" => "allow ask deny".into(),
        "SCOPE" => Scope::ALL.map(Scope::name).join(" "),
        "SHELL" => SHELLS.map(|(name, _)| name).join(" "),
        _ => String::new(),
    })
}

fn operands(topic: &Topic, topics: &[Topic]) -> Values {
    match topic.syntax.operands {
        _ if topic.name == "help" => Values::Words(words(&next_words(topics, ""))),
        Operands::None => Values::Words(String::new()),
        Operands::Two(..) => Values::Files,
        Operands::Optional(name) | Operands::One(name) | Operands::Many(name) | Operands::Any(name) => {
            match values(name) {
                Values::Words(words) if words.is_empty() => Values::Files,
                values => values,
            }
        }
    }
}

/// What may follow `start`, which is empty or a group's name and a space; each with its summary.
fn next_words(topics: &[Topic], start: &str) -> Vec<(&'static str, &'static str)> {
    let mut next = Vec::new();
    for topic in topics {
        let word = topic.name.strip_prefix(start).and_then(|rest| rest.split(' ').next());
        next.extend(
            word.filter(|word| next.iter().all(|(seen, _)| seen != word)).map(|word| (word, topic.summary)),
        );
    }
    next
}

fn words(described: &[(&str, &str)]) -> String {
    described.iter().map(|(word, _)| *word).collect::<Vec<_>>().join(" ")
}

fn groups(topics: &[Topic]) -> Vec<&'static str> {
    let mut groups: Vec<_> = topics.iter().filter_map(|topic| Some(topic.name.split_once(' ')?.0)).collect();
    groups.sort_unstable();
    groups.dedup();
    groups
}

fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', "'\\''"))
}

fn bash(topics: &[Topic]) -> String {
    let options = |values| match values {
        Values::Files => "(-f)".into(),
        Values::Directories => "(-d)".into(),
        Values::Words(words) => format!("(-W {})", quote(&words)),
    };
    let mut cases = format!("    '') offer={} ;;\n", options(Values::Words(words(&next_words(topics, "")))));
    for group in groups(topics) {
        _ = writeln!(
            cases,
            "    '{group} ') offer={} ;;",
            options(Values::Words(words(&next_words(topics, &format!("{group} ")))))
        );
    }
    for topic in topics {
        let flags: String = topic.syntax.flags.iter().map(|flag| format!("--{} ", flag.name)).collect();
        _ = writeln!(cases, "    '{} '*)\n      case $previous/$current in", topic.name);
        for (name, value) in topic.syntax.flags.iter().filter_map(|flag| Some((flag.name, flag.value?))) {
            _ = writeln!(cases, "        -{name}/* | --{name}/*) offer={} ;;", options(values(value)));
        }
        let flags = options(Values::Words(flags + "--help"));
        _ = writeln!(
            cases,
            "        *) [[ $current == -* ]] && offer={flags} || offer={} ;;\n      esac ;;",
            options(operands(topic, topics))
        );
    }
    format!(
        r#"_cyberboar() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} previous=${{COMP_WORDS[COMP_CWORD-1]}} typed= word offer=(-W '')
  for word in "${{COMP_WORDS[@]:1:COMP_CWORD-1}}"; do typed+="$word "; done
  # Bash makes three words of --name=value.
  [[ $current == = ]] && current=
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD-2]}}
  case $typed in
{cases}  esac
  [[ ${{offer[0]}} == -W ]] || compopt -o filenames 2>/dev/null
  COMPREPLY=()
  while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen "${{offer[@]}}" -- "$current")
}}
complete -F _cyberboar cyberboar"#
    )
}

fn zsh(topics: &[Topic]) -> String {
    let action = |values| match values {
        Values::Files => "_files".into(),
        Values::Directories => "_files -/".into(),
        Values::Words(words) if words.is_empty() => " ".into(),
        Values::Words(words) => format!("({words})"),
    };
    let describe = |start: &str| {
        let described =
            next_words(topics, start).into_iter().map(|(word, summary)| quote(&format!("{word}:{summary}")));
        format!("offer=({})\n      _describe command offer ;;\n", described.collect::<Vec<_>>().join(" "))
    };
    let specification = |flag: &&Flag| {
        let help = flag.help.replace('[', "\\[").replace(']', "\\]");
        quote(&match flag.value {
            Some(value) => {
                format!("--{}=[{help}]:{}:{}", flag.name, value.replace(':', "\\:"), action(values(value)))
            }
            None => format!("--{}[{help}]", flag.name),
        })
    };
    let mut cases = format!("    ' ') {}", describe(""));
    cases.extend(
        groups(topics).iter().map(|group| format!("    '{group} ') {}", describe(&format!("{group} ")))),
    );
    for topic in topics {
        let depth = topic.name.split(' ').count();
        let mut specifications: Vec<_> = topic.syntax.flags.iter().map(specification).collect();
        specifications.push("'--help[show the flags]'".into());
        if !matches!(topic.syntax.operands, Operands::None) {
            specifications.push(quote(&format!("*:argument:{}", action(operands(topic, topics)))));
        }
        let arguments = specifications.join(" \\\n        ");
        _ = writeln!(
            cases,
            "    '{} '*) shift {depth} words; (( CURRENT -= {depth} ))\n      _arguments {arguments} ;;",
            topic.name
        );
    }
    format!(
        r#"#compdef cyberboar
_cyberboar() {{
  local -a offer
  case "${{(j: :)words[2,CURRENT-1]}} " in
{cases}  esac
}}
if [[ $funcstack[1] == _cyberboar ]]; then _cyberboar "$@"; else compdef _cyberboar cyberboar; fi"#
    )
}

fn fish(topics: &[Topic]) -> String {
    let options = |values| match values {
        Values::Files => "-F".into(),
        Values::Directories => "-a '(__fish_complete_directories (commandline -ct))'".into(),
        Values::Words(words) => format!("-a {}", quote(&words)),
    };
    let mut script = String::from(
        "function __cyberboar_after\n    set -l typed (commandline -opc)\n    string match -q -- \"$argv\" \"$typed[2..-1] \"\nend\ncomplete -c cyberboar -f\n",
    );
    let mut add = |typed: &str, rest: String| {
        _ = writeln!(script, "complete -c cyberboar -n '__cyberboar_after \"{typed}\"' {rest}")
    };
    for start in [String::new()].into_iter().chain(groups(topics).iter().map(|group| format!("{group} "))) {
        for (word, summary) in next_words(topics, &start) {
            add(if start.is_empty() { " " } else { &start }, format!("-a {word} -d {}", quote(summary)));
        }
    }
    for topic in topics {
        let typed = format!("{} *", topic.name);
        add(&typed, options(operands(topic, topics)));
        for flag in topic.syntax.flags {
            let value =
                flag.value.map(|value| format!(" -r -f {}", options(values(value)))).unwrap_or_default();
            add(&typed, format!("-l {}{} -d {}", flag.name, value.replace("-f -F", "-F"), quote(flag.help)));
        }
    }
    script
}
