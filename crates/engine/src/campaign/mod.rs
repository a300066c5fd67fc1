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

pub use cases::{Numbering, confirm, ensure_case_exists};
pub use contestant::{Contestant, case};
pub use engine::{Batch, CaseResult, Job};
pub use facts::{Facts, ROUTE_CLASSES, SIZE_CLASSES};
pub use failure::Failure;
pub use pipefuzz_generator::internal::Cases;
pub use scheduler::{Ending, Filled, Scheduler};
pub use tally::{Breakdown, SmallestFailure, SolverStats, TIME_LIMITS_TOLERATED, Tally, failed_cases};
pub use timing::{Timing, clock_cost};
