//! `pipefuzz audit`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::ArgMatches;
use pipefuzz_common::progress::Progress;
use pipefuzz_common::{interrupt, units};
use pipefuzz_generator::Profile;

use super::Exit;
use super::mutate_flag::MutateFlag;
use super::progress_bar::StatusLine;
use super::solver_flags::SolverFlags;
use super::task_flag::TaskFlag;
use super::terminal::print;
use super::values::{self, Jobs};
use crate::check::Checker;
use crate::judge::audit;
use crate::judge::export::formats::{Format, Plain};
use crate::judge::export::{Package, Problem};
use crate::judge::task::Task;
use crate::report::audit::for_person;

/// Grade tests that you already have: which are broken, what they lack, and which wrong programs pass them
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz audit tests
  pipefuzz audit tests solution.cpp --out more-tests")]
pub(super) struct Audit {
    /// A folder or zip archive of tests in any usual layout, or a .jsonl file
    dir: PathBuf,
    /// Which puzzles count as valid [default: statement, or what the tests themselves need]
    #[arg(long, value_parser = values::profile())]
    profile: Option<Profile>,
    /// Write a few more tests that catch what gets through, numbered on from yours, to a new folder or .zip
    #[arg(long, value_name = "PATH")]
    out: Option<PathBuf>,
    /// How long to search for a counterexample to each program that passes every test
    #[arg(long, default_value = "10s", value_parser = values::duration)]
    time: Duration,
    /// List everything that is missing, and not only a few examples
    #[arg(long)]
    all: bool,
    /// The most rows or columns [default: 25, or the task's]
    #[arg(long, value_name = "N", value_parser = values::side())]
    max_side: Option<u16>,
    #[command(flatten)]
    task: TaskFlag,
    #[command(flatten)]
    mutate: MutateFlag,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    solvers: SolverFlags,
}

impl Audit {
    pub(super) fn run(mut self, matches: &ArgMatches) -> Result<Exit> {
        self.jobs.start()?;
        interrupt::listen()?;
        self.out.as_deref().map_or(Ok(()), Package::ensure_room)?;
        let task = self.task.read(matches, &mut self.solvers.running)?;
        let max_side = self.max_side.map_or(task.bounds().max_side, usize::from);
        let profile = self
            .task
            .task
            .as_ref()
            .map(|_| task.profile)
            .or(self.profile);
        let status = StatusLine::new();
        status.step("Grading the tests");
        let mut audit = audit::Audit::new(
            &self.dir,
            profile,
            max_side,
            task.bounds().crossings,
            task.seed,
            values::effort(),
        )?;
        drop(status);
        if !audit.has_valid_tests() {
            return print(for_person(&audit, self.all)).map(|()| Exit::Finding);
        }
        let checker =
            Checker::new(task.seed, audit.bounds, self.time).with_effort(values::effort());
        for program in self.solvers.programs(matches, &task)? {
            let status = StatusLine::new();
            status.step(&format!("Running {}", program.name()));
            audit.try_program(&program, &checker)?;
        }
        for mutants in self.mutate.mutants(&self.solvers.running, &checker)? {
            audit.try_mutants(mutants, &checker, &StatusLine::new())?;
        }
        interrupt::check()?;

        print(for_person(&audit, self.all))?;
        if let Some(out) = &self.out {
            let original = Task::default();
            let mut closing = Problem::by_profile(&original, audit.closing_tests()?);
            closing.earlier_tests = audit.last_number();
            Plain.package(&closing)?.write(out)?;
            print(format!(
                "Wrote {} to {} to catch what gets through.",
                units::counted(closing.set.tests.len() as u64, "test"),
                out.display()
            ))?;
        }
        Ok(Exit::finding_if(audit.has_findings()).max(Exit::of_checks(&audit.passing, |_| false)))
    }
}
