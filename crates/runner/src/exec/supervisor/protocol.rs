//! What pipefuzz and a supervisor say to each other, a line of JSON at a time.
//!
//! Pipefuzz sends a `Launch` and then a `Request` for each case. The supervisor sends `Reply`s.

use serde::{Deserialize, Serialize};

use crate::exec::Attempt;

/// The hidden first argument that makes pipefuzz a supervisor.
pub(super) const SUPERVISOR_COMMAND: &str = "--internal-supervisor";

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    /// Sent while a case runs, so that the reader gets a chance to give up.
    Working,
    /// It comes with the bytes that the host holds while it waits.
    Done(Attempt, u64),
    Error(String),
}
