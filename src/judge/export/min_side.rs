//! Tests whose longer side is at least some length.

use pipefuzz_generator::{Generator, Grid, Puzzle, validate};

use crate::judge::Test;
use crate::puzzles::{Bounds, Recipe};

/// Draws stop after this many in a row that are outside the bounds or known already.
const MOST_MISSES: u32 = 2000;

pub(super) fn reaches(puzzle: &Puzzle, min_side: usize) -> bool {
    puzzle.grid().rows().max(puzzle.grid().cols()) >= min_side
}

/// Up to `count` random puzzles, wide and tall in turns.
pub(super) fn random(
    seed: u64,
    bounds: Bounds,
    min_side: usize,
    count: usize,
    is_new: impl Fn(&Puzzle) -> bool,
) -> Vec<Test> {
    let long = min_side..=bounds.max_side;
    let mut generators = Vec::new();
    for options in [
        bounds.options(seed).cols(long.clone()),
        bounds.options(seed).rows(long),
    ] {
        if let Ok(generator) = Generator::new(options.clone()) {
            generators.push((generator, options));
        }
    }
    let mut tests = Vec::new();
    let mut misses = 0;
    let mut case = 0;
    while tests.len() < count && misses < MOST_MISSES && !generators.is_empty() {
        let turn = tests.len() % generators.len();
        let (generator, options) = &mut generators[turn];
        let puzzle = generator.case(case);
        if bounds.admits(puzzle) && is_new(puzzle) && !Test::any_is(tests.iter(), puzzle) {
            let recipe = Recipe::Generated {
                options: options.clone(),
                case,
            };
            tests.push(Test::remade(
                puzzle.clone(),
                recipe,
                "random",
                bounds.profile,
            ));
            misses = 0;
        } else {
            misses += 1;
        }
        case += 1;
    }
    tests
}

/// The puzzle itself if it is large enough, or else with empty cells added on each of its four sides in turn.
pub(super) fn padded(puzzle: &Puzzle, min_side: usize) -> Vec<Puzzle> {
    if reaches(puzzle, min_side) {
        return vec![puzzle.clone()];
    }
    let rows = puzzle.grid().rows();
    let cols = puzzle.grid().cols();
    let text = puzzle.grid().to_string();
    let lines = || text.lines().skip(1);
    let board = lines().collect::<Vec<_>>().join("\n");
    let more_rows = format!("\n{}", ".".repeat(cols)).repeat(min_side - rows);
    let texts = [
        format!("{rows} {min_side}")
            + &lines()
                .map(|line| format!("\n{line:.<min_side$}"))
                .collect::<String>(),
        format!("{min_side} {cols}\n{board}{more_rows}"),
        format!("{rows} {min_side}")
            + &lines()
                .map(|line| format!("\n{line:.>min_side$}"))
                .collect::<String>(),
        format!("{min_side} {cols}{more_rows}\n{board}"),
    ];
    texts
        .iter()
        .filter_map(|text| validate(Grid::read(text.as_bytes()).ok()?).ok())
        .collect()
}
