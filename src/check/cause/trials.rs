//! Running a wrong program on many puzzles, with little waiting for its time limits. Nothing here is confirmed.

use std::ops::ControlFlow;
use std::slice;
use std::time::Duration;

use anyhow::Result;
use pipefuzz_common::outcome::{Mode, Verdict};
use pipefuzz_generator::Puzzle;
use pipefuzz_runner::program::{Program, RunMode};

use crate::campaign::{Cases, Contestant, Failure, Job};
use crate::check::hurry::{hurried, short_limit, stopping_loops};

/// A loop is stopped after this many times the program's slowest other run, but no sooner than the next constant.
const USUAL_TIMES: u32 = 8;
const SHORTEST_LOOP_TIME: Duration = Duration::from_millis(3);
/// If this many runs end just in time, and at least one for so many loops, then many of the loops may have been none.
const FEWEST_CLOSE_CALLS: usize = 3;
const LOOPS_PER_CLOSE_CALL: usize = 4;

/// A list of puzzles may spend this much on time limits. A loop that the host stops by itself costs 1.
const PATIENCE: usize = 320;
/// Any other loop costs a new process, and the start of the program's runtime if it has one.
const COST_OF_A_NATIVE_LOOP: usize = 7;
const COST_OF_ANOTHER_LOOP: usize = 18;
/// For a program that may only be slow, a short limit says little, so few are waited for.
pub(super) const TIME_LIMITS_IF_SLOW: usize = 3;
/// A program that loops gets this much CPU time for a list.
const CPU_TIME_IF_LOOPING: Duration = Duration::from_secs(3);
/// When this many puzzles in a row loop, more would tell nothing new.
const LOOPS_IN_A_ROW: usize = 80;

pub(super) struct Trials<'a> {
    contestant: &'a Contestant,
    /// The program under a short time limit.
    variant: Option<Contestant>,
    /// A run that takes longer is taken for a loop.
    loop_time: Option<Duration>,
}

/// What has been spent of one list's allowance.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    patience: usize,
    cpu_time: Duration,
    loops_in_a_row: usize,
}

pub(super) fn is_time_limit(failure: &Option<Failure>) -> bool {
    failure
        .as_ref()
        .is_some_and(|failure| failure.verdict == Verdict::TimeLimit)
}

impl<'a> Trials<'a> {
    pub(super) fn under_short_limit(contestant: &'a Contestant) -> Result<Trials<'a>> {
        Ok(Trials {
            contestant,
            variant: hurried(contestant)?,
            loop_time: None,
        })
    }

    /// `slowest` is the most CPU time of any run that has ended, if one has.
    pub(super) fn stopping_loops(
        contestant: &'a Contestant,
        slowest: Option<Duration>,
    ) -> Result<Trials<'a>> {
        let most = short_limit(contestant);
        let loop_time = slowest.map_or(most, |slowest| {
            (USUAL_TIMES * slowest).clamp(SHORTEST_LOOP_TIME, most)
        });
        Ok(Trials {
            contestant,
            variant: stopping_loops(contestant, loop_time, Duration::ZERO)?,
            loop_time: Some(loop_time),
        })
    }

    pub(super) fn contestant(&self) -> &Contestant {
        self.variant.as_ref().unwrap_or(self.contestant)
    }

    /// Gives `goes_on` the failure and the CPU time of each puzzle in turn.
    pub(super) fn run_each(
        &self,
        puzzles: &[Puzzle],
        mut goes_on: impl FnMut(Option<Failure>, Duration) -> bool + Send,
    ) -> Result<()> {
        let cases = Cases::Listed(puzzles.into());
        let job = Job {
            mode: RunMode::Unconfirmed,
            keep_going: true,
            ..Job::new(&cases, slice::from_ref(self.contestant()))
        };
        job.run(|batch| {
            for case in batch.cases() {
                if !goes_on(case.failure(), case.cpu_time()) {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(())
    }

    /// The outcomes of as many of the first puzzles as the allowance pays for. The time for a loop grows if it must.
    pub(super) fn outcomes(
        &mut self,
        puzzles: &[Puzzle],
        spent: &mut Spent,
    ) -> Result<Vec<Option<Failure>>> {
        let spent_before = *spent;
        let mut outcomes = Vec::new();
        let mut loops = 0;
        let mut close_calls = Vec::new();
        let mut is_too_short = false;
        if self.can_go_on(spent) {
            self.run_each(puzzles, |failure, took| {
                spent.cpu_time += took;
                if is_time_limit(&failure) {
                    spent.patience += self.cost_of_time_limit(took);
                    spent.loops_in_a_row += 1;
                    loops += 1;
                } else {
                    spent.loops_in_a_row = 0;
                }
                if !is_time_limit(&failure) && self.is_near_loop_time(took) {
                    close_calls.push(took);
                    is_too_short =
                        close_calls.len() >= FEWEST_CLOSE_CALLS.max(loops / LOOPS_PER_CLOSE_CALL);
                }
                outcomes.push(failure);
                !is_too_short && self.can_go_on(spent)
            })?;
        }
        if !is_too_short {
            return Ok(outcomes);
        }
        *spent = spent_before;
        *self = Trials::stopping_loops(self.contestant, close_calls.into_iter().max())?;
        self.outcomes(puzzles, spent)
    }

    fn is_near_loop_time(&self, took: Duration) -> bool {
        self.loop_time
            .is_some_and(|time| time < short_limit(self.contestant) && 2 * took > time)
    }

    fn can_go_on(&self, spent: &Spent) -> bool {
        spent.patience < PATIENCE
            && spent.loops_in_a_row < LOOPS_IN_A_ROW
            && (self.loop_time.is_none() || spent.cpu_time < CPU_TIME_IF_LOOPING)
    }

    fn cost_of_time_limit(&self, took: Duration) -> usize {
        let contestant = self.contestant();
        // A case that is killed with its host is never timed.
        let is_stopped_by_host = contestant.mode() == Mode::Warm && !took.is_zero();
        if self.loop_time.is_none() {
            PATIENCE.div_ceil(TIME_LIMITS_IF_SLOW)
        } else if is_stopped_by_host {
            1
        } else if contestant.program().is_some_and(Program::is_native) {
            COST_OF_A_NATIVE_LOOP
        } else {
            COST_OF_ANOTHER_LOOP
        }
    }
}
