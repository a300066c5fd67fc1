//! A run folder: what a campaign saves as it goes, so that it can be read, resumed and merged.

mod conduct;
mod folder;
mod merge;
mod results;
mod rows;
mod settings;
mod state;

pub(crate) use conduct::conduct;
pub(crate) use folder::{RunFolder, latest_unfinished, new_default_folder};
pub(crate) use merge::merge;
pub(crate) use results::failure_file;
pub(crate) use settings::{Entrant, Settings, Shard};
pub(crate) use state::State;
