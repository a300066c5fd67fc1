//! Choosing how hard the puzzles are.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use pipefuzz_generator::{Block, Layout, Profile, Puzzle, code};

/// The gas needs this many corners to come back to a crossing.
const CORNERS_OF_A_LOOP: usize = 3;

#[derive(Clone, Default)]
pub(crate) struct Filter {
    pub(crate) steps: Option<RangeInclusive<usize>>,
    /// In the completed plan.
    pub(crate) crossings: Option<RangeInclusive<usize>>,
    pub(crate) answers: Option<Vec<Block>>,
}

/// The `+` blocks of the completed plan.
pub(crate) fn crossings(puzzle: &Puzzle) -> usize {
    let cells = Layout::of(puzzle.grid()).cells;
    let shown = cells.iter().filter(|&&cell| cell == code::CROSS).count();
    shown + usize::from(puzzle.answer().block == Block::Cross)
}

impl Filter {
    pub(crate) fn is_empty(&self) -> bool {
        self.steps.is_none() && self.crossings.is_none() && self.answers.is_none()
    }

    pub(crate) fn admits(&self, puzzle: &Puzzle) -> bool {
        let answer = puzzle.answer().block;
        self.steps
            .as_ref()
            .is_none_or(|steps| steps.contains(&puzzle.steps()))
            && self
                .answers
                .as_ref()
                .is_none_or(|answers| answers.contains(&answer))
            && self
                .crossings
                .as_ref()
                .is_none_or(|range| range.contains(&crossings(puzzle)))
    }

    /// Fails where counting shows that no puzzle on a board of at most this size can pass.
    pub(crate) fn ensure_possible(&self, rows: usize, cols: usize, profile: Profile) -> Result<()> {
        let [steps, crossings] =
            [&self.steps, &self.crossings].map(|range| range.clone().unwrap_or(0..=usize::MAX));
        let is_plus = self
            .answers
            .as_ref()
            .is_some_and(|answers| answers.iter().all(|&block| block == Block::Cross));
        ensure!(
            !is_plus || *crossings.end() > 0,
            "--answer + is a crossing, and --crossings allows none"
        );
        let inner = rows.saturating_sub(2) * cols.saturating_sub(2);
        let fewest = (*crossings.start()).max(is_plus.into());
        ensure!(
            fewest <= inner,
            "a {rows}x{cols} board has room for at most {inner} crossings, as none lies on its edge"
        );
        let longest = (rows * cols).saturating_sub(2) + inner.min(*crossings.end());
        ensure!(
            *steps.start() <= longest,
            "--steps asks for {} or more, and no such route on a {rows}x{cols} board has over {longest}",
            steps.start()
        );
        // Unless the profile is loose, a block lies between the gap and each city.
        let shortest = if fewest > 0 {
            2 * fewest + CORNERS_OF_A_LOOP
        } else if profile == Profile::Loose {
            1
        } else {
            3
        };
        ensure!(
            *steps.end() >= shortest,
            "--steps allows at most {}, and such a {profile} puzzle has at least {shortest}",
            steps.end()
        );
        Ok(())
    }
}
