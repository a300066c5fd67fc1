//! `pipefuzz init`

use std::path::PathBuf;

use anyhow::Result;

use super::Exit;
use super::terminal::print;
use crate::judge::export;

/// Write a task.toml, a statement and a model solution to start your own task from
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  pipefuzz init pipes")]
pub(super) struct Init {
    /// A new or empty folder
    dir: PathBuf,
}

impl Init {
    pub(super) fn run(self) -> Result<Exit> {
        export::init(&self.dir)?;
        print(format!(
            "Wrote task.toml, statement.en.md and model.cpp to {}. `pipefuzz export --task` builds a package from them.",
            self.dir.display()
        ))?;
        Ok(Exit::Clean)
    }
}
