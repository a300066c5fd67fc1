//! Making puzzles in bulk, for `generate`.

mod data_set;
mod key;
mod output;
mod pick;
mod selection;
mod split;

pub(crate) use data_set::write_parts;
pub(crate) use key::Distinct;
pub(crate) use output::StreamFormat;
pub(crate) use pick::{Part, Pick, cases_spanned};
pub(crate) use selection::CaseSelection;
pub(crate) use split::{Mix, ROUTES, SIZES};
