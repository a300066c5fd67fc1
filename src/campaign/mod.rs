//! Cases times solvers gives outcomes, on rayon. `fuzz`, `check`, `export` and `audit` all run on this engine.

mod by_program;
mod cases;
mod contestant;
mod engine;
mod facts;
mod failure;
mod scheduler;
mod tally;
mod timing;

pub(crate) use cases::{Numbering, confirm, ensure_case_exists};
pub(crate) use contestant::{Contestant, case};
pub(crate) use engine::{Batch, CaseResult, Job};
pub(crate) use facts::{Facts, ROUTE_CLASSES, SIZE_CLASSES};
pub(crate) use failure::Failure;
pub(crate) use pipefuzz_generator::internal::Cases;
pub(crate) use scheduler::{Ending, Scheduler};
pub(crate) use tally::{Breakdown, SmallestFailure, SolverStats, TIME_LIMITS_TOLERATED, Tally, failed_cases};
pub(crate) use timing::{Timing, clock_cost};
