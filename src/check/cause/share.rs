//! How often a cause shows, among puzzles as `generate` makes them.
//!
//! The sample will not do for this. It favors small boards, and it has few puzzles with a rare trigger.

use std::sync::Arc;

use anyhow::Result;
use pipefuzz_generator::{Generator, Puzzle};

use super::sample::Sample;
use super::trigger::Trigger;
use crate::campaign::Failure;
use crate::puzzles::{Bounds, PerBounds};

const SEED: u64 = 2932;
const DRAWS: u64 = 20_000;
/// A program gets one of these puzzles for each this many of its sample, within the next two constants.
const SAMPLE_PER_PUZZLE: usize = 5;
const FEWEST: usize = 150;
const MOST: usize = 1000;
/// A share of fewer puzzles would say less than the sample's.
const FEWEST_TO_TELL: usize = 10;

static USUAL_PUZZLES: PerBounds<Arc<[Puzzle]>> = PerBounds::new();

fn draw_usual_puzzles(bounds: Bounds) -> Result<Arc<[Puzzle]>> {
    let mut generator = Generator::new(bounds.options(SEED))?;
    let drawn = (0..DRAWS).map(|case| generator.case(case).clone());
    Ok(drawn.filter(|puzzle| bounds.admits(puzzle)).collect())
}

/// Of the usual puzzles that have the trigger: how many fail in a way that `counts`, and how many were run.
pub(super) fn share(
    sample: &Sample,
    bounds: Bounds,
    trigger: Option<&Trigger>,
    counts: impl Fn(&Failure) -> bool,
) -> Result<Option<(usize, usize)>> {
    let wanted = (sample.run.count() / SAMPLE_PER_PUZZLE).clamp(FEWEST, MOST);
    let usual = USUAL_PUZZLES.get(bounds.small(), draw_usual_puzzles)?;
    let meeting = usual
        .iter()
        .filter(|puzzle| trigger.is_none_or(|trigger| trigger.holds(puzzle)));
    let outcomes = sample.run_more(&Vec::from_iter(meeting.take(wanted).cloned()))?;
    let failed = outcomes
        .iter()
        .flatten()
        .filter(|failure| counts(failure))
        .count();
    Ok((outcomes.len() >= FEWEST_TO_TELL).then_some((failed, outcomes.len())))
}
