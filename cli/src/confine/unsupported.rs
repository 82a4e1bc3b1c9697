//! Only Linux has what confinement needs.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use anyhow::{Result, bail};
use cyberboar_runtime::Context;
use cyberboar_runtime::image::Image;

use crate::warden::Post;

pub enum Confinement {}

impl Confinement {
    pub fn new(_: &Post, _: Vec<PathBuf>, _: Vec<PathBuf>) -> Result<Self> {
        bail!("--confine needs Linux and bubblewrap; nothing was run")
    }

    pub fn run(self, _: &Image, _: &Context, _: &[&OsStr]) -> Result<ExitStatus> {
        match self {}
    }
}

pub fn become_command(_: &mut Command) -> Option<std::io::Error> {
    None
}
