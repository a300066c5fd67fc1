//! Puzzles of the largest size that some bounds allow, and how to make each again.

use pipefuzz_generator::{Generator, Options, Puzzle, Shape};

use super::Bounds;
use super::longest::{half_empty, longest};

/// Draws stop after this many in a row that are outside the bounds or known already.
const MOST_MISSES: u32 = 60;

const BUILT_COUNT: usize = 3;

/// How a puzzle was made. It takes far less room than a large board.
#[derive(Clone)]
pub(crate) enum Recipe {
    Built { bounds: Bounds, number: usize },
    Generated { options: Options, case: u64 },
}

impl Recipe {
    /// `None` if the bounds or the options have no such puzzle.
    pub(crate) fn make(&self) -> Option<Puzzle> {
        match self {
            Recipe::Built { bounds, number } => built(*bounds, *number),
            Recipe::Generated { options, case } => {
                Some(Generator::new(options.clone()).ok()?.case(*case).clone())
            }
        }
    }
}

/// The longest route from one end, a board half empty, and the longest route from the other end.
fn built(bounds: Bounds, number: usize) -> Option<Puzzle> {
    match number {
        1 => half_empty(bounds.max_side).into_iter().next(),
        _ => longest(bounds.max_side, bounds.crossings)
            .into_iter()
            .nth(number / 2),
    }
}

/// Offers puzzles to `take` until it has accepted `count`, the worst cases first: the longest route, for the depth of a
/// recursion and for reading; a board half empty, for slow solutions; and then random ones of each shape.
pub(crate) fn largest(
    seed: u64,
    bounds: Bounds,
    count: usize,
    mut take: impl FnMut(Puzzle, Recipe) -> bool,
) {
    use Shape::{Border, Serpentine, Spiral, Tangle, Walk, Weave, Winding};
    let mut taken = 0;
    for number in 0..BUILT_COUNT {
        if taken < count
            && let Some(puzzle) = built(bounds, number)
            && bounds.admits(&puzzle)
            && take(puzzle, Recipe::Built { bounds, number })
        {
            taken += 1;
        }
    }
    let shapes: &[Shape] = if bounds.crossings {
        &[Tangle, Winding, Spiral, Weave, Walk, Border]
    } else {
        &[Serpentine, Spiral, Winding, Border]
    };
    let side = bounds.max_side;
    let mut misses = 0;
    for (case, &shape) in (0..).zip(shapes.iter().cycle()) {
        if taken == count || misses == MOST_MISSES {
            break;
        }
        let options = bounds
            .options(seed)
            .rows(side..=side)
            .cols(side..=side)
            .shape(shape);
        let recipe = Recipe::Generated { options, case };
        let Some(puzzle) = recipe.make() else { break };
        if bounds.admits(&puzzle) && take(puzzle, recipe) {
            taken += 1;
            misses = 0;
        } else {
            misses += 1;
        }
    }
}
