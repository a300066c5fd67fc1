//! Tests of the largest size that some bounds allow.

use pipefuzz_generator::{Generator, Puzzle, Shape};

use super::longest::{half_empty, longest};
use super::{Bounds, Test};

/// Draws stop after this many in a row that are outside the bounds or known already.
const MOST_MISSES: u32 = 60;

const ORIGIN: &str = "largest size";
const BUILT_COUNT: usize = 3;

/// The longest route from one end, a board half empty, and the longest route from the other end.
fn built(bounds: Bounds, number: usize) -> Option<Puzzle> {
    match number {
        1 => half_empty(bounds.max_side).into_iter().next(),
        _ => longest(bounds.max_side, bounds.crossings).into_iter().nth(number / 2),
    }
}

/// Up to `count` distinct puzzles that `is_new` accepts, the worst cases first: the longest route, for the depth of a
/// recursion and for reading; a board half empty, for slow solutions; and then random ones of each shape.
pub fn largest_tests(seed: u64, bounds: Bounds, count: usize, is_new: impl Fn(&Puzzle) -> bool) -> Vec<Test> {
    use Shape::{Border, Serpentine, Spiral, Tangle, Walk, Weave, Winding};
    let side = bounds.max_side;
    let mut tests = Vec::new();
    for number in 0..BUILT_COUNT {
        if tests.len() < count
            && let Some(puzzle) = built(bounds, number).filter(|puzzle| bounds.admits(puzzle) && is_new(puzzle))
        {
            let make = move || built(bounds, number).expect("it has been built once");
            tests.push(Test::remade(&puzzle, make, ORIGIN, bounds.profile));
        }
    }
    let shapes: &[Shape] = if bounds.crossings {
        &[Tangle, Winding, Spiral, Weave, Walk, Border]
    } else {
        &[Serpentine, Spiral, Winding, Border]
    };
    let mut misses = 0;
    for (case, &shape) in (0..).zip(shapes.iter().cycle()) {
        if tests.len() == count || misses == MOST_MISSES {
            break;
        }
        let options = bounds.options(seed).rows(side..=side).cols(side..=side).shape(shape);
        let Ok(mut generator) = Generator::new(options.clone()) else { break };
        let puzzle = generator.case(case);
        if bounds.admits(puzzle) && is_new(puzzle) && !Test::any_is(tests.iter(), puzzle) {
            tests.push(Test::generated(puzzle, &options, case, ORIGIN, bounds.profile));
            misses = 0;
        } else {
            misses += 1;
        }
    }
    tests
}
