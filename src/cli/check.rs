//! `pipefuzz check`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ArgMatches;
use pipefuzz_common::interrupt;
use pipefuzz_common::progress::Progress;
use pipefuzz_engine::check::{Checker, Groups};
use pipefuzz_generator::{Generator, Profile, Puzzle};
use pipefuzz_selection::Bounds;

use super::Exit;
use super::progress_bar::StatusLine;
use super::solver_flags::SolverFlags;
use super::task_flag::TaskFlag;
use super::terminal::{print, remark};
use super::values::{self, FIXED_SEED, Jobs};
use crate::report::check::{for_person, json_line, notes, overview};
use crate::report::class;
use crate::{files, test_data};

/// Say whether each program is wrong, and why, with its smallest counterexample
///
/// Programs run with your own rights. With --sandbox they are confined.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz check solution.cpp
  pipefuzz check solutions --time 2s --json
  pipefuzz check solutions --time 2s --out results
  pipefuzz check --solver faulty/never-plus --profile strict")]
pub(super) struct Check {
    /// How long to search for each program. Some thousands of fixed puzzles are run first, however long they take
    #[arg(long, default_value = "10s", value_parser = values::duration)]
    time: Duration,
    /// Which puzzles count as valid: strict allows the fewest, and loose the most
    #[arg(long, default_value = "statement", value_parser = values::profile())]
    profile: Profile,
    /// The seed of the random cases
    #[arg(long, value_name = "S", default_value_t = FIXED_SEED)]
    seed: u64,
    /// Run these puzzles first, and say whether each passes: a file, a folder of tests, or an earlier --out. Repeatable
    #[arg(long, value_name = "PATH")]
    corpus: Vec<PathBuf>,
    /// Print a line of JSON for each program
    #[arg(long)]
    json: bool,
    /// Write results.csv, report.html, and a folder of feedback for each program, to this new or empty folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The most rows or columns [default: 25, or the task's]
    #[arg(long, value_name = "N", value_parser = values::side())]
    max_side: Option<u16>,
    #[command(flatten)]
    task: TaskFlag,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    solvers: SolverFlags,
}

impl Check {
    pub(super) fn run(mut self, matches: &ArgMatches) -> Result<Exit> {
        self.jobs.start()?;
        interrupt::listen()?;
        self.out.as_deref().map_or(Ok(()), files::ensure_vacant)?;
        let task = self.task.read(matches, &mut self.solvers.running)?;
        let bounds = Bounds { max_side: self.max_side.map_or(task.bounds().max_side, usize::from), ..task.bounds() };
        Generator::new(bounds.options(0))?;
        let corpus = read_corpus(&self.corpus, bounds)?;
        let contestants = self.solvers.submissions_or_solutions(matches, &task)?;
        ensure!(!contestants.is_empty(), "name a program to check, or use --solver or --command");
        let checker = Checker::new(task.seed, bounds, self.time);
        let (mut results, mut groups) = (Vec::new(), Groups::default());
        for contestant in &contestants {
            let status = StatusLine::new();
            status.step(&format!("Checking {} ({} of {})", contestant.name(), results.len() + 1, contestants.len()));
            let mut result = checker.check_after(&corpus, contestant)?;
            if contestants.len() > 1 {
                groups.place(&mut result);
            }
            drop(status);
            if self.json {
                let message = contestant.compile_error().map(String::from);
                message.into_iter().chain(notes(&result)).for_each(|note| remark(format!("{}: {note}", result.name)));
                print(json_line(&result)?)?;
            } else {
                print(for_person(&result) + if contestants.len() > 1 { "\n" } else { "" })?;
            }
            results.push(result);
        }
        if results.len() > 1 && !self.json {
            print(overview(&results))?;
        }
        if let Some(out) = &self.out {
            class::write(out, &results)?;
            remark(format!("Wrote results.csv, report.html and each program's feedback to {}", out.display()));
        }
        Ok(Exit::of_checks(&results, |result| !result.is_ok()))
    }
}

/// Each distinct puzzle, with the name of the first file that holds it.
fn read_corpus(paths: &[PathBuf], bounds: Bounds) -> Result<Vec<(String, Puzzle)>> {
    let (mut corpus, mut seen) = (Vec::new(), std::collections::HashSet::new());
    for path in paths {
        test_data::read_corpus(path, |test| {
            let (puzzle, name) = (files::parse_puzzle(&test.input, &test.name)?, test.name);
            ensure!(
                puzzle.profile() <= bounds.profile,
                "{name} is not {}: it has {}; give --profile {}",
                bounds.profile,
                puzzle.traits(),
                puzzle.profile()
            );
            ensure!(
                bounds.admits(&puzzle),
                "{name} has a side over {} or a crossing that the task forbids; see --max-side and --task",
                bounds.max_side
            );
            corpus.extend(seen.insert(puzzle.clone()).then_some((name, puzzle)));
            Ok(())
        })?;
    }
    Ok(corpus)
}
