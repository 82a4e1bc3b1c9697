//! A count on a terminal, erased when the work is over.

use std::io::{IsTerminal, Write};

use crate::process::Stream;

pub struct Progress {
    activity: &'static str,
    done: u64,
    total: u64,
    /// The percentage on the screen.
    shown: Option<u64>,
    visible: bool,
}

impl Progress {
    pub fn new(activity: &'static str, total: u64) -> Self {
        Self { activity, done: 0, total, shown: None, visible: Stream::Error.file().is_terminal() }
    }

    pub fn advance(&mut self, amount: u64) {
        self.done += amount;
        let percent = (self.done * 100).checked_div(self.total).unwrap_or(0).min(100);
        if self.shown.replace(percent) != Some(percent) {
            self.show(&format!("{} {percent}%", self.activity));
        }
    }

    fn show(&self, text: &str) {
        if self.visible {
            _ = Stream::Error.file().write_all(format!("{text:20}\r").as_bytes());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.show("");
    }
}
