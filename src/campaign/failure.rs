//! A puzzle that a solver fails, and shrinking it.

use std::cell::RefCell;
use std::time::Instant;

use anyhow::Result;
use pipefuzz_generator::Puzzle;
use pipefuzz_generator::internal::shrink;
use serde::{Deserialize, Serialize};

use super::{Contestant, Evidence, Outcome, Verdict};
use crate::interrupt;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    #[serde(with = "as_text")]
    pub(crate) puzzle: Puzzle,
    pub(crate) verdict: Verdict,
    #[serde(flatten)]
    pub(crate) evidence: Evidence,
}

impl Failure {
    /// `None` if the outcome is a pass.
    pub(crate) fn new(puzzle: &Puzzle, outcome: &Outcome) -> Option<Failure> {
        let evidence = outcome.evidence.as_deref()?.clone();
        Some(Failure { puzzle: puzzle.clone(), verdict: outcome.verdict, evidence })
    }

    pub(crate) fn size(&self) -> (usize, usize) {
        (self.puzzle.cells(), self.puzzle.steps())
    }

    /// The smallest failure with the same verdict found by the deadline, among the puzzles that `keep` allows.
    pub(crate) fn shrunk(
        &self,
        contestant: &Contestant,
        keep: impl Fn(&Puzzle) -> bool,
        deadline: Instant,
    ) -> Result<Failure> {
        let best = RefCell::new(Ok(self.clone()));
        let still_fails = |puzzle: &Puzzle| {
            let tried = keep(puzzle).then(|| contestant.judge(puzzle).map(|outcome| Failure::new(puzzle, &outcome)));
            match tried {
                Some(Ok(Some(failure))) if failure.verdict == self.verdict => *best.borrow_mut() = Ok(failure),
                Some(Err(error)) => *best.borrow_mut() = Err(error),
                _ => return false,
            }
            true
        };
        let go_on = || best.borrow().is_ok() && Instant::now() < deadline && !interrupt::requested();
        shrink(self.puzzle.clone(), still_fails, go_on);
        interrupt::check()?;
        best.into_inner()
    }
}

/// A saved puzzle is its input, and passes the validator again when it is loaded.
mod as_text {
    use pipefuzz_generator::{Grid, Puzzle, validate};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(puzzle: &Puzzle, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(puzzle.grid())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Puzzle, D::Error> {
        let grid = Grid::read(String::deserialize(deserializer)?.as_bytes()).map_err(Error::custom)?;
        validate(grid).map_err(Error::custom)
    }
}
