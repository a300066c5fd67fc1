//! Fuzz and verify solvers of the pipe puzzle CIJEVI (Baekjoon 2931).
//!
//! Most people want the `pipefuzz` command. As a library, this crate makes puzzles ([`Generator`]), checks them
//! ([`validate`]), and runs them through your own [`Solver`] ([`Campaign`]).
//!
//! ```
#![doc = include_str!("../examples/own_solver.rs")]
//! ```

mod bench;
mod campaign;
mod check;
mod class;
mod cli;
mod files;
mod fuzz;
mod generate;
mod judge;
mod puzzles;
mod report;
mod solvers;

pub use campaign::library::{Campaign, CampaignError, Counterexample};
#[doc(hidden)]
pub use cli::run_command_line;
#[doc(hidden)]
pub use judge::mutation::MutantSet;
pub use pipefuzz_common::outcome::Verdict;
pub use pipefuzz_generator::{
    Answer, Block, Cell, Flaw, Generator, Grid, Options, OptionsError, Profile, Puzzle, ReadError,
    Shape, Side, Trait, Traits, validate,
};
pub use solvers::{Solver, builtin};
