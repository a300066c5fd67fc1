//! Cases times solvers gives outcomes, on rayon. `fuzz`, `check`, `export` and `audit` all run on this engine.

mod cases;
mod contestant;
mod engine;
mod facts;
mod failure;
mod library;
mod ordered;
mod outcome;
mod tally;
mod timing;

pub(crate) use cases::{Cases, Numbering, confirm};
pub(crate) use contestant::{Contestant, judge_solver};
pub(crate) use engine::{Batch, Job, Judged};
pub(crate) use facts::{Facts, ROUTE_CLASSES, SIZE_CLASSES};
pub(crate) use failure::Failure;
pub use library::{Campaign, CampaignError, Counterexample};
pub(crate) use ordered::{Ending, Schedule};
pub use outcome::Verdict;
pub(crate) use outcome::{Evidence, Outcome};
pub(crate) use tally::{Breakdown, Specimen, Standing, Tally};
pub(crate) use timing::{Timing, clock_cost};
