//! Follows the pipe from M to the first empty cell, then tries each block there and simulates the flow to Z.

use pipefuzz_generator::{Answer, Block, Grid, Layout, code};

pub(super) fn solve(grid: &Grid) -> Option<Answer> {
    let board = Layout::of(grid);
    let laid = passes_needed(board.cells);
    let exits = [code::UP, code::RIGHT, code::DOWN, code::LEFT]
        .map(|way| Gas::leaving(&board, board.m, way, 0));
    match exits
        .into_iter()
        .find(|gas| board.cells[gas.at] & reverse(gas.way) != 0)
    {
        Some(pipe) => try_blocks(&board, flow(&board, pipe), laid),
        None => exits
            .into_iter()
            .find_map(|gas| try_blocks(&board, gas, laid)),
    }
}

/// Gas about to enter the cell `at`.
#[derive(Clone, Copy)]
struct Gas {
    at: usize,
    way: u8,
    passes: usize,
}

impl Gas {
    fn leaving(board: &Layout, from: usize, way: u8, passes: usize) -> Gas {
        Gas {
            at: from.wrapping_add(stride(board, way)),
            way,
            passes,
        }
    }
}

fn reverse(way: u8) -> u8 {
    (way << 2 | way >> 2) & code::CROSS
}

fn stride(board: &Layout, way: u8) -> usize {
    [board.stride.wrapping_neg(), 1, board.stride, usize::MAX][way.trailing_zeros() as usize % 4]
}

fn passes_needed(cells: &[u8]) -> usize {
    let passes = |&cell: &u8| u8::from(cell & code::CROSS != 0) + u8::from(cell == code::CROSS);
    cells
        .chunks(96)
        .map(|run| usize::from(run.iter().map(passes).fold(0, u8::wrapping_add)))
        .sum()
}

/// Runs until the gas meets a cell that is closed to it, as the gap is.
fn flow(board: &Layout, mut gas: Gas) -> Gas {
    loop {
        let entry = reverse(gas.way);
        let step = stride(board, gas.way);
        let through = entry | gas.way;
        while board.cells[gas.at] & through == through {
            gas.at = gas.at.wrapping_add(step);
            gas.passes += 1;
        }
        let corner = board.cells[gas.at];
        if corner & entry == 0 {
            return gas;
        }
        gas = Gas::leaving(board, gas.at, corner ^ entry, gas.passes + 1);
    }
}

fn try_blocks(board: &Layout, arrival: Gas, laid: usize) -> Option<Answer> {
    let gap = arrival.at;
    if board.cells[gap] != code::EMPTY {
        return None;
    }
    let completes = |block: Block| {
        let openings = code::of(block);
        let mut gas = arrival;
        while gas.at == gap && openings & reverse(gas.way) != 0 {
            let way = if block == Block::Cross {
                gas.way
            } else {
                openings ^ reverse(gas.way)
            };
            gas = flow(board, Gas::leaving(board, gap, way, gas.passes + 1));
        }
        // No opening can be passed twice, so the right number of passes means that none was left out.
        gas.at == board.z && gas.passes == laid + openings.count_ones() as usize / 2
    };
    let (row, col) = board.place(gap);
    Block::ALL
        .into_iter()
        .find(|&block| completes(block))
        .map(|block| Answer { row, col, block })
}
