//! `pipefuzz fuzz`

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ArgMatches;
use pipefuzz_common::interrupt;
use pipefuzz_generator::Profile;
use pipefuzz_runner::compile::OtherInputs;

use super::case_flags::CaseFlags;
use super::gate_flags::{Gate, GateFlags};
use super::progress_bar::StatusLine;
use super::solver_flags::{BatchFlag, SolverFlags};
use super::terminal::{print, remark};
use super::values::{self, Jobs, SEARCH_TIME, Span};
use super::{Exit, complain};
use crate::campaign::run_folder::{InputId, LeftOpen, RunFolder, Settings, Shard, State};
use crate::campaign::{Contestant, Tally, ensure_case_exists};
use crate::generate::cases_spanned;
use crate::judge::task::Task;
use crate::puzzles::Filter;
use crate::report::junit;
use crate::report::run::{json_summary, summary};
use crate::{files, fuzz, solvers};

/// With no --cases or --time, a run should take seconds.
const DEFAULT_CASES: u64 = 1_000_000;
const DEFAULT_CELLS: u64 = 625_000_000;

/// Run many puzzles through programs and solvers, and write CSVs and a report
///
/// With no solver or program named, it runs trace-simulate and neighbor-inference.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz fuzz
  pipefuzz fuzz solution.cpp --solver brute-force --time 2s
  pipefuzz fuzz solution.cpp --time 2s --fail-fast --regressions regressions --junit fuzz.xml
  pipefuzz fuzz --exhaustive --rows 4 --cols 4 --profile loose
  pipefuzz fuzz --seed 1 --cases 100000 --shard 0/2 --out shard-0 --resume")]
pub(super) struct Fuzz {
    /// How many puzzles, counting all shards [default: a million for built-in solvers, all with --exhaustive or --corpus]
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// Stop after this long, such as 30s [default: 10s with a program or a filter, unless --cases is given]
    #[arg(long, value_parser = values::duration)]
    time: Option<Duration>,
    /// Run the tests of this folder, zip or .jsonl file, or this one input, in place of generated cases
    #[arg(long, value_name = "DIR", conflicts_with_all = ["exhaustive", "rows", "cols", "shape", "steps", "crossings", "answer"])]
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
    /// Stop at the first failure, and shrink it
    #[arg(long)]
    fail_fast: bool,
    /// Print a line of JSON for each solver, with the fields of summary.csv
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gate: GateFlags,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    solvers: SolverFlags,
    #[command(flatten)]
    batch: BatchFlag,
    #[command(flatten)]
    choice: CaseFlags,
}

impl Fuzz {
    pub(super) fn run(mut self, matches: &ArgMatches) -> Result<Exit> {
        self.jobs.start()?;
        interrupt::listen()?;
        let is_random = self.corpus.is_none() && !self.choice.exhaustive;
        let lacks_seed = is_random && self.choice.seed.is_none();
        ensure!(
            !lacks_seed || self.shard.count == 1,
            "--shard needs --seed, so that every shard is part of one campaign"
        );
        ensure!(
            self.gate.regressions.is_none() || self.shard.count == 1,
            "--regressions cannot be split into shards, as one shard could add to the folder before another reads it"
        );
        self.batch.apply_to(&mut self.solvers);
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

        let filter = self.choice.filter()?;
        if !filter.is_empty() {
            cases_spanned(&cases, self.choice.start, 1, &filter)?;
        }
        let mut gate = self.gate.open(if corpus.is_some() {
            widest
        } else {
            self.choice.profile
        })?;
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
        contestants.sort_by(|one, other| one.name().cmp(other.name()));
        let settings = self.settings(
            &contestants,
            corpus.as_ref().map(|(_, input)| input.clone()),
            &filter,
            &gate,
        )?;
        let seed = if lacks_seed {
            CaseFlags::draw_seed()
        } else {
            self.choice.seed.unwrap_or(0)
        };
        let mut fresh = State::new(seed, settings, Tally::new(&contestants));
        fresh.not_run = unrunnable;
        if contestants.is_empty() {
            gate.write_junit("fuzz", || junit::of_run(&fresh, "".as_ref()))?;
            return Ok(Exit::Trouble);
        }
        let left_open = LeftOpen {
            seed: lacks_seed,
            length: self.cases.is_none() && self.time.is_none(),
        };
        let mut run =
            RunFolder::find_or_create(self.out.as_deref(), fresh, self.resume, left_open)?;
        if lacks_seed {
            remark(format!("seed {}", run.state.seed));
        }

        let cases = corpus.map_or_else(|| generated(run.state.seed), |(cases, _)| Ok(cases))?;
        fuzz::run(&mut run, cases, &filter, &contestants, &StatusLine::new())?;
        self.report(&run, &mut gate)?;
        if !run.state.progress.finished {
            remark("Interrupted. The same command with --resume goes on from here.");
            return Ok(Exit::Interrupted);
        }
        Ok(Exit::of_run(&run.state))
    }

    fn report(&self, run: &RunFolder, gate: &mut Gate) -> Result<()> {
        let solvers = &run.state.tally.solvers;
        if self.json {
            remark(summary(&run.state, &run.path));
            for stats in solvers {
                print(json_summary(stats)?)?;
            }
        } else {
            print(summary(&run.state, &run.path))?;
        }
        // An unfinished run has not shrunk its failures.
        if run.state.progress.finished {
            for kept in solvers.iter().filter_map(|stats| stats.narrowest()) {
                gate.keep(&kept.failure.puzzle)?;
            }
        }
        gate.write_junit("fuzz", || junit::of_run(&run.state, &run.path))
    }

    /// The number of cases and the time. `is_slow` says that a million cases would take too long.
    fn length(&self, is_slow: bool) -> Result<(Option<u64>, Option<Duration>)> {
        let has_end = self.cases.is_some()
            || self.time.is_some()
            || self.corpus.is_some()
            || self.choice.exhaustive;
        if has_end {
            return Ok((self.cases, self.time));
        }
        if is_slow {
            // The saved run says how long it is.
            let is_saved = self.resume && self.out.as_deref().is_some_and(State::is_saved_in);
            ensure!(
                self.shard.count == 1 || is_saved,
                "--shard needs --cases, so that the shards add up to one campaign"
            );
            return Ok((None, Some(values::duration(SEARCH_TIME)?)));
        }
        let cells = self.choice.rows.1 * self.choice.cols.1;
        Ok((Some(DEFAULT_CASES.min(DEFAULT_CELLS / cells as u64)), None))
    }

    fn settings(
        &self,
        contestants: &[Contestant],
        corpus: Option<InputId>,
        filter: &Filter,
        gate: &Gate,
    ) -> Result<Settings> {
        let choice = &self.choice;
        let has_programs = contestants
            .iter()
            .any(|contestant| contestant.program().is_some());
        let (cases, time) = self.length(has_programs || !filter.is_empty())?;
        let shown = |range: &RangeInclusive<usize>| Span(*range.start(), *range.end()).to_string();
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
            cases,
            time: time.map(|time| humantime::format_duration(time).to_string()),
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
            fail_fast: self.fail_fast,
            steps: filter.steps.as_ref().map(shown),
            crossings: filter.crossings.as_ref().map(shown),
            answer: filter
                .answers
                .as_ref()
                .map(|blocks| blocks.iter().map(ToString::to_string).collect()),
            regressions: gate
                .regressions()
                .iter()
                .map(|(_, puzzle)| files::one_line(puzzle))
                .collect(),
            program_flags: if has_programs {
                self.solvers.running.changed()?
            } else {
                Vec::new()
            },
            solvers: contestants.iter().map(input).collect(),
        })
    }
}
