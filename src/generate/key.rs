//! When two puzzles count as the same. A key decides a puzzle's part, so it must be the same in every release.

use pipefuzz_generator::{Layout, Puzzle, code, write_text};
use xxhash_rust::xxh3::xxh3_128;

const LEFT_TURN: u8 = 1;
const RIGHT_TURN: u8 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Distinct {
    Text,
    /// Their completed plans match after cropping, turning, mirroring or swapping the cities.
    Plan,
}

impl Distinct {
    pub(super) fn key(self, puzzle: &Puzzle, scratch: &mut Vec<u8>) -> u128 {
        scratch.clear();
        if self == Distinct::Text {
            write_text(puzzle.grid(), scratch);
            return xxh3_128(scratch);
        }
        // The turns of the route fix the plan, wherever it lies and whichever way it faces.
        push_turns(puzzle, scratch);
        let forward = xxh3_128(first_turn_left(scratch));
        scratch.reverse();
        forward.min(xxh3_128(first_turn_left(scratch)))
    }
}

/// For each block from M on, the quarter turns to the left that the gas makes in it.
fn push_turns(puzzle: &Puzzle, turns: &mut Vec<u8>) {
    let Layout {
        cells, stride, m, ..
    } = Layout::of(puzzle.grid());
    let answer = puzzle.answer();
    let gap = answer.row * stride + answer.col;
    let erased = code::of(answer.block);
    let block = |at: usize| if at == gap { erased } else { cells[at] };
    // Sides count clockwise from up, as the bits of a block do.
    let steps = [stride.wrapping_neg(), 1, stride, usize::MAX];
    let opens_back =
        |side: &usize| block(m.wrapping_add(steps[*side])) & code::CROSS & (1 << (side ^ 2)) != 0;
    let mut at = m;
    let mut heading = (0..4).find(opens_back).unwrap_or(0);
    turns.resize(puzzle.steps(), 0);
    for turn in turns {
        at = at.wrapping_add(steps[heading]);
        let ways_out = block(at) & !(1 << (heading ^ 2));
        let out = if ways_out & (1 << heading) != 0 {
            heading
        } else {
            ways_out.trailing_zeros() as usize & 3
        };
        (*turn, heading) = ((heading + 4 - out) as u8 & 3, out);
    }
}

/// A plan and its mirror image become the same.
fn first_turn_left(turns: &mut [u8]) -> &[u8] {
    if turns.iter().find(|&&turn| turn != 0) == Some(&RIGHT_TURN) {
        for turn in turns.iter_mut() {
            *turn = (LEFT_TURN + RIGHT_TURN - *turn) & 3;
        }
    }
    turns
}
