//! `pipefuzz generate`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pipefuzz_common::{interrupt, units};
use pipefuzz_generator::Enumerator;

use super::Exit;
use super::case_flags::CaseFlags;
use super::progress_bar::StatusLine;
use super::terminal::remark;
use super::values::{self, Jobs};
use crate::campaign::ensure_case_exists;
use crate::files;
use crate::generate::{CaseSelection, Distinct, Part, Pick, StreamFormat};

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    /// Inputs, one after another
    Text,
    /// A line of JSON for each, with its case number, input and answer
    Jsonl,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DistinctName {
    /// Their inputs are the same
    Text,
    /// Their completed plans match after cropping, turning, mirroring or swapping the cities
    Plan,
}

/// Print puzzles, or write them and their answers to a folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  pipefuzz generate --seed 7 --rows 4 --cols 8
  pipefuzz generate --cases 1000 --unique --format jsonl > puzzles.jsonl
  pipefuzz generate --exhaustive --rows 2 --cols 3 --out small")]
pub(super) struct Generate {
    /// How many [default: 1, or all with --exhaustive]
    #[arg(long, value_name = "N")]
    cases: Option<u64>,
    /// How to print them
    #[arg(long, value_enum, default_value = "text", conflicts_with = "out")]
    format: FormatName,
    /// Write NN.in and NN.out to this new or empty folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Repeat no puzzle
    #[arg(long)]
    unique: bool,
    /// Split all puzzles into N parts, and keep only part K, or parts A to B, counted from 0. No two parts share a plan, whatever the seeds
    #[arg(long, value_name = "K/N|A..B/N", default_value = "0/1", value_parser = values::part)]
    part: Part,
    /// When --unique takes two puzzles for the same
    #[arg(long, value_enum, default_value = "text")]
    distinct: DistinctName,
    /// With --format jsonl, add rows, cols, steps, shape, profile and traits
    #[arg(long)]
    details: bool,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    choice: CaseFlags,
}

impl Generate {
    pub(super) fn run(self) -> Result<Exit> {
        self.jobs.start()?;
        interrupt::listen()?;
        ensure!(
            !self.details || matches!(self.format, FormatName::Jsonl),
            "--details needs --format jsonl"
        );
        self.out.as_deref().map_or(Ok(()), files::ensure_vacant)?;
        let choice = &self.choice;
        let seed = self.choice.seed.unwrap_or_else(CaseFlags::draw_seed);
        let count = self
            .cases
            .unwrap_or(if choice.exhaustive { u64::MAX } else { 1 });
        let cases = choice.cases(seed)?;
        ensure_case_exists(&cases, choice.start)?;
        if choice.seed.is_none() && !choice.exhaustive {
            remark(format!("seed {seed}"));
        }
        let filter = choice.filter()?;
        let distinct = if matches!(self.distinct, DistinctName::Plan) {
            Distinct::Plan
        } else {
            Distinct::Text
        };
        // The enumeration never repeats an input.
        let is_unique = self.unique && (!choice.exhaustive || distinct == Distinct::Plan);
        let unique_among = is_unique
            .then(|| Enumerator::new(choice.options(seed)))
            .transpose()?;
        let start = choice.start;
        let part = self.part;
        let may_top_up = choice.shape.is_none();
        let is_picky = is_unique || !part.is_whole() || !filter.is_empty();
        let pick = is_picky.then_some(Pick {
            start,
            count,
            part,
            distinct,
            filter,
            unique_among,
            may_top_up,
        });
        let selection = match pick {
            Some(pick) => pick.from(cases, &StatusLine::new())?,
            None => CaseSelection::consecutive(cases, start, count),
        };
        if let Some(out) = &self.out {
            let written = write_folder(&selection, out)?;
            remark(format!(
                "Wrote {} to {}",
                units::counted(written, "puzzle"),
                out.display()
            ));
            return Ok(Exit::Clean);
        }
        let format = match self.format {
            FormatName::Text => StreamFormat::Text,
            FormatName::Jsonl if self.details => StreamFormat::DetailedJsonl,
            FormatName::Jsonl => StreamFormat::Jsonl,
        };
        let print = |text: &[u8]| {
            io::stdout()
                .write_all(text)
                .context("cannot write to standard output")
        };
        match selection.write_stream(format, print) {
            Err(error)
                if error
                    .downcast_ref::<io::Error>()
                    .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe) =>
            {
                Ok(Exit::Clean)
            }
            printed => printed.map(|()| Exit::Clean),
        }
    }
}

/// Returns how many puzzles it wrote.
fn write_folder(selection: &CaseSelection, out: &Path) -> Result<u64> {
    const MOST: u64 = 10_000_000;
    let count = selection.count_up_to(MOST + 1);
    ensure!(
        count <= MOST,
        "that is over ten million puzzles, too many for a folder; lower --cases, or use --format jsonl"
    );
    files::build_folder(out, |folder| {
        let path = |slot: u64| folder.join(files::test_stem(slot, count) + ".in");
        selection
            .for_each(|slot, puzzle| files::write_test(&path(slot), puzzle))
            .map(|()| count)
    })
}
