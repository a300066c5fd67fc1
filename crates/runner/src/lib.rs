//! Compiles a source, and runs it on text under limits: warm or cold, confined or not. It knows nothing of pipes.
//!
//! This crate is internal to `pipefuzz`, and any release may change what it exports.
#![allow(missing_docs, reason = "nothing here is a public API")]

pub mod compile;
pub mod exec;
pub mod program;
