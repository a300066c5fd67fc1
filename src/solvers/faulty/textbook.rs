//! The parts of a usual contest solution. Put together as they are, they are right; each faulty solver swaps one.

use std::iter::successors;

use pipefuzz_generator::{Answer, Block, Cell, Grid, Side};

pub(super) type Place = (usize, usize);

/// Arriving in a cell while going some way.
pub(super) type Move = (Place, Side);

pub(super) fn step((row, col): Place, side: Side) -> Move {
    let (down, right) = [(-1, 0), (0, 1), (1, 0), (0, -1)][side as usize];
    (
        (
            row.wrapping_add_signed(down),
            col.wrapping_add_signed(right),
        ),
        side,
    )
}

pub(super) fn answer((row, col): Place, block: Block) -> Answer {
    Answer { row, col, block }
}

pub(super) fn block_opening(is_open: impl Fn(Side) -> bool) -> Option<Block> {
    let open = Side::ALL.map(is_open);
    Block::ALL
        .into_iter()
        .find(|block| Side::ALL.map(|side| block.opens(side)) == open)
}

/// What a solution has read of the input.
#[derive(Clone, Copy)]
pub(super) struct Board<'a> {
    pub(super) grid: &'a Grid,
    pub(super) rows: usize,
    pub(super) cols: usize,
    /// A block that is being tried out.
    pub(super) patch: Option<Answer>,
}

impl<'a> Board<'a> {
    pub(super) fn new(grid: &'a Grid) -> Self {
        Board {
            grid,
            rows: grid.rows(),
            cols: grid.cols(),
            patch: None,
        }
    }

    // A call would copy the whole board, and choosing tests makes one for every cell and step.
    #[inline(always)]
    pub(super) fn at(self, (row, col): Place) -> Option<Cell> {
        match self.patch {
            Some(patch) if (patch.row, patch.col) == (row, col) => Some(Cell::Block(patch.block)),
            _ if row <= self.rows && col <= self.cols => self.grid.cell(row, col),
            _ => None,
        }
    }

    #[inline(always)]
    pub(super) fn block(self, place: Place) -> Option<Block> {
        if let Some(Cell::Block(block)) = self.at(place) {
            Some(block)
        } else {
            None
        }
    }

    pub(super) fn is_city(self, place: Place) -> bool {
        matches!(self.at(place), Some(Cell::M | Cell::Z))
    }

    pub(super) fn places(self) -> impl Iterator<Item = Place> {
        (1..=self.rows).flat_map(move |row| (1..=self.cols).map(move |col| (row, col)))
    }

    pub(super) fn empty_places(self) -> impl Iterator<Item = Place> {
        self.places()
            .filter(move |&place| self.at(place) == Some(Cell::Empty))
    }

    pub(super) fn find(self, city: Cell) -> Option<Place> {
        self.places().find(|&place| self.at(place) == Some(city))
    }

    pub(super) fn enters(self, (place, heading): Move) -> bool {
        self.block(place)
            .is_some_and(|block| block.opens(heading.opposite()))
    }

    pub(super) fn pipe_from(self, city: Place) -> Option<Move> {
        Side::ALL
            .into_iter()
            .map(|side| step(city, side))
            .find(|&first| self.enters(first))
    }

    /// Every move from `first` on. The last is into a cell that the gas cannot pass.
    pub(super) fn moves(self, first: Move) -> impl Iterator<Item = Move> {
        successors(Some(first), move |&(place, heading)| {
            let block = self
                .block(place)
                .filter(|block| block.opens(heading.opposite()))?;
            if block.opens(heading) {
                return Some(step(place, heading));
            }
            let turn = Side::ALL[(heading as usize + 1) % 4];
            Some(step(
                place,
                if block.opens(turn) {
                    turn
                } else {
                    turn.opposite()
                },
            ))
        })
    }

    /// Whether the block in the gap must open to that side: onto a pipe end, or a city that has no pipe.
    pub(super) fn needs_opening(self, gap: Place, side: Side) -> bool {
        let next = step(gap, side);
        self.enters(next) || (self.is_city(next.0) && self.pipe_from(next.0).is_none())
    }

    pub(super) fn fill(self, gap: Place) -> Option<Answer> {
        block_opening(|side| self.needs_opening(gap, side)).map(|block| answer(gap, block))
    }

    /// The first move out of a city, which is into the gap if the city has no pipe.
    pub(super) fn leave(self, city: Cell) -> Option<Move> {
        let city = self.find(city)?;
        let ways = Side::ALL.into_iter().map(|side| step(city, side));
        let gaps = ways.filter(|&(place, _)| {
            self.at(place) == Some(Cell::Empty) && self.fill(place).is_some()
        });
        // Two empty cells can lie beside both cities. The gap is then the one that pipes open onto.
        let pipe_ends = |&(place, _): &Move| {
            Side::ALL
                .into_iter()
                .filter(|&side| self.enters(step(place, side)))
                .count()
        };
        self.pipe_from(city).or_else(|| gaps.max_by_key(pipe_ends))
    }

    pub(super) fn reach_gap(self, city: Cell) -> Option<Move> {
        self.moves(self.leave(city)?).last()
    }

    pub(super) fn solve(self) -> Option<Answer> {
        self.fill(self.reach_gap(Cell::M)?.0)
    }
}

#[cfg(test)]
mod tests {
    use pipefuzz_generator::{Enumerator, Options, Profile};

    use super::*;

    /// A mistake here would pass for each faulty solver's own.
    #[test]
    fn the_parts_are_right_on_every_small_loose_puzzle() {
        let mut all = Enumerator::new(
            Options::new(0)
                .rows(1..=4)
                .cols(1..=4)
                .profile(Profile::Loose),
        )
        .unwrap();
        for puzzle in (0..).map_while(|case| all.case(case).cloned()) {
            assert_eq!(
                Board::new(puzzle.grid()).solve(),
                Some(puzzle.answer()),
                "{puzzle:?}"
            );
        }
    }
}
