//! Routes that fill the board, grown by pushing joints sideways into free cells.

use super::Attempt;
use crate::Side;
use crate::layout::code;

impl Attempt<'_> {
    pub(super) fn winding(&mut self) -> Option<()> {
        self.seed_route()?;
        let recent = self.rng.pick(&[3, 6, 24]);
        self.bulge(usize::MAX, recent);
        let (rows, cols) = self.size();
        (2 * self.builder.route.len() >= rows * cols).then_some(())
    }

    /// Replaces up to `count` joints by a detour of two blocks. Each is drawn from the `recent` newest joints: few
    /// give long corridors. Afterwards the route still lists every cell, but no longer in order.
    pub(super) fn bulge(&mut self, mut count: usize, recent: usize) {
        // A joint is a cell, and the side on which it meets the next.
        let joint = |at: usize, side: Side| (at * 4 + side as usize) as u32;
        let offsets = self.builder.offsets;
        let joints = &mut self.buffers.joints;
        let cells = &mut self.builder.puzzle.grid.cells[..];
        let route = &mut self.builder.route;
        joints.clear();
        joints.extend(route[1..route.len() - 1].windows(2).map(|pair| {
            let low = pair[0].min(pair[1]);
            let high = pair[0].max(pair[1]);
            joint(
                low as usize,
                if high - low == 1 {
                    Side::Right
                } else {
                    Side::Down
                },
            )
        }));
        while count > 0 && !joints.is_empty() {
            let roll = self.rng.word();
            let age = ((u64::from(roll) * recent.min(joints.len()) as u64) >> 32) as usize;
            let chosen = joints.swap_remove(joints.len() - 1 - age) as usize;
            let from = chosen / 4;
            let along = Side::numbered(chosen);
            let to = offsets.beside(from, along);
            let is_free = |side| {
                cells[offsets.beside(from, side)] | cells[offsets.beside(to, side)] == code::EMPTY
            };
            let preferred = along.turned(1 + (roll & 2) as usize);
            let out = preferred.turned(2 * usize::from(!is_free(preferred)));
            if !is_free(out) {
                continue;
            }
            let new_from = offsets.beside(from, out);
            let new_to = offsets.beside(to, out);
            cells[from] ^= along.bit() | out.bit();
            cells[to] ^= along.opposite().bit() | out.bit();
            cells[new_from] = along.bit() | out.opposite().bit();
            cells[new_to] = along.opposite().bit() | out.opposite().bit();
            route.extend([new_from as u32, new_to as u32]);
            joints.extend([joint(from, out), joint(to, out), joint(new_from, along)]);
            count -= 1;
        }
    }
}
