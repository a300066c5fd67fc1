//! A set of tests, and what each does for it.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::internal::JUDGE_SIDE;
use pipefuzz_generator::{Profile, Puzzle, validate};

use crate::coverage::features;
use crate::feature::Feature;
use crate::solvers::{self, run_solver};

/// Something that a test can do for its set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Goal {
    Cover(Feature),
    /// Catch this faulty solver.
    Catch(&'static str),
}

#[derive(Clone)]
pub struct Test {
    pub puzzle: Puzzle,
    /// How it was found, or whose it is.
    pub origin: String,
    pub goals: Vec<Goal>,
}

fn is_small(puzzle: &Puzzle) -> bool {
    puzzle.grid().rows().max(puzzle.grid().cols()) <= JUDGE_SIDE
}

impl Test {
    pub fn is_small(&self) -> bool {
        is_small(&self.puzzle)
    }

    /// Adds a test of the puzzle, unless there is one.
    pub fn add_new(tests: &mut Vec<Test>, puzzle: &Puzzle, origin: &str, profile: Profile) {
        if tests.iter().all(|test| test.puzzle != *puzzle) {
            tests.push(Test::new(puzzle.clone(), origin, profile));
        }
    }

    pub fn new(puzzle: Puzzle, origin: &str, profile: Profile) -> Test {
        let origin = origin.to_owned();
        // The features and the faulty solvers are about the original task, and are slow on a large board.
        if !is_small(&puzzle) {
            return Test { puzzle, origin, goals: Vec::new() };
        }
        let killed = solvers::wrong_on(profile).filter(|solver| run_solver(solver, &puzzle).verdict != Verdict::Ok);
        let goals = features(&puzzle)
            .into_iter()
            .map(Goal::Cover)
            .chain(killed.map(|solver| Goal::Catch(solver.name)))
            .collect();
        Test { puzzle, origin, goals }
    }
}

/// How many tests of a set meet each goal.
#[derive(Default)]
pub struct GoalCounts(HashMap<Goal, u64>);

impl GoalCounts {
    pub fn by<'a>(tests: impl IntoIterator<Item = &'a Test>) -> GoalCounts {
        let mut counts = GoalCounts::default();
        tests.into_iter().for_each(|test| counts.add(test));
        counts
    }

    pub fn add(&mut self, test: &Test) {
        test.goals.iter().for_each(|&goal| *self.0.entry(goal).or_default() += 1);
    }

    pub fn times(&self, goal: Goal) -> u64 {
        self.0.get(&goal).copied().unwrap_or(0)
    }

    pub fn features(&self) -> Vec<Feature> {
        let feature = |goal: &Goal| if let Goal::Cover(feature) = goal { Some(*feature) } else { None };
        let mut features: Vec<Feature> = self.0.keys().filter_map(feature).collect();
        features.sort();
        features
    }
}

/// The tests are in order from small to large, within each subtask.
pub struct TestSet {
    pub profile: Profile,
    pub tests: Vec<Test>,
    /// For each program that the user named, the tests that catch it.
    pub caught_programs: Vec<(String, Vec<usize>)>,
}

impl TestSet {
    /// Orders the tests, once the validator and both fast solvers have confirmed every answer.
    pub fn new(profile: Profile, mut tests: Vec<Test>) -> Result<TestSet> {
        for Test { puzzle, .. } in &tests {
            let agreed = solvers::FAST.iter().all(|solver| run_solver(solver, puzzle).verdict == Verdict::Ok);
            let is_valid = validate(puzzle.grid().clone()).is_ok_and(|confirmed| confirmed == *puzzle);
            ensure!(
                agreed && is_valid && puzzle.profile() <= profile,
                "a bug in pipefuzz: it cannot confirm {puzzle:?}"
            );
        }
        tests.sort_by_key(|test| (test.puzzle.cells(), test.puzzle.steps()));
        Ok(TestSet { profile, tests, caught_programs: Vec::new() })
    }

    pub fn features_covered(&self) -> usize {
        GoalCounts::by(&self.tests).features().len()
    }

    /// How many tests catch a faulty solver.
    pub fn catches(&self, solver: &str) -> usize {
        self.tests
            .iter()
            .filter(|test| test.goals.iter().any(|goal| matches!(goal, Goal::Catch(name) if *name == solver)))
            .count()
    }
}
