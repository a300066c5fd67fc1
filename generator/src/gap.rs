//! Choosing the block to erase, so that rare situations are common.

use crate::city_neighbors::CityNeighbors;
use crate::layout::code;
use crate::rng::CaseRng;
use crate::route_builder::RouteBuilder;
use crate::{Block, Side, Trait, Traits};

/// Turns a complete plan into a puzzle with no trait outside `aim`. False if no block allows that.
pub(crate) fn erase_one(builder: &mut RouteBuilder, rng: &mut CaseRng, aim: Traits) -> bool {
    if builder.is_too_short() {
        return false;
    }
    let city_neighbors = CityNeighbors::of(builder, builder.grid().m, builder.grid().z);
    let choice = Choice {
        builder,
        city_neighbors,
        aim,
    };
    let Some(gap) = choice
        .beside_city(rng)
        .or_else(|| choice.rare(rng))
        .or_else(|| choice.any(rng, |_| true))
    else {
        return false;
    };
    builder.erase(gap, city_neighbors.traits(gap));
    true
}

struct Choice<'a> {
    builder: &'a RouteBuilder,
    city_neighbors: CityNeighbors,
    aim: Traits,
}

impl Choice<'_> {
    fn allows(&self, gap: usize) -> bool {
        let holds_block = self
            .builder
            .grid()
            .cells
            .get(gap)
            .is_some_and(|&cell| code::is_block(cell));
        holds_block && self.city_neighbors.traits(gap).is_within(self.aim)
    }

    fn beside_city(&self, rng: &mut CaseRng) -> Option<usize> {
        let bystanders = self.city_neighbors.bystanders();
        let gap = if !bystanders.is_empty()
            && (!self.aim.contains(Trait::BlockBesideCity) || rng.one_in(4))
        {
            rng.pick(bystanders)
        } else if self.aim.contains(Trait::GapFeedsCity) && !rng.one_in(3) {
            rng.pick(&self.city_neighbors.feeders)
        } else {
            return None;
        };
        self.allows(gap).then_some(gap)
    }

    fn rare(&self, rng: &mut CaseRng) -> Option<usize> {
        let builder = self.builder;
        let grid = self.builder.grid();
        match rng.below(16) {
            0 => {
                let rows = grid.rows();
                let cols = grid.cols();
                let first = rng.below(4);
                let corners = [(1, 1), (1, cols), (rows, cols), (rows, 1)]
                    .map(|(row, col)| grid.index(row, col));
                (0..4)
                    .map(|turn| corners[(first + turn) % 4])
                    .find(|&corner| self.allows(corner))
            }
            1 | 2 => {
                let border = rng.side();
                self.any(rng, |at| {
                    builder.cell(builder.offsets.beside(at, border)) == code::FRAME
                })
            }
            3 => {
                let feeder = rng.pick(&self.city_neighbors.feeders);
                let first = rng.side();
                let openings = (0..4)
                    .map(|turn| first.turned(turn))
                    .filter(|side| builder.cell(feeder) & side.bit() != 0);
                openings
                    .map(|side: Side| builder.offsets.beside(feeder, side))
                    .find(|&next| self.allows(next))
            }
            // Many routes have no crossing, so it is asked for more often than the other blocks.
            4 | 5 => self.any(rng, |at| builder.cell(at) == code::CROSS),
            6 => None,
            _ => {
                let wanted = code::of(rng.pick(&Block::ALL));
                self.any(rng, |at| builder.cell(at) == wanted)
            }
        }
    }

    /// The first wanted block from a random point of the route on.
    fn any(&self, rng: &mut CaseRng, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let (before, after) = self
            .builder
            .route
            .split_at(rng.below(self.builder.route.len()));
        after
            .iter()
            .chain(before)
            .map(|&at| at as usize)
            .find(|&at| wanted(at) && self.allows(at))
    }
}
