//! `pipefuzz check`

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ArgMatches;
use pipefuzz_generator::Profile;

use super::Exit;
use super::solver_flags::SolverFlags;
use super::values::{self, FIXED_SEED, Jobs};
use crate::campaign::Verdict;
use crate::interrupt;
use crate::report::check::{for_person, json_line, overview};
use crate::report::terminal::{print, remark, spinner};
use crate::search::Searcher;

/// Say whether each program is wrong, and show its smallest counterexample
///
/// Programs run with your own rights. This is not a sandbox.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz check solution.cpp
  pipefuzz check solutions --time 2s --json
  pipefuzz check --solver faulty/never-plus --profile strict")]
pub(super) struct Check {
    /// The time budget for each program, not counting its compilation
    #[arg(long, default_value = "10s", value_parser = values::duration)]
    time: Duration,
    /// The reading of the task that every puzzle is valid under
    #[arg(long, default_value = "statement", value_parser = values::profile())]
    profile: Profile,
    /// The seed of the random cases
    #[arg(long, value_name = "S", default_value_t = FIXED_SEED)]
    seed: u64,
    /// Print a line of JSON for each program
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    solvers: SolverFlags,
}

impl Check {
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Exit> {
        self.jobs.start()?;
        interrupt::listen()?;
        let contestants = self.solvers.contestants(matches)?;
        ensure!(!contestants.is_empty(), "name a program to check, or use --solver or --command");
        let searcher = Searcher::new(self.seed, self.profile, self.time);
        let mut inquiries = Vec::new();
        for contestant in &contestants {
            let spinner =
                spinner(format!("Checking {} ({} of {})", contestant.name(), inquiries.len() + 1, contestants.len()));
            let inquiry = searcher.inquire(contestant)?;
            drop(spinner);
            if self.json {
                inquiry
                    .compile_error
                    .iter()
                    .chain(&inquiry.notes)
                    .for_each(|note| remark(format!("{}: {note}", inquiry.name)));
                print(json_line(&inquiry))?;
            } else {
                print(for_person(&inquiry) + if contestants.len() > 1 { "\n" } else { "" })?;
            }
            inquiries.push(inquiry);
        }
        if inquiries.len() > 1 && !self.json {
            print(overview(&inquiries))?;
        }
        Ok(Exit::finding_if(inquiries.iter().any(|inquiry| inquiry.verdict() != Verdict::Ok)))
    }
}
