//! A wrong program's passes and failures on the floor's puzzles, which its causes are learnt from.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::slice;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Enumerator, Puzzle};
use pipefuzz_runner::program::RunMode;

use super::trigger::Table;
use crate::campaign::{Cases, Contestant, Failure, Job};
use crate::check::floor::{ALL_UP_TO_CELLS, random_puzzles};
use crate::check::required::required_within;
use crate::puzzles::Bounds;

/// Every program gets this many puzzles. The number is then doubled, up to its `Allowance`.
const FEWEST: usize = 165;
/// Waiting for the real limit would take too long. What is shown is confirmed under that limit.
const TIME_LIMIT: Duration = Duration::from_millis(500);
/// These have no runtime to start.
const NATIVE_TIME_LIMIT: Duration = Duration::from_millis(100);
const TIME_LIMITS_RUN: usize = 3;
/// The puzzles are dealt out with this stride, so that each start of the list has some of every kind.
const STRIDE: usize = 15;

/// The puzzles, and which terms hold for each.
pub(super) struct Common {
    pub(super) puzzles: Arc<[Puzzle]>,
    pub(super) table: Table,
}

pub(super) struct Sample {
    pub(super) common: Arc<Common>,
    /// For each of the first puzzles, how the program failed it, if it did.
    pub(super) failures: Vec<Option<Failure>>,
    /// The program under the short time limit.
    hurried: Option<Contestant>,
}

/// How a program is run sets the size of its sample, and not the clock, so that its causes are the same under any load.
struct Allowance {
    puzzles: usize,
    /// A program that has used this much gets no further doubling. Few come near it.
    cpu_time: Duration,
}

impl Allowance {
    fn of(contestant: &Contestant) -> Allowance {
        let spawned = |puzzles| Allowance {
            puzzles,
            cpu_time: Duration::from_secs(10),
        };
        match contestant.program().filter(|program| !program.has_host()) {
            None => Allowance {
                puzzles: usize::MAX,
                cpu_time: Duration::from_millis(1500),
            },
            Some(program) if program.is_native() => spawned(8 * FEWEST),
            Some(_) => spawned(2 * FEWEST),
        }
    }
}

impl Common {
    /// A class shares them, so they are made once.
    fn of(bounds: Bounds) -> Result<Arc<Common>> {
        static MADE: LazyLock<Mutex<HashMap<Bounds, Arc<Common>>>> = LazyLock::new(Mutex::default);
        let mut made = MADE.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(common) = made.get(&bounds) {
            return Ok(Arc::clone(common));
        }
        let mut all = Enumerator::new(bounds.options(0))?;
        let smallest = (0..).map_while(|case| {
            all.case(case)
                .filter(|puzzle| puzzle.cells() <= ALL_UP_TO_CELLS)
                .cloned()
        });
        let rest: Vec<Puzzle> = smallest
            .filter(|puzzle| bounds.admits(puzzle))
            .chain(random_puzzles(bounds)?.iter().cloned())
            .collect();
        let dealt = (0..STRIDE).flat_map(|first| rest.iter().skip(first).step_by(STRIDE));
        let puzzles: Arc<[Puzzle]> = required_within(bounds)
            .iter()
            .chain(dealt)
            .cloned()
            .collect();
        let common = Arc::new(Common {
            table: Table::of(&puzzles),
            puzzles,
        });
        Ok(Arc::clone(made.entry(bounds).or_insert(common)))
    }
}

impl Sample {
    pub(super) fn draw(contestant: &Contestant, bounds: Bounds) -> Result<Sample> {
        let common = Common::of(bounds.small())?;
        let hurried = contestant.program().map(|program| {
            program.variant(
                program.name.clone(),
                &[],
                if program.is_native() {
                    NATIVE_TIME_LIMIT
                } else {
                    TIME_LIMIT
                },
            )
        });
        let hurried = hurried.transpose()?.flatten().map(Contestant::from_program);
        let cases = Cases::Listed(Arc::clone(&common.puzzles));
        let allowance = Allowance::of(contestant);
        let mut failures = Vec::new();
        let mut cpu_time = Duration::ZERO;
        let mut time_limits = 0;
        let mut settled = FEWEST;
        let count = allowance.puzzles.min(common.puzzles.len());
        let job = Job {
            mode: RunMode::Unconfirmed,
            slots: 0..count as u64,
            ..Job::new(
                &cases,
                slice::from_ref(hurried.as_ref().unwrap_or(contestant)),
            )
        };
        job.run(|batch| {
            Ok(batch.cases().try_for_each(|case| {
                let failure = case.failure();
                time_limits += usize::from(
                    failure
                        .as_ref()
                        .is_some_and(|failure| failure.verdict == Verdict::TimeLimit),
                );
                cpu_time += case.cpu_time();
                // A run that is stopped for its memory is never timed.
                if failure
                    .as_ref()
                    .is_some_and(|failure| failure.verdict == Verdict::MemoryLimit)
                {
                    cpu_time += TIME_LIMIT;
                }
                failures.push(failure);
                if failures.len() == 2 * settled {
                    settled *= 2;
                }
                if (failures.len() == settled && cpu_time >= allowance.cpu_time)
                    || time_limits == TIME_LIMITS_RUN
                {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            }))
        })?;
        if failures.len() < count {
            failures.truncate(settled);
        }
        log::debug!(
            "{} ran {} puzzles of the sample in {cpu_time:.1?}",
            contestant.name(),
            failures.len()
        );
        Ok(Sample {
            common,
            failures,
            hurried,
        })
    }

    /// For runs in which a time limit only means that the puzzle is of no use.
    pub(super) fn hurried<'a>(&'a self, contestant: &'a Contestant) -> &'a Contestant {
        self.hurried.as_ref().unwrap_or(contestant)
    }
}
