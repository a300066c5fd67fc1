//! Grading test data that someone already has.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use pipefuzz_generator::internal::{JUDGE_SIDE, read_exact};
use pipefuzz_generator::{Grid, Profile, Puzzle, validate};

use crate::campaign::{Contestant, failed_cases};
use crate::check::{CheckResult, Checker, Conclusion, counterexamples};
use crate::escape::{spaced_tokens, visible};

use crate::mutation::Mutants;
use crate::outcome::SetupFault;
use crate::progress::Progress;
use crate::selection::{Bounds, Feature, Goal, GoalCounts, KindScore, Pool, Search, Selection, Test, TestSet, puzzles};
use crate::solvers::{self, Builtin};
use crate::test_data::{self, TestFile};

/// Under selection 2, a set must fail this share of the built-in mutants. Fifty tests cannot fail them all.
pub(crate) const MUTANT_PERCENT_WANTED: u64 = 99;

pub(crate) struct Audit {
    pub(crate) profile: Profile,
    pub(crate) files: Vec<Graded>,
    /// Those of the files that are puzzles of the profile.
    tests: Vec<Test>,
    faulty: Vec<Builtin>,
    pool: Pool,
    search: Search,
    pub(crate) selection: Selection,
    pub(crate) built_in_mutants: Vec<KindScore>,
    pub(crate) mutated: Vec<Mutants>,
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
    pub(crate) fn new(path: &Path, profile: Option<Profile>, selection: Selection, seed: u64) -> Result<Audit> {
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
        let search = Search::new(seed, Bounds::of(profile))?;
        let built_in_mutants = search.grade(&puzzles(&tests));
        Ok(Audit {
            profile,
            files,
            tests,
            faulty,
            pool,
            search,
            selection,
            built_in_mutants,
            mutated: Vec::new(),
            killed: Vec::new(),
            survivors: Vec::new(),
        })
    }

    /// Runs a program on the tests. If it passes them all, a check says whether it should have.
    pub(crate) fn try_program(&mut self, program: &Contestant, checker: &Checker) -> Result<()> {
        let failed = match failed_cases(program, self.tests.iter().map(|test| &test.puzzle)) {
            // The check meets the same fault, and reports it.
            Err(error) if error.is::<SetupFault>() => Vec::new(),
            failed => failed?,
        };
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

    pub(crate) fn try_mutants(
        &mut self,
        mut mutants: Mutants,
        checker: &Checker,
        progress: &dyn Progress,
    ) -> Result<()> {
        mutants.test(&puzzles(&self.tests), checker, progress)?;
        self.mutated.push(mutants);
        Ok(())
    }

    /// Whether the built-in mutants count, and the tests fail too few of them.
    pub(crate) fn is_weak(&self) -> bool {
        let sum = |count: fn(&KindScore) -> u64| self.built_in_mutants.iter().map(count).sum::<u64>();
        self.selection == Selection::Two
            && 100 * sum(|score| score.failed) < MUTANT_PERCENT_WANTED * sum(|score| score.wrong)
    }

    /// The wrong solvers, programs and mutants of programs that pass every test.
    pub(crate) fn survivor_count(&self) -> usize {
        let programs = self.survivors.iter().filter(|result| result.finding().is_some()).count();
        self.surviving_solvers().0.len() + programs + self.mutated.iter().flat_map(Mutants::survivors).count()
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
        let is_untested =
            self.survivors.iter().any(|result| matches!(result.conclusion, Conclusion::DoesNotCompile(_)));
        self.fault_count() > 0 || self.survivor_count() > 0 || is_untested || self.is_weak()
    }

    /// Few tests that together fail every wrong survivor and cover what is missing.
    pub(crate) fn closing_tests(&self) -> Result<TestSet> {
        let mut tests = counterexamples(&self.survivors, self.profile);
        for mutants in &self.mutated {
            mutants.add_closing_tests(&mut tests, self.profile)?;
        }
        if self.selection == Selection::Two {
            let closing = self.search.close_holes(&[puzzles(&self.tests), puzzles(&tests)].concat());
            closing.iter().for_each(|puzzle| Test::add_new(&mut tests, puzzle, "search", self.profile));
        }
        tests.extend(self.pool.close_holes(&[&self.tests[..], &tests].concat()).into_iter().cloned());
        TestSet::new(self.selection, self.profile, tests)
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
