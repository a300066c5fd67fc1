//! Grading test data that someone already has.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::path::Path;
use std::slice;

use anyhow::Result;
use pipefuzz_generator::internal::{JUDGE_SIDE, read_exact};
use pipefuzz_generator::{Grid, Profile, Puzzle, validate};

use super::cover::{Met, best_first, worth};
use super::feature::Feature;
use super::pool::{Goal, Test, pool};
use super::test_files::{self, TestFile};
use super::test_set::{POOL_SIZE, TestSet, counterexamples};
use crate::campaign::{Cases, Contestant, Job, Numbering, Standing, Tally, Verdict};
use crate::escape::{spaced_tokens, visible};
use crate::search::Inquiry;
use crate::solvers::{self, Builtin};

pub(crate) struct Audit {
    pub(crate) profile: Profile,
    pub(crate) files: Vec<Graded>,
    /// Those of the files that are puzzles of the profile.
    tests: Vec<Test>,
    faulty: Vec<Builtin>,
    pool: Vec<Test>,
    /// The given programs that fail, each with the names of the tests that it fails.
    pub(crate) killed: Vec<(String, Vec<String>)>,
    /// The given programs that pass everything, and what a search found out about each.
    pub(crate) survivors: Vec<Inquiry>,
}

pub(crate) struct Graded {
    pub(crate) name: String,
    pub(crate) puzzle: Option<Puzzle>,
    pub(crate) faults: Vec<String>,
}

impl Audit {
    /// With no profile given, takes the widest among the tests, and at least the default unless we exported them.
    pub(crate) fn new(path: &Path, profile: Option<Profile>, seed: u64) -> Result<Audit> {
        let data = test_files::read(path)?;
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
        let pool = pool(seed, profile, POOL_SIZE, &faulty)?;
        Ok(Audit { profile, files, tests, faulty, pool, killed: Vec::new(), survivors: Vec::new() })
    }

    /// Runs a program on the tests. If it passes them all, `search` says whether it should have.
    pub(crate) fn try_program(&mut self, program: &Contestant, search: impl FnOnce() -> Result<Inquiry>) -> Result<()> {
        let failed = failed_tests(program, self.tests.iter().map(|test| &test.puzzle))?;
        if failed.is_empty() || program.compile_error().is_some() {
            self.survivors.push(search()?);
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
        let met = Met::by(&self.tests);
        (
            self.faulty.iter().copied().filter(|solver| met.times(Goal::Kill(solver.name)) == 0).collect(),
            self.faulty.len(),
        )
    }

    /// Each feature that our pool shows to be possible, and whether a test has it.
    pub(crate) fn coverage(&self) -> Vec<(Feature, bool)> {
        let met = Met::by(&self.tests);
        let feature =
            |goal: Goal| if let Goal::Cover(feature) = goal { Some((feature, met.times(goal) > 0)) } else { None };
        Met::by(&self.pool).goals().into_iter().filter_map(feature).collect()
    }

    pub(crate) fn has_findings(&self) -> bool {
        let wrong_survivor = self.survivors.iter().any(|inquiry| inquiry.verdict() != Verdict::Ok);
        self.fault_count() > 0 || !self.surviving_solvers().0.is_empty() || wrong_survivor
    }

    /// As few tests as greed finds that fail every wrong survivor and cover what is missing.
    pub(crate) fn closing_tests(&self) -> Result<TestSet> {
        let mut tests = counterexamples(&self.survivors, &self.faulty);
        let first_time_only = |goal: Goal, times: u64| if times == 0 { worth(goal, 0) } else { 0 };
        let chosen = best_first(&self.pool, Met::by(self.tests.iter().chain(&tests)), first_time_only);
        tests.extend(chosen.cloned());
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

/// The positions of the puzzles that a program fails. One that keeps running out of time is not run to the end.
pub(super) fn failed_tests<'a>(program: &Contestant, puzzles: impl Iterator<Item = &'a Puzzle>) -> Result<Vec<usize>> {
    let (cases, contestants) = (&Cases::Listed(puzzles.cloned().collect()), slice::from_ref(program));
    let (mut failed, mut tally) = (Vec::new(), Tally::new(contestants));
    Job { cases, numbering: Numbering::FROM_ZERO, slots: 0..u64::MAX, contestants, deadline: None }.run(|batch| {
        for case in batch.cases() {
            tally.record(&case, |_, _| Ok(()))?;
            failed.extend(case.failed.map(|_| case.number as usize));
        }
        Ok(if tally.solvers.iter().any(Standing::is_running) {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        })
    })?;
    program.rest();
    Ok(failed)
}
