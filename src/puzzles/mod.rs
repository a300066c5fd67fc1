//! The puzzles that checks and tests are made of: their bounds, their properties, and the fixed and the largest ones.

mod bounds;
mod effort;
mod filter;
mod large;
pub(crate) mod longest;
mod per_bounds;
pub(crate) mod properties;
pub(crate) mod required;
pub(crate) mod variation;

pub(crate) use bounds::Bounds;
pub(crate) use effort::Effort;
pub(crate) use filter::{Filter, crossings};
pub(crate) use large::{Recipe, largest};
pub(crate) use per_bounds::PerBounds;
