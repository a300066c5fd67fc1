//! Running a program on one case. Only a plain spawn can fail a program; a warm run can only pass it.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result, bail};
use pipefuzz_generator::Puzzle;

use super::spot_check::WarmState;
use super::verdict::outcome;
use crate::exec::{Attempt, Executor, Launch, Request, StartExecutor};
use crate::outcome::{Outcome, Verdict};

pub(super) struct Runner {
    name: String,
    pub(super) launch: Launch,
    start_executor: StartExecutor,
    idle_executors: Mutex<Vec<Box<dyn Executor>>>,
    warm_state: Mutex<WarmState>,
}

/// One case, and the executor that runs it.
struct Trial<'a> {
    runner: &'a Runner,
    executor: Box<dyn Executor>,
    puzzle: &'a Puzzle,
    cancel: &'a AtomicBool,
}

impl Runner {
    pub(super) fn new(name: &str, launch: Launch, start_executor: StartExecutor) -> Runner {
        Runner {
            name: name.into(),
            launch,
            start_executor,
            idle_executors: Mutex::default(),
            warm_state: Mutex::default(),
        }
    }

    pub(super) fn run(&self, puzzle: &Puzzle, cancel: &AtomicBool) -> Result<Outcome> {
        self.with_trial(puzzle, cancel, |trial| trial.run())
    }

    pub(super) fn spawn(&self, puzzle: &Puzzle, cancel: &AtomicBool) -> Result<Outcome> {
        self.with_trial(puzzle, cancel, |trial| trial.spawn(false))
    }

    fn with_trial(
        &self,
        puzzle: &Puzzle,
        cancel: &AtomicBool,
        run: fn(&mut Trial) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let idle = self.executors().pop();
        let executor = idle.map_or_else(|| (self.start_executor)(&self.launch), Ok)?;
        let mut trial = Trial { runner: self, executor, puzzle, cancel };
        let outcome = run(&mut trial).with_context(|| format!("cannot run {}", self.name))?;
        self.executors().push(trial.executor);
        Ok(outcome)
    }

    pub(super) fn stop_processes(&self) {
        self.executors().clear();
    }

    pub(super) fn warm_state(&self) -> MutexGuard<'_, WarmState> {
        self.warm_state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn executors(&self) -> MutexGuard<'_, Vec<Box<dyn Executor>>> {
        self.idle_executors.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Trial<'_> {
    fn run(&mut self) -> Result<Outcome> {
        let (runner, began) = (self.runner, Instant::now());
        if runner.launch.warm.is_none() || runner.warm_state().has_fallen_back() {
            return self.spawn(false);
        }
        let run = match self.attempt(true)? {
            Attempt::Ran(run) => run,
            Attempt::NoHost(reason) => {
                runner.warm_state().fall_back(reason, false);
                return self.spawn(false);
            }
        };
        let (limits, steps) = (runner.launch.limits, self.puzzle.steps());
        let warm = outcome(&run, limits, self.puzzle);
        // A warm run leaves out the start-up, which could tip a case that is near a limit over it.
        let needs_spawn = warm.verdict != Verdict::Ok || 2 * run.cpu > limits.time || 2 * run.memory > limits.memory;
        if !needs_spawn && !runner.warm_state().wants_spot_check(steps, began.elapsed()) {
            return Ok(warm);
        }
        let began = Instant::now();
        let plain = self.spawn(warm.verdict == Verdict::TimeLimit)?;
        if !needs_spawn {
            log::debug!("spot check of {} on a route of {steps} steps: {}", runner.name, plain.verdict);
            runner.warm_state().spot_checked(steps, began.elapsed());
        }
        if plain.verdict != warm.verdict {
            let reason = format!("one input gave {} warm and {} when spawned", warm.verdict, plain.verdict);
            runner.warm_state().fall_back(reason, warm.verdict == Verdict::Ok);
        }
        // A pass keeps its warm time, so that one program's timings are all of one kind.
        Ok(if (warm.verdict, plain.verdict) == (Verdict::Ok, Verdict::Ok) { warm } else { plain })
    }

    /// A time limit counts only when it is met twice.
    fn spawn(&mut self, timed_out_before: bool) -> Result<Outcome> {
        let Attempt::Ran(mut run) = self.attempt(false)? else { bail!("a plain spawn asked for a host") };
        if let Some(copy) = &self.runner.launch.source_copy {
            run.stderr = run.stderr.replace(&*copy.to_string_lossy(), &self.runner.name);
        }
        let outcome = outcome(&run, self.runner.launch.limits, self.puzzle);
        if outcome.verdict == Verdict::TimeLimit && !timed_out_before { self.spawn(true) } else { Ok(outcome) }
    }

    fn attempt(&mut self, warm: bool) -> Result<Attempt> {
        self.executor.run(&Request { input: self.puzzle.grid().to_string(), warm }, self.cancel)
    }
}

#[cfg(test)]
mod tests;
