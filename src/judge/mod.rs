//! Judge test data: choosing a test set, writing it for a judge, and grading one that exists.

mod audit;
mod cover;
mod coverage;
mod feature;
mod formats;
mod manifest;
mod pool;
mod test_files;
mod test_set;

pub(crate) use audit::Audit;
pub(crate) use formats::{Format, Package, Rights};
pub(crate) use test_files::inputs_under;
pub(crate) use test_set::{TestSet, opening_set};
