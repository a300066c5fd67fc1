//! The puzzles that the search starts from.

use std::collections::HashSet;

use anyhow::Result;
use pipefuzz_generator::{Cases, Enumerator, Generator, Options, Puzzle, Shape};
use rayon::prelude::*;

use crate::puzzles::longest::longest;
use crate::puzzles::{Bounds, Effort};

const SMALLEST: usize = 4000;

/// Distinct puzzles within the bounds, whose side is at most the judge's.
pub(super) fn draw(seed: u64, bounds: Bounds, effort: Effort) -> Result<Vec<Puzzle>> {
    let side = bounds.max_side;
    let options = Options::new(seed).profile(bounds.profile);
    let mut sources = vec![(
        Cases::Exhaustive(Enumerator::new(
            options.clone().rows(1..=side).cols(1..=side),
        )?),
        SMALLEST,
    )];
    for (rows, cols, shape, count) in [
        ((3, 5), (3, 5), None, 16_000),
        ((3, 8), (3, 8), None, 12_000),
        ((5, 8), (5, 8), Some(Shape::Tangle), 8000),
        ((1, 2), (3, 12), None, 2000),
        ((3, 12), (1, 2), None, 2000),
        ((1, side), (1, side), None, 4000),
        ((side, side), (side, side), None, 3000),
        ((side, side), (side, side), Some(Shape::Weave), 3000),
        ((1, 1), (side, side), None, 300),
        ((side, side), (1, 1), None, 300),
    ] {
        let [rows, cols] =
            [rows, cols].map(|(low, high): (usize, usize)| low.min(side)..=high.min(side));
        let sized = shape
            .into_iter()
            .fold(options.clone().rows(rows).cols(cols), Options::shape);
        // Under a small bound, some of these sizes have no puzzle.
        sources.extend(
            Generator::new(sized)
                .ok()
                .map(|generator| (Cases::Random(generator), count)),
        );
    }
    let puzzles_of = |(mut cases, count): (Cases, usize)| {
        (0..effort.share_of(count) as u64).map_while(move |case| cases.case(case).cloned())
    };
    let mut puzzles: Vec<Puzzle> = sources.into_par_iter().flat_map_iter(puzzles_of).collect();
    puzzles.extend(longest(side, bounds.crossings));
    let mut seen = HashSet::new();
    puzzles.retain(|puzzle| bounds.admits(puzzle) && seen.insert(puzzle.clone()));
    Ok(puzzles)
}
