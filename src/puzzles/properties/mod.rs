//! What can be said of a puzzle. All of it is said of one [`View`].
//!
//! A term is a property that explains a failure, and its id is promised to users. A feature is one that `audit` looks
//! for in a set of tests. A situation is a feature, or a finer property that only the choice of tests weighs.

mod feature;
mod features_of;
mod situation;
mod situations_of;
pub(crate) mod terms;
mod view;

pub(crate) use feature::Feature;
pub(crate) use features_of::features;
pub(crate) use situation::Situation;
pub(crate) use situations_of::{far_steps, situations};
pub(crate) use view::{View, beside, side_toward};
