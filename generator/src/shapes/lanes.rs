//! Serpentines, and weaves, which are two serpentines laid across each other.

use super::Attempt;
use super::frame::Frame;

impl Attempt<'_> {
    pub(super) fn serpentine(&mut self) -> Option<()> {
        let frame = self.frame();
        let mut frame = self.enter(frame)?;
        let slack = self.rng.below(5);
        let ragged = self.rng.below(frame.length / 2);
        self.lanes(&mut frame, slack, ragged);
        self.stray_to_z()
    }

    pub(super) fn weave(&mut self) -> Option<()> {
        let slack = self.rng.pick(&[0, 0, 1, 2, 4]);
        // Only a tight weave over the whole board passes 1,000 steps at 25x25.
        let inset = self.rng.one_in(if slack == 0 { 4 } else { 2 });
        let frame = self.frame_with(inset);
        let mut weft = self.enter(frame)?;
        // The warp turns in the first and last rows of the frame, and keeps clear of the weft's turns.
        let length = weft.depth + 1;
        let depth = weft.length.checked_sub(2)?;
        // Two free rows past the weft leave room for Z. With one the route is longer, but Z seldom fits.
        let margin = if weft.depth > 3 && !self.rng.one_in(4) {
            2
        } else {
            1
        };
        weft.depth = weft.depth.checked_sub(margin)?;
        self.lanes(&mut weft, slack, 0);
        self.builder.run(weft.across, weft.depth + margin);
        self.builder.run(weft.along, 1);
        let mut warp = Frame {
            along: weft.across.opposite(),
            across: weft.along,
            length,
            depth,
            ..weft
        };
        self.lanes(&mut warp, slack, 0);
        self.stray_to_z()?;
        if slack == 0 && !self.rng.one_in(4) {
            self.knot();
        }
        Some(())
    }

    /// Starts at a corner with one step across, and returns what is left of the frame.
    fn enter(&mut self, mut frame: Frame) -> Option<Frame> {
        frame.depth = frame.depth.checked_sub(1)?;
        self.leave_m(frame.corner, frame.across)?;
        Some(frame)
    }

    /// Lanes that each stop up to `ragged` cells short. Leaves `frame` with the next direction and the unused depth.
    fn lanes(&mut self, frame: &mut Frame, slack: usize, ragged: usize) {
        let mut head_start = 0;
        loop {
            let ahead = frame.length.saturating_sub(head_start);
            let short = if ragged > 0 {
                self.rng.between(0, ragged)
            } else {
                0
            };
            let covered = self.builder.run(frame.along, ahead.saturating_sub(short));
            head_start = ahead.saturating_sub(covered);
            frame.along = frame.along.opposite();
            let spacing = self.spacing(slack);
            if covered == 0 || spacing > frame.depth {
                return;
            }
            frame.depth = frame
                .depth
                .saturating_sub(self.builder.run(frame.across, spacing));
        }
    }
}
