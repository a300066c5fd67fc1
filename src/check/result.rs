//! All that a check learns about one solver.

use std::time::Duration;

use pipefuzz_common::outcome::Verdict;

use pipefuzz_runner::program::Warning;

use super::{Cause, Covered, FailedPuzzles, Reruns};
use crate::campaign::Failure;
use crate::puzzles::Bounds;

#[derive(Clone)]
pub(crate) struct CheckResult {
    pub(crate) name: String,
    pub(crate) bounds: Bounds,
    pub(crate) conclusion: Conclusion,
    pub(crate) covered: Covered,
    /// Sentences about the likely cause.
    pub(crate) hints: Vec<String>,
    pub(crate) warnings: Vec<Warning>,
    /// It says why the program stopped running warm.
    pub(crate) fallback_note: Option<String>,
    /// How to build it as we did, in the languages where that can change what it does.
    pub(crate) build_command: Option<String>,
    /// The budget and the time taken, if the work that is never skipped took clearly longer.
    pub(crate) overrun: Option<(Duration, Duration)>,
    /// The puzzles that the user gave, by name, and how it fared on each.
    pub(crate) corpus: Vec<(String, Verdict)>,
}

#[derive(Clone)]
pub(crate) enum Conclusion {
    /// It passed every required puzzle, the floor unless it was too slow, and all else that there was time for.
    Passes,
    Fails(Box<Finding>),
    /// This is the compiler's message.
    DoesNotCompile(String),
    /// The machine or the set-up kept it from running, in this way.
    Skipped(String),
    /// The submission has nothing to run, for this reason.
    NoProgram(String),
}

#[derive(Clone)]
pub(crate) struct Finding {
    pub(crate) failure: Failure,
    /// It passed every puzzle of the profile with fewer cells, and chance has no part in its failure.
    pub(crate) is_proved: bool,
    pub(crate) reruns: Reruns,
    pub(crate) on_strict: OnStrict,
    /// The commonest first. There is at least one.
    pub(crate) causes: Vec<Cause>,
    /// It completes "It fails when", and holds for the puzzles that fail and for hardly any other.
    pub(crate) fails_when: Option<String>,
    pub(crate) failed_puzzles: FailedPuzzles,
}

#[derive(Clone)]
pub(crate) enum OnStrict {
    /// The counterexample is strict itself.
    Same,
    Fails(Box<Failure>),
    Passes(Covered),
}

impl CheckResult {
    /// `None` if it was skipped.
    pub(crate) fn verdict(&self) -> Option<Verdict> {
        match &self.conclusion {
            Conclusion::Passes => Some(Verdict::Ok),
            Conclusion::Fails(finding) => Some(finding.failure.verdict),
            Conclusion::DoesNotCompile(_) => Some(Verdict::CompileError),
            Conclusion::Skipped(_) | Conclusion::NoProgram(_) => None,
        }
    }

    pub(crate) fn is_ok(&self) -> bool {
        matches!(self.conclusion, Conclusion::Passes)
    }

    /// For a program that passes, whether it was given the whole floor.
    pub(crate) fn thorough(&self) -> Option<bool> {
        self.is_ok().then_some(self.covered.is_thorough)
    }

    pub(crate) fn causes(&self) -> &[Cause] {
        self.finding().map_or(&[], |finding| &finding.causes)
    }

    /// The group of its first cause.
    pub(crate) fn group(&self) -> Option<usize> {
        self.causes().first()?.group
    }

    pub(crate) fn finding(&self) -> Option<&Finding> {
        if let Conclusion::Fails(finding) = &self.conclusion {
            Some(finding)
        } else {
            None
        }
    }

    /// The cases that it passed, and the one that it failed.
    pub(crate) fn cases(&self) -> u64 {
        self.covered.cases() + u64::from(self.finding().is_some())
    }
}

impl Finding {
    pub(crate) fn fails_strict(&self) -> bool {
        !matches!(self.on_strict, OnStrict::Passes(_))
    }
}
