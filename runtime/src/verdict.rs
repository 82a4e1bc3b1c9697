//! The outcome of a judgement and the rule behind it.

use std::fmt;

use crate::settings::Posture;

/// Ordered by strictness. `Allow` only means that there is no objection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Decision {
    Allow,
    Ask,
    Deny,
}

impl Decision {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Deny => "deny",
        }
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub decision: Decision,
    pub rule: Rule,
    /// For the agent. It holds no secret and no control character.
    pub reason: String,
    /// For the user.
    pub notice: Option<String>,
    /// The rules other than `rule` that ask about some part of the call.
    pub also_asking: Vec<Rule>,
    /// The call would show the agent a secret. See [`Context::secret_mark`](crate::Context).
    pub reads_secret: bool,
    /// Every detector was run on every command and found nothing, so a log need not run them again.
    pub is_scanned_clean: bool,
}

impl Verdict {
    pub fn new(decision: Decision, rule: Rule, reason: impl Into<String>) -> Self {
        Self {
            decision,
            rule,
            reason: reason.into(),
            notice: None,
            also_asking: Vec::new(),
            reads_secret: false,
            is_scanned_clean: false,
        }
    }

    /// The denial of a call that could not be judged.
    pub fn fault(fault: Fault, reason: impl Into<String>) -> Self {
        Self::new(Decision::Deny, Rule::Error(fault), reason)
    }
}

/// Displays as the rule id of answers and audit events.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Rule {
    Listed(RuleRef),
    Posture(Posture),
    Builtin(Builtin),
    /// `files.containing`: a directory that could not be walked to its end.
    Containing,
    /// `commands.denyInterpreters`: code that cannot be analysed.
    InlineCode,
    /// A secret detector, by its id.
    Secret(&'static str),
    /// The session was locked after too many denials.
    Tripwire,
    /// A rule of a pack, as `pack.rule`.
    Pack(String),
    Error(Fault),
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Listed(rule) => rule.fmt(f),
            Self::Posture(Posture::DenyListed) => f.write_str("posture.deny-listed"),
            Self::Posture(Posture::AllowListed) => f.write_str("posture.allow-listed"),
            Self::Builtin(builtin) => write!(f, "builtin.{}", builtin.name()),
            Self::Containing => f.write_str("files.containing"),
            Self::InlineCode => f.write_str("commands.denyInterpreters"),
            Self::Secret(id) => write!(f, "secrets.{id}"),
            Self::Tripwire => f.write_str("session.tripwire"),
            Self::Pack(id) => f.write_str(id),
            Self::Error(fault) => write!(f, "error.{}", fault.name()),
        }
    }
}

/// A position in one of the policy's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RuleRef {
    pub list: List,
    pub index: u32,
}

impl fmt::Display for RuleRef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.list.name(), self.index)
    }
}

/// Declares an enum whose variants each have a permanent name.
macro_rules! named {
    ($(#[$doc:meta])* $type:ident { $($variant:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $type { $($variant,)* }

        impl $type {
            pub const ALL: [Self; [$($name),*].len()] = [$(Self::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }
        }
    };
}

pub(crate) use named;

named! {
    /// The rule lists of a policy.
    List {
        FilesAllow = "files.allow",
        FilesAsk = "files.ask",
        FilesDeny = "files.deny",
        FilesExcept = "files.except",
        FilesReadOnly = "files.readOnly",
        CommandsAllow = "commands.allow",
        CommandsAsk = "commands.ask",
        CommandsDeny = "commands.deny",
        McpAllow = "mcp.allow",
        McpAsk = "mcp.ask",
        McpDeny = "mcp.deny",
        NetworkAllow = "network.allow",
        NetworkAsk = "network.ask",
        NetworkDeny = "network.deny",
    }
}

impl List {
    /// What a certain match in this list gives.
    pub fn decision(self) -> Decision {
        match self {
            Self::FilesDeny
            | Self::FilesReadOnly
            | Self::CommandsDeny
            | Self::McpDeny
            | Self::NetworkDeny => Decision::Deny,
            Self::FilesAsk | Self::CommandsAsk | Self::McpAsk | Self::NetworkAsk => Decision::Ask,
            Self::FilesAllow
            | Self::FilesExcept
            | Self::CommandsAllow
            | Self::McpAllow
            | Self::NetworkAllow => Decision::Allow,
        }
    }
}

named! {
    /// Rules that hold under every policy.
    Builtin {
        NoCommand = "noCommand",
        HarmlessTool = "harmlessTool",
        Approved = "approved",
        Procfs = "procfs",
        DevFd = "devfd",
        Private = "self",
        Guarded = "guarded",
        Outcome = "outcome",
        ChangedTool = "changedTool",
    }
}

named! {
    /// Why a call could not be judged.
    Fault {
        NoPolicy = "noPolicy",
        PolicySignature = "policySignature",
        PolicyExpired = "policyExpired",
        VersionTooOld = "versionTooOld",
        HookSetup = "hookSetup",
        InvalidInput = "invalidInput",
        UnknownTool = "unknownTool",
        InvalidAction = "invalidAction",
        Unparseable = "unparseable",
        TooComplex = "tooComplex",
        UnresolvablePath = "unresolvablePath",
        Deadline = "deadline",
        Audit = "audit",
        TripwireState = "tripwireState",
        Internal = "internal",
    }
}
