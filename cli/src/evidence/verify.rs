//! Checks a bundle in one pass, with nothing but the file.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::str::FromStr;

use anyhow::{Result, ensure};
use ed25519_dalek::VerifyingKey;
use uuid::Uuid;

use super::bundle::{self, Digesting, Header, Manifest, Seal};
use super::report::{Kind, Place, Report};
use super::streams::Streams;
use crate::files::Regular;

const MAX_HEADER: u64 = 1024;

/// What the verifier knows from elsewhere.
#[derive(Default)]
pub struct Expectations {
    pub signer: Option<VerifyingKey>,
    pub high_waters: Vec<HighWater>,
}

/// A stream is known to have reached this event.
#[derive(Clone, Copy)]
pub struct HighWater {
    pub stream: Uuid,
    pub seq: u64,
}

impl FromStr for HighWater {
    type Err = ();

    fn from_str(text: &str) -> Result<Self, ()> {
        let (stream, seq) = text.split_once('=').ok_or(())?;
        Ok(Self { stream: stream.parse().map_err(drop)?, seq: seq.parse().map_err(drop)? })
    }
}

struct Trailer {
    /// Where it starts in the file.
    offset: u64,
    manifest: Manifest,
    signer: Option<VerifyingKey>,
}

/// An error means that the file could not be examined.
pub fn verify(path: &Path, expected: &Expectations) -> Result<Report> {
    let bundle = Regular::open(path)?;
    let trailer = trailer(&bundle)?;
    let mut streams = Streams::default();
    let mut digest = blake3::Hasher::new();
    let body = (&bundle.file).take(trailer.as_ref().map_or(u64::MAX, |trailer| trailer.offset));
    let mut body = BufReader::with_capacity(bundle::BUFFER, Digesting(body, &mut digest));

    let mut first_line = Vec::new();
    body.by_ref().take(MAX_HEADER).read_until(b'\n', &mut first_line)?;
    if let Err(problem) = check_header(&first_line)? {
        streams.report.add(Kind::Bundle, Place::default(), problem);
        return Ok(streams.report);
    }
    bundle::for_each_line(body, |line| streams.read(line))?;

    let mut fail = |kind, problem: &str| streams.report.add(kind, Place::default(), problem);
    let Some(Trailer { manifest, signer, .. }) = trailer else {
        fail(Kind::Bundle, "it does not end in a manifest and a signature, so it was cut short or changed");
        return Ok(streams.finish(&expected.high_waters));
    };
    if signer.is_none() {
        fail(Kind::Bundle, "the signature does not match the manifest");
    } else if expected.signer.is_some() && expected.signer != signer {
        fail(Kind::Signer, "the bundle was signed by another key than the pinned one");
    }
    if digest.finalize().to_string() != manifest.digest {
        fail(Kind::Bundle, "the events were changed after they were signed");
    }
    for end in &manifest.ends {
        match end.last.parse() {
            Ok(last) => streams.expect_end(last, end.certainty),
            Err(problem) => {
                streams.report.add(Kind::Bundle, Place::default(), format_args!("an end is {problem}"))
            }
        }
    }
    if manifest.ends.is_empty() {
        let problem = "the state directory knew none of these streams, so their last events may be missing";
        streams.report.add(Kind::Unconfirmed, Place::default(), problem);
    }
    let mut report = streams.finish(&expected.high_waters);
    report.signer = signer.as_ref().map(bundle::key_text);
    report.signer_pinned = signer.is_some() && expected.signer == signer;
    report.exported = Some(manifest.exported);
    Ok(report)
}

fn check_header(line: &[u8]) -> Result<Result<(), &'static str>> {
    if line.starts_with("\u{feff}".as_bytes()) || line.starts_with(b"\xff\xfe") || line.ends_with(b"\r\n") {
        return Ok(Err("its encoding or line endings were converted after it was signed; get the original"));
    }
    let Some(header) = serde_json::from_slice(line).ok().filter(|it: &Header| it.format == bundle::FORMAT)
    else {
        return Ok(Err("the first line is not that of an evidence bundle"));
    };
    ensure!(
        header.version == bundle::VERSION,
        "the bundle has version {}, and this release reads version {}",
        header.version,
        bundle::VERSION
    );
    Ok(Ok(()))
}

fn trailer(bundle: &Regular) -> Result<Option<Trailer>> {
    let start = bundle.metadata.len().saturating_sub(bundle::MAX_TRAILER);
    let mut tail = vec![0; (bundle.metadata.len() - start) as usize];
    bundle.file.read_exact_at(&mut tail, start)?;
    let read = || {
        let mut lines = tail.strip_suffix(b"\n")?.rsplitn(3, |&byte| byte == b'\n');
        let (seal, manifest, before) = (lines.next()?, lines.next()?, lines.next()?);
        Some(Trailer {
            offset: start + before.len() as u64 + 1,
            signer: serde_json::from_slice::<Seal>(seal).ok()?.signer(manifest),
            manifest: serde_json::from_slice(manifest).ok()?,
        })
    };
    Ok(read())
}
