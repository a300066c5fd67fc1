//! Fuzz and verify solvers of the pipe puzzle CIJEVI (Baekjoon 2931).
//!
//! Most people want the `pipefuzz` command. As a library, this crate makes puzzles ([`Generator`]), checks them
//! ([`validate`]), and runs them through your own [`Solver`] ([`Campaign`]).
//!
//! ```
#![doc = include_str!("../examples/own_solver.rs")]
//! ```

mod audit;
mod class;
mod cli;
mod export;
mod files;
mod fuzz;
#[doc(hidden)]
pub mod internal;
mod library;
mod mutation;
mod report;
mod run_folder;
mod submissions;
mod task;
mod test_data;

#[doc(hidden)]
pub use cli::run_command_line;
pub use library::{Campaign, CampaignError, Counterexample};
pub use pipefuzz_common::outcome::Verdict;
pub use pipefuzz_generator::{
    Answer, Block, Cell, Flaw, Generator, Grid, Options, OptionsError, Profile, Puzzle, ReadError, Shape, Side, Trait,
    Traits, validate,
};
pub use pipefuzz_selection::solvers::{Solver, builtin};
