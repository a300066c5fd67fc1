//! Choosing a small set of tests that wrong programs fail.

use anyhow::{Result, ensure};
use pipefuzz_generator::{Profile, Puzzle};

use super::cover::{Met, best_first, worth};
use super::pool::{Goal, Test, pool};
use crate::campaign::{Contestant, Verdict, confirm, judge_solver};
use crate::search::Inquiry;
use crate::solvers::{self, Builtin};

pub(super) const POOL_SIZE: u64 = 32_000;
/// `check` should start at once, so it makes do with less.
const OPENING_POOL_SIZE: u64 = 12_000;
const OPENING_TESTS: usize = 48;

/// From small to large.
pub(crate) struct TestSet {
    pub(crate) profile: Profile,
    pub(crate) tests: Vec<Test>,
    /// For each program that the user named, the tests that it fails.
    pub(crate) program_kills: Vec<(String, Vec<usize>)>,
}

impl TestSet {
    /// The counterexamples of `pinned` are part of the `count`. With `coverage_only`, no solver guides the choice.
    pub(crate) fn choose(
        seed: u64,
        profile: Profile,
        count: usize,
        pinned: &[Inquiry],
        coverage_only: bool,
    ) -> Result<TestSet> {
        let faulty: Vec<Builtin> = solvers::wrong_on(profile).collect();
        let mut tests = counterexamples(pinned, &faulty);
        ensure!(tests.len() <= count, "the programs to kill need {} tests; raise --cases", tests.len());
        let mut pool = pool(seed, profile, POOL_SIZE, if coverage_only { &[] } else { &faulty })?;
        pool.retain(|candidate| tests.iter().all(|test| test.puzzle != candidate.puzzle));
        let chosen = best_first(&pool, Met::by(&tests), worth).take(count - tests.len());
        tests.extend(chosen.map(|test| Test::new(test.puzzle.clone(), test.origin.clone(), &faulty)));
        ensure!(
            tests.len() == count,
            "only {} tests add anything to the set; lower --cases, or use `generate`",
            tests.len()
        );
        TestSet::new(profile, tests)
    }

    /// Orders the tests, once the validator and both fast solvers have confirmed every answer.
    pub(super) fn new(profile: Profile, mut tests: Vec<Test>) -> Result<TestSet> {
        for Test { puzzle, .. } in &tests {
            let agreed = solvers::FAST.iter().all(|solver| judge_solver(solver, puzzle).verdict == Verdict::Ok);
            ensure!(agreed && confirm(puzzle)?.profile() <= profile, "a bug in pipefuzz: it cannot confirm {puzzle:?}");
        }
        tests.sort_by_key(|test| (test.puzzle.cells(), test.puzzle.steps()));
        Ok(TestSet { profile, tests, program_kills: Vec::new() })
    }

    /// Runs a program on the set, so that the manifest can say which tests it fails. Returns how many.
    pub(crate) fn try_program(&mut self, program: &Contestant) -> Result<usize> {
        let failed = super::audit::failed_tests(program, self.tests.iter().map(|test| &test.puzzle))?;
        let count = failed.len();
        self.program_kills.push((program.name().into(), failed));
        Ok(count)
    }

    pub(crate) fn features_covered(&self) -> usize {
        Met::by(&self.tests).goals().iter().filter(|goal| matches!(goal, Goal::Cover(_))).count()
    }

    /// How many tests a faulty solver fails.
    pub(crate) fn kills(&self, solver: &str) -> usize {
        self.tests
            .iter()
            .filter(|test| test.goals.iter().any(|goal| matches!(goal, Goal::Kill(name) if *name == solver)))
            .count()
    }
}

/// A test for each distinct puzzle that these searches found.
pub(super) fn counterexamples(inquiries: &[Inquiry], faulty: &[Builtin]) -> Vec<Test> {
    let mut tests: Vec<Test> = Vec::new();
    for inquiry in inquiries {
        let puzzle = inquiry.finding.as_ref().map(|finding| &finding.failure.puzzle);
        if let Some(puzzle) = puzzle.filter(|&puzzle| tests.iter().all(|test| test.puzzle != *puzzle)) {
            tests.push(Test::new(puzzle.clone(), format!("fails {}", inquiry.name), faulty));
        }
    }
    tests
}

/// The cases that `check` gives a program early, the most telling first.
pub(crate) fn opening_set(seed: u64, profile: Profile) -> Result<Vec<Puzzle>> {
    let pool = pool(seed, profile, OPENING_POOL_SIZE, &[])?;
    Ok(best_first(&pool, Met::default(), worth).take(OPENING_TESTS).map(|test| test.puzzle.clone()).collect())
}
