//! Choosing a small set of tests that wrong programs fail.

mod bounds;
mod chooser;
mod large;
mod longest;
mod set_cover;
mod test_set;
mod v1;
mod v2;

pub(crate) use bounds::Bounds;
pub(crate) use chooser::{Chooser, Selection, puzzles};
pub(crate) use large::largest_puzzles;
pub(crate) use set_cover::fewest;
pub(crate) use test_set::{Goal, GoalCounts, Test, TestSet};
pub(crate) use v1::{Feature, Pool, beside};
pub(crate) use v2::{KindScore, Search};
