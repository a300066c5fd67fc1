//! Routes that turn at nearly every cell: lanes two cells wide, each filled by a square wave.

use super::Attempt;

impl Attempt<'_> {
    pub(super) fn zigzag(&mut self) -> Option<()> {
        let frame = self.frame();
        self.leave_m(frame.corner, frame.across)?;
        let (mut along, across) = (frame.along, frame.across);
        // A lane must end on its far side, which takes an even number of steps along it.
        let waves = frame.length / 2;
        for lane in 0..frame.depth / 2 {
            let entry = if lane == 0 { &[across][..] } else { &[across, across] };
            let wave = [along, across.opposite(), along, across];
            let mut steps = entry.iter().chain(wave.iter().cycle().take(4 * waves));
            if !steps.all(|&side| self.builder.advance(side)) {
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
