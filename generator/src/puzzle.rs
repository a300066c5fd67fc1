//! A grid together with its one answer.

use std::fmt;

use crate::{Block, Grid, Profile, Traits};

/// A place and a block. `Display` writes it as a judge expects it, such as `2 4 -`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Answer {
    /// Counted from 1.
    pub row: usize,
    /// Counted from 1.
    pub col: usize,
    /// The block to put there.
    pub block: Block,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {} {}", self.row, self.col, self.block)
    }
}

/// A complete plan with one block erased, which exactly one answer completes again.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    pub(crate) grid: Grid,
    pub(crate) answer: Answer,
    pub(crate) traits: Traits,
    pub(crate) steps: usize,
}

impl Puzzle {
    /// What a solver is given.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The erased block and its place.
    #[inline]
    pub fn answer(&self) -> Answer {
        self.answer
    }

    /// The traits that the puzzle has.
    #[inline]
    pub fn traits(&self) -> Traits {
        self.traits
    }

    /// The narrowest profile that contains the puzzle.
    pub fn profile(&self) -> Profile {
        Profile::ALL
            .iter()
            .copied()
            .find(|profile| self.traits.is_within(profile.traits()))
            .unwrap_or(Profile::Loose)
    }

    /// How many blocks the gas passes from M to Z. A crossing counts twice.
    #[inline]
    pub fn steps(&self) -> usize {
        self.steps
    }

    /// The size of the board: rows times columns.
    #[inline]
    pub fn cells(&self) -> usize {
        self.grid.rows() * self.grid.cols()
    }
}
