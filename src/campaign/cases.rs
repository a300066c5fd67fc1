//! Where cases come from, and which of them a job takes.

use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use pipefuzz_generator::internal::Enumerator;
use pipefuzz_generator::{Generator, Puzzle, validate};

/// A source of numbered puzzles. Each thread works on a clone.
#[derive(Clone)]
pub(crate) enum Cases {
    Random(Generator),
    Exhaustive(Enumerator),
    Listed(Arc<[Puzzle]>),
}

impl Cases {
    /// `None` past the last case.
    #[inline]
    pub(crate) fn case(&mut self, number: u64) -> Option<&Puzzle> {
        match self {
            Cases::Random(generator) => Some(generator.case(number)),
            Cases::Exhaustive(enumerator) => enumerator.case(number),
            Cases::Listed(puzzles) => puzzles.get(usize::try_from(number).ok()?),
        }
    }

    pub(crate) fn ensure_has(&self, start: u64) -> Result<()> {
        let count = self.count_up_to(start.saturating_add(1));
        ensure!(
            count > start || start == u64::MAX && count == start,
            "--start {start} is past the end: there are {count} cases, numbered from 0"
        );
        Ok(())
    }

    /// How many cases there are, counting no further than `limit`.
    pub(crate) fn count_up_to(&self, limit: u64) -> u64 {
        match self {
            Cases::Random(_) => limit,
            Cases::Exhaustive(enumerator) => enumerator.clone().count_up_to(limit),
            Cases::Listed(puzzles) => limit.min(puzzles.len() as u64),
        }
    }
}

/// The case numbers `first`, `first + stride` and so on. A position in this sequence is a slot.
#[derive(Clone, Copy)]
pub(crate) struct Numbering {
    pub(crate) first: u64,
    pub(crate) stride: u64,
}

impl Numbering {
    pub(crate) const FROM_ZERO: Numbering = Numbering { first: 0, stride: 1 };

    #[inline]
    pub(crate) fn number(self, slot: u64) -> Option<u64> {
        slot.checked_mul(self.stride)?.checked_add(self.first)
    }
}

/// Nothing is written out or held against a solver until the validator, on its own, finds the same answer and traits.
pub(crate) fn confirm(puzzle: &Puzzle) -> Result<Puzzle> {
    match validate(puzzle.grid().clone()) {
        Ok(confirmed) if confirmed == *puzzle => Ok(confirmed),
        other => bail!("a bug in pipefuzz: it made {puzzle:?}, and its validator says {other:?}"),
    }
}
