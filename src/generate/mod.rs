//! Making puzzles in bulk, for `generate`.

mod filter;
mod key;
mod output;
mod pick;
mod selection;

pub(crate) use filter::Filter;
pub(crate) use key::Distinct;
pub(crate) use output::StreamFormat;
pub(crate) use pick::{Part, Pick};
pub(crate) use selection::CaseSelection;
