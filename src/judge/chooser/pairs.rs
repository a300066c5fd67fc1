//! Pairs of the terms that causes are told in. Most real bugs bite only where one or two of them meet.

use pipefuzz_generator::Puzzle;

use super::goals::Target;
use crate::puzzles::properties::View;
use crate::puzzles::properties::terms::{Term, properties};

/// By how many of the two terms are among those that most published programs fail on.
const TARGETS: [Target; 3] = [
    Target {
        weight: 1,
        wanted: 1,
    },
    Target {
        weight: 8,
        wanted: 2,
    },
    Target {
        weight: 40,
        wanted: 4,
    },
];

pub(super) struct Pairs {
    terms: Vec<Term>,
}

impl Pairs {
    pub(super) fn new() -> Pairs {
        let mut terms = properties();
        // Where two of the usual situations meet, a third property often decides. So each such pair is a term too.
        let usual: Vec<Term> = terms.iter().filter(|term| term.is_usual).cloned().collect();
        for (at, second) in usual.iter().enumerate() {
            for first in &usual[..at] {
                terms.push(first.and(second));
            }
        }
        Pairs { terms }
    }

    /// One for each pair, in the order of their numbers. A term makes a pair with itself too.
    pub(super) fn targets(&self) -> Vec<Target> {
        let mut targets = Vec::new();
        for (at, second) in self.terms.iter().enumerate() {
            for first in &self.terms[..=at] {
                targets.push(TARGETS[usize::from(first.is_usual) + usize::from(second.is_usual)]);
            }
        }
        targets
    }

    /// The positions of the terms that hold.
    pub(super) fn terms_of(&self, puzzle: &Puzzle) -> Vec<usize> {
        let view = View::new(puzzle);
        (0..self.terms.len())
            .filter(|&at| (self.terms[at].holds)(&view))
            .collect()
    }

    /// The numbers of the pairs that hold.
    pub(super) fn of(&self, puzzle: &Puzzle) -> Vec<usize> {
        let holding = self.terms_of(puzzle);
        let mut pairs = Vec::new();
        for (at, second) in holding.iter().enumerate() {
            for first in &holding[..=at] {
                pairs.push(second * (second + 1) / 2 + first);
            }
        }
        pairs
    }
}
