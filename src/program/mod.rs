//! A user's program: finding it, compiling it, and running it under limits.

mod cache;
mod client;
mod discover;
mod hints;
mod languages;
mod lexer;
mod protocol;
mod runner;
mod source;
mod toolchain;
mod verdict;
#[cfg(target_os = "linux")]
mod warden;
mod warmth;

use std::sync::atomic::AtomicBool;

use anyhow::Result;
pub(crate) use discover::{Wanted, prepare};
use pipefuzz_generator::Puzzle;
pub(crate) use protocol::{Limits, WARDEN_COMMAND};
use runner::Runner;
pub(crate) use toolchain::Toolchains;
#[cfg(target_os = "linux")]
pub(crate) use warden::serve as serve_as_warden;

use crate::campaign::{Evidence, Outcome, Verdict};

pub(crate) struct Program {
    pub(crate) name: String,
    /// The words that name it on a command line.
    pub(crate) arguments: Vec<String>,
    /// Changes when the program does.
    pub(crate) fingerprint: String,
    /// What in its source would explain a failure.
    hints: Vec<String>,
    /// Or the compiler's message.
    runner: Result<Runner, String>,
}

impl Program {
    pub(crate) fn compile_error(&self) -> Option<&str> {
        self.runner.as_ref().err().map(String::as_str)
    }

    pub(crate) fn judge(&self, puzzle: &Puzzle, cancel: &AtomicBool) -> Result<Outcome> {
        match &self.runner {
            Ok(runner) => runner.judge(puzzle, cancel),
            Err(_) => Ok(Outcome::failed(Verdict::CompileError, 0, Evidence::default())),
        }
    }

    /// Whether a case that passed warm has failed when spawned, which puts the other warm passes in doubt.
    pub(crate) fn passes_are_in_doubt(&self) -> bool {
        self.runner.as_ref().is_ok_and(|runner| runner.warmth().passes_are_in_doubt())
    }

    /// What a reader of its results should know.
    pub(crate) fn notes(&self, has_failed: bool) -> Vec<String> {
        let fallback = self.runner.as_ref().ok().and_then(|runner| runner.warmth().note());
        let hints = self.hints.iter().filter(|_| has_failed && self.runner.is_ok()).cloned();
        hints.chain(fallback).collect()
    }

    /// Ends the processes that are kept ready for it. They start again when needed.
    pub(crate) fn rest(&self) {
        self.runner.iter().for_each(Runner::rest);
    }
}
