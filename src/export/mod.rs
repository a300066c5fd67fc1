//! The work of `export`: choosing tests, and writing them as a judge takes them.

mod contents;
pub(crate) mod formats;
mod manifest;
mod package;
mod rights;

use anyhow::{Result, ensure};
pub(crate) use package::Package;
use pipefuzz_generator::Profile;
pub(crate) use rights::{License, Rights};

use crate::campaign::Contestant;
use crate::check::{CheckResult, Checker, counterexamples};
use crate::progress::Progress;
use crate::selection::{Pool, Test, TestSet};
use crate::solvers;

pub(crate) struct SetOptions {
    pub(crate) seed: u64,
    pub(crate) profile: Profile,
    pub(crate) count: usize,
    /// No faulty solver guides the choice.
    pub(crate) coverage_only: bool,
}

/// The tests, with a counterexample to each of the programs `to_kill` that has one, and the check of each program.
pub(crate) fn choose(
    options: &SetOptions,
    to_kill: &[Contestant],
    checker: &Checker,
    progress: &dyn Progress,
) -> Result<(TestSet, Vec<CheckResult>)> {
    let mut results = Vec::new();
    for program in to_kill {
        progress.step(&format!("Searching for a test that fails {}", program.name()));
        results.push(checker.check(program)?);
    }
    let SetOptions { seed, profile, count, coverage_only } = *options;
    let mut tests = counterexamples(&results, profile);
    ensure!(tests.len() <= count, "the programs to kill need {} tests; raise --cases", tests.len());
    progress.step("Choosing tests");
    let (pool, faulty) = (Pool::new(seed, profile, coverage_only)?, solvers::wrong_on(profile).collect::<Vec<_>>());
    let chosen = pool.choose(&tests, count - tests.len());
    tests.extend(chosen.into_iter().map(|test| Test::new(test.puzzle.clone(), test.origin.clone(), &faulty)));
    ensure!(
        tests.len() == count,
        "only {} tests add anything to the set; lower --cases, or use `generate`",
        tests.len()
    );
    let mut set = TestSet::new(profile, tests)?;
    for program in to_kill.iter().filter(|program| program.compile_error().is_none()) {
        set.try_program(program)?;
    }
    Ok((set, results))
}
