//! All that a check learns about one solver.

use std::time::Duration;

use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::Profile;
use pipefuzz_runner::program::Warning;
use pipefuzz_selection::{Bounds, Test};

use super::{Cause, Covered, Reruns};
use crate::campaign::Failure;

#[derive(Clone)]
pub struct CheckResult {
    pub name: String,
    pub bounds: Bounds,
    pub conclusion: Conclusion,
    pub covered: Covered,
    /// Sentences about the likely cause.
    pub hints: Vec<String>,
    pub warnings: Vec<Warning>,
    /// It says why the program stopped running warm.
    pub fallback_note: Option<String>,
    /// The budget and the time taken, if the work that is never skipped took clearly longer.
    pub overrun: Option<(Duration, Duration)>,
    /// The puzzles that the user gave, by name, and how it fared on each.
    pub corpus: Vec<(String, Verdict)>,
}

#[derive(Clone)]
pub enum Conclusion {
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
pub struct Finding {
    pub failure: Failure,
    /// It passed every puzzle of the profile with fewer cells, and chance has no part in its failure.
    pub is_proved: bool,
    pub reruns: Reruns,
    pub on_strict: OnStrict,
    /// The commonest first. There is at least one.
    pub causes: Vec<Cause>,
    /// It completes "It fails when", and holds for the puzzles that fail and for hardly any other.
    pub fails_when: Option<String>,
}

#[derive(Clone)]
pub enum OnStrict {
    /// The counterexample is strict itself.
    Same,
    Fails(Box<Failure>),
    Passes(Covered),
}

impl CheckResult {
    /// `None` if it was skipped.
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.conclusion {
            Conclusion::Passes => Some(Verdict::Ok),
            Conclusion::Fails(finding) => Some(finding.failure.verdict),
            Conclusion::DoesNotCompile(_) => Some(Verdict::CompileError),
            Conclusion::Skipped(_) | Conclusion::NoProgram(_) => None,
        }
    }

    pub fn is_ok(&self) -> bool {
        matches!(self.conclusion, Conclusion::Passes)
    }

    /// For a program that passes, whether it was given the whole floor.
    pub fn thorough(&self) -> Option<bool> {
        self.is_ok().then_some(self.covered.is_thorough)
    }

    pub fn causes(&self) -> &[Cause] {
        self.finding().map_or(&[], |finding| &finding.causes)
    }

    /// The group of its first cause.
    pub fn group(&self) -> Option<usize> {
        self.causes().first()?.group
    }

    pub fn finding(&self) -> Option<&Finding> {
        if let Conclusion::Fails(finding) = &self.conclusion { Some(finding) } else { None }
    }

    /// The cases that it passed, and the one that it failed.
    pub fn cases(&self) -> u64 {
        self.covered.cases() + u64::from(self.finding().is_some())
    }
}

impl Finding {
    /// The narrowest profile in which it was seen to fail.
    pub fn narrowest_profile(&self) -> Profile {
        if self.fails_strict() { Profile::Strict } else { self.failure.puzzle.profile() }
    }

    pub fn fails_strict(&self) -> bool {
        !matches!(self.on_strict, OnStrict::Passes(_))
    }
}

/// A test for each distinct counterexample.
pub fn counterexamples(results: &[CheckResult], profile: Profile) -> Vec<Test> {
    let mut tests = Vec::new();
    for result in results {
        if let Some(finding) = result.finding() {
            Test::add_new(&mut tests, &finding.failure.puzzle, &format!("fails {}", result.name), profile);
        }
    }
    tests
}
