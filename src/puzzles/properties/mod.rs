//! What can be said of a puzzle.

pub(crate) mod coverage;
pub(crate) mod feature;
pub(crate) mod situation;
pub(crate) mod terms;

pub(crate) use coverage::{beside, side_toward};
pub(crate) use feature::Feature;
