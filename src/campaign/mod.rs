//! Cases times solvers gives outcomes, on rayon. `fuzz`, `check`, `export` and `audit` all run on this engine.

mod cases;
mod contestant;
mod facts;
mod failure;
mod job;
pub(crate) mod library;
pub(crate) mod run_folder;
mod scheduler;
mod shrink;
mod tally;
mod timing;
mod together;

pub(crate) use cases::{Numbering, confirm, ensure_case_exists};
pub(crate) use contestant::{Contestant, case};
pub(crate) use facts::{Facts, ROUTE_CLASSES, SIZE_CLASSES};
pub(crate) use failure::Failure;
pub(crate) use job::{Batch, CaseResult, Job};
pub(crate) use pipefuzz_generator::Cases;
pub(crate) use scheduler::{Ending, Filled, Pace, Scheduler};
pub(crate) use shrink::{shrink, shrink_each_kind, shrink_keeping};
pub(crate) use tally::{
    Breakdown, Patience, SmallestFailure, SolverStats, TIME_LIMITS_TOLERATED, Tally, failed_cases,
};
pub(crate) use timing::{Timing, clock_cost};
pub(crate) use together::FailedTogether;
