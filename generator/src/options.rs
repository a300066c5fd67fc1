//! Which puzzles to make.

use std::ops::RangeInclusive;

use crate::grid::{JUDGE_SIDE, MAX_SIDE};
use crate::{Profile, Shape};

/// Which puzzles to make. The same options give the same puzzles in every release.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    pub(crate) seed: u64,
    pub(crate) rows: RangeInclusive<usize>,
    pub(crate) cols: RangeInclusive<usize>,
    pub(crate) profile: Profile,
    pub(crate) shape: Option<Shape>,
}

impl Options {
    /// `statement` puzzles of all shapes, with 1 to 25 rows and columns.
    pub fn new(seed: u64) -> Options {
        Options {
            seed,
            rows: 1..=JUDGE_SIDE,
            cols: 1..=JUDGE_SIDE,
            profile: Profile::default(),
            shape: None,
        }
    }

    /// Sets the number of rows, at most 2000.
    #[must_use]
    pub fn rows(self, rows: RangeInclusive<usize>) -> Options {
        Options { rows, ..self }
    }

    /// Sets the number of columns, at most 2000.
    #[must_use]
    pub fn cols(self, cols: RangeInclusive<usize>) -> Options {
        Options { cols, ..self }
    }

    /// Sets the profile that every puzzle is within.
    #[must_use]
    pub fn profile(self, profile: Profile) -> Options {
        Options { profile, ..self }
    }

    /// Keeps to one family of routes. A board with no room for it gets a walk.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Options {
        Options {
            shape: Some(shape),
            ..self
        }
    }

    pub(crate) fn check(&self) -> Result<(), OptionsError> {
        for (name, range) in [("rows", &self.rows), ("columns", &self.cols)] {
            if range.is_empty() || *range.start() < 1 || *range.end() > MAX_SIDE {
                let low = range.start();
                let high = range.end();
                return Err(OptionsError(format!(
                    "the {name} must be a range within 1..{MAX_SIDE}, not {low}..{high}"
                )));
            }
        }
        let rows = *self.rows.end();
        let cols = *self.cols.end();
        let profile = self.profile;
        if profile.fits(rows, cols) {
            return Ok(());
        }
        let smallest = if profile == Profile::Loose {
            "1x3 and 2x2"
        } else {
            "1x5 and 2x3"
        };
        Err(OptionsError(format!(
            "no {profile} puzzle fits in {rows}x{cols}; the smallest boards with one are {smallest}"
        )))
    }
}

/// The options admit no puzzle.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct OptionsError(String);
