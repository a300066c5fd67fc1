//! The built-in solvers, and the frozen ways of choosing a small set of tests that catch wrong programs.
//!
//! This crate is internal to `pipefuzz`, and any release may change what it exports.
#![allow(missing_docs, reason = "nothing here is a public API")]

mod bounds;
mod chooser;
mod large;
mod longest;
mod set_cover;
pub mod solvers;
mod test_set;
mod v1;
mod v2;

pub use bounds::Bounds;
pub use chooser::{Chooser, Selection, puzzles};
pub use large::largest_puzzles;
pub use set_cover::fewest;
pub use test_set::{Goal, GoalCounts, Test, TestSet};
pub use v1::{Feature, Pool, beside, side_toward};
pub use v2::{KindScore, Optimizer};
