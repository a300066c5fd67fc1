//! A puzzle that a solver fails.

use pipefuzz_common::outcome::{Evidence, Outcome, Verdict};
use pipefuzz_generator::Puzzle;

#[derive(Clone, Debug)]
pub(crate) struct Failure {
    pub(crate) puzzle: Puzzle,
    pub(crate) verdict: Verdict,
    pub(crate) evidence: Evidence,
}

impl Failure {
    /// `None` if the outcome is a pass.
    pub(crate) fn new(puzzle: &Puzzle, outcome: &Outcome) -> Option<Failure> {
        let evidence = outcome.evidence.as_deref()?.clone();
        Some(Failure {
            puzzle: puzzle.clone(),
            verdict: outcome.verdict,
            evidence,
        })
    }

    pub(crate) fn size(&self) -> (usize, usize) {
        (self.puzzle.cells(), self.puzzle.steps())
    }
}
