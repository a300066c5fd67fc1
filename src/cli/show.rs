//! `pipefuzz show`

use std::path::PathBuf;

use anyhow::Result;

use super::Exit;
use super::terminal::print;
use crate::files::{self, test_data};
use crate::report::{drawing, svg};

/// Draw a puzzle, with its answer, profile and traits
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz generate --seed 1 --shape weave | pipefuzz show
  pipefuzz show puzzle.in --svg > puzzle.svg")]
pub(super) struct Show {
    /// The puzzle, a .jsonl file of them, or - for standard input
    #[arg(default_value = "-")]
    file: PathBuf,
    /// Print an SVG picture, drawn as in report.html
    #[arg(long)]
    svg: bool,
}

impl Show {
    pub(super) fn run(self) -> Result<Exit> {
        let mut separator = "";
        test_data::read_file(&self.file, |test| {
            let puzzle = files::parse_puzzle(&test.input, &test.name)?;
            let drawn = if self.svg {
                svg::document(&puzzle)
            } else {
                drawing::with_facts(&puzzle)
            };
            print(format!(
                "{}{drawn}",
                std::mem::replace(&mut separator, "\n")
            ))
        })?;
        Ok(Exit::Clean)
    }
}
