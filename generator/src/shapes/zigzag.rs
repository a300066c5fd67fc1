//! Routes that turn at nearly every cell: lanes two cells wide, each filled by a square wave.

use super::Attempt;

impl Attempt<'_> {
    pub(super) fn zigzag(&mut self) -> Option<()> {
        let frame = self.frame();
        self.leave_m(frame.corner, frame.across)?;
        let mut along = frame.along;
        let across = frame.across;
        // A lane must end on its far side, which takes an even number of steps along it.
        let waves = frame.length / 2;
        for lane in 0..frame.depth / 2 {
            let entry = if lane == 0 {
                &[across][..]
            } else {
                &[across, across]
            };
            let mut is_clear = entry.iter().all(|&side| self.builder.advance(side));
            for _ in 0..waves {
                // A wave is left out now and then, so that routes differ.
                let wave = if self.rng.one_in(32) {
                    &[along, along][..]
                } else {
                    &[along, across.opposite(), along, across]
                };
                is_clear = is_clear && wave.iter().all(|&side| self.builder.advance(side));
            }
            if !is_clear {
                break;
            }
            along = along.opposite();
        }
        self.stray_to_z()?;
        if self.rng.one_in(4) {
            self.knot();
        }
        Some(())
    }
}
