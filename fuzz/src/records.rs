//! Files that come from elsewhere.

use cyberboar_runtime::contents;

use crate::evidence::{self, Expectations};
use crate::stage;

pub fn evidence(bundle: &[u8]) {
    if let Ok(report) = evidence::verify(&stage::file_with(bundle), &Expectations::default()) {
        _ = report.to_string();
    }
}

pub fn archive(bytes: &[u8]) {
    _ = contents::archive_members(&stage::file_with(bytes), stage::deadline());
}
