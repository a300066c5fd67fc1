//! The words and helpers that every part of pipefuzz shares.
//!
//! This crate is internal to `pipefuzz`, and any release may change what it exports.
#![allow(missing_docs, reason = "nothing here is a public API")]

pub mod escape;
pub mod files;
pub mod interrupt;
pub mod json;
pub mod outcome;
pub mod progress;
pub mod shell;
pub mod text;
pub mod units;
