//! Running a program under a short time limit, where waiting for the real one would take too long.

use std::time::Duration;

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_runner::program::RunMode;

use crate::campaign::{Contestant, Failure};

pub(super) const SHORT_LIMIT: Duration = Duration::from_millis(500);
/// These have no runtime to start.
const NATIVE_SHORT_LIMIT: Duration = Duration::from_millis(100);

/// The program under the short limit, or under `most` if that is shorter. A built-in solver has no limit.
pub(super) fn hurried(contestant: &Contestant, most: Duration) -> Result<Option<Contestant>> {
    let Some(program) = contestant.program() else {
        return Ok(None);
    };
    let limit = if program.is_native() {
        NATIVE_SHORT_LIMIT
    } else {
        SHORT_LIMIT
    };
    let variant = program.variant(program.name.clone(), &[], limit.min(most))?;
    Ok(variant.map(Contestant::from_program))
}

/// A failure of a spawn under a short limit, as it is under the real one, if it still is one.
pub(super) fn at_full_limit(contestant: &Contestant, failure: &Failure) -> Result<Option<Failure>> {
    // Spawns have run out of time on it twice already, so one long wait is enough.
    let mode = if failure.verdict == Verdict::TimeLimit {
        RunMode::Unconfirmed
    } else {
        RunMode::Spawned
    };
    let again = Failure::new(&failure.puzzle, &contestant.run_in(mode, &failure.puzzle)?);
    Ok(again.filter(|again| again.verdict == failure.verdict))
}
