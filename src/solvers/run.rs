//! Running a Rust solver on one case, with its panic as a verdict.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::time::Instant;

use pipefuzz_common::outcome::{Evidence, Outcome, Verdict};
use pipefuzz_generator::Puzzle;

use super::Solver;

thread_local! {
    static SOLVING: Cell<bool> = const { Cell::new(false) };
}

#[inline]
pub(crate) fn run_solver(solver: &dyn Solver, puzzle: &Puzzle) -> Outcome {
    SOLVING.set(true);
    let start = Instant::now();
    let result = panic::catch_unwind(AssertUnwindSafe(|| solver.solve(puzzle.grid())));
    let nanos = start.elapsed().as_nanos() as u64;
    SOLVING.set(false);
    match result {
        Ok(answer) if answer == Some(puzzle.answer()) => Outcome::passed(nanos),
        Ok(answer) => {
            let got = answer.map(|answer| answer.to_string()).unwrap_or_default();
            Outcome::failed(
                Verdict::WrongAnswer,
                nanos,
                Evidence {
                    got,
                    ..Evidence::default()
                },
            )
        }
        Err(payload) => {
            let message = payload
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(payload.downcast_ref::<&str>().copied());
            let ending = format!("panicked: {}", message.unwrap_or("no message"));
            Outcome::failed(
                Verdict::RuntimeError,
                nanos,
                Evidence {
                    ending,
                    ..Evidence::default()
                },
            )
        }
    }
}

/// A solver's panic is a verdict, and printing a million of them helps nobody. Other panics print as before.
/// The hook belongs to the whole process, so only the command line sets it.
pub(crate) fn silence_solver_panics() {
    let previous = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !SOLVING.get() {
            previous(info);
        }
    }));
}
