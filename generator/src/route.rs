//! A puzzle as the list of places that its gas passes.

use crate::layout::{Offsets, code};
use crate::{Grid, Puzzle, Side, validate};

/// A row and a column, counted from 1.
pub type Place = (usize, usize);

/// The places from M to Z, both included, with the gap filled. A crossing appears twice.
pub fn route(puzzle: &Puzzle) -> Vec<Place> {
    let grid = puzzle.grid();
    let answer = puzzle.answer();
    let offsets = Offsets::new(grid.stride());
    let gap = grid.index(answer.row, answer.col);
    let cell = |at: usize| {
        if at == gap {
            code::of(answer.block)
        } else {
            grid.cells[at]
        }
    };
    let mut places = vec![grid.place(grid.m)];
    let mut at = grid.m;
    let mut heading = Side::ALL
        .into_iter()
        .find(|side| cell(offsets.beside(at, *side)) & side.opposite().bit() != 0);
    while let Some(side) = heading {
        at = offsets.beside(at, side);
        places.push(grid.place(at));
        heading = [side, side.turned(1), side.turned(3)]
            .into_iter()
            .find(|exit| cell(at) & exit.bit() != 0);
    }
    places
}

/// The puzzle that these places and this gap make, if the validator accepts it.
pub fn rebuild((rows, cols): (usize, usize), places: &[Place], gap: Place) -> Option<Puzzle> {
    let mut grid = Grid::blank(rows, cols);
    let offsets = Offsets::new(grid.stride());
    let index = |grid: &Grid, (row, col): Place| grid.cell(row, col).map(|_| grid.index(row, col));
    for pair in places.windows(2) {
        let from = index(&grid, pair[0])?;
        let to = index(&grid, pair[1])?;
        let side = Side::ALL
            .into_iter()
            .find(|&side| offsets.beside(from, side) == to)?;
        grid.cells[from] |= side.bit();
        grid.cells[to] |= side.opposite().bit();
    }
    let m = index(&grid, *places.first()?)?;
    let z = index(&grid, *places.last()?)?;
    let gap = index(&grid, gap)?;
    if m == z || gap == m || gap == z {
        return None;
    }
    grid.set_cities(m, z);
    grid.cells[gap] = code::EMPTY;
    let all_blocks = grid
        .cells
        .iter()
        .all(|&cell| !code::is_block(cell) || code::block(cell).is_some());
    all_blocks.then(|| validate(grid).ok())?
}
