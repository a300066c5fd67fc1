//! A puzzle that a program passes, one small change away from one that it fails.

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Grid, Puzzle, validate};
use pipefuzz_runner::program::RunMode;

use super::sample::Sample;
use crate::campaign::{Contestant, Failure};
use crate::puzzles::Bounds;

/// On a larger board nobody would see the difference.
const MOST_CELLS: usize = 100;
const MOST_CELLS_CHANGED: usize = 4;
const TRIES: usize = 12;

/// It tries another gap in the same plan, the cities swapped, and the puzzles of the sample that were passed.
pub(super) fn nearest_pass(
    failure: &Failure,
    contestant: &Contestant,
    sample: &Sample,
    bounds: Bounds,
) -> Result<Option<Puzzle>> {
    let puzzle = &failure.puzzle;
    if puzzle.cells() > MOST_CELLS || failure.verdict == Verdict::TimeLimit {
        return Ok(None);
    }
    let text = puzzle.grid().to_string();
    let answer = puzzle.answer();
    let size = (puzzle.grid().rows(), puzzle.grid().cols());
    let board = text.find('\n').unwrap_or(0) + 1;
    let mut plan = text.clone().into_bytes();
    plan[board + (answer.row - 1) * (size.1 + 1) + answer.col - 1] = answer.block.symbol() as u8;
    let other_gaps = (board..plan.len()).map(|at| [&plan[..at], b".", &plan[at + 1..]].concat());
    let swapped = text
        .replace('M', "m")
        .replace('Z', "M")
        .replace('m', "Z")
        .into_bytes();
    let changed = other_gaps
        .chain([swapped])
        .filter_map(|text| validate(Grid::read(&text).ok()?).ok());
    let fixed = &sample.common.puzzles;
    let passed = (0..fixed.len()).filter(|&at| sample.run.has(at) && sample.failures[at].is_none());
    let passed = passed
        .map(|at| &fixed[at])
        .filter(|other| (other.grid().rows(), other.grid().cols()) == size);
    let distance = |other: &Puzzle| {
        other
            .grid()
            .to_string()
            .bytes()
            .zip(text.bytes())
            .filter(|(one, other)| one != other)
            .count()
    };
    let mut near: Vec<Puzzle> = changed
        .take(TRIES)
        .chain(passed.cloned())
        .filter(|other| bounds.admits(other) && (1..=MOST_CELLS_CHANGED).contains(&distance(other)))
        .collect();
    near.sort_by_cached_key(distance);
    for other in near.into_iter().take(2 * TRIES) {
        match sample
            .hurried()
            .run_in(RunMode::Unconfirmed, &other)?
            .verdict
        {
            Verdict::Ok if contestant.spawn(&other)?.verdict == Verdict::Ok => {
                return Ok(Some(other));
            }
            Verdict::TimeLimit => break,
            _ => {}
        }
    }
    Ok(None)
}
