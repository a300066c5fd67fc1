//! How a program is started, and what one run of it gives.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Limits {
    /// The CPU time for one case.
    pub time: Duration,
    /// The most bytes that may be resident.
    pub memory: u64,
}

/// How to start a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    pub plain: Vec<OsString>,
    /// Starts a host, which runs the program once for each request.
    pub warm: Option<Vec<OsString>>,
    /// It answers puzzle after puzzle, and so is its own host.
    pub is_batch: bool,
    pub limits: Limits,
    /// A host that can do so takes a case for an endless loop after this much CPU time, and stops it at little cost.
    pub loop_time: Option<Duration>,
    /// Variables to set for it.
    pub env: Vec<(String, String)>,
    /// It is the user's own command, so outside the sandbox it also gets their variables.
    pub inherits_env: bool,
    /// It is the user's own or one of their tools, so outside the sandbox it gets their home folder.
    pub keeps_home: bool,
    /// What its scratch folder holds a link to, under the same name.
    pub links: Vec<PathBuf>,
    /// It is a compiler or the like: it runs in this folder, and all that it prints comes back as standard error.
    pub tool_folder: Option<PathBuf>,
    /// The path of our copy of the source, which a traceback names in place of the user's.
    pub source_copy: Option<PathBuf>,
    /// The same for the folder of a project, with what the user calls it.
    pub project_copy: Option<(PathBuf, String)>,
    pub sandbox: Option<Access>,
    /// It maps terabytes that it never touches, as a sanitizer does, so the kernel cannot limit its memory.
    pub maps_all_memory: bool,
    /// Its language lets it read memory that it never set.
    pub has_raw_memory: bool,
    /// Its result may depend on Python's hash seed, so we choose that.
    pub has_hash_seed: bool,
    /// It was linked with a stack, so the system's limit on stacks does not bind it.
    pub has_own_stack: bool,
    /// The bytes that its runtime may allocate, if that is bounded apart from the process.
    pub heap: Option<u64>,
}

/// What a program in the sandbox may use, beside the system's libraries and its scratch folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Access {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    /// Each run says what it was refused, which makes it slower.
    pub reports_refusals: bool,
}

impl Launch {
    /// A program that has no host.
    pub fn cold(plain: Vec<OsString>, limits: Limits) -> Launch {
        Launch {
            plain,
            warm: None,
            is_batch: false,
            limits,
            loop_time: None,
            env: Vec::new(),
            inherits_env: false,
            keeps_home: false,
            links: Vec::new(),
            tool_folder: None,
            source_copy: None,
            project_copy: None,
            sandbox: None,
            maps_all_memory: false,
            has_raw_memory: false,
            has_hash_seed: false,
            has_own_stack: false,
            heap: None,
        }
    }
}

/// How a case is run, from the fastest to the most faithful.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Way {
    /// In the host's own process, which puts back all that the last case changed.
    #[default]
    InPlace,
    /// In a fork of the host, or in a class loader or a context of its own.
    Fresh,
    /// In a new process, as on a judge.
    Spawned,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Request<'a> {
    /// The first is run, and as many more as take little time.
    #[serde(borrow)]
    pub inputs: Vec<&'a str>,
    pub way: Way,
    /// With the input, it decides the hash seed.
    pub seed: u64,
}

/// A program meets this many hash seeds under one seed of ours. Each takes a host of its own.
const HASH_SEEDS: u64 = 12;

impl Request<'_> {
    pub fn spawn(input: &str) -> Request<'_> {
        Request {
            inputs: vec![input],
            way: Way::Spawned,
            seed: 0,
        }
    }

    /// It follows from the input, so a puzzle gets the same one warm or spawned, in any shard, and when it is run alone.
    pub(super) fn hash_seed(&self, input: &str, launch: &Launch) -> Option<u32> {
        if !launch.has_hash_seed {
            return None;
        }
        let choice = xxh3_64(input.as_bytes()) % HASH_SEEDS;
        Some(xxh3_64_with_seed(&choice.to_le_bytes(), self.seed) as u32)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Run {
    pub end: End,
    pub cpu: Duration,
    pub memory: u64,
    /// The start of standard output, as escaped tokens with single spaces between.
    pub tokens: String,
    /// The last three tokens, in the same way.
    pub last_tokens: String,
    pub is_one_line: bool,
    /// For a batch program, the tokens of each line that has any.
    pub lines: Vec<String>,
    pub stderr: String,
    /// The size of its standard error, or of a file that it wrote if that is larger.
    pub largest_file: u64,
    /// The first thing of note that the sandbox refused it, if that was asked for.
    pub refusal: Option<String>,
}

impl Run {
    /// Whether it printed what runtimes do when the system refuses them memory or a thread.
    pub fn speaks_of_a_refusal(&self) -> bool {
        let said = format!("{}\n{}", self.stderr, self.tokens)
            .to_lowercase()
            .replace("in thread", "");
        [
            "memory",
            "alloc",
            "could not reserve",
            "thread",
            "temporarily unavailable",
        ]
        .iter()
        .any(|word| said.contains(word))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exit(i32),
    Signal(i32),
    CpuTime,
    /// It waited too long, using no CPU.
    Idle,
    Memory,
    Output,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Attempt {
    /// The runs of the first inputs. There is at least one.
    Ran(Vec<Run>),
    /// The program cannot run warm in the way that was asked for, for this reason.
    NoHost(String),
    /// The system refused to start the program, for this reason.
    NotStarted(String),
}
