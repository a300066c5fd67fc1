//! A puzzle that a solver fails.

use pipefuzz_common::outcome::{Evidence, Outcome, Verdict};
use pipefuzz_generator::Puzzle;

#[derive(Clone, Debug)]
pub struct Failure {
    pub puzzle: Puzzle,
    pub verdict: Verdict,
    pub evidence: Evidence,
}

impl Failure {
    /// `None` if the outcome is a pass.
    pub fn new(puzzle: &Puzzle, outcome: &Outcome) -> Option<Failure> {
        let evidence = outcome.evidence.as_deref()?.clone();
        Some(Failure { puzzle: puzzle.clone(), verdict: outcome.verdict, evidence })
    }

    pub fn size(&self) -> (usize, usize) {
        (self.puzzle.cells(), self.puzzle.steps())
    }
}
