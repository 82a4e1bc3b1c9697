//! Colour, for a terminal whose user has not declined it.

use std::env;
use std::io::{self, IsTerminal, Write};

use crate::process::Stream;
use crate::text::printable;

#[derive(Clone, Copy)]
pub enum Colour {
    Red = 31,
    Green = 32,
    Yellow = 33,
}

#[derive(Clone, Copy)]
pub struct Style {
    is_coloured: bool,
}

impl Style {
    pub fn of_output() -> Self {
        let is_declined = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
        let is_dumb = env::var_os("TERM").is_some_and(|name| name == "dumb");
        Self { is_coloured: io::stdout().is_terminal() && !is_declined && !is_dumb }
    }

    /// Appends a word of ours, padded to `width`.
    pub fn paint(self, line: &mut String, colour: Colour, word: &str, width: usize) {
        if self.is_coloured {
            *line += &format!("\x1b[{}m{word}\x1b[0m", colour as u8);
        } else {
            *line += word;
        }
        line.extend(std::iter::repeat_n(' ', width.saturating_sub(word.len())));
    }

    /// Prints one line: a word of ours in a column of its own, and then anyone's text.
    pub fn say(self, colour: Colour, word: &str, text: impl std::fmt::Display) -> io::Result<()> {
        let mut line = String::new();
        self.paint(&mut line, colour, word, LABEL_WIDTH);
        Stream::Output.file().write_all(format!("{line}{}\n", printable(text)).as_bytes())
    }
}

pub const LABEL_WIDTH: usize = 9;
