//! `pipefuzz generate`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pipefuzz_common::escape::visible;
use pipefuzz_common::shell::command_line;
use pipefuzz_common::{interrupt, units};
use pipefuzz_generator::Enumerator;

use super::Exit;
use super::case_flags::CaseFlags;
use super::progress_bar::StatusLine;
use super::terminal::remark;
use super::values::{self, Jobs};
use crate::campaign::ensure_case_exists;
use crate::files;
use crate::generate::{CaseSelection, Distinct, Part, Pick, StreamFormat, write_parts};
use crate::report::card::card;

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatName {
    /// Inputs, one after another
    Text,
    /// A line of JSON for each, with its case number, input and answer
    Jsonl,
    /// The same fields, as a table
    Csv,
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
  pipefuzz generate --cases 1000 --split 8:1:1 --out data-set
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
    /// Write a data set to --out: train, validation and test parts in these shares, which have no plan in common
    #[arg(long, value_name = "8:1:1", value_parser = values::shares, requires = "out", conflicts_with = "part")]
    split: Option<Box<[u64]>>,
    /// Repeat no puzzle
    #[arg(long)]
    unique: bool,
    /// Split all puzzles into N parts, and keep only part K, or parts A to B, counted from 0. No two parts share a plan, whatever the seeds
    #[arg(long, value_name = "K/N|A..B/N", default_value = "0/1", value_parser = values::part)]
    part: Part,
    /// When --unique takes two puzzles for the same
    #[arg(long, value_enum, default_value = "text")]
    distinct: DistinctName,
    /// With --format jsonl or csv, add rows, cols, steps, shape, profile, traits and crossings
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
            !self.details || self.split.is_some() || !matches!(self.format, FormatName::Text),
            "--details needs --format jsonl or csv"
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
        let is_unique = (self.unique || self.split.is_some())
            && (!choice.exhaustive || distinct == Distinct::Plan);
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
            let written = match &self.split {
                Some(shares) => write_data_set(
                    &selection,
                    shares,
                    out,
                    choice.seed.is_none().then_some(seed),
                )?,
                None => write_folder(&selection, out)?,
            };
            remark(format!(
                "Wrote {} to {}",
                units::counted(written, "puzzle"),
                out.display()
            ));
            return Ok(Exit::Clean);
        }
        let format = match self.format {
            FormatName::Text => StreamFormat::Text,
            FormatName::Jsonl => StreamFormat::Jsonl {
                has_details: self.details,
            },
            FormatName::Csv => StreamFormat::Csv {
                has_details: self.details,
            },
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

/// Returns how many puzzles it wrote. The card's command gets the seed, if that was drawn.
fn write_data_set(
    selection: &CaseSelection,
    shares: &[u64],
    out: &Path,
    drawn_seed: Option<u64>,
) -> Result<u64> {
    const MOST: u64 = 100_000_000;
    let count = selection.count_up_to(MOST + 1);
    ensure!(
        count <= MOST,
        "--split takes at most {} puzzles; lower --cases",
        units::count(MOST)
    );
    let mut words = Vec::new();
    let mut given = std::env::args_os()
        .skip(2)
        .map(|word| visible(word.as_encoded_bytes(), false));
    // The card may be published, so it does not name the user's folder.
    while let Some(word) = given.next() {
        if word == "--out" {
            given.next();
        } else if !word.starts_with("--out=") {
            words.push(word);
        }
    }
    words.extend(
        drawn_seed
            .iter()
            .flat_map(|seed| ["--seed".into(), seed.to_string()]),
    );
    words.extend(["--out".into(), "data".into()]);
    files::build_folder(out, |folder| {
        let parts = write_parts(selection, shares, folder)?;
        files::write(
            &folder.join("README.md"),
            card(&command_line("generate", words), &parts),
        )
    })?;
    Ok(count)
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
