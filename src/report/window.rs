//! The part of a board that a drawing shows.

use std::ops::RangeInclusive;

use pipefuzz_generator::{Answer, Puzzle};

/// Reports draw larger boards only around the gap, and leave their input to a file.
pub(super) const LARGEST_DRAWN: usize = 40;

pub(super) struct Window {
    pub(super) rows: RangeInclusive<usize>,
    pub(super) cols: RangeInclusive<usize>,
}

impl Window {
    pub(super) fn around_gap(puzzle: &Puzzle, side: usize) -> Window {
        let around = |center: usize, size: usize| {
            let last = center.saturating_add(side / 2).max(side).min(size);
            last.saturating_sub(side) + 1..=last
        };
        let grid = puzzle.grid();
        let gap = puzzle.answer();
        Window {
            rows: around(gap.row, grid.rows()),
            cols: around(gap.col, grid.cols()),
        }
    }

    pub(super) fn shows(&self, answer: Answer) -> bool {
        self.rows.contains(&answer.row) && self.cols.contains(&answer.col)
    }
}

pub(super) fn is_drawn_whole(puzzle: &Puzzle) -> bool {
    puzzle.grid().rows().max(puzzle.grid().cols()) <= LARGEST_DRAWN
}
