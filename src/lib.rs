//! Fuzz and verify solvers of the pipe puzzle CIJEVI (Baekjoon 2931).
//!
//! Most people want the `pipefuzz` command. As a library, this crate makes puzzles ([`Generator`]), checks them
//! ([`validate`]), and runs them through your own [`Solver`] ([`Campaign`]).
//!
//! ```
#![doc = include_str!("../examples/own_solver.rs")]
//! ```

mod audit;
mod build;
mod campaign;
mod check;
mod cli;
mod escape;
mod exec;
mod export;
mod files;
mod fuzz;
mod generate;
#[doc(hidden)]
pub mod internal;
mod interrupt;
mod library;
mod listing;
mod mutation;
mod outcome;
mod program;
mod progress;
mod report;
mod run_folder;
mod selection;
mod solvers;
mod task;
mod test_data;
mod units;

#[doc(hidden)]
pub use cli::run_command_line;
pub use library::{Campaign, CampaignError, Counterexample};
pub use outcome::Verdict;
pub use pipefuzz_generator::{
    Answer, Block, Cell, Flaw, Generator, Grid, Options, OptionsError, Profile, Puzzle, ReadError, Shape, Side, Trait,
    Traits, validate,
};
pub use solvers::{Solver, builtin};
