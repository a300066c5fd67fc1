//! A run folder: what a campaign saves as it goes, so that it can be read, resumed and merged.

mod folder;
mod merge;
mod replay;
mod rows;
mod saved_rows;
mod saved_tally;
mod settings;
mod state;

pub(crate) use folder::{RunFolder, WriteReports};
pub(crate) use merge::merge;
pub(crate) use replay::ensure_same_verdicts;
pub(crate) use rows::MOST_CELLS_LISTED;
pub(crate) use settings::{InputId, Settings, Shard};
pub(crate) use state::{LeftOpen, State};
