//! What one solver did on one case.

use std::fmt;

use pipefuzz_generator::Puzzle;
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
    pub(crate) const ALL: [Verdict; 7] = {
        use Verdict::*;
        [Ok, WrongAnswer, RuntimeError, TimeLimit, MemoryLimit, OutputLimit, CompileError]
    };

    /// The name used in reports, such as `wrong-answer`.
    pub fn name(self) -> &'static str {
        ["ok", "wrong-answer", "runtime-error", "time-limit", "memory-limit", "output-limit", "compile-error"]
            [self as usize]
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// What a failing solver left behind. Control characters and invalid bytes are already escaped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Evidence {
    /// Its output, with single spaces between the tokens.
    pub(crate) got: String,
    /// The last three tokens of its output, which `got` may have cut off.
    pub(crate) last_tokens: String,
    /// How it ended, if not normally.
    pub(crate) ending: String,
    /// The lines of its standard error that matter most.
    pub(crate) stderr: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    pub(crate) verdict: Verdict,
    pub(crate) nanos: u64,
    /// A pass has none. It is boxed, since nearly every outcome is a pass.
    pub(crate) evidence: Option<Box<Evidence>>,
}

impl Outcome {
    pub(crate) fn passed(nanos: u64) -> Outcome {
        Outcome { verdict: Verdict::Ok, nanos, evidence: None }
    }

    pub(crate) fn failed(verdict: Verdict, nanos: u64, evidence: Evidence) -> Outcome {
        Outcome { verdict, nanos, evidence: Some(Box::new(evidence)) }
    }

    pub(crate) fn got(&self) -> &str {
        self.evidence.as_ref().map_or("", |evidence| &evidence.got)
    }
}

/// Something that a person should look at, whatever the verdict.
#[derive(Clone, Debug)]
pub(crate) struct Warning {
    pub(crate) kind: WarningKind,
    pub(crate) message: String,
    /// The line of the source, counted from 1.
    pub(crate) line: Option<usize>,
    pub(crate) input: Option<Puzzle>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum WarningKind {
    UndefinedBehavior,
    Compiler,
    /// It failed an input warm, and passed it in every process of its own.
    UnconfirmedFailure,
    AnswerLayout,
}

/// The machine or the set-up keeps a program from running, which says nothing about the program.
#[derive(Debug)]
pub(crate) struct SetupFault(pub(crate) String);

impl fmt::Display for SetupFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for SetupFault {}
