//! `pipefuzz validate`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use pipefuzz_generator::internal::{JUDGE_SIDE, MAX_SIDE, read_exact};
use pipefuzz_generator::{Profile, Puzzle, validate};

use super::terminal::print;
use super::{Exit, complain, values};
use crate::files;
use crate::report::style::{BAD, GOOD, paint};

/// Check inputs byte for byte against the rules and a profile
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz validate tests/*.in
  pipefuzz generate --seed 1 --rows 100 --cols 100 | pipefuzz validate --max-side 100")]
pub(super) struct Validate {
    /// The inputs, or - for standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// The reading of the task that they must be valid under
    #[arg(long, default_value = "statement", value_parser = values::profile())]
    profile: Profile,
    /// The most rows or columns
    #[arg(long, value_name = "N", default_value_t = JUDGE_SIDE as u16, value_parser = clap::value_parser!(u16).range(1..=MAX_SIDE as i64))]
    max_side: u16,
}

impl Validate {
    pub(super) fn run(self) -> Result<Exit> {
        let mut exit = Exit::Clean;
        for file in &self.files {
            let name = files::input_name(file);
            let Ok(bytes) = files::read_input(file).inspect_err(complain) else {
                exit = Exit::Trouble;
                continue;
            };
            match self.puzzle(&bytes) {
                Ok(puzzle) => print(format!("{name}: {} ({})", paint(GOOD, "ok"), kind(&puzzle)))?,
                Err(reason) => {
                    print(format!("{name}: {} {reason}", paint(BAD, "invalid:")))?;
                    exit = exit.max(Exit::Finding);
                }
            }
        }
        Ok(exit)
    }

    fn puzzle(&self, bytes: &[u8]) -> Result<Puzzle> {
        let puzzle = validate(read_exact(bytes, self.max_side.into())?)?;
        ensure!(puzzle.profile() <= self.profile, "not a {} puzzle ({})", self.profile, kind(&puzzle));
        Ok(puzzle)
    }
}

fn kind(puzzle: &Puzzle) -> String {
    match puzzle.profile() {
        Profile::Strict => Profile::Strict.to_string(),
        wider => format!("{wider}: {}", puzzle.traits()),
    }
}
