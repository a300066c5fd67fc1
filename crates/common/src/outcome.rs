//! What one solver did on one case.

use std::fmt;

use serde::{Deserialize, Serialize};

/// How a solver fared on a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// It gave the right answer.
    Ok,
    /// It gave another answer, or none.
    WrongAnswer,
    /// It panicked, crashed or exited with an error.
    RuntimeError,
    /// It used too much time.
    TimeLimit,
    /// It used too much memory.
    MemoryLimit,
    /// It printed too much.
    OutputLimit,
    /// It does not compile.
    CompileError,
}

impl Verdict {
    #[doc(hidden)]
    pub const ALL: [Verdict; 7] = {
        use Verdict::*;
        [
            Ok,
            WrongAnswer,
            RuntimeError,
            TimeLimit,
            MemoryLimit,
            OutputLimit,
            CompileError,
        ]
    };

    /// The name used in reports, such as `wrong-answer`.
    pub fn name(self) -> &'static str {
        [
            "ok",
            "wrong-answer",
            "runtime-error",
            "time-limit",
            "memory-limit",
            "output-limit",
            "compile-error",
        ][self as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How a solver is run, which decides how much starting up its times include.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    BuiltIn,
    Warm,
    Batch,
    Spawned,
}

impl Mode {
    pub fn name(self) -> &'static str {
        ["built-in", "warm", "batch", "spawned"][self as usize]
    }
}

/// What a failing solver left behind. Control characters and invalid bytes are already escaped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Evidence {
    /// Its output, with single spaces between the tokens.
    pub got: String,
    /// The last three tokens of its output, which `got` may have cut off.
    pub last_tokens: String,
    /// How it ended, if not normally.
    pub ending: String,
    /// The lines of its standard error that matter most.
    pub stderr: String,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub verdict: Verdict,
    pub nanos: u64,
    /// A pass has none. It is boxed, since nearly every outcome is a pass.
    pub evidence: Option<Box<Evidence>>,
}

impl Outcome {
    pub fn passed(nanos: u64) -> Outcome {
        Outcome {
            verdict: Verdict::Ok,
            nanos,
            evidence: None,
        }
    }

    pub fn failed(verdict: Verdict, nanos: u64, evidence: Evidence) -> Outcome {
        Outcome {
            verdict,
            nanos,
            evidence: Some(Box::new(evidence)),
        }
    }

    pub fn got(&self) -> &str {
        self.evidence.as_ref().map_or("", |evidence| &evidence.got)
    }
}

/// The machine or the set-up keeps a program from running, which says nothing about the program.
#[derive(Debug)]
pub struct SetupFault(pub String);

impl fmt::Display for SetupFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SetupFault {}
