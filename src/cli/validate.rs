//! `pipefuzz validate`

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use pipefuzz_generator::{JUDGE_SIDE, Profile, Puzzle, read_exact, validate};

use super::terminal::print;
use super::{Exit, complain, values};
use crate::files::test_data::{self, TestFile};
use crate::report::style::{BAD, GOOD, paint};

/// Check inputs byte for byte against the rules and a profile
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz validate tests/*.in
  pipefuzz generate --seed 1 --rows 100 --cols 100 | pipefuzz validate --max-side 100")]
pub(super) struct Validate {
    /// The inputs or JSONL files, or - for standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Which puzzles count as valid: strict allows the fewest, and loose the most
    #[arg(long, default_value = "statement", value_parser = values::profile())]
    profile: Profile,
    /// The most rows or columns
    #[arg(long, value_name = "N", default_value_t = JUDGE_SIDE as u16, value_parser = values::side())]
    max_side: u16,
}

/// Lines about a file are printed this many bytes at a time, since printing one takes as long as validating a puzzle.
const BYTES_AT_ONCE: usize = 16 << 10;

impl Validate {
    pub(super) fn run(self) -> Result<Exit> {
        let mut exit = Exit::Clean;
        for file in &self.files {
            // Whoever writes to a pipe may be waiting for each answer.
            let most_held = if file.is_file() { BYTES_AT_ONCE } else { 0 };
            let mut lines = String::new();
            let read = test_data::read_file(file, |test| {
                exit = exit.max(self.report(&test, &mut lines)?);
                if lines.len() > most_held {
                    print_and_clear(&mut lines)?;
                }
                Ok(())
            });
            if let Err(error) = print_and_clear(&mut lines).and(read) {
                complain(&error);
                exit = Exit::Trouble;
            }
        }
        Ok(exit)
    }

    fn report(&self, test: &TestFile, lines: &mut String) -> Result<Exit> {
        let puzzle = self.puzzle(test);
        let name = &test.name;
        match &puzzle {
            Ok(puzzle) => writeln!(lines, "{name}: {} ({})", paint(GOOD, "ok"), kind(puzzle))?,
            Err(reason) => writeln!(lines, "{name}: {} {reason}", paint(BAD, "invalid:"))?,
        }
        Ok(Exit::finding_if(puzzle.is_err()))
    }

    fn puzzle(&self, test: &TestFile) -> Result<Puzzle> {
        let puzzle = validate(read_exact(&test.input, self.max_side.into())?)?;
        ensure!(
            puzzle.profile() <= self.profile,
            "not a {} puzzle ({})",
            self.profile,
            kind(&puzzle)
        );
        test.answer_fault(&puzzle)
            .map_or(Ok(puzzle), |fault| Err(anyhow!(fault)))
    }
}

fn print_and_clear(lines: &mut String) -> Result<()> {
    match std::mem::take(lines).strip_suffix('\n') {
        Some(text) => print(text),
        None => Ok(()),
    }
}

fn kind(puzzle: &Puzzle) -> String {
    match puzzle.profile() {
        Profile::Strict => Profile::Strict.to_string(),
        wider => format!("{wider}: {}", puzzle.traits()),
    }
}
