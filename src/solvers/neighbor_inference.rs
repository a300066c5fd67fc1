//! Follows no route: scans for the empty cell that a pipe opens onto, and reads the block off its neighbors.

use pipefuzz_generator::{Answer, Grid, Layout, code};

/// Cells tested at once, with no branch between them, so that the compiler vectorises the scan.
const LANES: usize = 64;

pub(super) fn solve(grid: &Grid) -> Option<Answer> {
    let board = Layout::of(grid);
    // With no loose pipe end, the gap is all that there was between the cities.
    let gap = loose_end(&board).unwrap_or(board.m.midpoint(board.z));
    let mut openings = 0;
    for (neighbor, side, facing) in neighbors(&board, gap) {
        let lacks_pipe = || {
            neighbors(&board, neighbor)
                .iter()
                .all(|&(at, _, facing)| board.cells[at] & facing == 0)
        };
        let is_city = neighbor == board.m || neighbor == board.z;
        if board.cells[neighbor] & facing != 0 || (is_city && lacks_pipe()) {
            openings |= side;
        }
    }
    let (row, col) = board.place(gap);
    code::block(openings).map(|block| Answer { row, col, block })
}

/// Each neighbor, the side that it is on, and the opening by which it would face `at`.
fn neighbors(board: &Layout, at: usize) -> [(usize, u8, u8); 4] {
    [
        (at - board.stride, code::UP, code::DOWN),
        (at + 1, code::RIGHT, code::LEFT),
        (at + board.stride, code::DOWN, code::UP),
        (at - 1, code::LEFT, code::RIGHT),
    ]
}

fn loose_end(board: &Layout) -> Option<usize> {
    let Layout { cells, stride, .. } = *board;
    let end = cells.len() - stride;
    let is_opened_onto = |here: u8, up: u8, right: u8, down: u8, left: u8| {
        (here == code::EMPTY)
            & (up & code::DOWN | right & code::LEFT | down & code::UP | left & code::RIGHT != 0)
    };
    let mut at = stride;
    while at + LANES <= end {
        let [here, up, right, down, left] =
            [at, at - stride, at + 1, at + stride, at - 1].map(|at| &cells[at..at + LANES]);
        if (0..LANES).fold(false, |any, i| {
            any | is_opened_onto(here[i], up[i], right[i], down[i], left[i])
        }) {
            break;
        }
        at += LANES;
    }
    (at..end).find(|&at| {
        is_opened_onto(
            cells[at],
            cells[at - stride],
            cells[at + 1],
            cells[at + stride],
            cells[at - 1],
        )
    })
}
