//! The values that flags take.

use std::fmt;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
pub(super) use pipefuzz_common::units::{parse_duration as duration, parse_memory as memory};
use pipefuzz_generator::{Block, MAX_SIDE, Profile, Shape};

use crate::generate::Part;
use crate::judge::export::formats::{self, Format};
pub(super) use crate::judge::task::FIXED_SEED;
use crate::judge::task::License;
use crate::puzzles::Effort;

/// How long a search for a counterexample takes, unless the user says.
pub(super) const SEARCH_TIME: &str = "10s";

/// Our own tests ask for less. A release build never listens, so no variable can weaken a user's verdict.
pub(super) fn effort() -> Effort {
    if cfg!(debug_assertions) && std::env::var_os("PIPEFUZZ_QUICK_TESTS").is_some() {
        Effort::QUICK
    } else {
        Effort::FULL
    }
}

/// A number of rows or columns, both ends included.
#[derive(Clone, Copy)]
pub(super) struct Span(pub(super) usize, pub(super) usize);

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 == self.1 {
            write!(f, "{}", self.0)
        } else {
            write!(f, "{}..{}", self.0, self.1)
        }
    }
}

pub(super) fn range(text: &str) -> Result<RangeInclusive<usize>> {
    let (low, high) = text.split_once("..").unwrap_or((text, text));
    let (low, high) = low
        .parse()
        .ok()
        .zip(high.parse().ok())
        .context("expected N or A..B, such as 25 or 1..25")?;
    ensure!(low <= high, "the smaller number comes first");
    Ok(low..=high)
}

pub(super) fn span(text: &str) -> Result<Span> {
    let (low, high) = range(text)?.into_inner();
    ensure!(
        low >= 1 && high <= MAX_SIDE,
        "a side must be from 1 to {MAX_SIDE}"
    );
    Ok(Span(low, high))
}

pub(super) fn part(text: &str) -> Result<Part> {
    let read = text
        .split_once('/')
        .and_then(|(kept, of)| Some((range(kept).ok()?.into_inner(), of.parse().ok()?)));
    let part = read.map(|((first, last), of)| Part {
        first: first as u64,
        last: last as u64,
        of,
    });
    part.filter(|part| part.last < part.of)
        .context("expected K/N with K from 0 to N-1, such as 0/4, or A..B/N, such as 0..7/10")
}

pub(super) fn shares(text: &str) -> Result<Box<[u64]>> {
    let share = |word: &str| {
        word.parse::<u32>()
            .ok()
            .filter(|&share| share > 0)
            .map(u64::from)
    };
    let shares: Option<Box<[u64]>> = text.split(':').map(share).collect();
    let shares = shares.filter(|shares| [2, 3].contains(&shares.len()));
    shares.context("expected two or three whole numbers above 0, such as 8:1:1 or 9:1")
}

pub(super) fn blocks(text: &str) -> Result<Box<[Block]>> {
    let named = |symbol: char| {
        Block::ALL
            .iter()
            .copied()
            .find(|block| block.to_string() == symbol.to_string())
    };
    let blocks: Option<Box<[Block]>> = text.chars().map(named).collect();
    blocks
        .filter(|blocks| !blocks.is_empty())
        .context("expected some of the blocks | - + 1 2 3 4, with nothing between them")
}

fn one_of<T: Copy + Send + Sync>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let by_name = move |given: String| {
        all.iter()
            .copied()
            .find(|&each| name(each).eq_ignore_ascii_case(&given))
            .ok_or("no such name")
    };
    PossibleValuesParser::new(all.iter().map(|&each| name(each))).try_map(by_name)
}

pub(super) fn side() -> impl TypedValueParser<Value = u16> {
    clap::value_parser!(u16).range(1..=MAX_SIDE as i64)
}

pub(super) fn profile() -> impl TypedValueParser<Value = Profile> {
    one_of(Profile::ALL, Profile::name)
}

pub(super) fn shape() -> impl TypedValueParser<Value = Shape> {
    one_of(Shape::ALL, Shape::name)
}

pub(super) fn format() -> impl TypedValueParser<Value = &'static dyn Format> {
    let by_name = |given: String| {
        formats::ALL
            .iter()
            .copied()
            .find(|format| format.name().eq_ignore_ascii_case(&given))
            .ok_or("no such name")
    };
    PossibleValuesParser::new(
        formats::ALL
            .iter()
            .map(|format| PossibleValue::new(format.name()).help(format.about())),
    )
    .try_map(by_name)
}

pub(super) fn license() -> impl TypedValueParser<Value = License> {
    let names = <License as strum::VariantArray>::VARIANTS
        .iter()
        .map(|license| license.name());
    let values = names.map(|name| PossibleValue::new(name).alias(name.replace(' ', "-")));
    PossibleValuesParser::new(values).try_map(|given| License::named(&given).ok_or("no such name"))
}

#[derive(clap::Args)]
pub(super) struct Jobs {
    /// Threads [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    jobs: Option<u16>,
}

impl Jobs {
    pub(super) fn start(&self) -> Result<()> {
        let Some(jobs) = self.jobs else { return Ok(()) };
        rayon::ThreadPoolBuilder::new()
            .num_threads(jobs.into())
            .build_global()
            .context("cannot start the threads")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_and_sizes_take_their_usual_spellings() {
        assert_eq!(
            ["1.5", "1.5s", "1500ms"].map(|text| duration(text).unwrap().as_millis()),
            [1500; 3]
        );
        assert_eq!(
            ["1G", "1024", "1024MB", "1048576k"].map(|text| memory(text).unwrap()),
            [1 << 30; 4]
        );
        assert!(
            ["0", "-1", "inf", "soon"]
                .iter()
                .all(|text| duration(text).is_err() && memory(text).is_err())
        );
    }
}
