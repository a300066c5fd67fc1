//! The flags that choose cases.

use std::ops::RangeInclusive;

use anyhow::Result;
use pipefuzz_generator::{Block, Enumerator, Generator, Options, Profile, Shape};

use super::values::{self, Span};
use crate::campaign::Cases;
use crate::puzzles::Filter;

#[derive(clap::Args)]
#[command(next_help_heading = "Choosing cases")]
pub(super) struct CaseFlags {
    /// A number that fixes the puzzles, so that you can get them again. Without it, one is picked and printed
    #[arg(long, value_name = "S")]
    pub(super) seed: Option<u64>,
    /// The first case number
    #[arg(long, value_name = "I", default_value_t = 0)]
    pub(super) start: u64,
    /// Rows: N, or A..B with both ends included, at most 2000
    #[arg(long, value_name = "N|A..B", default_value = "1..25", value_parser = values::span)]
    pub(super) rows: Span,
    /// Columns, in the same way
    #[arg(long, value_name = "N|A..B", default_value = "1..25", value_parser = values::span)]
    pub(super) cols: Span,
    /// Which puzzles count as valid: strict allows the fewest, and loose the most
    #[arg(long, default_value = "statement", value_parser = values::profile())]
    pub(super) profile: Profile,
    /// One family of routes [default: a mix of all but zigzag]
    #[arg(long, value_name = "NAME", value_parser = values::shape())]
    pub(super) shape: Option<Shape>,
    /// Every puzzle of those sizes, once each and smallest first, in place of random ones
    #[arg(long, conflicts_with = "shape")]
    pub(super) exhaustive: bool,
    /// Only routes that pass this many blocks. A crossing counts twice
    #[arg(long, value_name = "N|A..B", value_parser = values::range)]
    steps: Option<RangeInclusive<usize>>,
    /// Only puzzles with this many + in the completed plan
    #[arg(long, value_name = "N|A..B", value_parser = values::range)]
    crossings: Option<RangeInclusive<usize>>,
    /// Only puzzles whose answer is one of these, as in '+1'
    #[arg(long, value_name = "BLOCKS", allow_hyphen_values = true, value_parser = values::blocks)]
    answer: Option<Box<[Block]>>,
}

impl CaseFlags {
    /// Fits in a double, so that any reader of JSON keeps it whole.
    pub(super) fn draw_seed() -> u64 {
        rand::random::<u64>() >> 11
    }

    pub(super) fn options(&self, seed: u64) -> Options {
        let options = Options::new(seed)
            .rows(self.rows.0..=self.rows.1)
            .cols(self.cols.0..=self.cols.1);
        self.shape
            .into_iter()
            .fold(options.profile(self.profile), Options::shape)
    }

    /// Fails if no puzzle of these sizes can pass it.
    pub(super) fn filter(&self) -> Result<Filter> {
        let filter = Filter {
            steps: self.steps.clone(),
            crossings: self.crossings.clone(),
            answers: self.answer.clone().map(Vec::from),
        };
        filter.ensure_possible(self.rows.1, self.cols.1, self.profile)?;
        Ok(filter)
    }

    pub(super) fn cases(&self, seed: u64) -> Result<Cases> {
        let options = self.options(seed);
        Ok(if self.exhaustive {
            Cases::Exhaustive(Enumerator::new(options)?)
        } else {
            Cases::Random(Generator::new(options)?)
        })
    }
}
