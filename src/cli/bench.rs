//! `pipefuzz bench`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ArgMatches;
use pipefuzz_common::interrupt;
use pipefuzz_common::progress::Progress;
use pipefuzz_generator::Shape;

use super::Exit;
use super::progress_bar::StatusLine;
use super::solver_flags::{BatchFlag, SolverFlags};
use super::terminal::print;
use super::values::{self, FIXED_SEED};
use crate::bench::{self, Baseline, Judgement, Plan, Results, SolverTimes, USUAL_SHAPES};
use crate::campaign::Contestant;
use crate::judge::task::Task;
use crate::{files, report, solvers};

/// Say which solver is faster, and how each one's time grows with the board
///
/// With no solver or program named, it compares trace-simulate and neighbor-inference.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz bench solution.cpp --solver trace-simulate --time 1s
  pipefuzz bench --max-side 60 --time 1s --out before
  pipefuzz bench --max-side 60 --time 1s --baseline before")]
pub(super) struct Bench {
    /// The side of the largest boards
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = values::side())]
    max_side: u16,
    /// A family of routes; repeatable [default: serpentine, weave and zigzag]
    #[arg(long, value_name = "NAME", value_parser = values::shape())]
    shape: Vec<Shape>,
    /// About how long to time each solver
    #[arg(long, default_value = "10s", value_parser = values::duration)]
    time: Duration,
    /// A number that fixes the puzzles
    #[arg(long, value_name = "S", default_value_t = FIXED_SEED)]
    seed: u64,
    /// The folder of an earlier run. A solver that is clearly slower than it was there is a finding
    #[arg(long, value_name = "DIR")]
    baseline: Option<PathBuf>,
    /// Write bench.csv, growth.csv and report.html to this new or empty folder [default: a new folder under reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    solvers: SolverFlags,
    #[command(flatten)]
    batch: BatchFlag,
}

impl Bench {
    pub(super) fn run(mut self, matches: &ArgMatches) -> Result<Exit> {
        interrupt::listen()?;
        self.out.as_deref().map_or(Ok(()), files::ensure_vacant)?;
        self.batch.apply_to(&mut self.solvers);
        let shapes = if self.shape.is_empty() {
            &USUAL_SHAPES
        } else {
            &self.shape[..]
        };
        let status = StatusLine::new();
        status.step("Making the puzzles");
        let plan = Plan::new(self.seed, shapes, self.max_side.into())?;
        drop(status);
        let baseline = self
            .baseline
            .as_deref()
            .map(|folder| Baseline::read(folder, &plan))
            .transpose()?;
        let mut contestants = self.solvers.programs(matches, &Task::default())?;
        if contestants.is_empty() {
            contestants.extend(solvers::FAST.map(Contestant::from_solver));
        }
        if let Some(baseline) = &baseline {
            ensure!(
                contestants
                    .iter()
                    .any(|contestant| baseline.has(contestant.name())),
                "the baseline has none of these solvers; name each as it was named then, or use --command with --name"
            );
        }
        let limit = self.solvers.running.build_options()?.limits.time;
        let results = bench::run(&plan, &contestants, self.time, limit, &StatusLine::new())?;
        let judgements = baseline
            .map(|baseline| baseline.judge(&results))
            .unwrap_or_default();
        let folder = self.write(&results, &judgements)?;
        print(report::bench::for_person(&results, &judgements, &folder))?;
        if results.solvers.iter().any(|solver| solver.fault.is_some()) {
            return Ok(Exit::Trouble);
        }
        Ok(Exit::finding_if(
            results.solvers.iter().any(SolverTimes::is_wrong)
                || judgements.iter().any(Judgement::is_slower),
        ))
    }

    fn write(&self, results: &Results, judgements: &[Judgement]) -> Result<PathBuf> {
        let out = self
            .out
            .clone()
            .map_or_else(files::new_default_folder, Ok)?;
        files::build_folder(&out, |folder| {
            for (name, contents) in bench::FILES.iter().zip(bench::files(results)?) {
                files::write(&folder.join(name), contents)?;
            }
            files::write(
                &folder.join("report.html"),
                report::bench::page(results, judgements),
            )
        })?;
        Ok(out)
    }
}
