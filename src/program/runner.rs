//! Judging one case of a program. Only a plain spawn can fail a program; a warm run can only pass it.

use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result, anyhow};
use pipefuzz_generator::Puzzle;

use super::client::Warden;
use super::protocol::{Launch, Request, Run};
use super::verdict::outcome;
use super::warmth::Warmth;
use crate::campaign::{Outcome, Verdict};

pub(super) struct Runner {
    name: String,
    launch: Launch,
    idle_wardens: Mutex<Vec<Warden>>,
    warmth: Mutex<Warmth>,
}

/// One case in the hands of one warden.
struct Trial<'a> {
    runner: &'a Runner,
    warden: Warden,
    puzzle: &'a Puzzle,
    cancel: &'a AtomicBool,
}

impl Runner {
    pub(super) fn new(name: &str, launch: Launch) -> Runner {
        Runner { name: name.into(), launch, idle_wardens: Mutex::default(), warmth: Mutex::default() }
    }

    pub(super) fn judge(&self, puzzle: &Puzzle, cancel: &AtomicBool) -> Result<Outcome> {
        let idle = self.wardens().pop();
        let warden = idle.map_or_else(|| Warden::start(&self.launch), Ok)?;
        let mut trial = Trial { runner: self, warden, puzzle, cancel };
        let outcome = trial.judge().with_context(|| format!("cannot run {}", self.name))?;
        self.wardens().push(trial.warden);
        Ok(outcome)
    }

    pub(super) fn rest(&self) {
        self.wardens().clear();
    }

    pub(super) fn warmth(&self) -> MutexGuard<'_, Warmth> {
        self.warmth.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wardens(&self) -> MutexGuard<'_, Vec<Warden>> {
        self.idle_wardens.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Trial<'_> {
    fn judge(&mut self) -> Result<Outcome> {
        let (runner, began) = (self.runner, Instant::now());
        if runner.launch.warm.is_none() || runner.warmth().has_fallen_back() {
            return self.spawn(false);
        }
        let run = match self.run(true)? {
            Ok(run) => run,
            Err(reason) => {
                runner.warmth().fall_back(reason, false);
                return self.spawn(false);
            }
        };
        let (limits, steps) = (runner.launch.limits, self.puzzle.steps());
        let warm = outcome(&run, limits, self.puzzle);
        // A warm run leaves out the start-up, which could tip a case that is near a limit over it.
        let needs_spawn = warm.verdict != Verdict::Ok || 2 * run.cpu > limits.time || 2 * run.memory > limits.memory;
        if !needs_spawn && !runner.warmth().wants_spot_check(steps, began.elapsed()) {
            return Ok(warm);
        }
        let began = Instant::now();
        let plain = self.spawn(warm.verdict == Verdict::TimeLimit)?;
        if !needs_spawn {
            runner.warmth().spot_checked(steps, began.elapsed());
        }
        if plain.verdict != warm.verdict {
            let reason = format!("one input gave {} warm and {} when spawned", warm.verdict, plain.verdict);
            runner.warmth().fall_back(reason, warm.verdict == Verdict::Ok);
        }
        // A pass keeps its warm time, so that one program's timings are all of one kind.
        Ok(if (warm.verdict, plain.verdict) == (Verdict::Ok, Verdict::Ok) { warm } else { plain })
    }

    /// A time limit counts only when it is met twice.
    fn spawn(&mut self, timed_out_before: bool) -> Result<Outcome> {
        let mut run = self.run(false)?.map_err(|reason| anyhow!(reason))?;
        if let Some(script) = self.runner.launch.script() {
            run.stderr = run.stderr.replace(script, &self.runner.name);
        }
        let outcome = outcome(&run, self.runner.launch.limits, self.puzzle);
        if outcome.verdict == Verdict::TimeLimit && !timed_out_before { self.spawn(true) } else { Ok(outcome) }
    }

    fn run(&mut self, warm: bool) -> Result<Result<Run, String>> {
        self.warden.run(&Request { input: self.puzzle.grid().to_string(), warm }, self.cancel)
    }
}
