//! What lies beside the cities of a complete plan, which decides the traits of each gap.

use crate::layout::code;
use crate::pen::Pen;
use crate::{Side, Trait, Traits};

#[derive(Clone, Copy, Default)]
pub(crate) struct Vicinity {
    touching: bool,
    /// The blocks that open onto M and onto Z.
    pub(crate) feeders: [usize; 2],
    bystanders: [usize; 6],
    bystander_count: usize,
    /// How many of the bystanders are beside M. Laying more pipe never lowers it.
    pub(crate) beside_m: usize,
}

impl Vicinity {
    #[inline]
    pub(crate) fn of(pen: &Pen, m: usize, z: usize) -> Vicinity {
        let mut vicinity = Vicinity::default();
        for (which, city) in [m, z].into_iter().enumerate() {
            vicinity.beside_m = vicinity.bystander_count;
            for side in Side::ALL {
                let at = pen.offsets.beside(city, side);
                let cell = pen.cell(at);
                if at == m || at == z {
                    vicinity.touching = true;
                } else if cell & side.opposite().bit() != 0 {
                    vicinity.feeders[which] = at;
                } else if code::is_block(cell) && !vicinity.bystanders().contains(&at) {
                    vicinity.bystanders[vicinity.bystander_count] = at;
                    vicinity.bystander_count += 1;
                }
            }
        }
        vicinity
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
            .with(Trait::BlockBesideCity, self.bystander_count > usize::from(beside))
    }

    /// Whether the cities can stay where they are. Erasing a bystander, if there is one, is the best hope.
    #[inline]
    pub(crate) fn admits(&self, allowed: Traits) -> bool {
        self.traits(self.bystanders[0].max(1)).is_within(allowed)
    }
}
