//! Test data for a judge: choosing tests, task files, `export` and `audit`.

pub(crate) mod audit;
mod chooser;
pub(crate) mod export;
pub(crate) mod mutation;
mod set_cover;
pub(crate) mod task;
mod test_set;

pub(crate) use chooser::{Chooser, KindScore};
pub(crate) use set_cover::fewest;
pub(crate) use test_set::{Goal, GoalCounts, Outline, Test, TestSet, counterexamples};
