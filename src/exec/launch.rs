//! How a program is started, and what one run of it gives.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Limits {
    /// The CPU time for one case.
    pub(crate) time: Duration,
    /// The most bytes that may be resident.
    pub(crate) memory: u64,
}

/// How to start a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Launch {
    pub(crate) plain: Vec<OsString>,
    /// Starts a host, which runs the program once for each request.
    pub(crate) warm: Option<Vec<OsString>>,
    pub(crate) limits: Limits,
    /// Variables to set for it.
    pub(crate) env: Vec<(String, String)>,
    /// What its scratch folder holds a link to, under the same name.
    pub(crate) links: Vec<PathBuf>,
    /// It is a compiler or the like: it runs in this folder, and all that it prints comes back as standard error.
    pub(crate) tool_folder: Option<PathBuf>,
    /// The path of our copy of the source, which a traceback names in place of the user's.
    pub(crate) source_copy: Option<PathBuf>,
    pub(crate) sandbox: Option<Access>,
}

/// What a program in the sandbox may use, beside the system's libraries and its scratch folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Access {
    pub(crate) read: Vec<PathBuf>,
    pub(crate) write: Vec<PathBuf>,
}

impl Launch {
    /// A program that has no host.
    pub(crate) fn cold(plain: Vec<OsString>, limits: Limits) -> Launch {
        // Programs written for Baekjoon open `dev/stdin` with no slash before it.
        let links = if cfg!(unix) { vec!["/dev".into()] } else { Vec::new() };
        Launch {
            plain,
            warm: None,
            limits,
            env: Vec::new(),
            links,
            tool_folder: None,
            source_copy: None,
            sandbox: None,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Request {
    pub(crate) input: String,
    pub(crate) warm: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Run {
    pub(crate) end: End,
    pub(crate) cpu: Duration,
    pub(crate) memory: u64,
    /// The start of standard output, as escaped tokens with single spaces between.
    pub(crate) tokens: String,
    /// The last three tokens, in the same way.
    pub(crate) last_tokens: String,
    pub(crate) is_one_line: bool,
    pub(crate) stderr: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum End {
    Exit(i32),
    Signal(i32),
    CpuTime,
    /// It waited too long, using no CPU.
    Idle,
    Memory,
    Output,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Attempt {
    Ran(Run),
    /// A warm run was asked for, and the host did not start, for this reason.
    NoHost(String),
    /// The system refused to start the program, for this reason.
    NotStarted(String),
}
