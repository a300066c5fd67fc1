//! Grading test data that someone already has.

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
use pipefuzz_common::outcome::{SetupFault, Verdict};
use pipefuzz_common::progress::Progress;
use pipefuzz_generator::{Grid, Profile, Puzzle, read_exact, validate};

use crate::campaign::{Contestant, failed_cases};
use crate::check::{CheckResult, Checker, Conclusion};
use crate::files::test_data::{self, Survey, TestFile};
use crate::judge::mutation::Mutants;
use crate::judge::{Chooser, Goal, GoalCounts, KindScore, Test, TestSet, counterexamples};
use crate::puzzles::properties::Feature;
use crate::puzzles::{Bounds, Effort};
use crate::solvers::{Builtin, run_solver};

/// A set must catch this share of the built-in mutants. Fifty tests cannot catch them all.
pub(crate) const MUTANT_PERCENT_WANTED: u64 = 99;

pub(crate) struct Audit {
    pub(crate) bounds: Bounds,
    pub(crate) files: Vec<Graded>,
    /// What looks like test data and was not used.
    pub(crate) unread: Vec<String>,
    /// How many more names the tests have, through links.
    pub(crate) shared: u64,
    /// The positions of the files that are distinct puzzles within the bounds.
    valid: Vec<usize>,
    /// Those of them that are no larger than the judge's boards.
    tests: Vec<Test>,
    faulty: Vec<Builtin>,
    /// Making one takes seconds, so there is none if no test is valid.
    chooser: Option<Chooser>,
    pub(crate) built_in_mutants: Vec<KindScore>,
    pub(crate) mutated: Vec<Mutants>,
    /// The given programs that fail, each with the names of the tests that it fails.
    pub(crate) caught: Vec<(String, Vec<String>)>,
    /// The given programs that pass everything, and what a search found out about each.
    pub(crate) passing: Vec<CheckResult>,
}

pub(crate) struct Graded {
    pub(crate) name: String,
    pub(crate) puzzle: Option<Puzzle>,
    pub(crate) faults: Vec<String>,
    /// Most judges forgive this, so it is no fault.
    pub(crate) note: Option<&'static str>,
}

impl Audit {
    /// With no profile given, takes the widest among the tests, and at least the default unless we exported them.
    pub(crate) fn new(
        path: &Path,
        profile: Option<Profile>,
        max_side: usize,
        crossings: bool,
        seed: u64,
        effort: Effort,
    ) -> Result<Audit> {
        let mut files = Vec::new();
        let Survey {
            is_export,
            unread,
            shared,
        } = test_data::read(path, |test| {
            files.push(grade(&test, max_side));
            Ok(())
        })?;
        let floor = if is_export {
            Profile::Strict
        } else {
            Profile::default()
        };
        let profile = profile.unwrap_or_else(|| {
            files
                .iter()
                .flat_map(|file| &file.puzzle)
                .map(Puzzle::profile)
                .fold(floor, Ord::max)
        });
        let bounds = Bounds {
            profile,
            max_side,
            crossings,
        };
        let mut valid = Vec::new();
        let mut first_seen = HashMap::new();
        for (
            index,
            Graded {
                name,
                puzzle,
                faults,
                ..
            },
        ) in files.iter_mut().enumerate()
        {
            let Some(puzzle) = &*puzzle else { continue };
            let &mut (first, first_name) = first_seen.entry(puzzle).or_insert((index, &*name));
            if first != index {
                faults.push(format!("duplicate of {first_name}"));
            } else if puzzle.profile() > profile {
                faults.push(format!(
                    "invalid input: not {profile}, since it has {}",
                    puzzle.traits()
                ));
            } else if bounds.admits(puzzle) {
                valid.push(index);
            } else if (Bounds {
                crossings: true,
                ..bounds
            })
            .admits(puzzle)
            {
                faults.push("invalid input: it has a crossing, and the task has none".into());
            }
        }
        let mut audit = Audit {
            bounds,
            files,
            unread,
            shared,
            valid,
            tests: Vec::new(),
            faulty: Vec::new(),
            chooser: None,
            built_in_mutants: Vec::new(),
            mutated: Vec::new(),
            caught: Vec::new(),
            passing: Vec::new(),
        };
        if audit.has_valid_tests() {
            let small = audit
                .valid_puzzles()
                .filter(|puzzle| bounds.small().admits(puzzle));
            audit.tests = small
                .map(|puzzle| Test::new(puzzle.clone(), "given", profile))
                .collect();
            let chooser = Chooser::new(seed, bounds, effort)?;
            audit.faulty = chooser.catchable_solvers();
            audit.built_in_mutants = chooser.grade(&audit.tests);
            audit.chooser = Some(chooser);
        }
        Ok(audit)
    }

    /// With no valid test, passing them all says nothing, so nothing is graded.
    pub(crate) fn has_valid_tests(&self) -> bool {
        !self.valid.is_empty()
    }

    fn valid_puzzles(&self) -> impl Iterator<Item = &Puzzle> {
        self.valid
            .iter()
            .flat_map(|&index| &self.files[index].puzzle)
    }

    /// Runs a program on the tests. If it passes them all, a check says whether it should have.
    pub(crate) fn try_program(&mut self, program: &Contestant, checker: &Checker) -> Result<()> {
        let tests: Vec<&Puzzle> = self.valid_puzzles().collect();
        let failed = match failed_cases(program, tests.len(), |at| tests[at].clone()) {
            // The check meets the same fault, and reports it.
            Err(error) if error.is::<SetupFault>() => Vec::new(),
            failed => failed?,
        };
        if failed.is_empty() || program.compile_error().is_some() {
            self.passing.push(checker.check(program)?);
        } else {
            self.caught.push((
                program.name().into(),
                failed
                    .into_iter()
                    .map(|index| self.files[self.valid[index]].name.clone())
                    .collect(),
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
        let mut tests = Vec::new();
        for puzzle in self.valid_puzzles() {
            tests.push(Test::new(puzzle.clone(), "given", self.bounds.profile));
        }
        mutants.test(&tests, checker, progress)?;
        self.mutated.push(mutants);
        Ok(())
    }

    /// Whether the tests catch too few of the built-in mutants.
    pub(crate) fn is_weak(&self) -> bool {
        let sum =
            |count: fn(&KindScore) -> u64| self.built_in_mutants.iter().map(count).sum::<u64>();
        100 * sum(|score| score.failed) < MUTANT_PERCENT_WANTED * sum(|score| score.wrong)
    }

    /// The wrong solvers, programs and mutants of programs that pass every test.
    pub(crate) fn survivor_count(&self) -> usize {
        let programs = self
            .passing
            .iter()
            .filter(|result| result.finding().is_some())
            .count();
        self.surviving_solvers().0.len()
            + programs
            + self.mutated.iter().flat_map(Mutants::survivors).count()
    }

    pub(crate) fn fault_count(&self) -> usize {
        self.files.iter().map(|file| file.faults.len()).sum()
    }

    /// The faulty solvers that pass every test, and how many there are in all.
    pub(crate) fn surviving_solvers(&self) -> (Vec<Builtin>, usize) {
        let counts = GoalCounts::by(&self.tests);
        let fails_large = |solver: &Builtin| {
            self.valid_puzzles().any(|puzzle| {
                !self.bounds.small().admits(puzzle)
                    && run_solver(solver, puzzle).verdict != Verdict::Ok
            })
        };
        (
            self.faulty
                .iter()
                .copied()
                .filter(|solver| {
                    counts.times(Goal::Catch(solver.name)) == 0 && !fails_large(solver)
                })
                .collect(),
            self.faulty.len(),
        )
    }

    /// Each feature that our pool shows to be possible, and whether a test has it.
    pub(crate) fn coverage(&self) -> Vec<(Feature, bool)> {
        let counts = GoalCounts::by(&self.tests);
        self.chooser
            .iter()
            .flat_map(Chooser::features)
            .map(|feature| (feature, counts.times(Goal::Cover(feature)) > 0))
            .collect()
    }

    pub(crate) fn has_findings(&self) -> bool {
        let is_untested = self
            .passing
            .iter()
            .any(|result| matches!(result.conclusion, Conclusion::DoesNotCompile(_)));
        self.fault_count() > 0 || self.survivor_count() > 0 || is_untested || self.is_weak()
    }

    /// The highest number in a test's name, or else how many there are.
    pub(crate) fn last_number(&self) -> u64 {
        let number = |file: &Graded| {
            let name = file.name.rsplit('/').next()?;
            name.split(|symbol: char| !symbol.is_ascii_digit())
                .rfind(|digits| !digits.is_empty())?
                .parse::<u32>()
                .ok()
        };
        let highest = self.files.iter().filter_map(number).max().unwrap_or(0);
        u64::from(highest).max(self.files.len() as u64)
    }

    /// Few tests that together catch every wrong survivor, and enough mutants.
    pub(crate) fn closing_tests(&self) -> Result<TestSet> {
        let mut tests = counterexamples(&self.passing, self.bounds.profile);
        for mutants in &self.mutated {
            mutants.add_closing_tests(&mut tests, self.bounds.profile)?;
        }
        if let Some(chooser) = &self.chooser {
            tests.extend(
                chooser.close_holes(&[&self.tests[..], &tests].concat(), MUTANT_PERCENT_WANTED),
            );
        }
        TestSet::new(self.bounds.profile, tests)
    }
}

fn grade(file: &TestFile, max_side: usize) -> Graded {
    let mut faults = Vec::new();
    let exact = read_exact(&file.input, max_side)
        .inspect_err(|error| faults.push(format!("invalid input: {error}")));
    // A file with a mere blemish still shows what it was meant to test.
    let grid = exact.or_else(|_| Grid::read(&file.input)).ok();
    let puzzle = grid.and_then(|grid| {
        validate(grid)
            .inspect_err(|flaw| faults.push(format!("invalid input: {flaw}")))
            .ok()
    });
    if file.answer.is_none() {
        faults.push("missing answer".into());
    }
    faults.extend(puzzle.as_ref().and_then(|puzzle| file.answer_fault(puzzle)));
    Graded {
        name: file.name.clone(),
        puzzle,
        faults,
        note: file.answer_blemish(),
    }
}
