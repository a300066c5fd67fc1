//! `pipefuzz audit`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::ArgMatches;
use pipefuzz_generator::Profile;

use super::Exit;
use super::progress_bar::StatusLine;
use super::selection_flags::SelectionFlags;
use super::solver_flags::SolverFlags;
use super::terminal::print;
use super::values::{self, FIXED_SEED, Jobs};
use crate::check::Checker;
use crate::export::formats::{Format, Plain};
use crate::export::{Package, Rights};
use crate::progress::Progress;
use crate::report::audit::for_person;
use crate::{audit, interrupt, units};

/// Grade existing test data: its faults, the coverage that it lacks, and the wrong solvers that pass it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz audit tests --selection 2
  pipefuzz audit tests solution.cpp --out more-tests")]
pub(super) struct Audit {
    /// A folder or zip archive of tests, in any layout that `export` writes or in the COCI naming
    dir: PathBuf,
    /// The reading of the task to grade by [default: statement, or what the tests themselves need]
    #[arg(long, value_parser = values::profile())]
    profile: Option<Profile>,
    /// Write the tests that close the holes, to a new folder or .zip
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// How long to search for a counterexample to each program that passes every test
    #[arg(long, default_value = "10s", value_parser = values::duration)]
    time: Duration,
    /// List everything that is missing, and not only a few examples
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    choice: SelectionFlags,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    solvers: SolverFlags,
}

impl Audit {
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Exit> {
        self.jobs.start()?;
        interrupt::listen()?;
        self.out.as_deref().map_or(Ok(()), Package::ensure_room)?;
        let status = StatusLine::new();
        status.step("Running the built-in mutants");
        let mut audit = audit::Audit::new(&self.dir, self.profile, self.choice.selection(), FIXED_SEED)?;
        drop(status);
        let checker = Checker::new(FIXED_SEED, audit.profile, self.time);
        for program in self.solvers.contestants(matches)? {
            let status = StatusLine::new();
            status.step(&format!("Running {}", program.name()));
            audit.try_program(&program, &checker)?;
        }
        for mutants in self.choice.mutants(&self.solvers.running, &checker)? {
            audit.try_mutants(mutants, &checker, &StatusLine::new())?;
        }
        interrupt::check()?;
        self.choice.suggest_newer();
        print(for_person(&audit, self.all))?;
        if let Some(out) = &self.out {
            let closing = audit.closing_tests()?;
            Plain.package(&closing, &Rights::default())?.write(out)?;
            print(format!(
                "Wrote {} to {} to close the holes.",
                units::counted(closing.tests.len() as u64, "test"),
                out.display()
            ))?;
        }
        Ok(Exit::finding_if(audit.has_findings()).max(Exit::of_checks(&audit.survivors, |_| false)))
    }
}
