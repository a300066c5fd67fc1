//! The work of `fuzz`: carrying a campaign out in its folder, from wherever it stopped.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_common::interrupt::Interrupted;
use pipefuzz_common::outcome::SetupFault;
use pipefuzz_common::progress::Progress;
use pipefuzz_generator::{Profile, Puzzle};
use rayon::prelude::*;

use crate::campaign::run_folder::{InputId, RunFolder, Settings, State, ensure_same_verdicts};
use crate::campaign::{Cases, Contestant, Job, SolverStats, case, shrink_each_kind};
use crate::files;
use crate::files::test_data;
use crate::generate::cases_spanned;
use crate::puzzles::Filter;
use crate::report::{run_files, warnings};

/// Counting further than this for the progress bar would hold up the start.
const MOST_COUNTED_AHEAD: u64 = 20_000_000;

pub(crate) trait RunProgress: Progress {
    /// The cases are about to run. `total` may be costly, so call it only to show it.
    fn start_cases(
        &self,
        state: &State,
        time_left: Option<Duration>,
        total: &dyn Fn() -> Option<u64>,
    );

    fn cases_done(&self, state: &State);
}

/// The puzzles of a folder or a file, which must all be within `profile`.
pub(crate) fn cases_of_corpus(path: &Path, profile: Profile) -> Result<(Cases, InputId)> {
    let mut puzzles = Vec::new();
    test_data::read_corpus(path, profile, |_, puzzle| {
        puzzles.push(puzzle);
        Ok(())
    })?;
    let fingerprint = Some(files::digest(
        puzzles.iter().map(|puzzle| puzzle.grid().to_string()),
    ));
    let name = files::input_name(path);
    Ok((
        Cases::Listed(puzzles.into()),
        InputId {
            arguments: vec!["--corpus".into(), name.clone()],
            name,
            fingerprint,
            other_inputs: None,
        },
    ))
}

/// Takes out the programs that cannot be run here, so that they do not end the run for the others. Returns why.
pub(crate) fn leave_out_unrunnable(
    contestants: &mut Vec<Contestant>,
    puzzle: &Puzzle,
) -> Result<Vec<String>> {
    let fault = |contestant: &Contestant| match contestant
        .program()
        .map(|program| program.probe(&case(puzzle)))
    {
        Some(Err(error)) => error
            .downcast::<SetupFault>()
            .map(|fault| Some(format!("cannot run {}: {fault}", contestant.name()))),
        _ => Ok(None),
    };
    let faults: Vec<Option<String>> = contestants
        .par_iter()
        .with_max_len(1)
        .map(fault)
        .collect::<Result<_>>()?;
    let mut has_fault = faults.iter().map(Option::is_some);
    contestants.retain(|_| has_fault.next() == Some(false));
    Ok(faults.into_iter().flatten().collect())
}

/// The cases of a run, as its saved options and the filter choose them.
struct Work<'a> {
    cases: Cases,
    filter: &'a Filter,
    /// How many case numbers the whole campaign takes, if it has an end.
    span: Option<u64>,
    time: Option<Duration>,
}

impl<'a> Work<'a> {
    fn of(options: &Settings, mut cases: Cases, filter: &'a Filter) -> Result<Work<'a>> {
        let mut span = options.cases;
        if let Some(count) = span
            && !filter.is_empty()
        {
            span = Some(cases_spanned(&cases, options.start, count, filter)?);
        }
        if !options.regressions.is_empty() {
            let lead = options
                .regressions
                .iter()
                .map(|line| files::from_one_line(line, "a saved regression"));
            cases = Cases::Led {
                lead: lead.collect::<Result<_>>()?,
                start: options.start,
                rest: cases.into(),
            };
            span = span.map(|span| span.saturating_add(options.regressions.len() as u64));
        }
        let time = options
            .time
            .as_deref()
            .map(humantime::parse_duration)
            .transpose()?;
        Ok(Work {
            cases,
            filter,
            span,
            time,
        })
    }

    /// How many cases all shards will count, if that is known or can be counted soon.
    fn total(&self, options: &Settings) -> Option<u64> {
        if !self.filter.is_empty() {
            return options.cases;
        }
        let existing = self.cases.count_up_to(MOST_COUNTED_AHEAD);
        let left = (existing < MOST_COUNTED_AHEAD).then(|| existing.saturating_sub(options.start));
        left.into_iter().chain(self.span).min()
    }
}

/// Leaves whole reports even after Ctrl-C; the run is then not marked finished.
pub(crate) fn run(
    run: &mut RunFolder,
    cases: Cases,
    filter: &Filter,
    contestants: &[Contestant],
    progress: &impl RunProgress,
) -> Result<()> {
    let work = Work::of(&run.state.options, cases, filter)?;
    let write_reports = |folder: &Path, state: &State| run_files::write(folder, folder, state);
    for (stats, contestant) in run.state.tally.solvers.iter().zip(contestants) {
        let Some(program) = contestant.program() else {
            continue;
        };
        program.follow_seed(run.state.seed);
        if stats.distrusts_hosts {
            program.distrust_hosts();
        }
    }
    if run.state.progress.cases > 0 {
        ensure_same_verdicts(run, &work.cases, filter, contestants)?;
    }
    if run.state.progress.finished {
        progress.remark("This run had finished, so no new case was run.");
        return run.conclude(true, write_reports);
    }
    for (stats, contestant) in run.state.tally.solvers.iter_mut().zip(contestants) {
        if let Some(message) = contestant.compile_error() {
            progress.remark(&format!("{} does not compile.", contestant.name()));
            stats.compile_error = Some(message.into());
        }
    }
    let worked = run_until_trusted(run, &work, contestants, progress);
    take_notes(&mut run.state, contestants);
    match worked {
        Err(error) if !error.is::<Interrupted>() => Err(error),
        _ => run.conclude(worked.is_ok(), write_reports),
    }
}

/// Runs the cases and shrinks the failures. It starts over whenever a program's warm passes turn out to be in doubt.
fn run_until_trusted(
    run: &mut RunFolder,
    work: &Work,
    contestants: &[Contestant],
    progress: &impl RunProgress,
) -> Result<()> {
    loop {
        let mut worked = run_cases(run, work, contestants, progress);
        if worked.is_ok()
            && !run
                .state
                .tally
                .solvers
                .iter()
                .zip(contestants)
                .any(is_newly_in_doubt)
        {
            worked = shrink(&mut run.state, contestants, progress);
        }
        let mut must_start_over = false;
        for (stats, contestant) in run.state.tally.solvers.iter_mut().zip(contestants) {
            if is_newly_in_doubt((stats, contestant)) {
                progress.remark(&format!(
                    "{} runs differently warm, so the cases are run again.",
                    stats.name
                ));
                stats.distrusts_hosts = true;
                must_start_over = true;
            }
        }
        if !must_start_over {
            return worked;
        }
        run.start_over()?;
        contestants.iter().for_each(Contestant::reinstate);
        worked?;
    }
}

fn is_newly_in_doubt((stats, contestant): (&SolverStats, &Contestant)) -> bool {
    !stats.distrusts_hosts && contestant.passes_are_in_doubt()
}

fn run_cases(
    run: &mut RunFolder,
    work: &Work,
    contestants: &[Contestant],
    progress: &impl RunProgress,
) -> Result<()> {
    let State {
        options,
        progress: saved,
        tally,
        ..
    } = &run.state;
    let has_failed_fast = options.fail_fast && tally.failures() > 0;
    if has_failed_fast || !tally.solvers.iter().any(|stats| stats.is_running()) {
        return Ok(());
    }
    let cases = &work.cases;
    let time = work.time;
    let numbering = options.numbering();
    let in_shard = |cases: u64| {
        cases
            .saturating_sub(options.shard.index)
            .div_ceil(options.shard.count)
    };
    let slots = saved.cases..work.span.map_or(u64::MAX, in_shard);
    let time_left = time.map(|time| time.saturating_sub(Duration::from_millis(saved.elapsed_ms)));
    progress.start_cases(&run.state, time_left, &|| work.total(options).map(in_shard));
    let keep_going = options.keep_going;
    take_notes(&mut run.state, contestants);
    let job = Job {
        numbering,
        slots,
        keep_going,
        outlasts_faults: true,
        filter: (!work.filter.is_empty()).then_some(work.filter),
        deadline: time_left.map(|time| Instant::now() + time),
        ..Job::new(cases, contestants)
    };
    let ended = job.run(|batch| {
        let flow = run.record(batch)?;
        // The case that raised the doubt may not be counted yet, and a timed run might never come back to it.
        let mut in_doubt = run
            .state
            .tally
            .solvers
            .iter()
            .zip(contestants)
            .filter(|&pair| is_newly_in_doubt(pair));
        if let Some((stats, _)) = in_doubt.next() {
            let can_stop = time.is_none() || stats.has_failed();
            return Ok(if can_stop {
                ControlFlow::Break(())
            } else {
                flow
            });
        }
        if batch.has_failure() || run.is_save_due() {
            take_notes(&mut run.state, contestants);
        }
        if run.is_save_due() {
            run.save()?;
        }
        progress.cases_done(&run.state);
        Ok(flow)
    });
    take_notes(&mut run.state, contestants);
    // After any other error the rows may not match the counts, and the last save must stand.
    if ended
        .as_ref()
        .err()
        .is_none_or(|error| error.is::<Interrupted>())
    {
        run.save()?;
    }
    ended.map(drop)
}

/// Brings the tally and the contestants up to date with each other.
fn take_notes(state: &mut State, contestants: &[Contestant]) {
    for (stats, contestant) in state.tally.solvers.iter_mut().zip(contestants) {
        if stats.cases() > 0 {
            stats.mode = stats.mode.max(Some(contestant.mode()));
        }
        if stats.is_retired {
            contestant.retire();
            contestant
                .fault()
                .inspect(|(case, reason)| stats.leave_out(*case, reason));
        }
        let Some(program) = contestant.program() else {
            continue;
        };
        let has_failed = stats.has_failed();
        if has_failed {
            for hint in program.hints() {
                stats.note(hint);
            }
        }
        for warning in program.warnings(has_failed) {
            stats.note(warnings::sentence(&warning));
        }
        if let Some(note) = program.fallback_note() {
            stats.note(note);
        }
    }
}

fn shrink(state: &mut State, contestants: &[Contestant], progress: &dyn Progress) -> Result<()> {
    state
        .tally
        .solvers
        .par_iter_mut()
        .zip(contestants)
        .with_max_len(1)
        .try_for_each(|(stats, contestant)| {
            progress.step(&format!("Shrinking the failures of {}", stats.name));
            let shrunk = shrink_each_kind(stats, contestant);
            contestant.stop_processes();
            // Its failures stand as they are if it can no longer be run.
            shrunk.or_else(|error| error.downcast::<SetupFault>().map(drop))
        })
}
