//! A set of tests, and what each does for it.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use pipefuzz_generator::internal::JUDGE_SIDE;
use pipefuzz_generator::{Profile, Puzzle};

use super::Selection;
use super::v1::{Feature, features};
use crate::campaign::{Contestant, confirm, failed_cases};
use crate::outcome::Verdict;
use crate::solvers::{self, Builtin, run_solver};

/// Something that a test can do for its set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Goal {
    Cover(Feature),
    /// Fail this faulty solver.
    Kill(&'static str),
}

#[derive(Clone)]
pub(crate) struct Test {
    pub(crate) puzzle: Puzzle,
    /// Where it came from: for a generated test, the flags that make `generate` give it back.
    pub(crate) origin: String,
    pub(crate) goals: Vec<Goal>,
}

fn is_small(puzzle: &Puzzle) -> bool {
    puzzle.grid().rows().max(puzzle.grid().cols()) <= JUDGE_SIDE
}

impl Test {
    pub(crate) fn is_small(&self) -> bool {
        is_small(&self.puzzle)
    }

    /// Adds a test of the puzzle, unless there is one.
    pub(crate) fn add_new(tests: &mut Vec<Test>, puzzle: &Puzzle, origin: &str, profile: Profile) {
        if tests.iter().all(|test| test.puzzle != *puzzle) {
            tests.push(Test::new(puzzle.clone(), origin.into(), &solvers::wrong_on(profile).collect::<Vec<_>>()));
        }
    }

    pub(crate) fn new(puzzle: Puzzle, origin: String, faulty: &[Builtin]) -> Test {
        // The features and the faulty solvers are about the original task, and are slow on a large board.
        if !is_small(&puzzle) {
            return Test { puzzle, origin, goals: Vec::new() };
        }
        let killed = faulty.iter().filter(|&solver| run_solver(solver, &puzzle).verdict != Verdict::Ok);
        let goals = features(&puzzle)
            .into_iter()
            .map(Goal::Cover)
            .chain(killed.map(|solver| Goal::Kill(solver.name)))
            .collect();
        Test { puzzle, origin, goals }
    }
}

/// How many tests of a set meet each goal.
#[derive(Default)]
pub(crate) struct GoalCounts(HashMap<Goal, u64>);

impl GoalCounts {
    pub(crate) fn by<'a>(tests: impl IntoIterator<Item = &'a Test>) -> GoalCounts {
        let mut counts = GoalCounts::default();
        tests.into_iter().for_each(|test| counts.add(test));
        counts
    }

    pub(crate) fn add(&mut self, test: &Test) {
        test.goals.iter().for_each(|&goal| *self.0.entry(goal).or_default() += 1);
    }

    pub(crate) fn times(&self, goal: Goal) -> u64 {
        self.0.get(&goal).copied().unwrap_or(0)
    }

    pub(crate) fn features(&self) -> Vec<Feature> {
        let feature = |goal: &Goal| if let Goal::Cover(feature) = goal { Some(*feature) } else { None };
        let mut features: Vec<Feature> = self.0.keys().filter_map(feature).collect();
        features.sort();
        features
    }
}

/// The tests are in order from small to large, within each subtask.
pub(crate) struct TestSet {
    pub(crate) selection: Selection,
    pub(crate) profile: Profile,
    pub(crate) tests: Vec<Test>,
    /// For each program that the user named, the tests that it fails.
    pub(crate) program_kills: Vec<(String, Vec<usize>)>,
}

impl TestSet {
    /// Orders the tests, once the validator and both fast solvers have confirmed every answer.
    pub(crate) fn new(selection: Selection, profile: Profile, mut tests: Vec<Test>) -> Result<TestSet> {
        for Test { puzzle, .. } in &tests {
            let agreed = solvers::FAST.iter().all(|solver| run_solver(solver, puzzle).verdict == Verdict::Ok);
            ensure!(agreed && confirm(puzzle)?.profile() <= profile, "a bug in pipefuzz: it cannot confirm {puzzle:?}");
        }
        tests.sort_by_key(|test| (test.puzzle.cells(), test.puzzle.steps()));
        Ok(TestSet { selection, profile, tests, program_kills: Vec::new() })
    }

    /// Runs a program on the set, so that the manifest can say which tests it fails.
    pub(crate) fn try_program(&mut self, program: &Contestant) -> Result<()> {
        let failed = failed_cases(program, self.tests.iter().map(|test| &test.puzzle))?;

        self.program_kills.push((program.name().into(), failed));
        Ok(())
    }

    pub(crate) fn features_covered(&self) -> usize {
        GoalCounts::by(&self.tests).features().len()
    }

    /// How many tests a faulty solver fails.
    pub(crate) fn kills(&self, solver: &str) -> usize {
        self.tests
            .iter()
            .filter(|test| test.goals.iter().any(|goal| matches!(goal, Goal::Kill(name) if *name == solver)))
            .count()
    }
}
