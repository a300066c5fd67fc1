//! Running a program on cases. Only a plain spawn can fail a program; a warm run can only pass it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use pipefuzz_common::interrupt::Interrupted;
use pipefuzz_common::outcome::{Outcome, SetupFault, Verdict};

use super::Case;
use super::pool::IdleExecutors;
use super::spot_check::WarmState;
use super::verdict::{file_size_fault, outcome, sandbox_refusal, setup_fault};
use crate::exec::{self, Attempt, End, Executor, Launch, Request, Run, StartExecutor, Way};
use crate::program::{Warning, WarningKind};

/// A failure that only the host showed is spawned this many more times, since chance may decide it.
const SPAWNS_TO_CLEAR: usize = 12;
/// What a request leaves undone is sent again, so it should not hold far more than can be done.
const LARGEST_REQUEST: usize = 512;

/// A program that loops for ever has opened its files by then.
const WATCHED_TIME: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RunMode {
    /// Warm where it can be, with every failure and some passes spawned too.
    Confirmed,
    /// In a process of its own, as on a judge.
    Spawned,
    /// As `Spawned`, but one time limit counts. The caller sees to it that the limit is met twice.
    SpawnedOnce,
    /// As `Spawned`, with a new hash seed each time.
    Repeated,
    /// Warm where it can be, with nothing spawned to confirm it. Such a failure may explain, and must never accuse.
    Unconfirmed,
}

pub(super) struct Runner {
    name: String,
    pub(super) launch: Launch,
    start_executor: StartExecutor,
    idle_executors: IdleExecutors,
    warm_state: Mutex<WarmState>,
    pub(super) seed: AtomicU64,
    /// How many runs have been repeated.
    repeats: AtomicU64,
    /// It has failed a case without being refused anything, so it is wrong whatever the sandbox does.
    fails_by_itself: AtomicBool,
    /// One of each kind that its runs have shown.
    warnings: Mutex<Vec<Warning>>,
}

/// Takes each outcome in turn, and says whether to go on.
pub type TakeOutcome<'a> = &'a mut dyn FnMut(Outcome) -> ControlFlow<()>;

/// An executor at work.
struct Session<'a> {
    runner: &'a Runner,
    executor: Box<dyn Executor>,
    cancel: &'a AtomicBool,
    seed: u64,
}

impl Runner {
    pub(super) fn new(name: &str, launch: Launch, start_executor: StartExecutor) -> Runner {
        let mut warm_state = WarmState::default();
        if launch.is_batch {
            warm_state.way = Way::Fresh;
        }
        Runner {
            name: name.into(),
            launch,
            start_executor,
            idle_executors: IdleExecutors::new(),
            warm_state: warm_state.into(),
            seed: AtomicU64::new(0),
            repeats: AtomicU64::new(0),
            fails_by_itself: AtomicBool::new(false),
            warnings: Mutex::default(),
        }
    }

    /// The same program, started another way. It does not try again a way of running that this one gave up.
    pub(super) fn variant(&self, name: &str, launch: Launch) -> Runner {
        let variant = Runner::new(name, launch, self.start_executor.clone());
        variant.warm_state().way = self.warm_state().way;
        variant
    }

    pub(super) fn run(
        &self,
        cases: &[Case],
        mode: RunMode,
        cancel: &AtomicBool,
        take: TakeOutcome,
    ) -> Result<()> {
        // Whatever keeps this program from running, the others go on.
        let as_fault = |error: anyhow::Error| {
            let is_known = error.is::<Interrupted>() || error.is::<SetupFault>();
            (if is_known {
                error
            } else {
                SetupFault(format!("{error:#}")).into()
            })
            .context(format!("cannot run {}", self.name))
        };
        let idle = self.idle_executors.take();
        let executor = idle
            .map_or_else(|| (self.start_executor)(&self.launch), Ok)
            .map_err(as_fault)?;
        let mut session = Session {
            runner: self,
            executor,
            cancel,
            seed: self.seed.load(Ordering::Relaxed),
        };
        session.run(cases, mode, take).map_err(as_fault)?;
        self.idle_executors.put(session.executor);
        Ok(())
    }

    pub(super) fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self
            .warnings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone();
        warnings.sort_by_key(|warning| warning.kind as u8);
        warnings
    }

    /// Of the inputs that show a kind, the smallest is kept, since the first would depend on the order of the threads.
    fn warn(&self, kind: WarningKind, message: &str, case: &Case) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        let is_larger = |input: &String| (input.len(), input) > (case.input.len(), &case.input);
        warnings.retain(|known| known.kind != kind || !known.input.as_ref().is_some_and(is_larger));
        if warnings.iter().all(|known| known.kind != kind) {
            warnings.push(Warning {
                kind,
                message: message.into(),
                line: None,
                file: None,
                input: Some(case.input.clone()),
            });
        }
    }

    pub(super) fn stop_processes(&self) {
        self.idle_executors.clear();
    }

    pub(super) fn warm_state(&self) -> MutexGuard<'_, WarmState> {
        self.warm_state
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Session<'_> {
    fn run(&mut self, mut cases: &[Case], mode: RunMode, take: TakeOutcome) -> Result<()> {
        while let Some(first) = cases.first() {
            if mode == RunMode::Repeated {
                let repeat = self.runner.repeats.fetch_add(1, Ordering::Relaxed);
                self.seed = self.runner.seed.load(Ordering::Relaxed) ^ ((repeat + 1) << 32);
            }
            let is_cold = matches!(
                mode,
                RunMode::Spawned | RunMode::SpawnedOnce | RunMode::Repeated
            ) || self.runner.launch.warm.is_none();
            let way = if is_cold {
                Way::Spawned
            } else {
                self.runner.warm_state().way
            };
            let flow = match way {
                Way::Spawned => {
                    let outcome = self.spawn(first, mode == RunMode::SpawnedOnce)?;
                    if outcome.verdict == Verdict::Ok {
                        self.runner.warm_state().spawn_passed(first.work);
                    }
                    take(outcome).map_continue(|()| 1)
                }
                _ => self.run_warm(cases, way, mode, take)?,
            };
            let ControlFlow::Continue(done) = flow else {
                break;
            };
            cases = &cases[done..];
        }
        Ok(())
    }

    /// Runs one batch, and returns how many of its cases are settled.
    fn run_warm(
        &mut self,
        cases: &[Case],
        way: Way,
        mode: RunMode,
        take: TakeOutcome,
    ) -> Result<ControlFlow<(), usize>> {
        let most = if self.runner.launch.is_batch {
            exec::MOST_IN_A_BATCH
        } else {
            LARGEST_REQUEST
        };
        let inputs = cases
            .iter()
            .take(most)
            .map(|case| case.input.as_str())
            .collect();
        let began = Instant::now();
        let runs = match self.executor.run(
            &Request {
                inputs,
                way,
                seed: self.seed,
            },
            self.cancel,
        )? {
            Attempt::Ran(runs) => runs,
            Attempt::NoHost(reason) | Attempt::NotStarted(reason) => {
                self.runner.warm_state().fall_back(way, reason, false);
                return Ok(ControlFlow::Continue(0));
            }
        };
        let took = began.elapsed() / runs.len() as u32;
        let passes = cases
            .iter()
            .zip(&runs)
            .filter(|(case, run)| run.tokens == case.expected && run.end == End::Exit(0));
        let longest = passes.map(|(case, _)| case.work).max().unwrap_or(0);
        for (done, (case, run)) in cases.iter().zip(&runs).enumerate() {
            if self.runner.warm_state().way != way {
                return Ok(ControlFlow::Continue(done));
            }
            let outcome = match mode {
                RunMode::Unconfirmed => Some(self.outcome(case, run)),
                _ => self.confirm(case, run, way, (longest, took))?,
            };
            let Some(outcome) = outcome else {
                return Ok(ControlFlow::Continue(done));
            };
            if take(outcome).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(runs.len()))
    }

    /// The outcome that stands for a warm run, or `None` if the case must run again in the next way.
    fn confirm(
        &mut self,
        case: &Case,
        run: &Run,
        way: Way,
        (longest, took): (usize, Duration),
    ) -> Result<Option<Outcome>> {
        let runner = self.runner;
        let limits = self.runner.launch.limits;
        let warm = self.outcome(case, run);
        if runner.launch.loop_time.is_some() && warm.verdict == Verdict::TimeLimit {
            return Ok(Some(warm));
        }
        // A warm run leaves out the start-up, which could tip a case that is near a limit over it.
        let needs_spawn = warm.verdict != Verdict::Ok
            || 2 * run.cpu > limits.time
            || 2 * run.memory > limits.memory;
        if !needs_spawn
            && !runner
                .warm_state()
                .wants_spot_check(case.work, longest, took)
        {
            return Ok(runner.warm_state().accepts_pass(way).then_some(warm));
        }
        let began = Instant::now();
        let mut plain = self.spawn(case, warm.verdict == Verdict::TimeLimit)?;
        let is_cleared = plain.verdict == Verdict::Ok
            && matches!(warm.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
        if is_cleared {
            plain = self.spawn_until_failure(case)?;
        }
        if !needs_spawn {
            log::debug!(
                "spot check of {} on a route of {} steps: {}",
                runner.name,
                case.work,
                plain.verdict
            );
            runner.warm_state().spot_checked(case.work, began.elapsed());
        }
        if runner.launch.is_batch && plain.verdict == Verdict::Ok && warm.verdict != Verdict::Ok {
            self.ensure_batch_program(case)?;
            let message = format!(
                "It fails only after other puzzles: it gave {} on one in a batch, and passes that one alone. Perhaps it does \
         not clear what the last puzzle left.",
                warm.verdict
            );
            runner.warn(WarningKind::FailsAfterOthers, &message, case);
        }
        if plain.verdict != warm.verdict {
            let reason = format!(
                "one input gave {} warm and {} when spawned",
                warm.verdict, plain.verdict
            );
            // A fresh start in the host that fails a right answer may as well pass a wrong one.
            let has_misled = warm.verdict == Verdict::Ok || (is_cleared && way == Way::Fresh);
            runner.warm_state().fall_back(way, reason, has_misled);
        }
        if is_cleared && plain.verdict == Verdict::Ok {
            // Running in place may be what failed it, and the next way will tell.
            if way == Way::InPlace {
                return Ok(None);
            }
            // In any other language the difference is the host's doing, and says nothing about the program.
            if runner.launch.has_raw_memory {
                let message = format!(
                    "It gave {} on one input when it ran warm, and passed that input when it was started anew. Perhaps \
                    running warm misled it. Or it reads memory that it never set, and then a judge may see either result.",
                    warm.verdict
                );
                runner.warn(WarningKind::UnconfirmedFailure, &message, case);
            }
        }
        // It keeps its warm time, so that passes and failures are timed alike. A limit is met only in the spawn.
        let is_alike = plain.verdict == warm.verdict
            && !matches!(
                plain.verdict,
                Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
            );
        Ok(Some(Outcome {
            nanos: if is_alike { warm.nanos } else { plain.nanos },
            ..plain
        }))
    }

    /// Gives it a case that it passes, twice over.
    fn ensure_batch_program(&mut self, case: &Case) -> Result<()> {
        let twice = case.input.repeat(2);
        if let Attempt::Ran(runs) = self.executor.run(&Request::spawn(&twice), self.cancel)?
            && runs[0].end == End::Exit(0)
            && runs[0].tokens == case.expected
        {
            bail!(SetupFault(
            "it is no batch program, as it answers only the first puzzle. Make it go on until its input ends, or leave out --batch.".into()
        ));
        }
        Ok(())
    }

    /// For a case that failed warm and then passed when spawned.
    fn spawn_until_failure(&mut self, case: &Case) -> Result<Outcome> {
        for _ in 1..SPAWNS_TO_CLEAR {
            let outcome = self.spawn(case, false)?;
            if outcome.verdict != Verdict::Ok {
                return Ok(outcome);
            }
        }
        self.spawn(case, false)
    }

    fn outcome(&self, case: &Case, run: &Run) -> Outcome {
        let outcome = outcome(run, &self.runner.launch, case);
        if outcome.verdict == Verdict::Ok && !run.is_one_line {
            let message =
                "Its answer is not on one line. Most judges accept that, but DMOJ and oj do not.";
            self.runner.warn(WarningKind::AnswerLayout, message, case);
        }
        outcome
    }

    fn spawn_request<'a>(&self, case: &'a Case) -> Request<'a> {
        Request {
            seed: self.seed,
            ..Request::spawn(&case.input)
        }
    }

    /// A time limit counts only when it is met twice.
    fn spawn(&mut self, case: &Case, timed_out_before: bool) -> Result<Outcome> {
        let mut run = match self.executor.run(&self.spawn_request(case), self.cancel)? {
            Attempt::Ran(mut runs) => runs.swap_remove(0),
            Attempt::NotStarted(reason) | Attempt::NoHost(reason) => {
                let fault = format!("the system cannot start it or its interpreter: {reason}");
                let is_refused =
                    self.runner.launch.sandbox.is_some() && reason.contains("Permission denied");
                bail!(SetupFault(if is_refused {
                    exec::stopped_by_the_sandbox(&fault)
                } else {
                    fault
                }))
            }
        };
        if let Some(copy) = &self.runner.launch.source_copy {
            run.stderr = run
                .stderr
                .replace(&*copy.to_string_lossy(), &self.runner.name);
        }
        let launch = &self.runner.launch;
        if let Some((copy, shown)) = &launch.project_copy {
            run.stderr = run.stderr.replace(&*copy.to_string_lossy(), shown);
        }
        let outcome = self.outcome(case, &run);
        if outcome.verdict != Verdict::Ok
            && let Some(reason) = file_size_fault(&run, exec::hard_limits())
        {
            bail!(SetupFault(reason));
        }
        if launch.sandbox.is_some()
            && outcome.verdict != Verdict::Ok
            && let Some(reason) = sandbox_refusal(&run)
                .map_or_else(|| self.hidden_refusal(case), |said| Ok(Some(said)))?
        {
            bail!(SetupFault(reason));
        }
        if run.end != End::Exit(0)
            && let Some(reason) = setup_fault(&run, launch, exec::hard_limits())
        {
            bail!(SetupFault(reason));
        }
        if outcome.verdict == Verdict::TimeLimit && !timed_out_before {
            self.spawn(case, true)
        } else {
            Ok(outcome)
        }
    }

    /// Runs a failed case again, to see whether the sandbox refuses the program something that it keeps quiet about.
    fn hidden_refusal(&self, case: &Case) -> Result<Option<String>> {
        if self.runner.fails_by_itself.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let mut launch = self.runner.launch.clone();
        launch.limits.time = launch.limits.time.min(WATCHED_TIME);
        if let Some(access) = &mut launch.sandbox {
            access.reports_refusals = true;
        }
        let attempt =
            (self.runner.start_executor)(&launch)?.run(&self.spawn_request(case), self.cancel)?;
        if let Attempt::Ran(runs) = attempt
            && let Some(refusal) = &runs[0].refusal
        {
            return Ok(Some(exec::stopped_by_the_sandbox(refusal)));
        }
        self.runner.fails_by_itself.store(true, Ordering::Relaxed);
        Ok(None)
    }
}

#[cfg(test)]
mod tests;
