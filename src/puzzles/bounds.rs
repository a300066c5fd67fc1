//! Which puzzles a set may hold.

use pipefuzz_generator::{JUDGE_SIDE, Options, Profile, Puzzle};

use super::filter::crossings;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Bounds {
    pub(crate) profile: Profile,
    pub(crate) max_side: usize,
    /// Whether a `+` may be in the input or be the answer.
    pub(crate) crossings: bool,
}

impl Bounds {
    /// The original task, under one reading.
    pub(crate) fn of(profile: Profile) -> Bounds {
        Bounds {
            profile,
            max_side: JUDGE_SIDE,
            crossings: true,
        }
    }

    /// The same, with boards no larger than the judge's.
    pub(crate) fn small(self) -> Bounds {
        Bounds {
            max_side: self.max_side.min(JUDGE_SIDE),
            ..self
        }
    }

    /// Every size within the bounds.
    pub(crate) fn options(self, seed: u64) -> Options {
        Options::new(seed)
            .profile(self.profile)
            .rows(1..=self.max_side)
            .cols(1..=self.max_side)
    }

    /// Whether it admits every puzzle that `other` does.
    pub(crate) fn contains(self, other: Bounds) -> bool {
        self.profile >= other.profile
            && self.max_side >= other.max_side
            && self.crossings >= other.crossings
    }

    pub(crate) fn admits(self, puzzle: &Puzzle) -> bool {
        let grid = puzzle.grid();
        puzzle.profile() <= self.profile
            && grid.rows().max(grid.cols()) <= self.max_side
            && (self.crossings || crossings(puzzle) == 0)
    }
}
