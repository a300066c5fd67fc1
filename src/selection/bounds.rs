//! Which puzzles a set may hold.

use pipefuzz_generator::internal::{JUDGE_SIDE, Layout, code};
use pipefuzz_generator::{Block, Profile, Puzzle};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) profile: Profile,
    pub(crate) max_side: usize,
    /// Whether a `+` may be in the input or be the answer.
    pub(crate) crossings: bool,
}

impl Bounds {
    /// The original task, under one reading.
    pub(crate) fn of(profile: Profile) -> Bounds {
        Bounds { profile, max_side: JUDGE_SIDE, crossings: true }
    }

    pub(crate) fn admits(self, puzzle: &Puzzle) -> bool {
        let grid = puzzle.grid();
        let has_crossing = || puzzle.answer().block == Block::Cross || Layout::of(grid).cells.contains(&code::CROSS);
        puzzle.profile() <= self.profile
            && grid.rows().max(grid.cols()) <= self.max_side
            && (self.crossings || !has_crossing())
    }
}
