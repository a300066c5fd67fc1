//! `pipefuzz merge`

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use pipefuzz_common::interrupt;

use super::terminal::print;
use super::{Exit, complain};
use crate::campaign::run_folder;
use crate::report::run::summary;
use crate::report::run_files;

/// Join the run folders of shards. It exits as the whole run would have
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pipefuzz merge shard-0 shard-1 --out whole")]
pub(super) struct Merge {
    /// The run folder of every shard, in any order
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// A new or empty folder
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Merge {
    pub(super) fn run(self) -> Result<Exit> {
        interrupt::listen()?;
        let state = run_folder::merge(&self.shards, &self.out, run_files::write)?;
        for reason in &state.not_run {
            complain(&anyhow!("{reason}"));
        }
        print(summary(&state, &self.out))?;
        Ok(Exit::of_run(&state))
    }
}
