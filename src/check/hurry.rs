//! Running a program under a short time limit, where waiting for the real one would take too long.

use std::time::Duration;

use anyhow::Result;
use pipefuzz_runner::program::{Program, RunMode};

use crate::campaign::{Contestant, Failure};

pub(super) const SHORT_LIMIT: Duration = Duration::from_millis(500);
/// These have no runtime to start.
const NATIVE_SHORT_LIMIT: Duration = Duration::from_millis(100);
/// We cannot see from outside that a program has passed a shorter limit.
const SHORTEST_LIMIT: Duration = Duration::from_millis(20);
/// A host gets the time to stop a loop by itself, before it is killed with it.
const LIMIT_PER_LOOP_TIME: u32 = 2;

pub(super) fn short_limit(contestant: &Contestant) -> Duration {
    if contestant.program().is_some_and(Program::is_native) {
        NATIVE_SHORT_LIMIT
    } else {
        SHORT_LIMIT
    }
}

/// The program under the short limit. A built-in solver has no limit.
pub(super) fn hurried(contestant: &Contestant) -> Result<Option<Contestant>> {
    let Some(program) = contestant.program() else {
        return Ok(None);
    };
    let variant = program.variant(program.name.clone(), &[], short_limit(contestant))?;
    Ok(variant.map(Contestant::from_program))
}

/// The program with a host that stops it after `loop_time`, where it can. Its time limits are never confirmed.
pub(super) fn stopping_loops(
    contestant: &Contestant,
    loop_time: Duration,
    least_limit: Duration,
) -> Result<Option<Contestant>> {
    let Some(program) = contestant.program() else {
        return Ok(None);
    };
    let limit = (LIMIT_PER_LOOP_TIME * loop_time)
        .max(least_limit)
        .clamp(SHORTEST_LIMIT, short_limit(contestant));
    let variant = program.stopping_loops(loop_time, limit)?;
    Ok(variant.map(Contestant::from_program))
}

/// The program for finding and shrinking a loop, while its usual time is not known.
pub(super) fn for_seeking_loops(contestant: &Contestant) -> Result<Option<Contestant>> {
    let limit = short_limit(contestant);
    stopping_loops(contestant, limit / 5, limit)
}

/// A failure under a short limit, as a spawn has it under the real one, if it still is one. It waits for a time limit
/// only once, which is enough for a program that is known to be wrong.
pub(super) fn at_full_limit(contestant: &Contestant, failure: &Failure) -> Result<Option<Failure>> {
    let outcome = contestant.run_in(RunMode::SpawnedOnce, &failure.puzzle)?;
    let again = Failure::new(&failure.puzzle, &outcome);
    Ok(again.filter(|again| again.verdict == failure.verdict))
}
