//! How often a cause shows, among puzzles as `generate` makes them.
//!
//! The sample will not do for this. It favors small boards, and it has few puzzles with a rare trigger.

use anyhow::Result;
use pipefuzz_generator::{Generator, Puzzle};
use rayon::prelude::*;

use super::sample::Sample;
use super::trials::Spent;
use super::trigger::Trigger;
use crate::campaign::Failure;
use crate::puzzles::Bounds;

const SEED: u64 = 2932;
const DRAWS_AT_ONCE: u64 = 2000;
/// A rare trigger gets more than the usual draws, until it has enough puzzles for a share within five points.
const USUAL_DRAWS: u64 = 20_000;
const MOST_DRAWS: u64 = 400_000;
const ENOUGH_IF_RARE: usize = 400;
/// A program gets one of these puzzles for each this many of its sample, within the next two constants.
const SAMPLE_PER_PUZZLE: usize = 5;
const FEWEST: usize = 150;
const MOST: usize = 1000;
/// A share of fewer puzzles would say less than the sample's.
const FEWEST_TO_TELL: usize = 10;

/// Up to `wanted` puzzles with the trigger, as `generate` makes them.
fn usual_puzzles(bounds: Bounds, trigger: Option<&Trigger>, wanted: usize) -> Result<Vec<Puzzle>> {
    let generator = Generator::new(bounds.options(SEED))?;
    let draw = |generator: &mut Generator, case: u64| {
        let puzzle = generator.case(case);
        let fits = bounds.admits(puzzle) && trigger.is_none_or(|trigger| trigger.holds(puzzle));
        fits.then(|| puzzle.clone())
    };
    let mut puzzles = Vec::new();
    for first in (0..MOST_DRAWS).step_by(DRAWS_AT_ONCE as usize) {
        if puzzles.len() >= wanted || (first >= USUAL_DRAWS && puzzles.len() >= ENOUGH_IF_RARE) {
            break;
        }
        let cases = (first..first + DRAWS_AT_ONCE).into_par_iter();
        puzzles.par_extend(cases.map_init(|| generator.clone(), draw).flatten_iter());
    }
    puzzles.truncate(wanted);
    Ok(puzzles)
}

/// The outcomes of some usual puzzles that have the trigger, if there are enough of them to tell a share.
pub(super) fn usual_outcomes(
    sample: &mut Sample,
    bounds: Bounds,
    trigger: Option<&Trigger>,
) -> Result<Option<Vec<Option<Failure>>>> {
    let wanted = (sample.run.count() / SAMPLE_PER_PUZZLE).clamp(FEWEST, MOST);
    let puzzles = usual_puzzles(bounds.small(), trigger, wanted)?;
    let outcomes = sample.run_more(&puzzles, &mut Spent::default())?;
    Ok((outcomes.len() >= FEWEST_TO_TELL).then_some(outcomes))
}
