//! Questions to whoever sits at the terminal.

use std::io::{self, BufRead, IsTerminal, Read, Write};

use anyhow::{Result, ensure};

use crate::process::Stream;
use crate::process::terminal::Unechoed;

const MAX_ANSWER: u64 = 4096;

/// Proof that standard input is a terminal, which an agent's tools do not have.
pub struct Person(());

impl Person {
    pub fn at_terminal() -> Result<Self> {
        ensure!(io::stdin().is_terminal(), "this needs a person at a terminal");
        Ok(Self(()))
    }

    pub fn confirms(&self, question: &str) -> Result<bool> {
        let answer = self.answers(&format!("{question} [y/N]"))?;
        Ok(["y", "yes"].contains(&&*answer.trim().to_lowercase()))
    }

    pub fn answers_unseen(&self, prompt: &str) -> Result<String> {
        let _unechoed = Unechoed::new()?;
        self.answers(prompt)
    }

    fn answers(&self, prompt: &str) -> Result<String> {
        write!(Stream::Error.file(), "{prompt} ")?;
        let mut line = String::new();
        io::stdin().lock().take(MAX_ANSWER).read_line(&mut line)?;
        Ok(line.trim_end_matches(['\r', '\n']).into())
    }
}
