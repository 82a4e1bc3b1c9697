//! What a sed script opens and runs.

use super::Call;
use super::awk::delimited;
use crate::programs::Role;
use crate::shell::analysis::{Analysed, Analysis, Outcome};
use crate::shell::effects::Access;
use crate::shell::value::{Arg, NUMBER, UNKNOWN};

enum Deed<'a> {
    Read(&'a str),
    Write(&'a str),
    /// Runs this command, or the line being edited if it is empty.
    Run(&'a str),
    /// An unknown part stands where a command does.
    Unknown,
}

impl Analysis<'_> {
    pub(super) fn sed(&mut self, call: &Call) -> Analysed<Outcome> {
        let (script, files) = self.program_and_files(call)?;
        let deeds = if call.invocation.has_option("--sandbox") { Vec::new() } else { deeds(&script.text) };
        for deed in deeds {
            match deed {
                Deed::Write("/dev/stdout" | "/dev/stderr") | Deed::Read("/dev/stdin") => {}
                Deed::Read(file) => self.touch(&script.with_text(file), Access::Read, None)?,
                Deed::Write(file) => self.touch(&script.with_text(file), Access::Overwrite, None)?,
                Deed::Run("") | Deed::Unknown => {
                    self.unknown_code(call.name(), &self.frame.stdin.sources.clone())
                }
                Deed::Run(command) => drop(self.shell_code(call.name(), &Arg::new(command), &[])?),
            }
        }
        let access = match script.text.trim() {
            _ if !call.invocation.has(Role::InPlace) => Access::Read,
            "d" | "1,$d" | "/.*/d" | "/^/d" => Access::Overwrite,
            _ => Access::Modify,
        };
        files.iter().filter(|file| file.text != "-").try_for_each(|file| self.touch(file, access, None))?;
        Ok(Outcome::unknown())
    }
}

fn deeds(script: &str) -> Vec<Deed<'_>> {
    let (mut deeds, mut rest) = (Vec::new(), script);
    loop {
        rest = after_addresses(rest);
        let mut chars = rest.chars();
        let Some(command) = chars.next() else { return deeds };
        rest = chars.as_str();
        match command {
            'r' | 'R' => deeds.push(Deed::Read(take_line(&mut rest))),
            'w' | 'W' => deeds.push(Deed::Write(take_line(&mut rest))),
            'e' => deeds.push(Deed::Run(take_line(&mut rest))),
            '#' => drop(take_line(&mut rest)),
            'a' | 'i' | 'c' => {
                while take_line(&mut rest).bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1 {}
            }
            ':' | 'b' | 't' | 'T' => {
                rest =
                    rest.trim_start_matches(' ').trim_start_matches(|c: char| !c.is_whitespace() && c != ';')
            }
            's' | 'y' => {
                let middle = delimited(rest, command == 's');
                let from = rest[..middle].char_indices().last().map_or(0, |(at, _)| at);
                rest = &rest[from + delimited(&rest[from..], false)..];
                // A final `w` is a flag that reads just like the command.
                let flags = rest.len()
                    - rest.trim_start_matches(|c: char| c.is_ascii_digit() || "gpiImMe ".contains(c)).len();
                deeds.extend(rest[..flags].contains('e').then_some(Deed::Run("")));
                rest = &rest[flags..];
            }
            UNKNOWN => deeds.push(Deed::Unknown),
            _ => {}
        }
    }
}

fn take_line<'a>(rest: &mut &'a str) -> &'a str {
    let line;
    (line, *rest) = rest.split_once('\n').unwrap_or((rest, ""));
    line.trim_start()
}

fn after_addresses(mut rest: &str) -> &str {
    loop {
        rest = rest.trim_start_matches(|c: char| {
            c.is_whitespace() || c.is_ascii_digit() || c == NUMBER || ";,$!~+IM".contains(c)
        });
        rest = match rest.as_bytes() {
            [b'/', ..] => &rest[delimited(rest, true)..],
            [b'\\', _, ..] => &rest[1 + delimited(&rest[1..], true)..],
            // In `"${line}p"` and `"$first,$last d"` the unknown part is an address.
            [0, b',' | b'p' | b'd' | b's' | b'q' | b'a' | b'i' | b'c' | b'!' | b'{' | b' ', ..] => &rest[1..],
            _ => return rest,
        };
    }
}
