//! Random puzzles, each a pure function of the options and its number.

use crate::dice::Dice;
use crate::pen::Pen;
use crate::shapes::{Draft, SMALL_BOARD, Scratch};
use crate::{Options, OptionsError, Profile, Puzzle, Shape, Trait, Traits, gap};

/// After this many failures the board is taken to have no room for the shape, and gets a walk.
const ATTEMPTS_PER_SHAPE: usize = 8;
/// Rare traits fail more often, so giving up on them at once would make them rarer still.
const ATTEMPTS_PER_AIM: usize = 4;

/// Makes random puzzles, reusing its memory from one to the next.
#[derive(Clone)]
pub struct Generator {
    options: Options,
    pen: Pen,
    scratch: Scratch,
}

impl Generator {
    /// Fails if the options admit no puzzle.
    pub fn new(options: Options) -> Result<Generator, OptionsError> {
        options.check()?;
        Ok(Generator { options, pen: Pen::new(), scratch: Scratch::default() })
    }

    /// The puzzle with that number. Cases can be asked for in any order.
    pub fn case(&mut self, number: u64) -> &Puzzle {
        let mut dice = Dice::new(self.options.seed, number);
        let (rows, cols) = self.size(&mut dice);
        let shape = self.options.shape.unwrap_or_else(|| dice.pick(Shape::MIX));
        let mut aim = Traits::default();
        for attempt in 0.. {
            if attempt % ATTEMPTS_PER_AIM == 0 {
                aim = draw_aim(self.options.profile, rows * cols, &mut dice);
            }
            self.pen.clear(rows, cols);
            let mut draft = Draft { pen: &mut self.pen, scratch: &mut self.scratch, dice: &mut dice, aim };
            let shape = if attempt < ATTEMPTS_PER_SHAPE { shape } else { Shape::Walk };
            if draft.lay(shape).is_some() && gap::erase_one(&mut self.pen, &mut dice, aim) {
                break;
            }
        }
        &self.pen.puzzle
    }

    fn size(&self, dice: &mut Dice) -> (usize, usize) {
        // Arrays and stacks overflow on the largest board, which even odds would hardly ever give.
        if dice.one_in(12) {
            return (*self.options.rows.end(), *self.options.cols.end());
        }
        loop {
            let [rows, cols] =
                [&self.options.rows, &self.options.cols].map(|range| dice.between(*range.start(), *range.end()));
            if self.options.profile.fits(rows, cols) {
                return (rows, cols);
            }
        }
    }
}

/// The traits that one case may have, and will try for. A dense route would nearly always have them if it could.
fn draw_aim(profile: Profile, cells: usize, dice: &mut Dice) -> Traits {
    // Most of the puzzles that fit on a small board have traits.
    let mut wants =
        |member, odds| profile.traits().contains(member) && dice.one_in(if cells <= SMALL_BOARD { 2 } else { odds });
    let crowded = wants(Trait::BlockBesideCity, 3);
    Traits::default()
        .with(Trait::CitiesTouch, wants(Trait::CitiesTouch, 5))
        .with(Trait::GapBesideCity, wants(Trait::GapBesideCity, 4) || crowded)
        .with(Trait::GapFeedsCity, wants(Trait::GapFeedsCity, 3))
        .with(Trait::BlockBesideCity, crowded)
}
