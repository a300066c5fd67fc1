//! Random puzzles, each a pure function of the options and its number.

use crate::rng::CaseRng;
use crate::route_builder::RouteBuilder;
use crate::shapes::{Attempt, Buffers, SMALL_BOARD};
use crate::{Options, OptionsError, Profile, Puzzle, Shape, Trait, Traits, gap};

/// After this many failures the board is taken to have no room for the shape, and gets a walk.
const ATTEMPTS_PER_SHAPE: usize = 8;
/// Rare traits fail more often, so giving up on them at once would make them rarer still.
const ATTEMPTS_PER_AIM: usize = 4;

/// Makes random puzzles, reusing its memory from one to the next.
#[derive(Clone)]
pub struct Generator {
    options: Options,
    builder: RouteBuilder,
    buffers: Buffers,
    last_shape: Shape,
}

impl Generator {
    /// Fails if the options admit no puzzle.
    pub fn new(options: Options) -> Result<Generator, OptionsError> {
        options.check()?;
        Ok(Generator {
            options,
            builder: RouteBuilder::new(),
            buffers: Buffers::default(),
            last_shape: Shape::Walk,
        })
    }

    /// The puzzle with that number. Cases can be asked for in any order.
    pub fn case(&mut self, number: u64) -> &Puzzle {
        let mut rng = CaseRng::new(self.options.seed, number);
        let (rows, cols) = self.size(&mut rng);
        let shape = self.options.shape.unwrap_or_else(|| rng.pick(Shape::MIX));
        let mut aim = Traits::default();
        for attempt in 0.. {
            if attempt % ATTEMPTS_PER_AIM == 0 {
                aim = draw_aim(self.options.profile, rows * cols, &mut rng);
            }
            self.builder.clear(rows, cols);
            let mut next = Attempt {
                builder: &mut self.builder,
                buffers: &mut self.buffers,
                rng: &mut rng,
                aim,
            };
            let shape = if attempt < ATTEMPTS_PER_SHAPE {
                shape
            } else {
                Shape::Walk
            };
            if next.lay(shape).is_some() && gap::erase_one(&mut self.builder, &mut rng, aim) {
                self.last_shape = shape;
                break;
            }
        }
        &self.builder.puzzle
    }

    fn size(&self, rng: &mut CaseRng) -> (usize, usize) {
        // Arrays and stacks overflow on the largest board, which even odds would hardly ever give.
        if rng.one_in(12) {
            return (*self.options.rows.end(), *self.options.cols.end());
        }
        loop {
            let [rows, cols] = [&self.options.rows, &self.options.cols]
                .map(|range| rng.between(*range.start(), *range.end()));
            if self.options.profile.fits(rows, cols) {
                return (rows, cols);
            }
        }
    }
}

/// The shape that the last case came out with.
pub fn last_shape(generator: &Generator) -> Shape {
    generator.last_shape
}

/// The traits that one case may have, and will try for. A dense route would nearly always have them if it could.
fn draw_aim(profile: Profile, cells: usize, rng: &mut CaseRng) -> Traits {
    // Most of the puzzles that fit on a small board have traits.
    let mut wants = |member, odds| {
        profile.traits().contains(member) && rng.one_in(if cells <= SMALL_BOARD { 2 } else { odds })
    };
    let crowded = wants(Trait::BlockBesideCity, 3);
    Traits::default()
        .with(Trait::CitiesTouch, wants(Trait::CitiesTouch, 5))
        .with(
            Trait::GapBesideCity,
            wants(Trait::GapBesideCity, 4) || crowded,
        )
        .with(Trait::GapFeedsCity, wants(Trait::GapFeedsCity, 3))
        .with(Trait::BlockBesideCity, crowded)
}
