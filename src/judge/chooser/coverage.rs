//! The goals that are quick to tell of a puzzle: its pairs of terms, its situations, and the faulty solvers that it fails.

use std::collections::{BTreeSet, HashMap};

use pipefuzz_generator::Puzzle;

use super::fails;
use super::goals::{SetSize, Target};
use super::pairs::Pairs;
use crate::puzzles::Bounds;
use crate::puzzles::properties::{Situation, far_steps, situations};
use crate::solvers::{self, Builtin};

/// The goals are numbered through the pairs, the situations, and then the faulty solvers.
pub(super) struct Coverage {
    max_side: usize,
    far_steps: usize,
    pairs: Pairs,
    possible: BTreeSet<Situation>,
    situations: HashMap<Situation, usize>,
    faulty: Vec<(Builtin, usize)>,
}

impl Coverage {
    pub(super) fn new(bounds: Bounds, possible: BTreeSet<Situation>) -> Coverage {
        let pairs = Pairs::new();
        let first_situation = pairs.targets().len();
        let first_solver = first_situation + possible.len();
        Coverage {
            max_side: bounds.max_side,
            far_steps: far_steps(bounds),
            pairs,
            situations: possible.iter().copied().zip(first_situation..).collect(),
            possible,
            faulty: solvers::wrong_on(bounds.profile)
                .zip(first_solver..)
                .collect(),
        }
    }

    /// One for each goal, in the order of their numbers.
    pub(super) fn targets(&self, size: SetSize) -> Vec<Target> {
        let mut targets = self.pairs.targets();
        for situation in &self.possible {
            let (weight, wanted) = match size {
                SetSize::Small => situation.worth_in_small_set(),
                SetSize::Large => situation.worth(),
            };
            targets.push(Target {
                weight: weight * size.weights().situation,
                wanted,
            });
        }
        for _ in &self.faulty {
            targets.push(Target {
                weight: size.weights().faulty_solver,
                wanted: 2,
            });
        }
        targets
    }

    /// The numbers of the goals that a puzzle meets.
    pub(super) fn of(&self, puzzle: &Puzzle) -> Vec<usize> {
        let mut goals = self.pairs.of(puzzle);
        for situation in situations(puzzle, self.max_side, self.far_steps) {
            goals.extend(self.situations.get(&situation));
        }
        for (solver, goal) in &self.faulty {
            if fails(solver, puzzle) {
                goals.push(*goal);
            }
        }
        goals
    }
}
