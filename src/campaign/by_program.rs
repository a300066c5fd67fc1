//! Running more programs than can be kept warm. Each takes a stretch of cases in one turn, and so is started once for it.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_generator::Puzzle;
use rayon::prelude::*;

use super::tally::{CELLS_AT_ONCE, TIME_LIMITS_TOLERATED};
use super::{Batch, Contestant, Ending, Job};
use crate::outcome::{Outcome, Verdict};

const FIRST_STRETCH: usize = 64;
const LONGEST_STRETCH: usize = 4096;
/// Progress is saved only between stretches, so they grow no further once they take this long.
const STRETCH_TIME: Duration = Duration::from_secs(20);

pub(super) fn run(job: &Job, mut take: impl FnMut(&Batch) -> Result<ControlFlow<()>>) -> Result<Ending> {
    let (mut cases, mut slots) = (job.cases.clone(), job.slots.clone());
    let mut numbered = std::iter::from_fn(|| {
        let number = job.numbering.number(slots.next()?)?;
        Some((number, cases.case(number)?.clone()))
    })
    .peekable();
    let mut length = if job.deadline.is_some() { 1 } else { FIRST_STRETCH };
    while numbered.peek().is_some() {
        let (began, mut cells) = (Instant::now(), 0);
        if job.deadline.is_some_and(|deadline| began >= deadline) {
            return Ok(Ending::OutOfTime);
        }
        let next = || numbered.next_if(|_| cells < CELLS_AT_ONCE).inspect(|(_, puzzle)| cells += puzzle.cells());
        let stretch: Vec<(u64, Puzzle)> = std::iter::from_fn(next).take(length).collect();
        let outcomes = job.contestants.par_iter().with_max_len(1).map(|contestant| turn(job, contestant, &stretch));
        let mut outcomes: Vec<_> = outcomes.map(|turn| turn.map(Vec::into_iter)).collect::<Result<_>>()?;
        let mut batch = Batch::default();
        for (number, puzzle) in &stretch {
            batch.push(*number, puzzle, outcomes.iter_mut().map(|turn| Ok(turn.next().flatten())))?;
        }
        if take(&batch)?.is_break() {
            return Ok(Ending::Stopped);
        }
        let left = job.deadline.map_or(Duration::MAX, |deadline| deadline.saturating_duration_since(Instant::now()));
        let affordable = STRETCH_TIME.min(left).div_duration_f64(began.elapsed()) * stretch.len() as f64;
        let fewest = if job.deadline.is_some() { 1 } else { FIRST_STRETCH };
        length = (affordable as usize).min(8 * length).clamp(fewest, LONGEST_STRETCH);
    }
    Ok(Ending::Finished)
}

/// One contestant's outcomes. Where there are more threads than contestants, several share the stretch.
fn turn(job: &Job, contestant: &Contestant, stretch: &[(u64, Puzzle)]) -> Result<Vec<Option<Outcome>>> {
    let threads = rayon::current_num_threads().div_ceil(job.contestants.len());
    let run_share = |share: &[(u64, Puzzle)]| {
        let mut time_limits = 0;
        let run = |(_, puzzle): &(u64, Puzzle)| {
            // The tally retires it at the last of these, and would not count any later case.
            if time_limits >= TIME_LIMITS_TOLERATED && !job.keep_going {
                return Ok(None);
            }
            let outcome = job.outcome(contestant, puzzle, &AtomicBool::new(false))?;
            time_limits += u64::from(outcome.as_ref().is_some_and(|outcome| outcome.verdict == Verdict::TimeLimit));
            Ok(outcome)
        };
        share.iter().map(run).collect::<Result<Vec<_>>>()
    };
    let shares: Vec<_> = stretch.par_chunks(stretch.len().div_ceil(threads)).map(run_share).collect::<Result<_>>()?;
    Ok(shares.concat())
}
