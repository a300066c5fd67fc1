//! A quick look for a loop, so that the search need not wait for the real time limit again and again.

use std::ops::ControlFlow;
use std::slice;
use std::time::Duration;

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::Enumerator;
use pipefuzz_runner::program::RunMode;

use super::cause::CELLS_OF_A_LOOP;
use super::floor::random_puzzles;
use crate::campaign::{Cases, Contestant, Failure, Job};
use crate::puzzles::Bounds;
use crate::puzzles::required::required_within;

/// After the small required puzzles come the small ones of this many others, for this much CPU time.
const RANDOM_PUZZLES: usize = 500;
const RANDOM_TIME: Duration = Duration::from_millis(150);

/// The first small puzzle on which a program under a short limit runs out of time, and how many it passed before.
pub(super) fn suspected_loop(quick: &Contestant, bounds: Bounds) -> Result<Option<(Failure, u64)>> {
    // The very smallest goes first, since few programs loop on it.
    let mut all = Enumerator::new(bounds.small().options(0))?;
    let mut puzzles = Vec::from_iter(all.case(0).cloned());
    puzzles.extend_from_slice(&required_within(bounds));
    puzzles.retain(|puzzle| puzzle.cells() <= CELLS_OF_A_LOOP && bounds.admits(puzzle));
    let first_random = puzzles.len() as u64;
    for puzzle in random_puzzles(bounds)?.iter().take(RANDOM_PUZZLES) {
        if puzzle.cells() <= CELLS_OF_A_LOOP {
            puzzles.push(puzzle.clone());
        }
    }
    let cases = Cases::Listed(puzzles.into());
    let job = Job {
        mode: RunMode::Unconfirmed,
        ..Job::new(&cases, slice::from_ref(quick))
    };
    let mut suspect = None;
    let mut passed = 0;
    let mut random_time = Duration::ZERO;
    job.run(|batch| {
        for case in batch.cases() {
            match case.failure() {
                None => passed += 1,
                // It costs no more than a pass, and a program that has another bug may loop too.
                Some(failure) if failure.verdict == Verdict::WrongAnswer => {}
                Some(failure) => {
                    // A time limit on the first puzzle may only mean that the program is slow to start.
                    if failure.verdict == Verdict::TimeLimit && case.number > 0 {
                        suspect = Some((failure, passed));
                    }
                    return Ok(ControlFlow::Break(()));
                }
            }
            if case.number >= first_random {
                random_time += case.cpu_time();
            }
            if random_time > RANDOM_TIME {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(suspect)
}
