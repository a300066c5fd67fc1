//! A puzzle as every property sees it: its cells, its route, and the words for its sides.

use pipefuzz_generator::{Cell, Place, Puzzle, Side, route};

pub(crate) struct View<'a> {
    pub(super) puzzle: &'a Puzzle,
    /// From M to Z.
    pub(super) route: Vec<Place>,
    pub(super) gap: Place,
    /// The step at which the gas first reaches the gap.
    pub(super) arrival: usize,
}

impl<'a> View<'a> {
    pub(crate) fn new(puzzle: &'a Puzzle) -> View<'a> {
        let route = route(puzzle);
        let gap = (puzzle.answer().row, puzzle.answer().col);
        let arrival = route.iter().position(|&place| place == gap).unwrap_or(1);
        View {
            puzzle,
            route,
            gap,
            arrival,
        }
    }

    pub(super) fn size(&self) -> Place {
        (self.puzzle.grid().rows(), self.puzzle.grid().cols())
    }

    pub(super) fn cell(&self, (row, col): Place) -> Option<Cell> {
        self.puzzle.grid().cell(row, col)
    }

    pub(super) fn is_block(&self, place: Place) -> bool {
        matches!(self.cell(place), Some(Cell::Block(_)))
    }

    pub(super) fn city(&self, city: Cell) -> Place {
        self.route[if city == Cell::M {
            0
        } else {
            self.route.len() - 1
        }]
    }

    /// The way that the gas goes when it first reaches the gap.
    pub(super) fn heading(&self) -> Side {
        side_toward(self.route[self.arrival - 1], self.gap)
    }

    pub(super) fn beside_gap(&self, side: Side) -> Option<Cell> {
        self.cell(beside(self.gap, side))
    }

    /// Where an index that leaves the board by that edge, and wraps around, comes back.
    pub(super) fn across(&self, (row, col): Place, edge: Side) -> Place {
        let (rows, cols) = self.size();
        [(rows, col), (row, 1), (1, col), (row, cols)][edge as usize]
    }
}

pub(crate) fn beside((row, col): Place, side: Side) -> Place {
    [
        (row - 1, col),
        (row, col + 1),
        (row + 1, col),
        (row, col - 1),
    ][side as usize]
}

pub(crate) fn side_toward(from: Place, to: Place) -> Side {
    Side::ALL
        .into_iter()
        .find(|&side| beside(from, side) == to)
        .unwrap_or(Side::Up)
}

pub(super) fn edge_name(side: Side) -> &'static str {
    ["top", "right", "bottom", "left"][side as usize]
}

/// As in "just above the gap".
pub(super) fn place_name(side: Side) -> &'static str {
    ["above", "right of", "below", "left of"][side as usize]
}
