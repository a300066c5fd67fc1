//! The little that reports need to know of each case.

use pipefuzz_generator::{Block, Puzzle, Traits};

/// The most cells in each size class. These classes and the next are part of the run format.
pub(crate) const SIZE_CLASSES: [usize; 9] =
    [12, 36, 100, 225, 400, 625, 10_000, 250_000, 4_000_000];
/// The most steps in each class of route length.
pub(crate) const ROUTE_CLASSES: [usize; 6] = [10, 30, 100, 300, 1000, usize::MAX];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GapPlace {
    Inside,
    Border,
    Corner,
}

#[derive(Clone, Copy)]
pub(crate) struct Facts {
    pub(crate) rows: u16,
    pub(crate) cols: u16,
    pub(crate) steps: u32,
    pub(crate) size_class: u8,
    pub(crate) route_class: u8,
    pub(crate) block: Block,
    pub(crate) traits: Traits,
    pub(crate) gap: GapPlace,
}

impl Facts {
    #[inline]
    pub(super) fn of(puzzle: &Puzzle) -> Facts {
        let class = |bounds: &[usize], value: usize| {
            bounds.iter().filter(|&&most| most < value).count() as u8
        };
        let grid = puzzle.grid();
        let answer = puzzle.answer();
        let at_end = |line: usize, last: usize| usize::from(line == 1 || line == last);
        let ends = at_end(answer.row, grid.rows()) + at_end(answer.col, grid.cols());
        Facts {
            rows: grid.rows() as u16,
            cols: grid.cols() as u16,
            steps: puzzle.steps() as u32,
            size_class: class(&SIZE_CLASSES, puzzle.cells()),
            route_class: class(&ROUTE_CLASSES, puzzle.steps()),
            block: answer.block,
            traits: puzzle.traits(),
            gap: [GapPlace::Inside, GapPlace::Border, GapPlace::Corner][ends],
        }
    }
}
