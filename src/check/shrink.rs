//! Making a failure smaller. `fuzz`, `check` and the library all shrink here.

use std::cell::RefCell;
use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_generator::Puzzle;

use crate::campaign::{Contestant, Failure, SmallestFailure, SolverStats};
use crate::interrupt;

/// A campaign gets this long for all of one solver's kinds of failure together.
const CAMPAIGN_SHRINK_TIME: Duration = Duration::from_secs(5);

/// The smallest failure with the same verdict found by the deadline, among the puzzles that `keep` allows.
pub(super) fn shrink(
    failure: &Failure,
    contestant: &Contestant,
    keep: impl Fn(&Puzzle) -> bool,
    deadline: Instant,
) -> Result<Failure> {
    let best = RefCell::new(Ok(failure.clone()));
    let still_fails = |puzzle: &Puzzle| {
        let tried = keep(puzzle).then(|| contestant.run(puzzle).map(|outcome| Failure::new(puzzle, &outcome)));
        match tried {
            Some(Ok(Some(smaller))) if smaller.verdict == failure.verdict => *best.borrow_mut() = Ok(smaller),
            Some(Err(error)) => *best.borrow_mut() = Err(error),
            _ => return false,
        }
        true
    };
    let go_on = || best.borrow().is_ok() && Instant::now() < deadline && !interrupt::requested();
    pipefuzz_generator::internal::shrink(failure.puzzle.clone(), still_fails, go_on);
    interrupt::check()?;
    best.into_inner()
}

/// Shrinks each failure that a campaign kept, without changing its verdict or its traits.
pub(crate) fn shrink_each_kind(stats: &mut SolverStats, contestant: &Contestant) -> Result<()> {
    let (end, kinds) = (Instant::now() + CAMPAIGN_SHRINK_TIME, stats.smallest_failures.len() as u32);
    for (SmallestFailure { failure, .. }, left) in stats.smallest_failures.iter_mut().zip((1..=kinds).rev()) {
        let deadline = Instant::now() + end.saturating_duration_since(Instant::now()) / left;
        *failure = shrink(failure, contestant, |puzzle| puzzle.traits() == failure.puzzle.traits(), deadline)?;
    }
    Ok(())
}
