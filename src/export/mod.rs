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
use crate::mutation::Mutants;
use crate::progress::Progress;
use crate::selection::{Bounds, Chooser, KindScore, Selection, TestSet, puzzles};

pub(crate) struct SetOptions {
    pub(crate) selection: Selection,
    pub(crate) seed: u64,
    pub(crate) profile: Profile,
    pub(crate) count: usize,
    /// No faulty solver guides the choice.
    pub(crate) coverage_only: bool,
}

pub(crate) struct Chosen {
    pub(crate) set: TestSet,
    /// The check of each program that the set was to fail.
    pub(crate) checks: Vec<CheckResult>,
    pub(crate) built_in_mutants: Option<Vec<KindScore>>,
}

/// The set holds a counterexample to each of the programs `to_kill` that has one, and fails every wrong mutant.
pub(crate) fn choose(
    options: &SetOptions,
    to_kill: &[Contestant],
    mutants: &mut [Mutants],
    checker: &Checker,
    progress: &dyn Progress,
) -> Result<Chosen> {
    let mut checks = Vec::new();
    for program in to_kill {
        progress.step(&format!("Searching for a test that fails {}", program.name()));
        checks.push(checker.check(program)?);
    }
    let SetOptions { selection, seed, profile, count, coverage_only } = *options;
    progress.step("Choosing tests");
    let chooser = Chooser::new(selection, seed, Bounds::of(profile), coverage_only)?;
    let mut required = counterexamples(&checks, profile);
    // Making room for a survivor's test can push out the test that caught another mutant, so this repeats.
    let tests = loop {
        ensure!(
            required.len() <= count,
            "the programs and mutants to kill need {} tests; raise --cases",
            required.len()
        );
        let (tests, settled) =
            ([required.clone(), chooser.choose(&required, count - required.len())?].concat(), required.len());
        ensure!(
            tests.len() == count,
            "only {} tests add anything to the set; lower --cases, or use `generate`",
            tests.len()
        );
        for mutants in &mut *mutants {
            mutants.test(&puzzles(&tests), checker, progress)?;
            mutants.add_closing_tests(&mut required, profile)?;
        }
        if required.len() == settled {
            break tests;
        }
    };
    let built_in_mutants = chooser.grade(&tests);
    let mut set = TestSet::new(selection, profile, tests)?;
    for (program, _) in to_kill.iter().zip(&checks).filter(|(_, result)| result.is_ok() || result.finding().is_some()) {
        set.try_program(program)?;
    }
    Ok(Chosen { set, checks, built_in_mutants })
}
