//! Choosing the block to erase, so that rare situations are common.

use crate::dice::Dice;
use crate::layout::code;
use crate::pen::Pen;
use crate::vicinity::Vicinity;
use crate::{Block, Side, Trait, Traits};

/// Turns a complete plan into a puzzle with no trait outside `aim`. False if no block allows that.
pub(crate) fn erase_one(pen: &mut Pen, dice: &mut Dice, aim: Traits) -> bool {
    if pen.is_too_short() {
        return false;
    }
    let vicinity = Vicinity::of(pen, pen.grid().m, pen.grid().z);
    let choice = Choice { pen, vicinity, aim };
    let Some(gap) = choice.beside_city(dice).or_else(|| choice.rare(dice)).or_else(|| choice.any(dice, |_| true))
    else {
        return false;
    };
    pen.erase(gap, vicinity.traits(gap));
    true
}

struct Choice<'a> {
    pen: &'a Pen,
    vicinity: Vicinity,
    aim: Traits,
}

impl Choice<'_> {
    fn allows(&self, gap: usize) -> bool {
        let holds_block = self.pen.grid().cells.get(gap).is_some_and(|&cell| code::is_block(cell));
        holds_block && self.vicinity.traits(gap).is_within(self.aim)
    }

    fn beside_city(&self, dice: &mut Dice) -> Option<usize> {
        let bystanders = self.vicinity.bystanders();
        let gap = if !bystanders.is_empty() && (!self.aim.contains(Trait::BlockBesideCity) || dice.one_in(4)) {
            dice.pick(bystanders)
        } else if self.aim.contains(Trait::GapFeedsCity) && !dice.one_in(3) {
            dice.pick(&self.vicinity.feeders)
        } else {
            return None;
        };
        self.allows(gap).then_some(gap)
    }

    fn rare(&self, dice: &mut Dice) -> Option<usize> {
        let (pen, grid) = (self.pen, self.pen.grid());
        match dice.below(16) {
            0 => {
                let (rows, cols, first) = (grid.rows(), grid.cols(), dice.below(4));
                let corners = [(1, 1), (1, cols), (rows, cols), (rows, 1)].map(|(row, col)| grid.index(row, col));
                (0..4).map(|turn| corners[(first + turn) % 4]).find(|&corner| self.allows(corner))
            }
            1 | 2 => {
                let border = dice.side();
                self.any(dice, |at| pen.cell(pen.offsets.beside(at, border)) == code::FRAME)
            }
            3 => {
                let (feeder, first) = (dice.pick(&self.vicinity.feeders), dice.side());
                let openings = (0..4).map(|turn| first.turned(turn)).filter(|side| pen.cell(feeder) & side.bit() != 0);
                openings.map(|side: Side| pen.offsets.beside(feeder, side)).find(|&next| self.allows(next))
            }
            // Many routes have no crossing, so it is asked for more often than the other blocks.
            4 | 5 => self.any(dice, |at| pen.cell(at) == code::CROSS),
            6 => None,
            _ => {
                let wanted = code::of(dice.pick(&Block::ALL));
                self.any(dice, |at| pen.cell(at) == wanted)
            }
        }
    }

    /// The first wanted block from a random point of the route on.
    fn any(&self, dice: &mut Dice, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let (before, after) = self.pen.route.split_at(dice.below(self.pen.route.len()));
        after.iter().chain(before).map(|&at| at as usize).find(|&at| wanted(at) && self.allows(at))
    }
}
