//! Running a counterexample again, to see whether chance has a part in it.

use std::ops::ControlFlow;
use std::slice;
use std::time::Duration;

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_runner::program::RunMode;

use crate::campaign::{Cases, Contestant, Failure, Job};

/// A program that passes one time in twenty passes at least once in this many, but for one chance in 2,000.
const MOST: u64 = 150;
/// A slow program gets as many as fit in this much CPU time, but no fewer than the next constant.
const CPU_TIME: Duration = Duration::from_secs(8);
const FEWEST: u64 = 20;
/// Naming more would tell nothing more.
const RESULTS_KEPT: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Reruns {
    pub(crate) count: u64,
    pub(crate) passes: u64,
    /// The other ways in which it failed.
    pub(crate) other_results: Vec<String>,
}

impl Reruns {
    pub(super) fn of(contestant: &Contestant, failure: &Failure) -> Result<Reruns> {
        // A time limit has been met twice already, and each more costs seconds.
        if failure.verdict == Verdict::TimeLimit {
            return Ok(Reruns::default());
        }
        let affordable =
            CPU_TIME.as_nanos() as u64 / contestant.spawn(&failure.puzzle)?.nanos.max(1);
        Reruns::counted(contestant, failure, affordable.clamp(FEWEST, MOST))
    }

    pub(super) fn counted(
        contestant: &Contestant,
        failure: &Failure,
        count: u64,
    ) -> Result<Reruns> {
        let cases = Cases::Listed((0..count).map(|_| failure.puzzle.clone()).collect());
        let mut reruns = Reruns::default();
        Job {
            mode: RunMode::Repeated,
            ..Job::new(&cases, slice::from_ref(contestant))
        }
        .run_until_slow(|_, again| {
            reruns.count += 1;
            reruns.passes += u64::from(again.is_none());
            let result = again.and_then(|again| match again.verdict {
                Verdict::WrongAnswer if again.evidence.got != failure.evidence.got => {
                    Some(format!("`{}`", again.evidence.got))
                }
                verdict => (verdict != failure.verdict).then(|| verdict.to_string()),
            });
            let is_new = |result: &String| {
                reruns.other_results.len() < RESULTS_KEPT && !reruns.other_results.contains(result)
            };
            reruns.other_results.extend(result.filter(is_new));
            ControlFlow::Continue(())
        })?;
        Ok(reruns)
    }

    pub(crate) fn are_alike(&self) -> bool {
        self.passes == 0 && self.other_results.is_empty()
    }
}
