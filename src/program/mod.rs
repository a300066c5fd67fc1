//! A user's program: finding it, having it built, and running it on a puzzle.

mod discover;
mod hints;
mod prepare;
mod runner;
mod spot_check;
mod verdict;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use anyhow::Result;
pub(crate) use discover::ProgramSpec;
use pipefuzz_generator::Puzzle;
pub(crate) use prepare::prepare;
use runner::Runner;

#[cfg(test)]
use crate::exec;
use crate::outcome::{Evidence, Outcome, Verdict};

const MESSAGE_LINES_SHOWN: usize = 30;

pub(crate) struct Program {
    pub(crate) name: String,
    /// The words that name it on a command line.
    pub(crate) arguments: Vec<String>,
    /// Changes when the program does.
    pub(crate) fingerprint: String,
    /// What in its source would explain a failure.
    hints: Vec<String>,
    state: Built,
}

enum Built {
    Ready(Box<Runner>),
    /// It does not compile, and this is the compiler's message.
    Rejected(String),
}

impl Program {
    pub(crate) fn whole_compile_error(&self) -> Option<&str> {
        if let Built::Rejected(message) = &self.state { Some(message) } else { None }
    }

    fn runner(&self) -> Option<&Runner> {
        if let Built::Ready(runner) = &self.state { Some(runner) } else { None }
    }

    pub(crate) fn run(&self, puzzle: &Puzzle, cancel: &AtomicBool) -> Result<Outcome> {
        match self.runner() {
            Some(runner) => runner.run(puzzle, cancel),
            None => Ok(Outcome::failed(Verdict::CompileError, 0, Evidence::default())),
        }
    }

    /// Runs a case in a process of its own, as a judge would.
    pub(crate) fn spawn(&self, puzzle: &Puzzle, cancel: &AtomicBool) -> Result<Outcome> {
        self.runner().map_or_else(|| self.run(puzzle, cancel), |runner| runner.spawn(puzzle, cancel))
    }

    /// The same build with other variables and at most this much time, unless it does not compile.
    pub(crate) fn variant(&self, name: String, env: &[(&str, String)], time: Duration) -> Option<Program> {
        let mut launch = self.runner()?.launch.clone();
        launch.env.extend(env.iter().map(|(name, value)| (name.to_string(), value.clone())));
        launch.limits.time = launch.limits.time.min(time);
        let state = Built::ready(&name, launch);
        Some(Program::new(name, Vec::new(), String::new(), state))
    }

    /// The start of the compiler's message, which is all that a person reads.
    pub(crate) fn compile_error(&self) -> Option<&str> {
        let message = self.whole_compile_error()?;
        Some(message.match_indices('\n').nth(MESSAGE_LINES_SHOWN - 1).map_or(message, |(end, _)| &message[..end]))
    }

    /// Whether a case that passed warm has failed when spawned, which puts the other warm passes in doubt.
    pub(crate) fn passes_are_in_doubt(&self) -> bool {
        self.runner().is_some_and(|runner| runner.warm_state().passes_are_in_doubt())
    }

    /// What a reader of its results should know.
    pub(crate) fn notes(&self, has_failed: bool) -> Vec<String> {
        let Some(runner) = self.runner() else { return Vec::new() };
        self.hints.iter().filter(|_| has_failed).cloned().chain(runner.warm_state().note()).collect()
    }

    /// Ends the processes that are kept ready for it. They start again when needed.
    pub(crate) fn stop_processes(&self) {
        self.runner().inspect(|runner| runner.stop_processes());
    }

    /// A program with a host, whose every run `respond` answers.
    #[cfg(test)]
    pub(crate) fn fake(respond: impl Fn(&exec::Request) -> exec::Attempt + Send + Sync + 'static) -> Program {
        let limits = exec::Limits { time: Duration::from_secs(1), memory: 1000 };
        let launch = exec::Launch { warm: Some(Vec::new()), ..exec::Launch::cold(Vec::new(), limits) };
        let runner = Runner::new("fake", launch, exec::fake::executors(respond));
        Program::new("fake".into(), Vec::new(), String::new(), Built::Ready(runner.into()))
    }

    fn new(name: String, arguments: Vec<String>, fingerprint: String, state: Built) -> Program {
        Program { name, arguments, fingerprint, hints: Vec::new(), state }
    }
}
