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
    /// Other cases, with some puzzles put in before one of them. The numbers from there on move up.
    Led {
        /// The puzzles that are put in.
        lead: Arc<[Puzzle]>,
        /// The number of the first of them.
        start: u64,
        /// The other cases.
        rest: Box<Cases>,
    },
}

impl Cases {
    /// `None` past the last case.
    #[inline]
    pub fn case(&mut self, number: u64) -> Option<&Puzzle> {
        match self {
            Cases::Random(generator) => Some(generator.case(number)),
            Cases::Exhaustive(enumerator) => enumerator.case(number),
            Cases::Listed(puzzles) => puzzles.get(usize::try_from(number).ok()?),
            Cases::Led { lead, start, rest } => match number.checked_sub(*start) {
                None => rest.case(number),
                Some(nth) if nth < lead.len() as u64 => lead.get(nth as usize),
                Some(_) => rest.case(number - lead.len() as u64),
            },
        }
    }

    /// Whether the case is one of those that were put in.
    pub fn is_lead(&self, number: u64) -> bool {
        matches!(self, Cases::Led { lead, start, .. } if number >= *start && number - start < lead.len() as u64)
    }

    /// How many cases there are, counting no further than `limit`.
    pub fn count_up_to(&self, limit: u64) -> u64 {
        match self {
            Cases::Random(_) => limit,
            Cases::Exhaustive(enumerator) => enumerator.clone().count_up_to(limit),
            Cases::Listed(puzzles) => limit.min(puzzles.len() as u64),
            Cases::Led { lead, rest, .. } => {
                limit.min(rest.count_up_to(limit).saturating_add(lead.len() as u64))
            }
        }
    }
}
