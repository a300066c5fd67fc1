//! Starting and ending a route so that the cities have only the neighbors that the case allows.

use super::Attempt;
use crate::city_neighbors::CityNeighbors;
use crate::layout::code;
use crate::{Side, Trait};

impl Attempt<'_> {
    /// Puts M down, takes the first step, and fences M off from the rest of the route.
    pub(super) fn leave_m(&mut self, (row, col): (usize, usize), side: Side) -> Option<()> {
        let m = self.builder.grid().index(row, col);
        self.builder.start(m);
        self.builder.advance(side).then_some(())?;
        self.fence(m);
        if self.aim.contains(Trait::GapBesideCity) && !self.rng.one_in(4) {
            // A block that comes to lie in this opening will be the gap.
            let first = self.rng.side();
            let mut around = (0..4).map(|turn| self.builder.offsets.beside(m, first.turned(turn)));
            if let Some(opening) = around.find(|&at| self.builder.cell(at) == code::FENCE) {
                self.builder.set(opening, code::EMPTY);
            }
        }
        Some(())
    }

    /// Puts Z down next to the head, taking the route back as far as needed.
    pub(super) fn reach_z(&mut self) -> Option<()> {
        let first = self.rng.side();
        while self.builder.route.len() > 1 {
            if (0..4).any(|turn| self.try_z(first.turned(turn))) {
                return Some(());
            }
            self.builder.retreat();
        }
        None
    }

    pub(super) fn try_z(&mut self, side: Side) -> bool {
        let m = self.builder.grid().m;
        let z = self.builder.landing(side);
        let replaced = self.builder.cell(z);
        if replaced != code::EMPTY && replaced != code::FENCE {
            return false;
        }
        // A dense route is taken back a long way, and this spares most steps the full test.
        let around = [0, 1, 3].map(|turn| {
            self.builder
                .cell(self.builder.offsets.beside(z, side.turned(turn)))
        });
        let bystanders: usize = around
            .into_iter()
            .map(|cell| usize::from(code::is_block(cell)))
            .sum();
        if !self.aim.contains(Trait::BlockBesideCity)
            && bystanders > usize::from(self.aim.contains(Trait::GapBesideCity))
        {
            return false;
        }
        self.builder.lay(side, z);
        if !CityNeighbors::of(self.builder, m, z).admits(self.aim) {
            self.builder.retreat();
            self.builder.set(z, replaced);
            return false;
        }
        self.builder.puzzle.grid.set_cities(m, z);
        self.fence(m);
        self.fence(z);
        true
    }

    /// Takes the fences down, and lets the gas run either way.
    pub(super) fn release_cities(&mut self) {
        let m = self.builder.grid().m;
        let z = self.builder.grid().z;
        self.swap_around(m, code::FENCE, code::EMPTY);
        self.swap_around(z, code::FENCE, code::EMPTY);
        if self.rng.one_in(2) {
            self.builder.puzzle.grid.set_cities(z, m);
        }
    }

    fn fence(&mut self, city: usize) {
        if !self.aim.contains(Trait::BlockBesideCity) {
            self.swap_around(city, code::EMPTY, code::FENCE);
        }
    }

    fn swap_around(&mut self, city: usize, old: u8, new: u8) {
        for side in Side::ALL {
            let at = self.builder.offsets.beside(city, side);
            let cell = self.builder.cell(at);
            self.builder.set(at, if cell == old { new } else { cell });
        }
    }
}
