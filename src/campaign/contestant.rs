//! One interface for a built-in solver and a user's program.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use pipefuzz_common::outcome::{Mode, Outcome};
use pipefuzz_generator::Puzzle;
use pipefuzz_runner::program::{Case, Program, RunMode};

use crate::solvers::{Solver, run_solver};

/// A puzzle as a program is given it.
pub(crate) fn case(puzzle: &Puzzle) -> Case {
    Case {
        input: puzzle.grid().to_string(),
        expected: puzzle.answer().to_string(),
        work: puzzle.steps(),
    }
}

enum Kind {
    Solver(Box<dyn Solver>),
    Program(Box<Program>),
}

pub(crate) struct Contestant {
    kind: Kind,
    /// It is given no case with this number or a higher one.
    ends_at: AtomicU64,
    /// The first case on which it could not be run, and why.
    fault: Mutex<Option<(u64, String)>>,
}

impl Contestant {
    fn new(kind: Kind) -> Contestant {
        Contestant {
            kind,
            ends_at: AtomicU64::new(u64::MAX),
            fault: Mutex::new(None),
        }
    }

    pub(crate) fn from_solver(solver: impl Solver + 'static) -> Contestant {
        Contestant::new(Kind::Solver(Box::new(solver)))
    }

    pub(crate) fn from_program(program: Program) -> Contestant {
        Contestant::new(Kind::Program(Box::new(program)))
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

    pub(crate) fn mode(&self) -> Mode {
        self.program().map_or(Mode::BuiltIn, Program::mode)
    }

    pub(crate) fn compile_error(&self) -> Option<&str> {
        self.program()?.compile_error()
    }

    pub(crate) fn why_no_program(&self) -> Option<&str> {
        self.program()?.why_no_program()
    }

    /// Ends the processes that are kept ready for a program.
    pub(crate) fn stop_processes(&self) {
        self.program().inspect(|program| program.stop_processes());
    }

    /// The words that name it on a command line.
    pub(crate) fn arguments(&self) -> Vec<String> {
        self.program().map_or_else(
            || vec!["--solver".into(), self.name().into()],
            |program| program.arguments.clone(),
        )
    }

    pub(crate) fn run(&self, puzzle: &Puzzle) -> Result<Outcome> {
        self.run_in(RunMode::Confirmed, puzzle)
    }

    /// As `run`, but a program gets a process of its own.
    pub(crate) fn spawn(&self, puzzle: &Puzzle) -> Result<Outcome> {
        self.run_in(RunMode::Spawned, puzzle)
    }

    #[inline]
    pub(crate) fn run_in(&self, mode: RunMode, puzzle: &Puzzle) -> Result<Outcome> {
        match &self.kind {
            Kind::Solver(solver) => Ok(run_solver(solver.as_ref(), puzzle)),
            Kind::Program(program) => program.run(&case(puzzle), mode),
        }
    }

    /// Whether some of its passes rest on a host that has since been found to differ from a new process.
    pub(crate) fn passes_are_in_doubt(&self) -> bool {
        self.program().is_some_and(Program::passes_are_in_doubt)
    }

    /// It takes every case again.
    pub(crate) fn reinstate(&self) {
        self.ends_at.store(u64::MAX, Ordering::Relaxed);
        *self.fault.lock().unwrap_or_else(PoisonError::into_inner) = None;
    }

    /// The engine gives it no further cases.
    pub(crate) fn retire(&self) {
        self.ends_at.store(0, Ordering::Relaxed);
    }

    /// It could not be run on this case. Earlier cases still run, so that the results are the same for any `--jobs`.
    pub(super) fn leave_out_from(&self, case: u64, reason: String) {
        self.ends_at.fetch_min(case, Ordering::Relaxed);
        let mut fault = self.fault.lock().unwrap_or_else(PoisonError::into_inner);
        *fault = fault.take().into_iter().chain([(case, reason)]).min();
    }

    pub(crate) fn fault(&self) -> Option<(u64, String)> {
        self.fault
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    #[inline]
    pub(super) fn takes(&self, case: u64) -> bool {
        let end = self.ends_at.load(Ordering::Relaxed);
        case < end || end == u64::MAX
    }
}
