//! Fuzz and verify solvers of the pipe puzzle CIJEVI (Baekjoon 2931).
//!
//! Most people want the `pipefuzz` command. As a library, this crate makes puzzles ([`Generator`]), checks them
//! ([`validate`]), and runs them through your own [`Solver`] ([`Campaign`]).
//!
//! ```
#![doc = include_str!("../examples/own_solver.rs")]
//! ```

mod campaign;
mod cli;
mod escape;
mod files;
mod interrupt;
mod judge;
mod platform;
mod production;
mod program;
mod report;
mod run_folder;
mod search;
mod solvers;

pub use campaign::{Campaign, CampaignError, Counterexample, Verdict};
#[doc(hidden)]
pub use cli::run_command_line;
pub use pipefuzz_generator::{
    Answer, Block, Cell, Flaw, Generator, Grid, Options, OptionsError, Profile, Puzzle, ReadError, Shape, Side, Trait,
    Traits, validate,
};
pub use solvers::{Solver, builtin};
