//! `pipefuzz export`

use std::path::{self, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use pipefuzz_generator::Profile;

use super::Exit;
use super::progress_bar::StatusLine;
use super::selection_flags::SelectionFlags;
use super::solver_flags::RunFlags;
use super::terminal::{print, remark};
use super::values::{self, FIXED_SEED, Jobs};
use crate::check::Checker;
use crate::export::formats::Format;
use crate::export::{self, License, Package, Rights, SetOptions};
use crate::outcome::Verdict;
use crate::program::ProgramSpec;
use crate::selection::Selection;
use crate::{interrupt, report};

/// Write a small, strong set of judge tests
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz export --selection 2 --format plain --out data
  pipefuzz export --format kattis --out cijevi.zip --license cc0 --kill solution.cpp")]
pub(super) struct Export {
    /// The judge's format
    #[arg(long, value_parser = values::format())]
    format: &'static dyn Format,
    /// A new or empty folder, or a new archive if it ends in .zip
    #[arg(long, value_name = "PATH")]
    out: PathBuf,
    /// The number of tests, samples included
    #[arg(long, value_name = "N", default_value_t = 50, value_parser = clap::value_parser!(u16).range(1..=1000))]
    cases: u16,
    /// The reading of the task that every test is valid under
    #[arg(long, default_value = "statement", value_parser = values::profile())]
    profile: Profile,
    /// The seed of the pool that tests are chosen from
    #[arg(long, value_name = "S", default_value_t = FIXED_SEED)]
    seed: u64,
    /// Search for a test that this program fails, and include it; repeatable
    #[arg(long, value_name = "PROGRAM")]
    kill: Vec<PathBuf>,
    /// How long to search for each program to kill
    #[arg(long, default_value = "10s", value_parser = values::duration)]
    time: Duration,
    /// Choose by coverage alone, with the faulty solvers hidden from the choice (selection 1)
    #[arg(long)]
    coverage_only: bool,
    /// The licence to record in a kattis or bapctools package. Without it, none is claimed
    #[arg(long, ignore_case = true, value_parser = values::license())]
    license: Option<License>,
    /// Who holds the rights to a kattis or bapctools package
    #[arg(long, value_name = "NAME")]
    rights_owner: Option<String>,
    #[command(flatten)]
    choice: SelectionFlags,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    running: RunFlags,
}

impl Export {
    pub(super) fn run(self) -> Result<Exit> {
        self.jobs.start()?;
        interrupt::listen()?;
        let selection = self.choice.selection();
        ensure!(!self.coverage_only || selection == Selection::One, "--coverage-only is part of selection 1 alone");
        Package::ensure_room(&self.out)?;
        let name = path::absolute(&self.out)?.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let rights = Rights { license: self.license, owner: self.rights_owner };
        let warnings = self.format.check_options(self.cases.into(), &rights, &name)?;
        let wanted =
            self.kill.iter().map(|path| ProgramSpec::Path(path.clone()).expanded()).collect::<Result<Vec<_>>>()?;
        let programs = self.running.prepare(&wanted.concat())?;

        let checker = Checker::new(self.seed, self.profile, self.time);
        let options = SetOptions {
            selection,
            seed: self.seed,
            profile: self.profile,
            count: self.cases.into(),
            coverage_only: self.coverage_only,
        };
        let mut mutants = self.choice.mutants(&self.running, &checker)?;
        let chosen = export::choose(&options, &programs, &mut mutants, &checker, &StatusLine::new())?;
        interrupt::check()?;
        self.format.package(&chosen.set, &rights)?.write(&self.out)?;
        print(report::export::for_person(&chosen, &mutants, &self.out))?;
        warnings.into_iter().for_each(remark);
        self.choice.suggest_newer();
        Ok(Exit::of_checks(&chosen.checks, |result| result.verdict() == Some(Verdict::CompileError)))
    }
}
