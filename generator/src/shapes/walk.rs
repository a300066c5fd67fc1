//! Random walks.

use super::{Attempt, SMALL_BOARD};
use crate::{Side, Trait};

/// Chances out of 256 of going straight on. Straighter walks reach farther and cross themselves more.
const STRAIGHTNESS: [u32; 4] = [96, 160, 200, 224];
/// A trapped walk may back out and try again once for this many steps of its intended length.
const STEPS_PER_ESCAPE: usize = 128;

impl Attempt<'_> {
    pub(super) fn walk(&mut self) -> Option<()> {
        let (rows, cols) = self.size();
        let steps = if self.is_cramped() {
            self.rng.between(2, 2 * rows * cols)
        } else {
            self.rng.below(rows * cols)
        };
        self.free_route(steps)
    }

    pub(super) fn short(&mut self) -> Option<()> {
        let steps = self.rng.below(10);
        self.free_route(steps)
    }

    /// A complete plan about as long as the board is wide, for other shapes to grow from.
    pub(super) fn seed_route(&mut self) -> Option<()> {
        let (rows, cols) = self.size();
        let steps = self.rng.between(3, rows + cols);
        self.free_route(steps)
    }

    /// Ends a route that was laid to a pattern, now and then after a free stretch.
    pub(super) fn stray_to_z(&mut self) -> Option<()> {
        if self.rng.one_in(2) {
            let (rows, cols) = self.size();
            let steps = self.rng.below(rows + cols);
            self.wander(steps);
        }
        self.reach_z()
    }

    fn free_route(&mut self, steps: usize) -> Option<()> {
        let (rows, cols) = self.size();
        let start = (self.coordinate(rows), self.coordinate(cols));
        let first = self.rng.side();
        (0..4).find_map(|turn| self.leave_m(start, first.turned(turn)))?;
        self.wander(steps);
        if self.aim.contains(Trait::CitiesTouch) && self.head_home() {
            return Some(());
        }
        self.reach_z()
    }

    /// On a small board most puzzles turn often and use most of the cells.
    fn is_cramped(&self) -> bool {
        self.builder.puzzle.cells() <= SMALL_BOARD
            && self.builder.grid().rows() > 1
            && self.builder.grid().cols() > 1
    }

    /// A row or column, with the first and the last favored.
    fn coordinate(&mut self, size: usize) -> usize {
        match self.rng.below(8) {
            0 => 1,
            1 => size,
            _ => self.rng.between(1, size),
        }
    }

    fn wander(&mut self, steps: usize) {
        let straightness = if self.is_cramped() {
            64
        } else {
            self.rng.pick(&STRAIGHTNESS)
        };
        let goal = self.builder.route.len() + steps;
        let mut escapes = steps / STEPS_PER_ESCAPE;
        let mut heading = self.builder.heading();
        while self.builder.route.len() < goal {
            let roll = self.rng.word();
            let turn = heading.turned(1 + (roll >> 8 & 2) as usize);
            let (first, second) = if roll & 255 < straightness {
                (heading, turn)
            } else {
                (turn, heading)
            };
            if let Some(side) = [first, second, turn.opposite()]
                .into_iter()
                .find(|&side| self.builder.advance(side))
            {
                heading = side;
                continue;
            }
            if escapes == 0 {
                return;
            }
            escapes -= 1;
            for _ in 0..self.rng.between(2, 12) {
                if self.builder.route.len() > 2 {
                    self.builder.retreat();
                }
            }
            heading = self.builder.heading();
        }
    }

    /// Steers for M and puts Z beside it. False if the way is blocked.
    fn head_home(&mut self) -> bool {
        let (rows, cols) = self.size();
        let home = self.builder.grid().place(self.builder.grid().m);
        for _ in 0..rows + cols {
            let first = self.rng.side();
            let mut ways: [(usize, Side); 4] = std::array::from_fn(|turn| {
                let (row, col) = self
                    .builder
                    .grid()
                    .place(self.builder.landing(first.turned(turn)));
                (
                    row.abs_diff(home.0) + col.abs_diff(home.1),
                    first.turned(turn),
                )
            });
            // Stable, so that ties fall the same way in every release of Rust.
            ways.sort_by_key(|&(distance, _)| distance);
            if ways.iter().any(|&(distance, side)| {
                distance == 1 && self.builder.route.len() > 2 && self.try_z(side)
            }) {
                return true;
            }
            if !ways.iter().any(|&(_, side)| self.builder.advance(side)) {
                break;
            }
        }
        false
    }
}
