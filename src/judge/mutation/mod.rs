//! Mutants of a user's right program, and which of them a set of tests lets through.

mod changes;
mod mutant_set;
mod names;
mod programs;
mod schema;
mod syntax;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use changes::Change;
pub use mutant_set::MutantSet;
use pipefuzz_common::escape::visible_path;
use pipefuzz_common::interrupt::Cleanup;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::progress::Progress;
use pipefuzz_generator::{Profile, Puzzle};
use pipefuzz_runner::compile::{BuildOptions, Language, Source};
use pipefuzz_runner::program::Program;
use programs::Builder;
use rayon::prelude::*;
use syntax::Grammar;
use tempfile::TempDir;

use crate::campaign::{Contestant, Failure};
use crate::check::{CheckResult, Checker};
use crate::judge::{Outline, Test, fewest};

/// A mutant is cut off at this many times the original's slowest start and run, and a little more for the clock's grain.
const TIME_FACTOR: u32 = 3;
const SPARE_TIME: Duration = Duration::from_millis(30);
/// The original's time is taken on this many of the hardest puzzles.
const TIMED_PUZZLES: usize = 5;
/// The original is checked for this share of the time that a program gets.
const ORIGINAL_SHARE: f64 = 0.3;
/// Each mutant that passes the tests is searched for this share of the time that a program gets.
const SEARCH_SHARE: f64 = 0.05;

pub(crate) struct Mutant {
    pub(crate) change: Change,
    pub(crate) program: Contestant,
    pub(crate) fate: Fate,
}

pub(crate) enum Fate {
    Untested,
    /// It fails this test.
    Caught(Outline),
    /// It passes the tests, and this is its counterexample.
    Survived(Failure),
    /// It passes the tests and a search.
    ProbablyEquivalent,
}

/// The mutants of one program that compile.
pub(crate) struct Mutants {
    pub(crate) name: String,
    pub(crate) all: Vec<Mutant>,
    /// Hundreds of builds that nobody will want again stay out of the cache.
    _builds: (TempDir, Cleanup),
}

pub(crate) enum Mutated<T> {
    Ready(T),
    /// The program is wrong itself, so a mutant's failure would mean nothing.
    Refused(Box<CheckResult>),
}

impl Mutants {
    pub(crate) fn of_each(
        paths: &[PathBuf],
        options: &BuildOptions,
        checker: &Checker,
        progress: &dyn Progress,
    ) -> Result<Mutated<Vec<Mutants>>> {
        let mut all = Vec::new();
        for path in paths {
            match Mutants::of(path, options, checker, progress)? {
                Mutated::Ready(mutants) => all.push(mutants),
                Mutated::Refused(result) => return Ok(Mutated::Refused(result)),
            }
        }
        Ok(Mutated::Ready(all))
    }

    pub(crate) fn of(
        path: &Path,
        options: &BuildOptions,
        checker: &Checker,
        progress: &dyn Progress,
    ) -> Result<Mutated<Mutants>> {
        let name = visible_path(path);
        let known =
            Language::of(path).and_then(|language| Some((language, Grammar::of(language)?)));
        let (language, grammar) = known.with_context(|| {
            format!("--mutate takes a C, C++, Python or Java source, and {name} is none")
        })?;
        let source = Source::read_with_project(path, &name, language)?;
        progress.step(&format!("Checking {name}"));
        let original = Contestant::from_program(Program::from_source(&source, language, options)?);
        let result = checker.with_share(ORIGINAL_SHARE).check(&original)?;
        if !result.is_ok() {
            return Ok(Mutated::Refused(result.into()));
        }
        let slowest = slowest_run(&original, &checker.hardest(TIMED_PUZZLES))?;

        let changes = changes::changes(&source.text, grammar).with_context(|| name.clone())?;
        progress.step(&format!("Compiling {} mutants of {name}", changes.len()));
        let cleanup = Cleanup::begin();
        let builds = tempfile::Builder::new()
            .prefix("pipefuzz-mutants-")
            .tempdir()
            .context("cannot create a folder for the mutants")?;
        let options = &BuildOptions {
            cache: Some(builds.path().into()),
            ..options.clone()
        };
        let builder = Builder {
            source: &source,
            language,
            grammar,
            options,
            time_limit: slowest * TIME_FACTOR + SPARE_TIME,
        };
        let programs = builder.build(&changes)?;
        let mutant = |(change, program): (Change, Option<Program>)| {
            Some(Mutant {
                change,
                program: Contestant::from_program(program?),
                fate: Fate::Untested,
            })
        };
        Ok(Mutated::Ready(Mutants {
            name,
            all: changes
                .into_iter()
                .zip(programs)
                .filter_map(mutant)
                .collect(),
            _builds: (builds, cleanup),
        }))
    }

    /// Settles each mutant's fate under these tests. What an earlier call found out is not searched for again.
    pub(crate) fn test(
        &mut self,
        tests: &[Test],
        checker: &Checker,
        progress: &dyn Progress,
    ) -> Result<()> {
        let name = &self.name;
        let count = self.all.len();
        let done = AtomicUsize::new(0);
        self.all.par_iter_mut().try_for_each(|mutant| {
            progress.step(&format!(
                "Testing mutant {} of {count} of {name}",
                done.fetch_add(1, Ordering::Relaxed) + 1
            ));
            mutant.test(tests)
        })?;
        let mut passing: Vec<&mut Mutant> = self
            .all
            .iter_mut()
            .filter(|mutant| matches!(mutant.fate, Fate::Untested))
            .collect();
        let checker = checker.with_share(SEARCH_SHARE);
        let count = passing.len();
        for (nth, mutant) in (1..).zip(&mut passing) {
            progress.step(&format!(
                "Searching for a counterexample to mutant {nth} of the {count} that pass"
            ));
            mutant.fate = checker
                .steady_failure(&mutant.program)?
                .map_or(Fate::ProbablyEquivalent, Fate::Survived);
        }
        Ok(())
    }

    pub(crate) fn survivors(&self) -> impl Iterator<Item = (&Mutant, &Failure)> {
        self.all.iter().filter_map(|mutant| {
            if let Fate::Survived(failure) = &mutant.fate {
                Some((mutant, failure))
            } else {
                None
            }
        })
    }

    /// Adds few tests that together fail every survivor.
    pub(crate) fn add_closing_tests(&self, tests: &mut Vec<Test>, profile: Profile) -> Result<()> {
        let origin = format!("fails a mutant of {}", self.name);
        for puzzle in self.closing_puzzles()?.iter() {
            Test::add_new(tests, puzzle, &origin, profile);
        }
        Ok(())
    }

    fn closing_puzzles(&self) -> Result<Vec<Puzzle>> {
        let survivors: Vec<(&Mutant, &Failure)> = self.survivors().collect();
        let mut puzzles: Vec<&Puzzle> = survivors
            .iter()
            .map(|(_, failure)| &failure.puzzle)
            .collect();
        puzzles.sort_by_cached_key(|puzzle| puzzle.grid().to_string());
        puzzles.dedup();
        let failed_by = |(mutant, own): &(&Mutant, &Failure)| {
            let fails = |&puzzle: &&Puzzle| {
                Ok(*puzzle == own.puzzle || mutant.program.run(puzzle)?.verdict != Verdict::Ok)
            };
            let failed: Result<Vec<bool>> = puzzles.iter().map(fails).collect();
            mutant.program.stop_processes();
            failed
        };
        let failed: Vec<Vec<bool>> = survivors.par_iter().map(failed_by).collect::<Result<_>>()?;
        let goals: Vec<Vec<usize>> = (0..puzzles.len())
            .map(|at| {
                (0..failed.len())
                    .filter(|&mutant| failed[mutant][at])
                    .collect()
            })
            .collect();
        Ok(fewest(
            &puzzles
                .into_iter()
                .zip(goals.iter().map(Vec::as_slice))
                .collect::<Vec<_>>(),
        ))
    }
}

/// The longest time that it takes on these puzzles, and whether it passes them all.
fn slowest_run(program: &Contestant, puzzles: &[Puzzle]) -> Result<Duration> {
    let mut slowest = 0;
    for puzzle in puzzles {
        slowest = slowest.max(program.spawn(puzzle)?.nanos);
    }
    Ok(Duration::from_nanos(slowest))
}

impl Mutant {
    fn first_failed(&self, tests: &[Test]) -> Result<Option<Outline>> {
        for test in tests {
            if self.program.run(&test.puzzle())?.verdict != Verdict::Ok {
                return Ok(Some(test.outline));
            }
        }
        Ok(None)
    }

    fn test(&mut self, tests: &[Test]) -> Result<()> {
        if let Fate::Caught(outline) = self.fate
            && tests.iter().any(|test| test.outline == outline)
        {
            return Ok(());
        }
        let mut caught_by = self.first_failed(tests)?;
        if caught_by.is_none() && self.program.passes_are_in_doubt() {
            caught_by = self.first_failed(tests)?;
        }
        self.program.stop_processes();
        match caught_by {
            Some(test) => self.fate = Fate::Caught(test),
            // The test that caught it is gone, so it needs a search like any other that passes.
            None if matches!(self.fate, Fate::Caught(_)) => self.fate = Fate::Untested,
            None => {}
        }
        Ok(())
    }
}
