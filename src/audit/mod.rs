//! Grading test data that someone already has.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use pipefuzz_generator::internal::{JUDGE_SIDE, read_exact};
use pipefuzz_generator::{Grid, Profile, Puzzle, validate};

use crate::campaign::{Contestant, failed_cases};
use crate::check::{CheckResult, Checker, counterexamples};
use crate::escape::{spaced_tokens, visible};
use crate::outcome::Verdict;
use crate::selection::{Feature, Goal, GoalCounts, Pool, Test, TestSet};
use crate::solvers::{self, Builtin};
use crate::test_data::{self, TestFile};

pub(crate) struct Audit {
    pub(crate) profile: Profile,
    pub(crate) files: Vec<Graded>,
    /// Those of the files that are puzzles of the profile.
    tests: Vec<Test>,
    faulty: Vec<Builtin>,
    pool: Pool,
    /// The given programs that fail, each with the names of the tests that it fails.
    pub(crate) killed: Vec<(String, Vec<String>)>,
    /// The given programs that pass everything, and what a search found out about each.
    pub(crate) survivors: Vec<CheckResult>,
}

pub(crate) struct Graded {
    pub(crate) name: String,
    pub(crate) puzzle: Option<Puzzle>,
    pub(crate) faults: Vec<String>,
}

impl Audit {
    /// With no profile given, takes the widest among the tests, and at least the default unless we exported them.
    pub(crate) fn new(path: &Path, profile: Option<Profile>, seed: u64) -> Result<Audit> {
        let data = test_data::read(path)?;
        let mut files: Vec<Graded> = data.tests.iter().map(grade).collect();
        let floor = if data.is_export { Profile::Strict } else { Profile::default() };
        let profile = profile
            .unwrap_or_else(|| files.iter().flat_map(|file| &file.puzzle).map(Puzzle::profile).fold(floor, Ord::max));
        let faulty: Vec<Builtin> = solvers::wrong_on(profile).collect();
        let (mut tests, mut first_seen) = (Vec::new(), HashMap::new());
        for Graded { name, puzzle, faults } in &mut files {
            let Some(puzzle) = puzzle else { continue };
            let first = first_seen.entry(puzzle.clone()).or_insert(name.clone());
            if first != name {
                faults.push(format!("duplicate of {first}"));
            } else if puzzle.profile() > profile {
                faults.push(format!("invalid input: not {profile}, since it has {}", puzzle.traits()));
            } else if puzzle.grid().rows().max(puzzle.grid().cols()) <= JUDGE_SIDE {
                tests.push(Test::new(puzzle.clone(), name.clone(), &faulty));
            }
        }
        let pool = Pool::new(seed, profile, false)?;
        Ok(Audit { profile, files, tests, faulty, pool, killed: Vec::new(), survivors: Vec::new() })
    }

    /// Runs a program on the tests. If it passes them all, a check says whether it should have.
    pub(crate) fn try_program(&mut self, program: &Contestant, checker: &Checker) -> Result<()> {
        let failed = failed_cases(program, self.tests.iter().map(|test| &test.puzzle))?;
        if failed.is_empty() || program.compile_error().is_some() {
            self.survivors.push(checker.check(program)?);
        } else {
            self.killed.push((
                program.name().into(),
                failed.into_iter().map(|index| self.tests[index].origin.clone()).collect(),
            ));
        }
        Ok(())
    }

    pub(crate) fn fault_count(&self) -> usize {
        self.files.iter().map(|file| file.faults.len()).sum()
    }

    /// The faulty solvers that pass every test, and how many there are in all.
    pub(crate) fn surviving_solvers(&self) -> (Vec<Builtin>, usize) {
        let counts = GoalCounts::by(&self.tests);
        (
            self.faulty.iter().copied().filter(|solver| counts.times(Goal::Kill(solver.name)) == 0).collect(),
            self.faulty.len(),
        )
    }

    /// Each feature that our pool shows to be possible, and whether a test has it.
    pub(crate) fn coverage(&self) -> Vec<(Feature, bool)> {
        let counts = GoalCounts::by(&self.tests);
        self.pool.features().into_iter().map(|feature| (feature, counts.times(Goal::Cover(feature)) > 0)).collect()
    }

    pub(crate) fn has_findings(&self) -> bool {
        let wrong_survivor = self.survivors.iter().any(|result| result.verdict() != Verdict::Ok);
        self.fault_count() > 0 || !self.surviving_solvers().0.is_empty() || wrong_survivor
    }

    /// Few tests that together fail every wrong survivor and cover what is missing.
    pub(crate) fn closing_tests(&self) -> Result<TestSet> {
        let mut tests = counterexamples(&self.survivors, self.profile);
        tests.extend(self.pool.close_holes(&[&self.tests[..], &tests].concat()).into_iter().cloned());
        TestSet::new(self.profile, tests)
    }
}

fn grade(file: &TestFile) -> Graded {
    let mut faults = Vec::new();
    let exact = read_exact(&file.input, JUDGE_SIDE).inspect_err(|error| faults.push(format!("invalid input: {error}")));
    // A file with a mere blemish still shows what it was meant to test.
    let grid = exact.or_else(|_| Grid::read(&file.input)).ok();
    let puzzle =
        grid.and_then(|grid| validate(grid).inspect_err(|flaw| faults.push(format!("invalid input: {flaw}"))).ok());
    match (&puzzle, &file.answer) {
        (_, None) => faults.push("missing answer".into()),
        (Some(puzzle), Some(answer)) => {
            let given = visible(&spaced_tokens(answer, 8), false);
            if given != puzzle.answer().to_string() {
                faults.push(format!(
                    "wrong answer: the file says `{given:.60}`, and the answer is `{}`",
                    puzzle.answer()
                ));
            }
        }
        (None, Some(_)) => {}
    }
    Graded { name: file.name.clone(), puzzle, faults }
}
