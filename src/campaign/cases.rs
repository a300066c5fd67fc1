//! Which cases a job takes.

use anyhow::{Result, bail, ensure};
use pipefuzz_generator::{Cases, Puzzle, validate};

pub(crate) fn ensure_case_exists(cases: &Cases, start: u64) -> Result<()> {
    let count = cases.count_up_to(start.saturating_add(1));
    ensure!(
        count > start || start == u64::MAX && count == start,
        "--start {start} is past the end: there are {count} cases, numbered from 0"
    );
    Ok(())
}

/// The case numbers `first`, `first + stride` and so on. A position in this sequence is a slot.
#[derive(Clone, Copy)]
pub(crate) struct Numbering {
    pub(crate) first: u64,
    pub(crate) stride: u64,
}

impl Numbering {
    pub(crate) const FROM_ZERO: Numbering = Numbering {
        first: 0,
        stride: 1,
    };

    #[inline]
    pub(crate) fn number(self, slot: u64) -> Option<u64> {
        slot.checked_mul(self.stride)?.checked_add(self.first)
    }

    #[inline]
    pub(crate) fn slot(self, number: u64) -> u64 {
        (number - self.first) / self.stride
    }
}

/// Nothing is written out or held against a solver until the validator, on its own, finds the same answer and traits.
pub(crate) fn confirm(puzzle: &Puzzle) -> Result<Puzzle> {
    match validate(puzzle.grid().clone()) {
        Ok(confirmed) if confirmed == *puzzle => Ok(confirmed),
        other => bail!("a bug in pipefuzz: it made {puzzle:?}, and its validator says {other:?}"),
    }
}
