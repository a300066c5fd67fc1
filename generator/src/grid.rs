//! A board of cells with its two cities.

use std::fmt;

use crate::Cell;
use crate::layout::code;

/// The most rows or columns that a grid can have.
pub const MAX_SIDE: usize = 2000;
/// The most rows or columns that the task allows.
pub const JUDGE_SIDE: usize = 25;

/// A board with one M and one Z. It need not be a puzzle: see [`validate`](crate::validate).
///
/// `Display` writes it as a judge's input.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    rows: usize,
    cols: usize,
    pub(crate) cells: Vec<u8>,
    pub(crate) m: usize,
    pub(crate) z: usize,
}

impl Grid {
    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    #[inline]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The cell at a row and column counted from 1, or `None` off the board.
    #[inline]
    pub fn cell(&self, row: usize, col: usize) -> Option<Cell> {
        if !(1..=self.rows).contains(&row) || !(1..=self.cols).contains(&col) {
            return None;
        }
        Some(match self.cells[self.index(row, col)] {
            code::M => Cell::M,
            code::Z => Cell::Z,
            other => code::block(other).map_or(Cell::Empty, Cell::Block),
        })
    }

    /// An empty board. The caller places the cities before anyone else sees it.
    pub(crate) fn blank(rows: usize, cols: usize) -> Grid {
        let mut grid = Grid {
            rows,
            cols,
            cells: Vec::new(),
            m: 0,
            z: 0,
        };
        grid.clear(rows, cols);
        grid
    }

    /// Empties and resizes the board, keeping its memory.
    pub(crate) fn clear(&mut self, rows: usize, cols: usize) {
        self.rows = rows;
        self.cols = cols;
        let stride = self.stride();
        self.cells.clear();
        self.cells.resize((rows + 2) * stride + 1, code::EMPTY);
        self.cells[..stride].fill(code::FRAME);
        self.cells[(rows + 1) * stride..].fill(code::FRAME);
        for row in 1..=rows {
            self.cells[row * stride] = code::FRAME;
        }
    }

    pub(crate) fn set_cities(&mut self, m: usize, z: usize) {
        self.m = m;
        self.z = z;
        self.cells[m] = code::M;
        self.cells[z] = code::Z;
    }

    #[inline]
    pub(crate) fn stride(&self) -> usize {
        self.cols + 1
    }

    #[inline]
    pub(crate) fn index(&self, row: usize, col: usize) -> usize {
        row * self.stride() + col
    }

    #[inline]
    pub(crate) fn place(&self, index: usize) -> (usize, usize) {
        (index / self.stride(), index % self.stride())
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.to_string().trim_end().replace('\n', "/"))
    }
}
