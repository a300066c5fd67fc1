//! Making a failure smaller. `fuzz`, `check` and the library all shrink here.

use std::cell::Cell;
use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_common::interrupt;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Profile, Puzzle};
use pipefuzz_runner::program::RunMode;

use crate::campaign::{Contestant, Failure, SmallestFailure, SolverStats};
use crate::puzzles::required::required;

/// Shrinking runs at least this many puzzles, if it has that many to try.
const LEAST_WORK: u32 = 120;
/// A time limit costs seconds, so it counts as this many.
const TIME_LIMIT_WORK: u32 = 40;
const SMALL_CELLS: usize = 36;
/// A campaign gets this long for all of one solver's kinds of failure together.
const CAMPAIGN_SHRINK_TIME: Duration = Duration::from_secs(5);

/// The smallest failure with the same verdict among the puzzles that `keep` allows. It goes on past the deadline until
/// it has done a fixed amount of work, so that a busy machine or a spent budget still gives a small puzzle.
pub(crate) fn shrink(
    failure: &Failure,
    contestant: &Contestant,
    keep: impl Fn(&Puzzle) -> bool,
    deadline: Instant,
) -> Result<Failure> {
    shrink_keeping(
        failure,
        contestant,
        &keep,
        &|smaller| smaller.verdict == failure.verdict,
        Some(deadline),
    )
}

/// As `shrink`, among the failures that `is_alike` accepts. With no deadline it does just the fixed amount of work.
pub(crate) fn shrink_keeping(
    failure: &Failure,
    contestant: &Contestant,
    keep: &dyn Fn(&Puzzle) -> bool,
    is_alike: &dyn Fn(&Failure) -> bool,
    deadline: Option<Instant>,
) -> Result<Failure> {
    // Most tries fail, and spawning each of them would take most of the time. Only the result must be sure.
    let warm = shrink_in(
        RunMode::Unconfirmed,
        failure,
        contestant,
        keep,
        is_alike,
        deadline,
    )?;
    if warm.puzzle == failure.puzzle {
        return Ok(failure.clone());
    }
    // A time limit is met twice either way, and a program that is only being searched for loops needs no spawn.
    let again = if warm.verdict == Verdict::TimeLimit {
        contestant.run(&warm.puzzle)?
    } else {
        contestant.spawn(&warm.puzzle)?
    };
    match Failure::new(&warm.puzzle, &again) {
        Some(confirmed) if is_alike(&confirmed) => Ok(confirmed),
        _ => shrink_in(
            RunMode::Confirmed,
            failure,
            contestant,
            keep,
            is_alike,
            deadline,
        ),
    }
}

fn shrink_in(
    mode: RunMode,
    failure: &Failure,
    contestant: &Contestant,
    keep: &dyn Fn(&Puzzle) -> bool,
    is_alike: &dyn Fn(&Failure) -> bool,
    deadline: Option<Instant>,
) -> Result<Failure> {
    let mut best = Ok(failure.clone());
    let work = Cell::new(0);
    let has_broken = Cell::new(false);
    let mut still_fails = |puzzle: &Puzzle| {
        if !keep(puzzle) {
            return false;
        }
        let outcome = match contestant.run_in(mode, puzzle) {
            Ok(outcome) => outcome,
            Err(error) => {
                best = Err(error);
                has_broken.set(true);
                return true;
            }
        };
        work.set(
            work.get()
                + if outcome.verdict == Verdict::TimeLimit {
                    TIME_LIMIT_WORK
                } else {
                    1
                },
        );
        let Some(smaller) = Failure::new(puzzle, &outcome).filter(is_alike) else {
            return false;
        };
        best = Ok(smaller);
        true
    };
    let go_on = || {
        let has_time = deadline.is_some_and(|deadline| Instant::now() < deadline);
        (work.get() < LEAST_WORK || has_time) && !has_broken.get() && !interrupt::requested()
    };

    // One of the small required puzzles often fails too, which saves most of the cutting.
    let mut small = required(Profile::Statement).to_vec();
    small.retain(|puzzle| puzzle.cells() <= SMALL_CELLS.min(failure.puzzle.cells() / 2));
    small.sort_by_key(|puzzle| (puzzle.cells(), puzzle.steps()));
    let mut start = failure.puzzle.clone();
    for puzzle in small {
        if go_on() && still_fails(&puzzle) {
            start = puzzle;
            break;
        }
    }
    pipefuzz_generator::shrink(start, still_fails, go_on);
    interrupt::check()?;
    best
}

/// Shrinks each failure that a campaign kept, without changing its verdict or its traits.
pub(crate) fn shrink_each_kind(stats: &mut SolverStats, contestant: &Contestant) -> Result<()> {
    let end = Instant::now() + CAMPAIGN_SHRINK_TIME;
    let kinds = stats.smallest_failures.len() as u32;
    for (SmallestFailure { failure, .. }, left) in
        stats.smallest_failures.iter_mut().zip((1..=kinds).rev())
    {
        let deadline = Instant::now() + end.saturating_duration_since(Instant::now()) / left;
        *failure = shrink(
            failure,
            contestant,
            |puzzle| puzzle.traits() == failure.puzzle.traits(),
            deadline,
        )?;
    }
    Ok(())
}
