//! `pipefuzz export`

use std::path::{self, PathBuf};
use std::time::Duration;

use anyhow::Result;
use pipefuzz_generator::Profile;

use super::Exit;
use super::solver_flags::RunFlags;
use super::values::{self, FIXED_SEED, Jobs};
use crate::judge::{Format, Package, Rights, TestSet};
use crate::program::Wanted;
use crate::report::terminal::{print, remark, spinner};
use crate::report::{check, units};
use crate::search::Searcher;
use crate::{interrupt, solvers};

/// Write a small, strong set of judge tests
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz export --format plain --out data
  pipefuzz export --format kattis --out cijevi.zip --license cc0 --kill solution.cpp")]
pub(super) struct Export {
    /// The judge's format
    #[arg(long)]
    format: Format,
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
    /// Choose by coverage alone, with the faulty solvers hidden from the choice
    #[arg(long)]
    coverage_only: bool,
    #[command(flatten)]
    rights: Rights,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    running: RunFlags,
}

impl Export {
    pub(super) fn run(self) -> Result<Exit> {
        self.jobs.start()?;
        interrupt::listen()?;
        Package::ensure_room(&self.out)?;
        let name = path::absolute(&self.out)?.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let warnings = self.format.vet(self.cases.into(), &self.rights, &name)?;
        let wanted = self.kill.iter().map(|path| Wanted::Path(path.clone()).expanded()).collect::<Result<Vec<_>>>()?;
        let programs = self.running.prepare(&wanted.concat())?;

        let (searcher, mut exit) = (Searcher::new(self.seed, self.profile, self.time), Exit::Clean);
        let mut searched = Vec::new();
        for program in &programs {
            let _spinner = spinner(format!("Searching for a test that fails {}", program.name()));
            searched.push(searcher.inquire(program)?);
        }
        let mut set = TestSet::choose(self.seed, self.profile, self.cases.into(), &searched, self.coverage_only)?;
        for (program, inquiry) in programs.iter().zip(searched) {
            if inquiry.compile_error.is_some() {
                exit = Exit::Finding;
                print(check::for_person(&inquiry))?;
                continue;
            }
            print(match set.try_program(program)? {
                0 => format!(
                    "{}: found no test that it fails, in {}.",
                    inquiry.name,
                    check::coverage(&inquiry.covered, self.profile)
                ),
                failed => format!("{}: fails {}.", inquiry.name, units::counted(failed as u64, "test")),
            })?;
        }
        interrupt::check()?;
        self.format.package(&set, &self.rights)?.write(&self.out)?;

        let kills: Vec<usize> = solvers::wrong_on(self.profile).map(|solver| set.kills(solver.name)).collect();
        let (killed, fewest) =
            (kills.iter().filter(|&&tests| tests > 0).count(), kills.iter().filter(|&&tests| tests > 0).min());
        let tests = units::counted(self.cases.into(), &format!("{} test", self.profile));
        print(format!("Wrote {tests} to {}.", self.out.display()))?;
        print(format!(
            "They cover {} situations, and fail {killed} of {} faulty solvers, each on at least {}.",
            set.features_covered(),
            kills.len(),
            units::counted(fewest.copied().unwrap_or(0) as u64, "test")
        ))?;
        warnings.into_iter().for_each(remark);
        Ok(exit)
    }
}
