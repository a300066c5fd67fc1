//! Routes that hug the border.

use super::Attempt;
use crate::{Side, Trait};

impl Attempt<'_> {
    pub(super) fn border(&mut self) -> Option<()> {
        let frame = self.frame_with(false);
        let (mut row, mut col) = frame.corner;
        let offset = self.rng.below(frame.length);
        match frame.along {
            Side::Up => row -= offset,
            Side::Down => row += offset,
            Side::Left => col -= offset,
            Side::Right => col += offset,
        }
        self.leave_m((row, col), frame.along)?;
        let lap = 2 * (frame.length + frame.depth);
        let closes = self.aim.contains(Trait::CitiesTouch);
        let mut left = if closes || self.rng.one_in(2) {
            lap
        } else {
            self.rng.between(lap / 4, lap)
        };
        for side in [
            frame.along,
            frame.across,
            frame.along.opposite(),
            frame.across.opposite(),
            frame.along,
        ] {
            left = left.saturating_sub(self.builder.run(side, left));
        }
        if !(closes && self.try_z(self.builder.heading())) {
            self.stray_to_z()?;
        }
        let dents = self.rng.below(lap / 8);
        self.bulge(dents, usize::MAX);
        Some(())
    }
}
