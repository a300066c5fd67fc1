//! Making puzzles in bulk, for `generate`.

mod key;
mod output;
mod pick;
mod selection;

pub(crate) use key::Distinct;
pub(crate) use output::StreamFormat;
pub(crate) use pick::{Part, Pick, cases_spanned};
pub(crate) use selection::CaseSelection;
