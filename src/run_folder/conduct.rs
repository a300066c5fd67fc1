//! Carrying a campaign out in its folder, from wherever it stopped.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{RunFolder, State};
use crate::campaign::{Cases, Contestant, Job, Numbering};
use crate::interrupt::Interrupted;
use crate::report::run::Progress;
use crate::report::terminal::{remark, spinner};

/// Counting further than this for the progress bar would hold up the start.
const MOST_COUNTED_AHEAD: u64 = 20_000_000;

/// Leaves whole reports even after Ctrl-C; the run is then not marked finished.
pub(crate) fn conduct(
    run: &mut RunFolder,
    cases: &Cases,
    contestants: &[Contestant],
    time: Option<Duration>,
) -> Result<()> {
    if run.state.progress.finished {
        return run.conclude(true);
    }
    for (standing, contestant) in run.state.tally.solvers.iter_mut().zip(contestants) {
        if let Some(message) = contestant.compile_error() {
            remark(format!("{} does not compile.", contestant.name()));
            standing.note(format!("compile-error\n{message}"));
        }
    }
    let worked = run_cases(run, cases, contestants, time).and_then(|()| shrink(&mut run.state, contestants));
    take_notes(&mut run.state, contestants);
    match worked {
        Err(error) if !error.is::<Interrupted>() => Err(error),
        _ => run.conclude(worked.is_ok()),
    }
}

fn run_cases(run: &mut RunFolder, cases: &Cases, contestants: &[Contestant], time: Option<Duration>) -> Result<()> {
    let State { options, progress, tally, .. } = &run.state;
    if !tally.solvers.iter().any(|standing| standing.is_running()) {
        return Ok(());
    }
    let numbering = Numbering { first: options.start.saturating_add(options.shard.index), stride: options.shard.count };
    let in_shard = |cases: u64| cases.saturating_sub(options.shard.index).div_ceil(options.shard.count);
    let slots = progress.cases..options.cases.map_or(u64::MAX, in_shard);
    let time_left = time.map(|time| time.saturating_sub(Duration::from_millis(progress.elapsed_ms)));
    let bar = Progress::new(&run.state, time_left, || match cases {
        Cases::Random(_) => options.cases.map(in_shard),
        _ => {
            let existing = Some(cases.count_up_to(MOST_COUNTED_AHEAD)).filter(|&count| count < MOST_COUNTED_AHEAD);
            existing
                .map(|count| count.saturating_sub(options.start))
                .into_iter()
                .chain(options.cases)
                .min()
                .map(in_shard)
        }
    });
    take_notes(&mut run.state, contestants);
    let job = Job { cases, numbering, slots, contestants, deadline: time_left.map(|time| Instant::now() + time) };
    let ended = job.run(|batch| {
        let flow = run.record(batch)?;
        if batch.cases().any(|case| case.failed.is_some()) || run.is_save_due() {
            take_notes(&mut run.state, contestants);
        }
        if run.is_save_due() {
            run.save()?;
        }
        bar.update(&run.state);
        Ok(flow)
    });
    // After any other error the rows may not match the counts, and the last save must stand.
    if ended.as_ref().err().is_none_or(|error| error.is::<Interrupted>()) {
        run.save()?;
    }
    ended.map(drop)
}

/// Brings the standings and the contestants up to date with each other.
fn take_notes(state: &mut State, contestants: &[Contestant]) {
    for (standing, contestant) in state.tally.solvers.iter_mut().zip(contestants) {
        if standing.is_retired() {
            contestant.retire();
        }
        let notes = contestant.program().map(|program| program.notes(standing.failures() > 0));
        notes.into_iter().flatten().for_each(|note| standing.note(note));
    }
}

fn shrink(state: &mut State, contestants: &[Contestant]) -> Result<()> {
    for (standing, contestant) in state.tally.solvers.iter_mut().zip(contestants) {
        let _spinner = spinner(format!("Shrinking the failures of {}", standing.name));
        standing.shrink(contestant)?;
        contestant.rest();
    }
    Ok(())
}
