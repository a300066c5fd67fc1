//! Blocks, their sides, and what a cell can hold.

use std::fmt;

use crate::layout::code;

/// A side of a cell, which is also a direction of travel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Side {
    /// Toward row 1.
    Up,
    /// Away from column 1.
    Right,
    /// Away from row 1.
    Down,
    /// Toward column 1.
    Left,
}

impl Side {
    /// Clockwise from the top.
    pub const ALL: [Side; 4] = [Side::Up, Side::Right, Side::Down, Side::Left];

    /// The side that faces this one.
    #[inline]
    pub fn opposite(self) -> Side {
        self.turned(2)
    }

    /// This side after clockwise quarter turns.
    #[inline]
    pub(crate) fn turned(self, quarters: usize) -> Side {
        Side::numbered(self as usize + quarters)
    }

    #[inline]
    pub(crate) fn numbered(number: usize) -> Side {
        match number % 4 {
            0 => Side::Up,
            1 => Side::Right,
            2 => Side::Down,
            _ => Side::Left,
        }
    }

    #[inline]
    pub(crate) fn bit(self) -> u8 {
        1 << self as u8
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["up", "right", "down", "left"][*self as usize])
    }
}

/// A piece of pipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Block {
    /// `|`
    Vertical,
    /// `-`
    Horizontal,
    /// `+`, which gas passes straight through, once each way.
    Cross,
    /// `1`
    DownRight,
    /// `2`
    UpRight,
    /// `3`
    UpLeft,
    /// `4`
    DownLeft,
}

impl Block {
    /// In the order `| - + 1 2 3 4`.
    pub const ALL: [Block; 7] = [
        Block::Vertical,
        Block::Horizontal,
        Block::Cross,
        Block::DownRight,
        Block::UpRight,
        Block::UpLeft,
        Block::DownLeft,
    ];

    /// The character that stands for the block in an input.
    pub const fn symbol(self) -> char {
        ['|', '-', '+', '1', '2', '3', '4'][self as usize]
    }

    /// Whether gas can enter and leave by that side.
    #[inline]
    pub fn opens(self, side: Side) -> bool {
        code::of(self) & side.bit() != 0
    }
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.symbol())
    }
}

/// What one cell of a grid holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Cell {
    /// `.`
    Empty,
    /// The city that the gas leaves.
    M,
    /// The city that the gas must reach.
    Z,
    /// A piece of pipe.
    Block(Block),
}
