//! The floor: what a program must pass, beside the required puzzles, before it is called `ok`. It is the same for any
//! seed, budget and machine.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use pipefuzz_generator::{Generator, JUDGE_SIDE, Options, Puzzle, Shape};

use crate::puzzles::{Bounds, PerBounds};

/// Every puzzle with at most this many cells is part of it.
pub(super) const ALL_UP_TO_CELLS: usize = 9;
/// A program that has used this much CPU time is given no more of it.
pub(crate) const FLOOR_CPU_TIME: Duration = Duration::from_secs(60);
const RANDOM: u64 = 4000;
const SEED: u64 = 2931;
/// Half of the random puzzles have no longer side. Most rare faults need a crowded small board.
const SMALL_SIDE: usize = 8;
/// Of the random puzzles, one in this many has the shape that the default mix lacks.
const ZIGZAG_SHARE: u64 = 15;
const DRAWS_PER_PUZZLE: u64 = 50;

/// Its random puzzles, with the small and the large in turns.
pub(super) fn random_puzzles(bounds: Bounds) -> Result<Arc<[Puzzle]>> {
    static MADE: PerBounds<Arc<[Puzzle]>> = PerBounds::new();
    MADE.get(bounds, draw_random_puzzles)
}

fn draw_random_puzzles(bounds: Bounds) -> Result<Arc<[Puzzle]>> {
    let small = Bounds {
        max_side: bounds.max_side.min(SMALL_SIDE),
        ..bounds
    };
    let sizes = [small, bounds.small()].map(|bounds| bounds.options(SEED));
    let kinds = sizes
        .clone()
        .into_iter()
        .chain(sizes.map(|options| options.shape(Shape::Zigzag)));
    let mut generators = kinds.map(Generator::new).collect::<Result<Vec<_>, _>>()?;
    let draw = |case: u64| {
        let generator =
            &mut generators[case as usize % 2 + 2 * usize::from(case.is_multiple_of(ZIGZAG_SHARE))];
        // The smallest puzzles are all run anyway, unless the bounds allow no others.
        let is_new = |puzzle: &Puzzle| {
            puzzle.cells() > ALL_UP_TO_CELLS || bounds.max_side.pow(2) <= ALL_UP_TO_CELLS
        };
        let mut draws =
            (0..DRAWS_PER_PUZZLE).map(|nth| generator.case(case + nth * RANDOM).clone());
        draws.find(|puzzle| bounds.admits(puzzle) && is_new(puzzle))
    };
    Ok((0..RANDOM).filter_map(draw).collect())
}

/// For bounds beyond the judge's: long thin boards and other oblong ones, each both ways round, and the most turns.
pub(super) fn oblong_puzzles(bounds: Bounds) -> Vec<Puzzle> {
    let long = bounds.max_side;
    if long <= JUDGE_SIDE {
        return Vec::new();
    }
    let oblong = [1, 2, 3, long / 8, long / 3, long - 1]
        .into_iter()
        .flat_map(|short| [(short, long), (long, short)]);
    let longest_route = |(rows, cols): (usize, usize), shape: Shape| {
        let options = Options::new(SEED)
            .profile(bounds.profile)
            .rows(rows..=rows)
            .cols(cols..=cols)
            .shape(shape);
        let mut generator = Generator::new(options).ok()?;
        (0..8)
            .map(|case| generator.case(case).clone())
            .filter(|puzzle| bounds.admits(puzzle))
            .max_by_key(Puzzle::steps)
    };
    let serpentines = oblong.filter_map(|size| longest_route(size, Shape::Serpentine));
    serpentines
        .chain(longest_route((long, long), Shape::Zigzag))
        .collect()
}

#[cfg(test)]
mod tests {
    use pipefuzz_generator::Profile;

    use super::*;

    #[test]
    fn half_of_the_random_puzzles_are_small_and_some_turn_at_nearly_every_cell() {
        for &profile in Profile::ALL {
            let puzzles = random_puzzles(Bounds::of(profile)).unwrap();
            let is_small =
                |puzzle: &&Puzzle| puzzle.grid().rows().max(puzzle.grid().cols()) <= SMALL_SIDE;
            assert!(puzzles.len() == 4000 && puzzles.iter().filter(is_small).count() >= 2000);
            let turns = |puzzle: &Puzzle| {
                puzzle
                    .grid()
                    .to_string()
                    .lines()
                    .skip(1)
                    .flat_map(|row| row.matches(char::is_numeric))
                    .count()
            };
            assert!(
                puzzles.iter().any(|puzzle| turns(puzzle) > 550),
                "{profile}"
            );
        }
    }

    #[test]
    fn every_puzzle_is_within_any_bounds() {
        for (max_side, crossings) in [(3, true), (4, false), (25, false), (60, false)] {
            let bounds = Bounds {
                profile: Profile::Statement,
                max_side,
                crossings,
            };
            let random = random_puzzles(bounds).unwrap();
            let oblong = oblong_puzzles(bounds);
            assert!(
                random
                    .iter()
                    .chain(&oblong)
                    .all(|puzzle| bounds.admits(puzzle))
            );
            assert_eq!(
                (random.len(), oblong.len()),
                (4000, if max_side > 25 { 13 } else { 0 })
            );
        }
    }
}
