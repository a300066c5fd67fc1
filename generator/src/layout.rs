//! How a grid lies in memory: a byte per cell, with a frame around the board so that no step needs an edge test.

use crate::{Grid, Side};

/// The bytes of a board. A block is the sum of its openings.
pub mod code {
    #![allow(missing_docs)]

    use crate::Block;

    pub const EMPTY: u8 = 0;
    pub const UP: u8 = 1;
    pub const RIGHT: u8 = 2;
    pub const DOWN: u8 = 4;
    pub const LEFT: u8 = 8;
    pub const CROSS: u8 = UP | RIGHT | DOWN | LEFT;
    pub const M: u8 = 16;
    pub const Z: u8 = 32;
    pub const FRAME: u8 = 64;
    /// An empty cell that a route must keep out of while it is laid. No finished grid holds one.
    pub(crate) const FENCE: u8 = 128;

    #[inline]
    pub const fn of(block: Block) -> u8 {
        [
            UP | DOWN,
            LEFT | RIGHT,
            CROSS,
            DOWN | RIGHT,
            UP | RIGHT,
            UP | LEFT,
            DOWN | LEFT,
        ][block as usize]
    }

    #[inline]
    pub fn block(code: u8) -> Option<Block> {
        const BLOCKS: [Option<Block>; 16] = {
            let mut blocks = [None; 16];
            let mut index = 0;
            while index < Block::ALL.len() {
                blocks[of(Block::ALL[index]) as usize] = Some(Block::ALL[index]);
                index += 1;
            }
            blocks
        };
        BLOCKS.get(usize::from(code)).copied().flatten()
    }

    #[inline]
    pub fn is_block(code: u8) -> bool {
        (1..=CROSS).contains(&code)
    }
}

/// A grid's bytes. Row `r`, column `c` is at `r * stride + c`; column 0 frames both ends of a row.
#[derive(Clone, Copy)]
pub struct Layout<'a> {
    /// The board and its frame.
    pub cells: &'a [u8],
    /// The distance from a cell to the one below it.
    pub stride: usize,
    /// The index of M.
    pub m: usize,
    /// The index of Z.
    pub z: usize,
}

impl<'a> Layout<'a> {
    /// Borrows the bytes of `grid`.
    #[inline]
    pub fn of(grid: &'a Grid) -> Self {
        Layout {
            cells: &grid.cells,
            stride: grid.stride(),
            m: grid.m,
            z: grid.z,
        }
    }

    /// The row and column of an index.
    #[inline]
    pub fn place(&self, index: usize) -> (usize, usize) {
        (index / self.stride, index % self.stride)
    }
}

/// The distance in memory to each neighbor of a cell.
#[derive(Clone, Copy, Default)]
pub(crate) struct Offsets([usize; 4]);

impl Offsets {
    #[inline]
    pub(crate) fn new(stride: usize) -> Self {
        Offsets([stride.wrapping_neg(), 1, stride, usize::MAX])
    }

    #[inline]
    pub(crate) fn beside(&self, index: usize, side: Side) -> usize {
        index.wrapping_add(self.0[side as usize])
    }
}
