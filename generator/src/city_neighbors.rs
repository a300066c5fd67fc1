//! What lies beside the cities of a complete plan, which decides the traits of each gap.

use crate::layout::code;
use crate::route_builder::RouteBuilder;
use crate::{Side, Trait, Traits};

#[derive(Clone, Copy, Default)]
pub(crate) struct CityNeighbors {
    touching: bool,
    /// The blocks that open onto M and onto Z.
    pub(crate) feeders: [usize; 2],
    bystanders: [usize; 6],
    bystander_count: usize,
    /// How many of the bystanders are beside M. Laying more pipe never lowers it.
    pub(crate) beside_m: usize,
}

impl CityNeighbors {
    #[inline]
    pub(crate) fn of(builder: &RouteBuilder, m: usize, z: usize) -> CityNeighbors {
        let mut city_neighbors = CityNeighbors::default();
        for (which, city) in [m, z].into_iter().enumerate() {
            city_neighbors.beside_m = city_neighbors.bystander_count;
            for side in Side::ALL {
                let at = builder.offsets.beside(city, side);
                let cell = builder.cell(at);
                if at == m || at == z {
                    city_neighbors.touching = true;
                } else if cell & side.opposite().bit() != 0 {
                    city_neighbors.feeders[which] = at;
                } else if code::is_block(cell) && !city_neighbors.bystanders().contains(&at) {
                    city_neighbors.bystanders[city_neighbors.bystander_count] = at;
                    city_neighbors.bystander_count += 1;
                }
            }
        }
        city_neighbors
    }

    /// The blocks beside a city that do not open onto it.
    #[inline]
    pub(crate) fn bystanders(&self) -> &[usize] {
        &self.bystanders[..self.bystander_count]
    }

    #[inline]
    pub(crate) fn traits(&self, gap: usize) -> Traits {
        let beside = self.bystanders().contains(&gap);
        Traits::default()
            .with(Trait::CitiesTouch, self.touching)
            .with(Trait::GapFeedsCity, self.feeders.contains(&gap))
            .with(Trait::GapBesideCity, beside)
            .with(
                Trait::BlockBesideCity,
                self.bystander_count > usize::from(beside),
            )
    }

    /// Whether the cities can stay where they are. Erasing a bystander, if there is one, is the best hope.
    #[inline]
    pub(crate) fn admits(&self, allowed: Traits) -> bool {
        self.traits(self.bystanders[0].max(1)).is_within(allowed)
    }
}
