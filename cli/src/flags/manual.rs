//! The man page, made from the flag definitions.

use std::fmt::Write;

use super::Topic;
use super::help::{meaning, spelling, usage};

const OPENING: &str = r#".SH NAME
cyberboar \- judge a coding agent's tool calls before they run
.SH SYNOPSIS
.B cyberboar
.I command
.RI [ flags ]
.RI [ arguments ]
.SH DESCRIPTION
An agent starts
.B cyberboar hook
before each tool call, and the hook denies the call, asks about it or makes no objection, as a YAML policy says.
.B cyberboar init
sets that up, and
.B cyberboar doctor
proves that it works.
.PP
Flags come before arguments, and take one dash or two.
A flag beats its environment variable.
Durations are written 90s, 10m or 720h.
.SH COMMANDS
"#;

const CLOSING: &str = r".SH EXIT STATUS
0 for success, 1 if the work failed or what was examined is invalid, and 2 for a wrong command line.
For
.BR hook ,
2 is a denial.
.SH FILES
.TP
.I ~/.config/cyberboar/policy.yaml
The policy that
.B init
writes.
.TP
.I ~/.local/state/cyberboar
The state directory, unless XDG_STATE_HOME or
.B \-\-state
moves it.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Switches colour off.";

pub fn page(topics: &[Topic]) -> String {
    let mut page =
        format!(".TH CYBERBOAR 1 \"\" \"CyberBoar {}\" \"User Commands\"\n{OPENING}", crate::VERSION);
    for topic in topics {
        _ = writeln!(page, ".SS \"{}\"\n{}", escape(&usage(topic.name, topic.syntax)), escape(topic.summary));
        for flag in topic.syntax.flags {
            _ = writeln!(page, ".TP\n\\fB{}\\fR\n{}", escape(&spelling(flag)), escape(&meaning(flag)));
        }
    }
    page + CLOSING
}

fn escape(text: &str) -> String {
    let escaped = text.replace('\\', "\\e").replace('-', "\\-").replace('"', "\\(dq").replace('~', "\\(ti");
    if escaped.starts_with(['.', '\'']) { format!("\\&{escaped}") } else { escaped }
}
