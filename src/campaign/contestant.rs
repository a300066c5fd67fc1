//! One interface for a built-in solver and a user's program.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::Result;
use pipefuzz_generator::Puzzle;

use super::{Evidence, Outcome, Verdict};
use crate::Solver;
use crate::program::Program;

enum Kind {
    Solver(Box<dyn Solver>),
    Program(Box<Program>),
}

pub(crate) struct Contestant {
    kind: Kind,
    retired: AtomicBool,
}

impl Contestant {
    pub(crate) fn from_solver(solver: impl Solver + 'static) -> Contestant {
        Contestant { kind: Kind::Solver(Box::new(solver)), retired: AtomicBool::new(false) }
    }

    pub(crate) fn from_program(program: Program) -> Contestant {
        Contestant { kind: Kind::Program(Box::new(program)), retired: AtomicBool::new(false) }
    }

    pub(crate) fn name(&self) -> &str {
        match &self.kind {
            Kind::Solver(solver) => solver.name(),
            Kind::Program(program) => &program.name,
        }
    }

    pub(crate) fn program(&self) -> Option<&Program> {
        match &self.kind {
            Kind::Solver(_) => None,
            Kind::Program(program) => Some(program),
        }
    }

    pub(crate) fn compile_error(&self) -> Option<&str> {
        self.program()?.compile_error()
    }

    /// Ends the processes that are kept ready for a program.
    pub(crate) fn rest(&self) {
        self.program().inspect(|program| program.rest());
    }

    /// The words that name it on a command line.
    pub(crate) fn arguments(&self) -> Vec<String> {
        self.program().map_or_else(|| vec!["--solver".into(), self.name().into()], |program| program.arguments.clone())
    }

    pub(crate) fn judge(&self, puzzle: &Puzzle) -> Result<Outcome> {
        self.judge_unless(puzzle, &AtomicBool::new(false))
    }

    /// Gives up with [`Interrupted`](crate::interrupt::Interrupted) once `cancel` is set.
    #[inline]
    pub(crate) fn judge_unless(&self, puzzle: &Puzzle, cancel: &AtomicBool) -> Result<Outcome> {
        match &self.kind {
            Kind::Solver(solver) => Ok(judge_solver(solver.as_ref(), puzzle)),
            Kind::Program(program) => program.judge(puzzle, cancel),
        }
    }

    /// The engine gives it no further cases.
    pub(crate) fn retire(&self) {
        self.retired.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_retired(&self) -> bool {
        self.retired.load(Ordering::Relaxed)
    }
}

thread_local! {
    static SOLVING: Cell<bool> = const { Cell::new(false) };
}

#[inline]
pub(crate) fn judge_solver(solver: &dyn Solver, puzzle: &Puzzle) -> Outcome {
    silence_solver_panics();
    SOLVING.set(true);
    let start = Instant::now();
    let result = panic::catch_unwind(AssertUnwindSafe(|| solver.solve(puzzle.grid())));
    let nanos = start.elapsed().as_nanos() as u64;
    SOLVING.set(false);
    match result {
        Ok(answer) if answer == Some(puzzle.answer()) => Outcome::passed(nanos),
        Ok(answer) => {
            let got = answer.map(|answer| answer.to_string()).unwrap_or_default();
            Outcome::failed(Verdict::WrongAnswer, nanos, Evidence { got, ..Evidence::default() })
        }
        Err(payload) => {
            let message =
                payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
            let ending = format!("panicked: {}", message.unwrap_or("no message"));
            Outcome::failed(Verdict::RuntimeError, nanos, Evidence { ending, ..Evidence::default() })
        }
    }
}

/// A solver's panic is a verdict, and printing a million of them helps nobody. Other panics print as before.
#[inline]
fn silence_solver_panics() {
    static INSTALLED: Once = Once::new();
    INSTALLED.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !SOLVING.get() {
                previous(info);
            }
        }));
    });
}
