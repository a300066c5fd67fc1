//! The built-in solvers. None shares routing or inference with another, the generator or the validator.

mod brute_force;
mod faulty;
mod neighbor_inference;
mod run;
mod trace_simulate;

use anyhow::{Context, Result};
use pipefuzz_generator::{Answer, Grid, Profile};
pub(crate) use run::{run_solver, silence_solver_panics};

/// A way of solving puzzles, which a `Campaign` can test.
pub trait Solver: Send + Sync {
    /// The name that reports use.
    fn name(&self) -> &str;

    /// The gap and its block. `None` counts as a wrong answer, and a panic as a runtime error.
    fn solve(&self, grid: &Grid) -> Option<Answer>;
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    pub(crate) about: &'static str,
    /// The narrowest profile that has a puzzle on which it fails.
    pub(crate) wrong_from: Option<Profile>,
    solve: fn(&Grid) -> Option<Answer>,
}

impl Solver for Builtin {
    fn name(&self) -> &str {
        self.name
    }

    fn solve(&self, grid: &Grid) -> Option<Answer> {
        (self.solve)(grid)
    }
}

pub(crate) const FAST: [Builtin; 2] = [
    Builtin {
        name: "trace-simulate",
        about: "follows the pipe from M, then tries each block and simulates the flow",
        wrong_from: None,
        solve: trace_simulate::solve,
    },
    Builtin {
        name: "neighbor-inference",
        about: "scans for the empty cell that a pipe opens onto, and reads the block off its neighbors",
        wrong_from: None,
        solve: neighbor_inference::solve,
    },
];

const BRUTE_FORCE: Builtin = Builtin {
    name: "brute-force",
    about: "tries every block in every empty cell",
    wrong_from: None,
    solve: brute_force::solve,
};

pub(crate) fn all() -> impl Iterator<Item = Builtin> {
    FAST.into_iter()
        .chain([BRUTE_FORCE])
        .chain(faulty::ALL.iter().copied())
}

/// The built-in solver with that name, as `pipefuzz solvers` lists it.
pub fn builtin(name: &str) -> Option<impl Solver + use<>> {
    named(name).ok()
}

pub(crate) fn wrong_on(profile: Profile) -> impl Iterator<Item = Builtin> {
    all().filter(move |solver| {
        solver
            .wrong_from
            .is_some_and(|narrowest| narrowest <= profile)
    })
}

pub(crate) fn named(name: &str) -> Result<Builtin> {
    all()
        .find(|solver| solver.name == name)
        .context("no built-in solver has this name; `pipefuzz solvers` lists them")
}

#[cfg(test)]
mod tests;
