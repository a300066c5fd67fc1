//! The definition: put every block in every empty cell, and keep what completes the plan.

use pipefuzz_generator::{Answer, Block, Cell, Grid, Side};

type Place = (usize, usize);

/// The answer, if there is exactly one.
pub(super) fn solve(grid: &Grid) -> Option<Answer> {
    let places = || (1..=grid.rows()).flat_map(|row| (1..=grid.cols()).map(move |col| (row, col)));
    let holds = |(row, col): Place, cell: Cell| grid.cell(row, col) == Some(cell);
    let m = places().find(|&place| holds(place, Cell::M))?;
    let openings = places()
        .map(|(row, col)| openings(grid.cell(row, col)))
        .sum();
    let mut completions = places()
        .filter(|&place| holds(place, Cell::Empty))
        .flat_map(|(row, col)| Block::ALL.map(|block| Answer { row, col, block }))
        .filter(|&added| {
            Completion {
                grid,
                added,
                m,
                openings,
            }
            .is_complete()
        });
    let first = completions.next();
    if completions.next().is_none() {
        first
    } else {
        None
    }
}

fn openings(cell: Option<Cell>) -> usize {
    Side::ALL
        .into_iter()
        .filter(|&side| opens(cell, side))
        .count()
}

fn opens(cell: Option<Cell>, side: Side) -> bool {
    matches!(cell, Some(Cell::Block(block)) if block.opens(side))
}

fn next_to((row, col): Place, side: Side) -> Place {
    match side {
        Side::Up => (row - 1, col),
        Side::Right => (row, col + 1),
        Side::Down => (row + 1, col),
        Side::Left => (row, col - 1),
    }
}

struct Completion<'a> {
    grid: &'a Grid,
    added: Answer,
    m: Place,
    /// Of the blocks in the grid.
    openings: usize,
}

impl Completion<'_> {
    fn cell(&self, (row, col): Place) -> Option<Cell> {
        let is_added = (row, col) == (self.added.row, self.added.col);
        if is_added {
            Some(Cell::Block(self.added.block))
        } else {
            self.grid.cell(row, col)
        }
    }

    fn is_complete(&self) -> bool {
        !self.added_block_leaks() && self.gas_passes_every_opening()
    }

    /// Gas cannot pass an opening that faces nothing. Asking this first keeps large boards affordable.
    fn added_block_leaks(&self) -> bool {
        Side::ALL
            .into_iter()
            .filter(|&side| self.added.block.opens(side))
            .any(|side| {
                let faced = self.cell(next_to((self.added.row, self.added.col), side));
                !matches!(faced, Some(Cell::M | Cell::Z)) && !opens(faced, side.opposite())
            })
    }

    fn gas_passes_every_opening(&self) -> bool {
        let enters =
            |from: Place, side: Side| opens(self.cell(next_to(from, side)), side.opposite());
        let mut exits = Side::ALL.into_iter().filter(|&side| enters(self.m, side));
        let (Some(mut heading), None) = (exits.next(), exits.next()) else {
            return false;
        };
        let mut place = self.m;
        let mut passed = 0;
        while enters(place, heading) {
            place = next_to(place, heading);
            let cell = self.cell(place);
            let turn = Side::ALL
                .into_iter()
                .find(|&side| side != heading.opposite() && opens(cell, side));
            if !opens(cell, heading) {
                heading = turn.unwrap_or(heading);
            }
            passed += 2;
        }
        let all = self.openings + openings(Some(Cell::Block(self.added.block)));
        self.cell(next_to(place, heading)) == Some(Cell::Z) && passed == all
    }
}
