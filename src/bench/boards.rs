//! The puzzles that solvers are timed on.

use anyhow::{Context, Result};
use pipefuzz_common::interrupt;
use pipefuzz_generator::{Generator, JUDGE_SIDE, Options, Profile, Puzzle, Shape, rebuild, route};
use pipefuzz_runner::program::Case;

use crate::campaign::case;
use crate::files::from_one_line;

/// Long straight lanes, the most crossings, and the most turns.
pub(crate) const USUAL_SHAPES: [Shape; 3] = [Shape::Serpentine, Shape::Weave, Shape::Zigzag];
const SMALLEST_SIDE: usize = 5;
/// The growth is read from the largest sides, so those lie closer together.
const TOP_SIDES: [f64; 4] = [1.0, std::f64::consts::FRAC_1_SQRT_2, 0.5, 0.3536];
const PUZZLES_PER_BOARD: usize = 3;
/// Few routes fill their board, so many are drawn: as many as have this many cells in all, within the next two constants.
const CELLS_DRAWN: usize = 16_000_000;
const FEWEST_DRAWS: usize = 12;
const MOST_DRAWS: usize = 400;
/// This many of the longest get a late gap.
const LONGEST_KEPT: usize = 5;
const GAPS_TRIED: usize = 24;

pub(crate) struct Plan {
    pub(super) seed: u64,
    pub(super) shapes: Vec<(Shape, Vec<Board>)>,
    /// Solving this takes next to nothing, so its time is that of starting up.
    pub(super) tiny: Board,
}

/// Some puzzles of one shape and one size, which cost about the same.
pub(super) struct Board {
    pub(super) side: usize,
    pub(super) puzzles: Vec<Puzzle>,
    pub(super) cases: Vec<Case>,
}

impl Plan {
    pub(crate) fn new(seed: u64, shapes: &[Shape], max_side: usize) -> Result<Plan> {
        let mut all: Vec<(Shape, Vec<Board>)> = Vec::new();
        for &shape in shapes {
            if all.iter().all(|(known, _)| *known != shape) {
                let boards = sides(max_side)
                    .into_iter()
                    .map(|side| Board::costly(seed, shape, side));
                all.push((shape, boards.collect::<Result<_>>()?));
            }
        }
        let tiny = Board::of(1, vec![from_one_line("1 5/M-.-Z", "the smallest puzzle")?]);
        Ok(Plan {
            seed,
            shapes: all,
            tiny,
        })
    }
}

/// From small to large. The task's own side is among them, if they reach it.
fn sides(max_side: usize) -> Vec<usize> {
    let mut sides: Vec<usize> = TOP_SIDES
        .map(|share| (max_side as f64 * share).round() as usize)
        .into();
    sides.extend(
        (2..)
            .map(|halvings| max_side >> halvings)
            .take_while(|&side| side > 0),
    );
    sides.push(JUDGE_SIDE.min(max_side));
    sides.retain(|&side| side >= SMALLEST_SIDE || side == max_side);
    sides.sort_unstable();
    sides.dedup();
    sides
}

impl Board {
    fn of(side: usize, puzzles: Vec<Puzzle>) -> Board {
        Board {
            side,
            cases: puzzles.iter().map(case).collect(),
            puzzles,
        }
    }

    /// They are `strict`, so that no reading of the task keeps a solver from being timed.
    fn costly(seed: u64, shape: Shape, side: usize) -> Result<Board> {
        let options = Options::new(seed).profile(Profile::Strict).shape(shape);
        let mut generator = Generator::new(options.rows(side..=side).cols(side..=side))
            .with_context(|| format!("--max-side {side} is too small"))?;
        let mut longest: Vec<Puzzle> = Vec::new();
        for number in 0..(CELLS_DRAWN / side.pow(2)).clamp(FEWEST_DRAWS, MOST_DRAWS) {
            interrupt::check()?;
            longest.push(generator.case(number as u64).clone());
            longest.sort_by_key(|puzzle| std::cmp::Reverse(puzzle.steps()));
            longest.truncate(LONGEST_KEPT);
        }
        let mut drawn: Vec<(Puzzle, usize)> = longest.iter().map(with_late_gap).collect();
        drawn.sort_by_key(|&(_, cost)| std::cmp::Reverse(cost));
        drawn.truncate(PUZZLES_PER_BOARD);
        Ok(Board::of(
            side,
            drawn.into_iter().map(|(puzzle, _)| puzzle).collect(),
        ))
    }

    pub(super) fn steps(&self) -> usize {
        self.puzzles.iter().map(Puzzle::steps).sum::<usize>() / self.puzzles.len()
    }
}

/// Some solvers stop at the gap, on their way along the route or down the rows. So it goes where both come late, and
/// the number says how late.
fn with_late_gap(puzzle: &Puzzle) -> (Puzzle, usize) {
    let places = route(puzzle);
    let size = (puzzle.grid().rows(), puzzle.grid().cols());
    let lateness = |step: usize| step * places[step].0;
    let mut steps: Vec<usize> = (0..places.len()).collect();
    steps.sort_by_key(|&step| std::cmp::Reverse(lateness(step)));
    for step in steps.into_iter().take(GAPS_TRIED) {
        // The gas meets a crossing for the first time much earlier.
        if !places[..step].contains(&places[step])
            && let Some(moved) = rebuild(size, &places, places[step])
            && moved.profile() == Profile::Strict
        {
            return (moved, lateness(step));
        }
    }
    (puzzle.clone(), 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sides_end_at_the_largest_and_take_in_the_tasks_own() {
        assert_eq!(sides(200), [6, 12, 25, 50, 71, 100, 141, 200]);
        assert_eq!(sides(30), [7, 11, 15, 21, 25, 30]);
        assert_eq!(sides(3), [3]);
    }

    #[test]
    fn the_usual_routes_fill_their_boards() {
        for (shape, boards) in Plan::new(7, &USUAL_SHAPES, 60).unwrap().shapes {
            for board in boards.iter().filter(|board| board.side > 20) {
                assert!(
                    4 * board.steps() > 3 * board.side.pow(2),
                    "{shape} at {}",
                    board.side
                );
            }
        }
    }
}
