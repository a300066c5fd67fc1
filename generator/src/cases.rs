//! Random, enumerated and listed puzzles, behind one type.

use std::sync::Arc;

use crate::enumerate::Enumerator;
use crate::{Generator, Puzzle};

/// A source of numbered puzzles. Each thread works on a clone.
#[derive(Clone)]
pub enum Cases {
    /// The cases of a seed.
    Random(Generator),
    /// Every puzzle of some sizes.
    Exhaustive(Enumerator),
    /// These puzzles.
    Listed(Arc<[Puzzle]>),
}

impl Cases {
    /// `None` past the last case.
    #[inline]
    pub fn case(&mut self, number: u64) -> Option<&Puzzle> {
        match self {
            Cases::Random(generator) => Some(generator.case(number)),
            Cases::Exhaustive(enumerator) => enumerator.case(number),
            Cases::Listed(puzzles) => puzzles.get(usize::try_from(number).ok()?),
        }
    }

    /// How many cases there are, counting no further than `limit`.
    pub fn count_up_to(&self, limit: u64) -> u64 {
        match self {
            Cases::Random(_) => limit,
            Cases::Exhaustive(enumerator) => enumerator.clone().count_up_to(limit),
            Cases::Listed(puzzles) => limit.min(puzzles.len() as u64),
        }
    }
}
