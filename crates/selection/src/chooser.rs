//! One way in to every selection.

use anyhow::Result;
use pipefuzz_generator::Puzzle;

use super::{Bounds, KindScore, Optimizer, Pool, Test};
use crate::solvers::{self, Builtin};

/// A way of choosing and grading tests. Each stays as it was released, like an edition of Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    One = 1,
    Two = 2,
}

enum Recipe {
    One(Pool),
    Two(Box<Optimizer>),
}

pub struct Chooser {
    recipe: Recipe,
    bounds: Bounds,
    faulty: Vec<Builtin>,
}

impl Chooser {
    /// `coverage_only` is for selection 1. It chooses no board that is larger than the judge's.
    pub fn new(selection: Selection, seed: u64, bounds: Bounds, coverage_only: bool) -> Result<Chooser> {
        let recipe = match selection {
            Selection::One => Recipe::One(Pool::new(seed, bounds.profile, coverage_only)?),
            Selection::Two => Recipe::Two(Optimizer::new(seed, bounds.small())?.into()),
        };
        Ok(Chooser { recipe, bounds, faulty: solvers::wrong_on(bounds.profile).collect() })
    }

    /// The best `count` additions to `given`, or fewer if no more add anything.
    pub fn choose(&self, given: &[Test], count: usize, is_new: &dyn Fn(&Puzzle) -> bool) -> Result<Vec<Test>> {
        let is_allowed = &|puzzle: &Puzzle| self.bounds.admits(puzzle) && is_new(puzzle);
        Ok(match &self.recipe {
            Recipe::One(pool) => pool
                .choose(given, count, is_allowed)
                .into_iter()
                .map(|test| self.test(test.puzzle.clone(), &test.origin))
                .collect(),
            Recipe::Two(search) => search
                .choose(&puzzles(given), count, is_allowed)?
                .into_iter()
                .map(|puzzle| self.test(puzzle, "search"))
                .collect(),
        })
    }

    /// How the tests fare against the built-in mutants, if this selection has any.
    pub fn grade(&self, tests: &[Test]) -> Option<Vec<KindScore>> {
        if let Recipe::Two(search) = &self.recipe { Some(search.grade(&puzzles(tests))) } else { None }
    }

    pub fn test(&self, puzzle: Puzzle, origin: &str) -> Test {
        Test::new(puzzle, origin.into(), &self.faulty)
    }
}

/// The puzzles that are small enough for the built-in mutants.
pub fn puzzles(tests: &[Test]) -> Vec<Puzzle> {
    tests.iter().filter(|test| test.is_small()).map(|test| test.puzzle.clone()).collect()
}
