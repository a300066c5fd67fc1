//! Running a program on one case. Only a plain spawn can fail a program; a warm run can only pass it.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Instant;

use anyhow::{Result, bail};
use pipefuzz_common::interrupt::Interrupted;
use pipefuzz_common::outcome::{Outcome, SetupFault, Verdict};

use super::pool::IdleExecutors;
use super::spot_check::WarmState;
use super::verdict::{outcome, setup_fault};
use super::{Case, hints};
use crate::exec::{self, Attempt, End, Executor, Launch, Request, Run, StartExecutor};
use crate::program::{Warning, WarningKind};

/// A failure that only the host showed is spawned this many more times, since chance may decide it.
const SPAWNS_TO_CLEAR: usize = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunMode {
    /// Warm where it can be, with every failure and some passes spawned too.
    Confirmed,
    /// In a process of its own, as on a judge.
    Spawned,
    /// Warm where it can be, with nothing spawned to confirm it. Such a failure may explain, and must never accuse.
    Unconfirmed,
}

pub(super) struct Runner {
    name: String,
    pub(super) launch: Launch,
    start_executor: StartExecutor,
    idle_executors: IdleExecutors,
    warm_state: Mutex<WarmState>,
    /// The other sources in its folder.
    pub(super) siblings: Vec<String>,
    pub(super) missing_sibling: OnceLock<String>,
    unconfirmed_failure: OnceLock<Warning>,
    split_answer: OnceLock<Warning>,
}

/// One case, and the executor that runs it.
struct Session<'a> {
    runner: &'a Runner,
    executor: Box<dyn Executor>,
    case: &'a Case,
    cancel: &'a AtomicBool,
}

impl Runner {
    pub(super) fn new(name: &str, launch: Launch, start_executor: StartExecutor, siblings: Vec<String>) -> Runner {
        Runner {
            name: name.into(),
            launch,
            start_executor,
            idle_executors: IdleExecutors::new(),
            warm_state: Mutex::default(),
            siblings,
            missing_sibling: OnceLock::new(),
            unconfirmed_failure: OnceLock::new(),
            split_answer: OnceLock::new(),
        }
    }

    pub(super) fn run(&self, case: &Case, mode: RunMode, cancel: &AtomicBool) -> Result<Outcome> {
        // Whatever keeps this program from running, the others go on.
        let as_fault = |error: anyhow::Error| {
            let is_known = error.is::<Interrupted>() || error.is::<SetupFault>();
            (if is_known { error } else { SetupFault(format!("{error:#}")).into() })
                .context(format!("cannot run {}", self.name))
        };
        let idle = self.idle_executors.take();
        let executor = idle.map_or_else(|| (self.start_executor)(&self.launch), Ok).map_err(as_fault)?;
        let mut session = Session { runner: self, executor, case, cancel };
        let outcome = session.run(mode).map_err(as_fault)?;
        self.idle_executors.put(session.executor);
        Ok(outcome)
    }

    pub(super) fn warnings(&self) -> Vec<Warning> {
        [&self.unconfirmed_failure, &self.split_answer].into_iter().filter_map(OnceLock::get).cloned().collect()
    }

    pub(super) fn stop_processes(&self) {
        self.idle_executors.clear();
    }

    pub(super) fn warm_state(&self) -> MutexGuard<'_, WarmState> {
        self.warm_state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Session<'_> {
    fn run(&mut self, mode: RunMode) -> Result<Outcome> {
        let (runner, began) = (self.runner, Instant::now());
        if mode == RunMode::Spawned || runner.launch.warm.is_none() || runner.warm_state().has_fallen_back() {
            return self.spawn(false);
        }
        let run = match self.attempt(true)? {
            Attempt::Ran(run) => run,
            Attempt::NoHost(reason) | Attempt::NotStarted(reason) => {
                runner.warm_state().fall_back(reason, false);
                return self.spawn(false);
            }
        };
        let (limits, steps) = (runner.launch.limits, self.case.work);
        let warm = self.outcome(&run);
        if mode == RunMode::Unconfirmed {
            return Ok(warm);
        }
        // A warm run leaves out the start-up, which could tip a case that is near a limit over it.
        let needs_spawn = warm.verdict != Verdict::Ok || 2 * run.cpu > limits.time || 2 * run.memory > limits.memory;
        if !needs_spawn && !runner.warm_state().wants_spot_check(steps, began.elapsed()) {
            return Ok(warm);
        }
        let began = Instant::now();
        let mut plain = self.spawn(warm.verdict == Verdict::TimeLimit)?;
        if plain.verdict == Verdict::Ok && matches!(warm.verdict, Verdict::WrongAnswer | Verdict::RuntimeError) {
            plain = self.spawn_until_failure(warm.verdict)?;
        }
        if !needs_spawn {
            log::debug!("spot check of {} on a route of {steps} steps: {}", runner.name, plain.verdict);
            runner.warm_state().spot_checked(steps, began.elapsed());
        }
        if plain.verdict != warm.verdict {
            let reason = format!("one input gave {} warm and {} when spawned", warm.verdict, plain.verdict);
            runner.warm_state().fall_back(reason, warm.verdict == Verdict::Ok);
        }
        // It keeps its warm time, so that passes and failures are timed alike. A limit is met only in the spawn.
        let is_alike = plain.verdict == warm.verdict
            && !matches!(plain.verdict, Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit);
        Ok(Outcome { nanos: if is_alike { warm.nanos } else { plain.nanos }, ..plain })
    }

    /// For a case that failed warm and then passed when spawned.
    fn spawn_until_failure(&mut self, warm: Verdict) -> Result<Outcome> {
        for _ in 1..SPAWNS_TO_CLEAR {
            let outcome = self.spawn(false)?;
            if outcome.verdict != Verdict::Ok {
                return Ok(outcome);
            }
        }
        let last = self.spawn(false)?;
        if last.verdict == Verdict::Ok {
            let message = format!(
                "It gave {warm} on one input when it was forked from a process that had run before, and passed that input in a process of its own. \
 The likely cause is reading memory that it never set, such as an uninitialized array, and a judge may see either result."
            );
            self.runner.unconfirmed_failure.get_or_init(|| self.warning(WarningKind::UnconfirmedFailure, message));
        }
        Ok(last)
    }

    fn warning(&self, kind: WarningKind, message: String) -> Warning {
        Warning { kind, message, line: None, input: Some(self.case.input.clone()) }
    }

    fn outcome(&self, run: &Run) -> Outcome {
        let outcome = outcome(run, self.runner.launch.limits, self.case);
        if outcome.verdict == Verdict::Ok && !run.is_one_line {
            let message = "Its answer is not on one line. Most judges accept that, but DMOJ and oj do not.";
            self.runner.split_answer.get_or_init(|| self.warning(WarningKind::AnswerLayout, message.into()));
        }
        outcome
    }

    /// A time limit counts only when it is met twice.
    fn spawn(&mut self, timed_out_before: bool) -> Result<Outcome> {
        let mut run = match self.attempt(false)? {
            Attempt::Ran(run) => run,
            Attempt::NotStarted(reason) | Attempt::NoHost(reason) => {
                bail!(SetupFault(format!("the system cannot start it or its interpreter: {reason}")))
            }
        };
        if let Some(copy) = &self.runner.launch.source_copy {
            run.stderr = run.stderr.replace(&*copy.to_string_lossy(), &self.runner.name);
        }
        if !matches!(run.end, End::Exit(0)) {
            match hints::missing_sibling(&run.stderr, &self.runner.siblings) {
                Some(hint) => drop(self.runner.missing_sibling.set(hint)),
                None => setup_fault(&run, self.runner.launch.limits, exec::hard_limits())
                    .map_or(Ok(()), |reason| Err(SetupFault(reason)))?,
            }
        }
        let outcome = self.outcome(&run);
        if outcome.verdict == Verdict::TimeLimit && !timed_out_before { self.spawn(true) } else { Ok(outcome) }
    }

    fn attempt(&mut self, warm: bool) -> Result<Attempt> {
        self.executor.run(&Request { input: self.case.input.clone(), warm }, self.cancel)
    }
}

#[cfg(test)]
mod tests;
