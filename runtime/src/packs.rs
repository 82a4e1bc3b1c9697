//! A rule of a pack, as an image stores it.

use bincode::{Decode, Encode};

use crate::verdict::named;

named! {
    #[derive(Encode, Decode)]
    Severity {
        Medium = "medium",
        High = "high",
        Critical = "critical",
    }
}

/// Its command, file and host patterns and its signs are in the image's indexes.
#[derive(Clone, Debug, PartialEq, Eq, Encode, Decode)]
pub struct PackRule {
    /// `pack.rule`
    pub id: String,
    /// `None` for a rule that is switched off, and kept only because it knows what is secret.
    pub severity: Option<Severity>,
    pub reason: String,
    pub instead: String,
    pub when: Option<Condition>,
    /// The words of the command patterns that exempt a command.
    pub unless: Vec<Vec<String>>,
    /// Wildcards, of which one must match the command's words or its input.
    pub text: Vec<String>,
    pub access: Vec<Touch>,
    /// `--option` or `program --option`: the program loads the file for itself and shows nothing of it.
    pub loaded_by: Vec<String>,
    /// What it matches yields a secret.
    pub secret: bool,
}

named! {
    /// What a rule's files must not undergo.
    #[derive(Encode, Decode)]
    Touch {
        Read = "read",
        Write = "write",
        Overwrite = "overwrite",
        Delete = "delete",
    }
}

named! {
    /// What must also hold of a matched command or file. Only then is the disk or git consulted.
    #[derive(Encode, Decode)]
    Condition {
        LosesChanges = "loses-changes",
        HasStash = "has-stash",
        UnmergedBranch = "unmerged-branch",
        DirtyWorktree = "dirty-worktree",
        ProtectedBranch = "protected-branch",
        Tag = "tag",
        OutputIsRun = "output-is-run",
        OutputIsShown = "output-is-shown",
        TargetsSystem = "targets-system",
        MountsHost = "mounts-host",
        PlanLoses = "plan-loses",
        PrivateKey = "private-key",
        ValuesAreRead = "values-are-read",
        ManifestHoldsData = "manifest-holds-data",
    }
}

named! {
    /// What the judge works out from a call's effects as a whole.
    #[derive(Encode, Decode)]
    Sign {
        DeleteVital = "delete-vital",
        DeleteUnsaved = "delete-unsaved",
        DeleteOutside = "delete-outside",
        OverwriteUnsaved = "overwrite-unsaved",
        OverwriteOutside = "overwrite-outside",
        UnknownTarget = "unknown-target",
        UnknownUpload = "unknown-upload",
        EnvironmentShown = "environment-shown",
        SecretSent = "secret-sent",
        SentAfterSecret = "sent-after-secret",
        SentToUnlisted = "sent-to-unlisted",
        DownloadRun = "download-run",
        DecodedRun = "decoded-run",
        SocketShell = "socket-shell",
        ForkBomb = "fork-bomb",
        DropDatabase = "drop-database",
        DropTable = "drop-table",
        Truncate = "truncate",
        UnboundedWrite = "unbounded-write",
        PersonalNumber = "personal-number",
        StoreEmptied = "store-emptied",
    }
}

/// In a pack's command pattern, the word that stands for any number of words.
pub const ANY_WORDS: &str = "...";
/// As a pattern's program: any that is called by its bare name and has no row in the program table.
pub const OTHER_PROGRAM: &str = "@other";
/// As a pattern's program: an MCP tool, whose words are those of its name.
pub const MCP_TOOL: &str = "@mcp";
