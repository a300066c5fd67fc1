//! The built-in solvers, and choosing a small set of tests that catch wrong programs.
//!
//! This crate is internal to `pipefuzz`, and any release may change what it exports.
#![allow(missing_docs, reason = "nothing here is a public API")]

mod bounds;
mod chooser;
mod coverage;
mod effort;
mod feature;
mod large;
mod longest;
mod set_cover;
pub mod solvers;
mod test_set;

pub use bounds::Bounds;
pub use chooser::{Chooser, KindScore};
pub use coverage::{beside, side_toward};
pub use effort::Effort;
pub use feature::Feature;
pub use large::largest_tests;
pub use set_cover::fewest;
pub use test_set::{Goal, GoalCounts, Outline, Test, TestSet};
