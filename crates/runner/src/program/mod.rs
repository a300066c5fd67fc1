//! A user's program: having it built, and running it on cases.

mod dialects;
mod hints;
mod modules;
mod pool;
mod prepare;
mod runner;
mod spot_check;
mod verdict;
mod warning;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use pipefuzz_common::interrupt::Cleanup;
use pipefuzz_common::outcome::{Evidence, Mode, Outcome, SetupFault, Verdict};
pub use pool::PROGRAMS_KEPT_WARM;
pub use prepare::{is_runnable, starts_as_an_executable};
use runner::Runner;
pub use runner::{RunMode, TakeOutcome};
use tempfile::TempDir;
pub use warning::{Warning, WarningKind};

use crate::compile::{BuildOptions, CompilerWarning, Language, OtherInputs, Source};
use crate::exec;

/// A missing module or interpreter shows within this much CPU time.
const PROBE_TIME: Duration = Duration::from_millis(300);
const MESSAGE_LINES_SHOWN: usize = 30;

/// An input, and what a right program prints for it.
#[derive(Clone)]
pub struct Case {
    pub input: String,
    /// The tokens, with single spaces between.
    pub expected: String,
    /// How much work it asks for. The hardest cases are spot-checked more often.
    pub work: usize,
}

pub struct Program {
    pub name: String,
    /// The words that name it on a command line.
    pub arguments: Vec<String>,
    /// Changes when the program does.
    pub fingerprint: String,
    /// What it was built from beside its source.
    pub other_inputs: OtherInputs,
    state: Built,
    origin: Option<Origin>,
    /// An executable from an archive is run from here.
    _copy: Option<(TempDir, Cleanup)>,
}

enum Built {
    Ready(Box<Runner>),
    /// It does not compile, and this is the compiler's message.
    Rejected(String),
    /// The machine or the set-up is at fault, in this way.
    Unrunnable(String),
    /// The submission has nothing to run, for this reason.
    NoProgram(String),
}

/// What is known of a program that was built from a source.
struct Origin {
    source: Source,
    language: &'static Language,
    options: BuildOptions,
    /// What in its source would explain a failure.
    hints: Vec<String>,
    warnings: Vec<CompilerWarning>,
    chosen_main: Option<String>,
    build_command: Option<String>,
    /// It was built here, as it cannot be cached or the cache had no room.
    _spare_cache: Option<TempDir>,
}

impl Program {
    fn new(name: String, arguments: Vec<String>, fingerprint: String, state: Built) -> Program {
        Program {
            name,
            arguments,
            fingerprint,
            other_inputs: OtherInputs::None,
            state,
            origin: None,
            _copy: None,
        }
    }

    pub fn whole_compile_error(&self) -> Option<&str> {
        if let Built::Rejected(message) = &self.state {
            Some(message)
        } else {
            None
        }
    }

    /// The start of the compiler's message, which is all that a person reads.
    pub fn compile_error(&self) -> Option<&str> {
        let message = self.whole_compile_error()?;
        Some(
            message
                .match_indices('\n')
                .nth(MESSAGE_LINES_SHOWN - 1)
                .map_or(message, |(end, _)| &message[..end]),
        )
    }

    /// Why the submission has nothing to run, if it has not.
    pub fn why_no_program(&self) -> Option<&str> {
        if let Built::NoProgram(reason) = &self.state {
            Some(reason)
        } else {
            None
        }
    }

    fn runner(&self) -> Option<&Runner> {
        if let Built::Ready(runner) = &self.state {
            Some(runner)
        } else {
            None
        }
    }

    /// Gives `take` the outcome of each case, until it has had enough. Fails with a [`SetupFault`] if the program cannot
    /// be run on the next one.
    pub fn run_each(
        &self,
        cases: &[Case],
        mode: RunMode,
        cancel: &AtomicBool,
        take: TakeOutcome,
    ) -> Result<()> {
        match &self.state {
            Built::Ready(runner) => runner.run(cases, mode, cancel, take),
            Built::Rejected(_) => {
                let _ = cases.iter().try_for_each(|_| {
                    take(Outcome::failed(
                        Verdict::CompileError,
                        0,
                        Evidence::default(),
                    ))
                });
                Ok(())
            }
            Built::Unrunnable(reason) | Built::NoProgram(reason) => {
                bail!(SetupFault(reason.clone()))
            }
        }
    }

    pub fn run(&self, case: &Case, mode: RunMode) -> Result<Outcome> {
        let mut only = None;
        self.run_each(
            std::slice::from_ref(case),
            mode,
            &AtomicBool::new(false),
            &mut |outcome| {
                only = Some(outcome);
                ControlFlow::Break(())
            },
        )?;
        only.context("the case was not run")
    }

    /// Starts it once, only to see whether it fails with a [`SetupFault`].
    pub fn probe(&self, case: &Case) -> Result<()> {
        match self.variant(self.name.clone(), &[], PROBE_TIME)? {
            Some(probe) => probe.run(case, RunMode::Spawned).map(drop),
            None => Ok(()),
        }
    }

    /// The same build with other variables and at most this much time, unless it does not compile.
    pub fn variant(
        &self,
        name: String,
        env: &[(&str, String)],
        time: Duration,
    ) -> Result<Option<Program>> {
        self.launched_with(name, |launch| {
            launch.env.extend(
                env.iter()
                    .map(|(name, value)| (name.to_string(), value.clone())),
            );
            launch.limits.time = launch.limits.time.min(time);
        })
    }

    /// As `variant`, with a host that stops a case after `loop_time` if it can. Nothing is spawned to confirm a time
    /// limit, so such a failure may explain, and must never accuse.
    pub fn stopping_loops(&self, loop_time: Duration, time: Duration) -> Result<Option<Program>> {
        self.launched_with(self.name.clone(), |launch| {
            launch.loop_time = Some(loop_time);
            launch.limits.time = launch.limits.time.min(time);
        })
    }

    fn launched_with(
        &self,
        name: String,
        change: impl FnOnce(&mut exec::Launch),
    ) -> Result<Option<Program>> {
        if let Built::Unrunnable(reason) = &self.state {
            bail!(SetupFault(reason.clone()));
        }
        Ok(self.runner().map(|runner| {
            let mut launch = runner.launch.clone();
            change(&mut launch);
            Program::new(
                name.clone(),
                Vec::new(),
                String::new(),
                Built::Ready(runner.variant(&name, launch).into()),
            )
        }))
    }

    /// The same source under sanitizers, if its language and compiler have them and it is not built so already.
    pub fn sanitized(&self) -> Result<Option<Program>> {
        if self.runner().is_none() {
            return Ok(None);
        }
        let Some(origin) = self
            .origin
            .as_ref()
            .filter(|origin| origin.language.has_sanitizers && !origin.options.sanitize)
        else {
            return Ok(None);
        };
        let options = BuildOptions {
            sanitize: true,
            ..origin.options.clone()
        };
        Ok(Some(Program::from_source(
            &origin.source,
            origin.language,
            &options,
        )?)
        .filter(|program| program.runner().is_some()))
    }

    /// Whether it was built from C, C++ or Pascal.
    pub fn is_native(&self) -> bool {
        self.runner()
            .is_some_and(|runner| runner.launch.has_raw_memory)
    }

    /// How it is run now.
    pub fn mode(&self) -> Mode {
        match self.runner() {
            Some(runner) if runner.warm_state().way == exec::Way::Spawned => Mode::Spawned,
            Some(runner) if runner.launch.is_batch => Mode::Batch,
            Some(runner) if runner.launch.warm.is_some() => Mode::Warm,
            _ => Mode::Spawned,
        }
    }

    /// Whether it was built to run warm, even if it has since fallen back.
    pub fn has_host(&self) -> bool {
        self.runner()
            .is_some_and(|runner| runner.launch.warm.is_some())
    }

    /// Makes what a judge leaves to chance, such as Python's hash seed, follow from this seed and the input.
    pub fn follow_seed(&self, seed: u64) {
        if let Some(runner) = self.runner() {
            runner.seed.store(seed, Ordering::Relaxed);
        }
    }

    /// From now on it gets a new process for each case, since a host has misled an earlier run.
    pub fn distrust_hosts(&self) {
        if let Some(runner) = self.runner() {
            runner.warm_state().way = exec::Way::Spawned;
        }
    }

    /// From now on its host gives each case a new start, such as a fork.
    pub fn stop_running_in_place(&self) {
        if let Some(runner) = self.runner() {
            let mut state = runner.warm_state();
            state.way = state.way.max(exec::Way::Fresh);
        }
    }

    /// Whether some cases passed warm alone, in a way that has since been found to differ from a spawn.
    pub fn passes_are_in_doubt(&self) -> bool {
        self.runner()
            .is_some_and(|runner| runner.warm_state().passes_are_in_doubt())
    }

    /// What in its source would explain a failure.
    pub fn hints(&self) -> Vec<String> {
        let origin = self.origin.as_ref();
        origin
            .map(|origin| origin.hints.clone())
            .unwrap_or_default()
    }

    /// A command that builds it as we did, with `FILE` for a single source, if the flags can change what it does.
    pub fn build_command(&self) -> Option<String> {
        self.origin.as_ref()?.build_command.clone()
    }

    /// The names of its files that hold code, apart from the main one.
    pub fn other_files(&self) -> Vec<&str> {
        let paths = self
            .origin
            .iter()
            .flat_map(|origin| origin.source.other_files());
        paths.filter_map(|path| path.rsplit('/').next()).collect()
    }

    /// Says so if it stopped running warm.
    pub fn fallback_note(&self) -> Option<String> {
        self.runner()?.warm_state().note()
    }

    /// What its compiler said, and what its runs so far have shown.
    pub fn warnings(&self, has_failed: bool) -> Vec<Warning> {
        let seen = self.runner().map(Runner::warnings).unwrap_or_default();
        let is_suspect = has_failed
            || seen
                .iter()
                .any(|warning| warning.kind == WarningKind::UnconfirmedFailure);
        let compiled = self
            .origin
            .iter()
            .flat_map(|origin| &origin.warnings)
            .filter(|warning| is_suspect || !warning.is_a_guess);
        let warning = |warning: &CompilerWarning| Warning {
            kind: WarningKind::Compiler,
            message: format!("The compiler says: {}.", warning.message),
            line: Some(warning.line),
            file: None,
            input: None,
        };
        let chosen_main = self
            .origin
            .iter()
            .filter_map(|origin| origin.chosen_main.clone());
        let several = |message| Warning {
            kind: WarningKind::SeveralMains,
            message,
            line: None,
            file: None,
            input: None,
        };
        compiled
            .map(warning)
            .chain(chosen_main.map(several))
            .chain(seen)
            .collect()
    }

    /// Ends the processes that are kept ready for it. They start again when needed.
    pub fn stop_processes(&self) {
        self.runner().inspect(|runner| runner.stop_processes());
    }

    /// A program with a host, whose every run `respond` answers. It is for tests.
    #[cfg(any(test, feature = "fake"))]
    pub fn fake(respond: impl exec::fake::Respond) -> Program {
        let limits = exec::Limits {
            time: Duration::from_secs(1),
            memory: 1000,
        };
        let launch = exec::Launch {
            warm: Some(Vec::new()),
            has_raw_memory: true,
            ..exec::Launch::cold(Vec::new(), limits)
        };
        let runner = Runner::new("fake", launch, exec::fake::executors(respond));
        Program::new(
            "fake".into(),
            Vec::new(),
            String::new(),
            Built::Ready(runner.into()),
        )
    }
}
