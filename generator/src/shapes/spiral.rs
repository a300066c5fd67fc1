//! Spirals.

use super::Attempt;

impl Attempt<'_> {
    pub(super) fn spiral(&mut self) -> Option<()> {
        let frame = self.frame();
        self.leave_m(frame.corner, frame.along)?;
        self.builder
            .run(frame.along, frame.length.saturating_sub(1));
        let slack = self.rng.below(7);
        let eye = self.rng.below(frame.length.min(frame.depth) / 2);
        let mut sides = [frame.across, frame.along.opposite()];
        let mut reach = [frame.depth, frame.length];
        for axis in [0, 1].into_iter().cycle() {
            let covered = self.builder.run(sides[axis], reach[axis]);
            if covered <= eye {
                break;
            }
            sides[axis] = sides[axis].opposite();
            reach[axis] = covered.min(reach[axis]).saturating_sub(self.spacing(slack));
        }
        self.stray_to_z()
    }
}
