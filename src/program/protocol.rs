//! What pipefuzz and a warden say to each other, a line of JSON at a time.

use std::ffi::OsString;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// The hidden first argument that makes pipefuzz a warden.
pub(crate) const WARDEN_COMMAND: &str = "--internal-warden";

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// Of CPU time, for one case.
    pub(crate) time: Duration,
    /// Resident bytes.
    pub(crate) memory: u64,
}

/// How to start a program. It is the first line that a warden reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Launch {
    pub(super) plain: Vec<OsString>,
    /// Starts a host, which runs the program once for each request.
    pub(super) warm: Option<Vec<OsString>>,
    pub(super) limits: Limits,
}

impl Launch {
    /// Our copy of the source, if that is what gets started. A traceback names it.
    pub(super) fn script(&self) -> Option<&str> {
        self.plain
            .last()?
            .to_str()
            .filter(|last| ["/main.py", "/main.cjs", "/main.mjs"].iter().any(|end| last.ends_with(end)))
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) input: String,
    pub(super) warm: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    /// Sent while a case runs, so that the reader gets a chance to give up.
    Working,
    Done(Run),
    /// The host did not start, for this reason.
    NoHost(String),
    Error(String),
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Run {
    pub(super) end: End,
    pub(super) cpu: Duration,
    pub(super) memory: u64,
    /// The start of standard output, as escaped tokens with single spaces between.
    pub(super) tokens: String,
    pub(super) stderr: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum End {
    Exit(i32),
    Signal(i32),
    CpuTime,
    /// It waited too long, using no CPU.
    Idle,
    Memory,
    Output,
}
