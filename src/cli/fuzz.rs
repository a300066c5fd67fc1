//! `pipefuzz fuzz`

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ArgMatches;
use pipefuzz_common::interrupt;
use pipefuzz_generator::Profile;
use pipefuzz_runner::compile::OtherInputs;

use super::case_flags::CaseFlags;
use super::progress_bar::StatusLine;
use super::solver_flags::SolverFlags;
use super::terminal::{print, remark};
use super::values::{self, Jobs};
use super::{Exit, complain};
use crate::campaign::run_folder::{InputId, RunFolder, Settings, Shard, State};
use crate::campaign::{Contestant, Tally, ensure_case_exists};
use crate::judge::task::Task;
use crate::report::run::summary;
use crate::{fuzz, solvers};

/// With no --cases or --time, a run should take seconds.
const DEFAULT_CASES: u64 = 1_000_000;
const DEFAULT_CASES_WITH_PROGRAMS: u64 = 1_000;
const DEFAULT_CELLS: u64 = 625_000_000;

/// Run many puzzles through programs and solvers, and write CSVs and a report
///
/// With no solver or program named, it runs trace-simulate and neighbor-inference.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz fuzz
  pipefuzz fuzz solution.cpp --solver brute-force --time 2s
  pipefuzz fuzz --exhaustive --rows 4 --cols 4 --profile loose
  pipefuzz fuzz --seed 1 --cases 100000 --shard 0/2 --out shard-0 --resume")]
pub(super) struct Fuzz {
    /// How many puzzles, counting all shards [default: a million, a thousand with programs, all with --exhaustive or --corpus]
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Stop after this long, such as 30s
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,
    /// Run the tests of this folder, zip or .jsonl file, or this one input, in place of generated cases
    #[arg(long, value_name = "DIR", conflicts_with_all = ["exhaustive", "rows", "cols", "shape"])]
    corpus: Option<PathBuf>,
    /// Split the work into N parts, and run only part K, counted from 0
    #[arg(long, value_name = "K/N", default_value = "0/1")]
    shard: Shard,
    /// The run folder [default: a new folder under reports/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Go on with the run in the folder, or start it if nothing was saved
    #[arg(long)]
    resume: bool,
    /// How many rows of disagreements.csv to keep for each solver
    #[arg(long, value_name = "N", default_value_t = 1000)]
    max_failures: u64,
    /// Also write cases.csv, with a row for each case and solver
    #[arg(long)]
    per_case: bool,
    /// Keep running a program even after it has been too slow three times
    #[arg(long)]
    keep_going: bool,
    /// Write the puzzle in every row of disagreements.csv, even if it has over 10,000 cells
    #[arg(long)]
    all_puzzles: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    solvers: SolverFlags,
    #[command(flatten)]
    choice: CaseFlags,
}

impl Fuzz {
    pub(super) fn run(self, matches: &ArgMatches) -> Result<Exit> {
        self.jobs.start()?;
        interrupt::listen()?;
        let is_random = self.corpus.is_none() && !self.choice.exhaustive;
        let lacks_seed = is_random && self.choice.seed.is_none();
        ensure!(
            !lacks_seed || self.shard.count == 1,
            "--shard needs --seed, so that every shard is part of one campaign"
        );
        // A corpus may hold puzzles of any profile, unless one was asked for.
        let is_bound =
            matches.value_source("profile") == Some(clap::parser::ValueSource::CommandLine);
        let widest = if is_bound {
            self.choice.profile
        } else {
            Profile::Loose
        };
        let corpus = self
            .corpus
            .as_deref()
            .map(|path| fuzz::cases_of_corpus(path, widest))
            .transpose()?;
        let generated = |seed: u64| self.choice.cases(seed);
        // Options with no puzzle are refused before anything is compiled or created.
        let mut cases = corpus
            .as_ref()
            .map_or_else(|| generated(0), |(cases, _)| Ok(cases.clone()))?;
        ensure_case_exists(&cases, self.choice.start)?;

        let mut contestants = self.solvers.programs(matches, &Task::default())?;
        if contestants.is_empty() {
            contestants.extend(solvers::FAST.map(Contestant::from_solver));
        }
        let unrunnable = fuzz::leave_out_unrunnable(
            &mut contestants,
            cases.case(0).context("there is no case")?,
        )?;
        for reason in unrunnable.iter() {
            complain(&anyhow!("{reason}"));
        }
        if contestants.is_empty() {
            return Ok(Exit::Trouble);
        }
        contestants.sort_by(|one, other| one.name().cmp(other.name()));
        let settings = self.settings(
            &contestants,
            corpus.as_ref().map(|(_, input)| input.clone()),
        )?;
        let seed = if lacks_seed {
            CaseFlags::draw_seed()
        } else {
            self.choice.seed.unwrap_or(0)
        };
        let mut fresh = State::new(seed, settings, Tally::new(&contestants));
        fresh.not_run = unrunnable;
        let mut run =
            RunFolder::find_or_create(self.out.as_deref(), fresh, self.resume, lacks_seed)?;
        if lacks_seed {
            remark(format!("seed {}", run.state.seed));
        }

        let cases = corpus.map_or_else(|| generated(run.state.seed), |(cases, _)| Ok(cases))?;
        fuzz::run(
            &mut run,
            &cases,
            &contestants,
            self.time,
            &StatusLine::new(),
        )?;
        print(summary(&run.state, &run.path))?;
        if !run.state.progress.finished {
            remark("Interrupted. The same command with --resume goes on from here.");
            return Ok(Exit::Interrupted);
        }
        Ok(Exit::of_run(&run.state))
    }

    fn settings(&self, contestants: &[Contestant], corpus: Option<InputId>) -> Result<Settings> {
        let choice = &self.choice;
        let has_programs = contestants
            .iter()
            .any(|contestant| contestant.program().is_some());
        let usual = if has_programs {
            DEFAULT_CASES_WITH_PROGRAMS
        } else {
            DEFAULT_CASES
        };
        let has_no_end = self.time.is_none() && corpus.is_none() && !choice.exhaustive;
        let input = |contestant: &Contestant| InputId {
            name: contestant.name().into(),
            arguments: contestant.arguments(),
            fingerprint: contestant
                .program()
                .map(|program| program.fingerprint.clone()),
            other_inputs: match contestant.program().map(|program| &program.other_inputs) {
                Some(OtherInputs::Known(digest)) => Some(digest.clone()),
                _ => None,
            },
        };
        Ok(Settings {
            cases: self.cases.or(has_no_end
                .then(|| usual.min(DEFAULT_CELLS / (choice.rows.1 * choice.cols.1) as u64))),
            time: self
                .time
                .map(|time| humantime::format_duration(time).to_string()),
            start: choice.start,
            rows: choice.rows.to_string(),
            cols: choice.cols.to_string(),
            profile: choice.profile.to_string(),
            shape: choice.shape.map(|shape| shape.to_string()),
            exhaustive: choice.exhaustive,
            corpus,
            shard: self.shard,
            max_failures: self.max_failures,
            per_case: self.per_case,
            keep_going: self.keep_going,
            all_puzzles: self.all_puzzles,
            program_flags: if has_programs {
                self.solvers.running.changed()?
            } else {
                Vec::new()
            },
            solvers: contestants.iter().map(input).collect(),
        })
    }
}
