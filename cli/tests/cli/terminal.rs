//! A person at a terminal.
#![allow(unsafe_code)]

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::ptr::null_mut;

use crate::sandbox::{Ran, Sandbox};

/// The side that a person types on, and the side that a program reads.
fn open() -> (File, File) {
    let (mut keyboard, mut input) = (0, 0);
    // SAFETY: both descriptors are new and owned by nothing else; the other arguments may be null.
    unsafe {
        assert_eq!(libc::openpty(&mut keyboard, &mut input, null_mut(), null_mut(), null_mut()), 0);
        (File::from_raw_fd(keyboard), File::from_raw_fd(input))
    }
}

impl Sandbox {
    /// Runs a line of Bash, and answers each prompt given what has been printed before the first.
    /// What the terminal echoes is added to the standard output.
    pub fn converse(&self, line: &str, mut answer: impl FnMut(&str) -> String) -> Ran {
        let (mut keyboard, input) = open();
        let mut child =
            self.command(&format!("exec 2>&1; {line}")).stdin(input.try_clone().unwrap()).spawn().unwrap();
        let (mut output, mut shown, mut chunk) = (child.stdout.take().unwrap(), Vec::new(), [0; 4096]);
        while let length @ 1.. = output.read(&mut chunk).unwrap() {
            shown.extend(&chunk[..length]);
            if shown.ends_with(b": ") || shown.ends_with(b"] ") {
                writeln!(keyboard, "{}", answer(&String::from_utf8_lossy(&shown))).unwrap();
            }
        }
        let status = child.wait().unwrap().code().unwrap();
        (&input).write_all(b"\x03").unwrap();
        while shown.last() != Some(&3) {
            let length = keyboard.read(&mut chunk).unwrap();
            shown.extend(&chunk[..length]);
        }
        Ran { status, stdout: String::from_utf8(shown).unwrap(), stderr: String::new() }
    }

    /// Every answer must be asked for.
    #[track_caller]
    pub fn typing(&self, arguments: &str, answers: &[&str]) -> Ran {
        let mut answers = answers.iter();
        let ran = self
            .converse(&format!("cyberboar {arguments}"), |shown| answers.next().expect(shown).to_string());
        assert_eq!(answers.next(), None, "{ran:?}");
        ran
    }
}
