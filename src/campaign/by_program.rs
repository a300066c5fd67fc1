//! Running more programs than can be kept warm. Each takes a stretch of cases in one turn, and so is started once for it.

use std::ops::ControlFlow;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_common::outcome::{Outcome, Verdict};
use pipefuzz_generator::Puzzle;
use rayon::prelude::*;

use super::tally::{CELLS_AT_ONCE, TIME_LIMITS_TOLERATED};
use super::{Batch, Contestant, Ending, Job};

const FIRST_STRETCH: usize = 64;
const LONGEST_STRETCH: usize = 4096;
/// Progress is saved only between stretches, so they grow no further once they take this long.
const STRETCH_TIME: Duration = Duration::from_secs(20);

pub(super) fn run(job: &Job, mut take: impl FnMut(&Batch) -> Result<ControlFlow<()>>) -> Result<Ending> {
    let mut cases = job.cases.clone();
    let mut slots = job.slots.clone();
    let mut numbered = std::iter::from_fn(|| {
        let number = job.numbering.number(slots.next()?)?;
        Some((number, cases.case(number)?.clone()))
    })
    .peekable();
    let mut length = if job.deadline.is_some() { 1 } else { FIRST_STRETCH };
    while numbered.peek().is_some() {
        let began = Instant::now();
        let mut cells = 0;
        if job.deadline.is_some_and(|deadline| began >= deadline) {
            return Ok(Ending::OutOfTime);
        }
        let next = || numbered.next_if(|_| cells < CELLS_AT_ONCE).inspect(|(_, puzzle)| cells += puzzle.cells());
        let stretch: Vec<(u64, Puzzle)> = std::iter::from_fn(next).take(length).collect();
        let outcomes = job.contestants.par_iter().with_max_len(1).map(|contestant| turn(job, contestant, &stretch));
        let mut batch = Batch::default();
        batch.push_turns(&stretch, outcomes.collect::<Result<_>>()?)?;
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
        // The tally retires it at the last time limit that is tolerated, and would not count any later case.
        let mut outcomes = job.turn(contestant, share, &AtomicBool::new(false), &mut |outcome| {
            time_limits += u64::from(outcome.verdict == Verdict::TimeLimit);
            job.keep_going || time_limits < TIME_LIMITS_TOLERATED
        })?;
        outcomes.resize(share.len(), None);
        anyhow::Ok(outcomes)
    };
    let shares: Vec<_> = stretch.par_chunks(stretch.len().div_ceil(threads)).map(run_share).collect::<Result<_>>()?;
    Ok(shares.concat())
}

#[cfg(test)]
mod tests {
    use std::slice;
    use std::sync::{Arc, Mutex};

    use pipefuzz_generator::{Grid, validate};
    use pipefuzz_runner::exec::fake::printing;
    use pipefuzz_runner::exec::{End, Run, Way};
    use pipefuzz_runner::program::Program;

    use super::*;
    use crate::campaign::Cases;

    /// Runs straight pipes of these widths. Returns the verdicts, and the widths that were spawned.
    fn turn_on(widths: &[usize], respond: fn(usize) -> Run) -> (Vec<Option<Verdict>>, Vec<usize>) {
        let order = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&order);
        let contestant = Contestant::from_program(Program::fake(move |input: &str, way| {
            let width = input.lines().last().unwrap().len();
            if way == Way::Spawned {
                shared.lock().unwrap().push(width);
            }
            Some(respond(width))
        }));
        let pipe = |&width: &usize| format!("1 {width}\nM-.{}Z\n", "-".repeat(width - 4));
        let puzzles = widths.iter().map(pipe).map(|text| validate(Grid::read(text.as_bytes()).unwrap()).unwrap());
        let stretch: Vec<_> = (0..).zip(puzzles).collect();
        let cases = Cases::Listed([].into());
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let job = Job::new(&cases, slice::from_ref(&contestant));
        let outcomes = one_thread.install(|| turn(&job, &contestant, &stretch)).unwrap();
        let order = order.lock().unwrap().clone();
        (outcomes.into_iter().map(|outcome| Some(outcome?.verdict)).collect(), order)
    }

    #[test]
    fn each_outcome_keeps_its_place() {
        let (verdicts, _) = turn_on(&[5, 6, 9, 8, 7], |width| printing(if width == 9 { "1 1 +" } else { "1 3 -" }));
        assert_eq!(verdicts, [Verdict::Ok, Verdict::Ok, Verdict::WrongAnswer, Verdict::Ok, Verdict::Ok].map(Some));
    }

    #[test]
    fn a_turn_ends_at_the_last_time_limit_that_counts() {
        let widths: Vec<usize> = (5..30).collect();
        let (verdicts, spawned) = turn_on(&widths, |_| Run { end: End::CpuTime, ..printing("") });
        let counted = TIME_LIMITS_TOLERATED as usize;
        assert_eq!(verdicts[..counted], vec![Some(Verdict::TimeLimit); counted]);
        assert_eq!(
            (verdicts.len(), verdicts.iter().flatten().count(), spawned),
            (25, counted, widths[..counted].to_vec())
        );
    }
}
