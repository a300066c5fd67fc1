//! Starting and ending a route so that the cities have only the neighbors that the case allows.

use super::Draft;
use crate::layout::code;
use crate::vicinity::Vicinity;
use crate::{Side, Trait};

impl Draft<'_> {
    /// Puts M down, takes the first step, and fences M off from the rest of the route.
    pub(super) fn leave_m(&mut self, (row, col): (usize, usize), side: Side) -> Option<()> {
        let m = self.pen.grid().index(row, col);
        self.pen.start(m);
        self.pen.advance(side).then_some(())?;
        self.fence(m);
        if self.aim.contains(Trait::GapBesideCity) && !self.dice.one_in(4) {
            // A block that comes to lie in this opening will be the gap.
            let first = self.dice.side();
            let mut around = (0..4).map(|turn| self.pen.offsets.beside(m, first.turned(turn)));
            if let Some(opening) = around.find(|&at| self.pen.cell(at) == code::FENCE) {
                self.pen.set(opening, code::EMPTY);
            }
        }
        Some(())
    }

    /// Puts Z down next to the head, taking the route back as far as needed.
    pub(super) fn reach_z(&mut self) -> Option<()> {
        let first = self.dice.side();
        while self.pen.route.len() > 1 {
            if (0..4).any(|turn| self.try_z(first.turned(turn))) {
                return Some(());
            }
            self.pen.retreat();
        }
        None
    }

    pub(super) fn try_z(&mut self, side: Side) -> bool {
        let (m, z) = (self.pen.grid().m, self.pen.landing(side));
        let replaced = self.pen.cell(z);
        if replaced != code::EMPTY && replaced != code::FENCE {
            return false;
        }
        // A dense route is taken back a long way, and this spares most steps the full test.
        let around = [0, 1, 3].map(|turn| self.pen.cell(self.pen.offsets.beside(z, side.turned(turn))));
        let bystanders: usize = around.into_iter().map(|cell| usize::from(code::is_block(cell))).sum();
        if !self.aim.contains(Trait::BlockBesideCity)
            && bystanders > usize::from(self.aim.contains(Trait::GapBesideCity))
        {
            return false;
        }
        self.pen.lay(side, z);
        if !Vicinity::of(self.pen, m, z).admits(self.aim) {
            self.pen.retreat();
            self.pen.set(z, replaced);
            return false;
        }
        self.pen.puzzle.grid.set_cities(m, z);
        self.fence(m);
        self.fence(z);
        true
    }

    /// Takes the fences down, and lets the gas run either way.
    pub(super) fn release_cities(&mut self) {
        let (m, z) = (self.pen.grid().m, self.pen.grid().z);
        self.swap_around(m, code::FENCE, code::EMPTY);
        self.swap_around(z, code::FENCE, code::EMPTY);
        if self.dice.one_in(2) {
            self.pen.puzzle.grid.set_cities(z, m);
        }
    }

    fn fence(&mut self, city: usize) {
        if !self.aim.contains(Trait::BlockBesideCity) {
            self.swap_around(city, code::EMPTY, code::FENCE);
        }
    }

    fn swap_around(&mut self, city: usize, old: u8, new: u8) {
        for side in Side::ALL {
            let at = self.pen.offsets.beside(city, side);
            let cell = self.pen.cell(at);
            self.pen.set(at, if cell == old { new } else { cell });
        }
    }
}
