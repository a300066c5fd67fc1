//! The flags that choose cases.

use anyhow::Result;
use pipefuzz_generator::{Enumerator, Generator, Options, Profile, Shape};

use super::values::{self, Span};
use crate::campaign::Cases;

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

    pub(super) fn cases(&self, seed: u64) -> Result<Cases> {
        let options = self.options(seed);
        Ok(if self.exhaustive {
            Cases::Exhaustive(Enumerator::new(options)?)
        } else {
            Cases::Random(Generator::new(options)?)
        })
    }
}
