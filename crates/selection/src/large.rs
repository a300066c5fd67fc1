//! Tests of the largest size that some bounds allow.

use pipefuzz_generator::{Generator, Puzzle, Shape};

use super::Bounds;
use super::longest::{half_empty, longest};

/// Draws stop after this many in a row that are outside the bounds or known already.
const MOST_MISSES: u32 = 60;

/// Up to `count` distinct puzzles that `is_new` accepts, the worst cases first: the longest route, for the depth of a
/// recursion and for reading; a board half empty, for slow solutions; and then random ones of each shape.
pub fn largest_puzzles(seed: u64, bounds: Bounds, count: usize, is_new: impl Fn(&Puzzle) -> bool) -> Vec<Puzzle> {
    use Shape::{Border, Serpentine, Spiral, Tangle, Walk, Weave, Winding};
    let side = bounds.max_side;
    let mut long = longest(side, bounds.crossings).into_iter();
    let built = long.next().into_iter().chain(half_empty(side).into_iter().take(1)).chain(long);
    let mut puzzles: Vec<Puzzle> = built.filter(|puzzle| bounds.admits(puzzle) && is_new(puzzle)).take(count).collect();
    let shapes: &[Shape] = if bounds.crossings {
        &[Tangle, Winding, Spiral, Weave, Walk, Border]
    } else {
        &[Serpentine, Spiral, Winding, Border]
    };
    let mut misses = 0;
    for (case, &shape) in (0..).zip(shapes.iter().cycle()) {
        if puzzles.len() == count || misses == MOST_MISSES {
            break;
        }
        let Ok(mut generator) = Generator::new(bounds.options(seed).rows(side..=side).cols(side..=side).shape(shape))
        else {
            break;
        };
        let puzzle = generator.case(case);
        let is_usable = bounds.admits(puzzle) && is_new(puzzle) && !puzzles.contains(puzzle);
        misses = if is_usable { 0 } else { misses + 1 };
        puzzles.extend(is_usable.then(|| puzzle.clone()));
    }
    puzzles
}
