//! `pipefuzz show`

use std::path::PathBuf;

use anyhow::Result;

use super::Exit;
use super::terminal::print;
use crate::files;
use crate::report::{drawing, svg};

/// Draw a puzzle, with its answer, profile and traits
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz generate --seed 1 --shape weave | pipefuzz show
  pipefuzz show puzzle.in --svg > puzzle.svg")]
pub(super) struct Show {
    /// The puzzle, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Print an SVG picture, drawn as in report.html
    #[arg(long)]
    svg: bool,
}

impl Show {
    pub(super) fn run(self) -> Result<Exit> {
        let puzzle = files::read_puzzle(&self.file)?;
        print(if self.svg {
            svg::document(&puzzle)
        } else {
            drawing::with_facts(&puzzle)
        })
        .map(|()| Exit::Clean)
    }
}
