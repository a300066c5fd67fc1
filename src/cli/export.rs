//! `pipefuzz export`

use std::path::{self, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ArgMatches;
use pipefuzz_common::interrupt;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::Profile;

use super::Exit;
use super::mutate_flag::MutateFlag;
use super::progress_bar::StatusLine;
use super::solver_flags::RunFlags;
use super::task_flag::{TaskFlag, given};
use super::terminal::{print, remark};
use super::values::{self, FIXED_SEED, Jobs, SEARCH_TIME};
use crate::check::Checker;
use crate::class::submissions::{ProgramSpec, Roster};
use crate::judge::export::formats::{Format, Order};
use crate::judge::export::{self, Package, Programs};
use crate::judge::task::License;
use crate::report;

/// Write a small, strong set of judge tests
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz export --format plain --out data
  pipefuzz export --format kattis --out cijevi.zip --kill solution.cpp")]
pub(super) struct Export {
    /// The judge's format
    #[arg(long, value_parser = values::format())]
    format: &'static dyn Format,
    /// A new or empty folder, or a new archive if it ends in .zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The number of tests, samples included; at most 1000
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..=1000))]
    cases: u16,
    /// Which puzzles count as valid: strict allows the fewest, and loose the most
    #[arg(long, default_value = "statement", value_parser = values::profile())]
    profile: Profile,
    /// Another number gives other tests
    #[arg(long, value_name = "S", default_value_t = FIXED_SEED)]
    seed: u64,
    /// Search for a test that catches this program, and include it; repeatable
    #[arg(long, value_name = "PROGRAM")]
    kill: Vec<PathBuf>,
    /// How long to search for each program of --kill
    #[arg(long, default_value = SEARCH_TIME, value_parser = values::duration)]
    time: Duration,
    /// The licence to record in a kattis, bapctools or domjudge package. It needs --rights-owner
    #[arg(long, value_parser = values::license())]
    license: Option<License>,
    /// Who holds the rights to such a package
    #[arg(long, value_name = "NAME")]
    rights_owner: Option<String>,
    #[command(flatten)]
    task: TaskFlag,
    #[command(flatten)]
    mutate: MutateFlag,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    running: RunFlags,
}

impl Export {
    pub(super) fn run(mut self, matches: &ArgMatches) -> Result<Exit> {
        self.jobs.start()?;
        interrupt::listen()?;
        let task = self.task.read(matches, &mut self.running)?;
        ensure!(
            task.subtasks.is_empty() || given::<u16>(matches, "cases").is_none(),
            "with subtasks, `tests` in the task file takes the place of --cases"
        );
        let count = usize::from(self.cases);
        Package::ensure_room(&self.out)?;
        let out_name = &path::absolute(&self.out)?
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let mut warnings = self.format.check(&Order {
            task: &task,
            tests: count,
            out_name,
        })?;
        if self.format.standards().is_some() {
            warnings.extend(export::check_statements(&task, self.format.takes_latex())?);
        }

        let to_kill = self
            .kill
            .iter()
            .map(|path| ProgramSpec::Path(path.clone()).expanded(&Default::default()))
            .collect::<Result<Vec<_>>>()?;
        let to_kill = &self.running.programs(&Roster::joined(to_kill)?)?;
        let solutions = &self.running.solutions(&task)?;
        let checker =
            Checker::new(task.seed, task.bounds(), self.time).with_effort(values::effort());
        let mutants = &mut self.mutate.mutants(&self.running, &checker)?;
        let mut chosen = export::choose(
            &task,
            count,
            Programs {
                solutions,
                to_kill,
                mutants,
            },
            &checker,
            &StatusLine::new(),
        )?;
        if chosen.surprises().next().is_some() {
            print(
                report::export::solutions(&chosen).unwrap_or_default() + "\nNothing was written.",
            )?;
            return Ok(Exit::Finding);
        }
        let (sources, conversions) =
            export::convert(&task, self.format, &self.running.build_options()?)?;
        chosen.problem.sources = sources;
        warnings.splice(..0, conversions);
        self.format.package(&chosen.problem)?.write(&self.out)?;
        print(report::export::for_person(&chosen, mutants, &self.out))?;
        warnings.into_iter().for_each(remark);
        Ok(Exit::of_checks(&chosen.checks, |result| {
            result.verdict() == Some(Verdict::CompileError)
        }))
    }
}
