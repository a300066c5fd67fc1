//! The work that is done for each of millions of puzzles: making them, running solvers on them, and searching them.
//!
//! This crate is internal to `pipefuzz`, and any release may change what it exports.
#![allow(missing_docs, reason = "nothing here is a public API")]

pub mod campaign;
pub mod check;
pub mod generate;
