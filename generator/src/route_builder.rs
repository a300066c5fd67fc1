//! Laying a route cell by cell, and taking it back.

use crate::layout::{Offsets, code};
use crate::{Answer, Block, Grid, Puzzle, Side, Traits};

/// A route that grows from M. Its last cell, the head, holds only the opening that the route came in by.
#[derive(Clone)]
pub(crate) struct RouteBuilder {
    pub(crate) puzzle: Puzzle,
    /// The cells laid, cities included and crossings twice.
    pub(crate) route: Vec<u32>,
    pub(crate) offsets: Offsets,
    pub(crate) head: usize,
}

impl RouteBuilder {
    pub(crate) fn new() -> RouteBuilder {
        let answer = Answer {
            row: 0,
            col: 0,
            block: Block::Cross,
        };
        let puzzle = Puzzle {
            grid: Grid::blank(0, 0),
            answer,
            traits: Traits::default(),
            steps: 0,
        };
        RouteBuilder {
            puzzle,
            route: Vec::new(),
            offsets: Offsets::default(),
            head: 0,
        }
    }

    #[inline]
    pub(crate) fn grid(&self) -> &Grid {
        &self.puzzle.grid
    }

    #[inline]
    pub(crate) fn cell(&self, index: usize) -> u8 {
        self.puzzle.grid.cells[index]
    }

    #[inline]
    pub(crate) fn set(&mut self, index: usize, cell: u8) {
        self.puzzle.grid.cells[index] = cell;
    }

    pub(crate) fn clear(&mut self, rows: usize, cols: usize) {
        self.puzzle.grid.clear(rows, cols);
        self.offsets = Offsets::new(self.grid().stride());
        self.route.clear();
    }

    pub(crate) fn start(&mut self, m: usize) {
        self.set(m, code::M);
        self.puzzle.grid.m = m;
        self.head = m;
        self.route.clear();
        self.route.push(m as u32);
    }

    /// The direction in which the route entered the head.
    #[inline]
    pub(crate) fn heading(&self) -> Side {
        Side::numbered(self.cell(self.head).trailing_zeros() as usize).opposite()
    }

    /// The first cell from the head that way which is not a pipe lying across the path.
    #[inline]
    pub(crate) fn landing(&self, side: Side) -> usize {
        let across = (code::LEFT | code::RIGHT) >> (side as u8 & 1);
        let mut at = self.offsets.beside(self.head, side);
        while self.cell(at) == across {
            at = self.offsets.beside(at, side);
        }
        at
    }

    /// Moves the head one free cell that way, crossing any pipes between. False if there is no such cell.
    #[inline(always)]
    pub(crate) fn advance(&mut self, side: Side) -> bool {
        let landing = self.landing(side);
        let free = self.cell(landing) == code::EMPTY;
        if free {
            self.lay(side, landing);
        }
        free
    }

    #[inline(always)]
    pub(crate) fn lay(&mut self, side: Side, landing: usize) {
        self.set(self.head, self.cell(self.head) | side.bit());
        let mut at = self.offsets.beside(self.head, side);
        while at != landing {
            self.set(at, code::CROSS);
            self.route.push(at as u32);
            at = self.offsets.beside(at, side);
        }
        self.set(landing, side.opposite().bit());
        self.route.push(landing as u32);
        self.head = landing;
    }

    /// Goes straight for `distance` cells or until blocked, and returns how far it got.
    pub(crate) fn run(&mut self, side: Side, distance: usize) -> usize {
        let cells = &mut self.puzzle.grid.cells[..];
        let offsets = self.offsets;
        let through = side.bit() | side.opposite().bit();
        let mut at = self.head;
        let mut seen = 0;
        let mut covered = 0;
        while covered < distance {
            at = offsets.beside(at, side);
            seen += 1;
            // Only an empty cell and a pipe lying across the path have nothing but side openings.
            if cells[at] & !(code::CROSS ^ through) != 0 {
                break;
            }
            covered = if cells[at] == code::EMPTY {
                seen
            } else {
                covered
            };
        }
        if covered > 0 {
            let mut at = self.head;
            cells[at] |= side.bit();
            self.route.extend((0..covered).map(|_| {
                at = offsets.beside(at, side);
                cells[at] |= through;
                at as u32
            }));
            cells[at] = side.opposite().bit();
            self.head = at;
        }
        covered
    }

    /// Undoes the last advance and returns its direction, unless the head is at M.
    #[inline]
    pub(crate) fn retreat(&mut self) -> Option<Side> {
        if self.route.len() == 1 {
            return None;
        }
        let side = self.heading();
        self.set(self.head, code::EMPTY);
        loop {
            self.route.pop();
            self.head = self.offsets.beside(self.head, side.opposite());
            if self.cell(self.head) != code::CROSS {
                break;
            }
            self.set(self.head, side.turned(1).bit() | side.turned(3).bit());
        }
        self.set(self.head, self.cell(self.head) & !side.bit());
        Some(side)
    }

    /// Erases a block of the complete plan, which makes it a puzzle.
    #[inline]
    pub(crate) fn erase(&mut self, gap: usize, traits: Traits) {
        let (row, col) = self.grid().place(gap);
        let block = code::block(self.cell(gap)).expect("the gap is chosen among the blocks");
        self.set(gap, code::EMPTY);
        self.puzzle.answer = Answer { row, col, block };
        self.puzzle.traits = traits;
        self.puzzle.steps = self.route.len() - 2;
    }

    /// One corner between two diagonal cities has a twin in the other corner, so it makes no puzzle.
    #[inline]
    pub(crate) fn is_too_short(&self) -> bool {
        match self.route[..] {
            [m, block, z] => m + z != 2 * block,
            _ => self.route.len() < 3,
        }
    }
}
