//! What verification found.

use std::fmt;

use serde::Serialize;

use crate::text::count;

/// Of each grade. The rest are only counted, so that memory stays flat.
const MAX_PROBLEMS: usize = 100;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Grade {
    #[default]
    Pass,
    /// Something that a crash or rotation explains.
    Findings,
    Fail,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    Bundle,
    Signer,
    Edited,
    Removed,
    Inserted,
    Reordered,
    Cut,
    Torn,
    Lost,
    Unconfirmed,
    Partial,
    Unchained,
}

impl Kind {
    fn describe(self) -> (&'static str, Grade) {
        match self {
            Self::Bundle => ("bundle", Grade::Fail),
            Self::Signer => ("signer", Grade::Fail),
            Self::Edited => ("edited", Grade::Fail),
            Self::Removed => ("removed", Grade::Fail),
            Self::Inserted => ("inserted", Grade::Fail),
            Self::Reordered => ("reordered", Grade::Fail),
            Self::Cut => ("cut", Grade::Fail),
            Self::Torn => ("torn", Grade::Findings),
            Self::Lost => ("lost", Grade::Findings),
            Self::Unconfirmed => ("unconfirmed", Grade::Findings),
            Self::Partial => ("partial", Grade::Findings),
            Self::Unchained => ("unchained", Grade::Findings),
        }
    }
}

/// Where a problem is, as far as that can be said. Lines count from the first of the log.
#[derive(Clone, Default, Serialize)]
pub struct Place {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stream: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seq: Option<u64>,
}

#[derive(Serialize)]
struct Problem {
    kind: Kind,
    #[serde(flatten)]
    place: Place,
    message: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Extent {
    pub stream: String,
    pub high_water: u64,
    /// Whether something outside the stream says where it ends.
    pub end_confirmed: bool,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub result: Grade,
    pub events: u64,
    pub signer: Option<String>,
    pub signer_pinned: bool,
    pub exported: Option<String>,
    pub streams: Vec<Extent>,
    failures: Vec<Problem>,
    findings: Vec<Problem>,
    problems_omitted: u64,
}

impl Report {
    pub(super) fn add(&mut self, kind: Kind, place: Place, message: impl fmt::Display) {
        let (_, grade) = kind.describe();
        self.result = self.result.max(grade);
        let list = if grade == Grade::Fail { &mut self.failures } else { &mut self.findings };
        if list.len() < MAX_PROBLEMS {
            list.push(Problem { kind, place, message: message.to_string() });
        } else {
            self.problems_omitted += 1;
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let result = match self.result {
            Grade::Pass => "PASS",
            Grade::Findings => "PASS WITH FINDINGS",
            Grade::Fail => "FAIL",
        };
        write!(
            f,
            "{result}: {} in {}",
            count(self.events as usize, "event"),
            count(self.streams.len(), "stream")
        )?;
        for Problem { kind, place, message } in self.failures.iter().chain(&self.findings) {
            let line = place.line.map(|line| format!("line {line}: ")).unwrap_or_default();
            write!(f, "\n{:11} {line}{message}", kind.describe().0)?;
        }
        if self.problems_omitted > 0 {
            write!(f, "\n{:11} and {} more", "", self.problems_omitted)?;
        }
        if let (Some(signer), Some(exported)) = (&self.signer, &self.exported) {
            let pinned =
                if self.signer_pinned { "as pinned" } else { "which anyone could be; pin it with --pubkey" };
            write!(f, "\nsigned      {exported} by {signer}, {pinned}")?;
        }
        for Extent { stream, high_water, end_confirmed } in &self.streams {
            let note = if *end_confirmed { "" } else { " (nothing confirms that it ends here)" };
            write!(f, "\nstream      {stream}={high_water}{note}")?;
        }
        Ok(())
    }
}
