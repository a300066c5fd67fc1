//! Choosing a small set of tests that wrong programs fail.

mod set_cover;
mod test_set;
mod v1;

pub(crate) use test_set::{Goal, GoalCounts, Test, TestSet};
pub(crate) use v1::{Feature, Pool, hard_cases};
