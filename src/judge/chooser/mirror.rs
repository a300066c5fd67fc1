//! The sixteen mirror images of a puzzle.
//!
//! People scan in every order, and start from either city. A mutant that is given a mirror image stands for the same
//! slip in a program that was written the other way round.

use pipefuzz_generator::{Place, Puzzle, rebuild, route};

pub(super) const IMAGES: usize = 16;

/// The bits of `image` flip the rows, flip the columns, swap rows with columns, and swap the cities.
pub(super) fn mirrored(puzzle: &Puzzle, image: usize) -> Puzzle {
    let rows = puzzle.grid().rows();
    let cols = puzzle.grid().cols();
    let transposed = |(row, col): Place| {
        if image & 4 == 0 {
            (row, col)
        } else {
            (col, row)
        }
    };
    let moved = |(row, col): Place| {
        let row = if image & 1 == 0 { row } else { rows + 1 - row };
        let col = if image & 2 == 0 { col } else { cols + 1 - col };
        transposed((row, col))
    };
    let mut places: Vec<Place> = route(puzzle).into_iter().map(moved).collect();
    if image & 8 != 0 {
        places.reverse();
    }
    let gap = moved((puzzle.answer().row, puzzle.answer().col));
    rebuild(transposed((rows, cols)), &places, gap).expect("the rules are the same in a mirror")
}
