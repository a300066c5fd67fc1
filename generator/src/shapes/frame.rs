//! A rectangle of the board, seen from one of its corners.

use super::Attempt;
use crate::Side;

/// Patterns are laid in a frame, which gives each of them all eight reflections.
pub(super) struct Frame {
    pub(super) corner: (usize, usize),
    pub(super) along: Side,
    pub(super) across: Side,
    /// The steps from the corner to the far side, going `along`.
    pub(super) length: usize,
    /// The same, going `across`.
    pub(super) depth: usize,
}

impl Attempt<'_> {
    /// The whole board half the time, and else most of it.
    pub(super) fn frame(&mut self) -> Frame {
        let inset = self.rng.one_in(2);
        self.frame_with(inset)
    }

    pub(super) fn frame_with(&mut self, inset: bool) -> Frame {
        let (rows, cols) = self.size();
        let [(row, vertical, height), (col, horizontal, width)] =
            [(rows, Side::Down), (cols, Side::Right)].map(|(size, forward)| {
                let margin = if inset { size / 3 } else { 0 };
                let low = 1 + self.rng.below(margin);
                let high = size - self.rng.below(margin);
                if self.rng.one_in(2) {
                    (low, forward, high - low)
                } else {
                    (high, forward.opposite(), high - low)
                }
            });
        if self.rng.one_in(2) {
            Frame {
                corner: (row, col),
                along: horizontal,
                across: vertical,
                length: width,
                depth: height,
            }
        } else {
            Frame {
                corner: (row, col),
                along: vertical,
                across: horizontal,
                length: height,
                depth: width,
            }
        }
    }

    /// The distance from one lane or ring to the next. With no `slack` they touch.
    pub(super) fn spacing(&mut self, slack: usize) -> usize {
        if slack > 0 && self.rng.below(8) < slack {
            self.rng.between(2, 3)
        } else {
            1
        }
    }
}
