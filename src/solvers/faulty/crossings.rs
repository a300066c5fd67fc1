//! Mistakes about crossings, and about which block fits the gap.

use std::collections::HashSet;

use pipefuzz_generator::{Answer, Block, Cell, Grid, Side};

use super::textbook::{Board, answer, block_opening, step};

pub(super) fn never_plus(grid: &Grid) -> Option<Answer> {
    let board = Board::new(grid);
    let (gap, from_m) = board.reach_gap(Cell::M)?;
    let (_, from_z) = board.reach_gap(Cell::Z)?;
    block_opening(|side| side == from_m.opposite() || side == from_z.opposite())
        .map(|block| answer(gap, block))
}

pub(super) fn crossing_once(grid: &Grid) -> Option<Answer> {
    let board = Board::new(grid);
    let mut visited = HashSet::new();
    let (end, _) = board
        .moves(board.leave(Cell::M)?)
        .take_while(|&(place, _)| visited.insert(place))
        .last()?;
    board.fill(end)
}

pub(super) fn plus_if_surrounded(grid: &Grid) -> Option<Answer> {
    let board = Board::new(grid);
    let (gap, _) = board.reach_gap(Cell::M)?;
    let is_surrounded = Side::ALL.into_iter().all(|side| {
        board
            .at(step(gap, side).0)
            .is_some_and(|cell| cell != Cell::Empty)
    });
    if is_surrounded {
        Some(answer(gap, Block::Cross))
    } else {
        never_plus(grid)
    }
}

pub(super) fn any_block_opens(grid: &Grid) -> Option<Answer> {
    let board = Board::new(grid);
    let (gap, _) = board.reach_gap(Cell::M)?;
    block_opening(|side| board.block(step(gap, side).0).is_some() || board.needs_opening(gap, side))
        .map(|block| answer(gap, block))
}

pub(super) fn corner_typo(grid: &Grid) -> Option<Answer> {
    use Block::{Cross, DownLeft, DownRight, Horizontal, UpLeft, UpRight, Vertical};
    // By the direction in, then the direction out. Left and then down should be `DownRight`.
    const TURNS: [[Block; 4]; 4] = [
        [Vertical, DownRight, Vertical, DownLeft],
        [UpLeft, Horizontal, DownLeft, Horizontal],
        [Vertical, UpRight, Vertical, UpLeft],
        [UpRight, Horizontal, DownLeft, Horizontal],
    ];
    let board = Board::new(grid);
    let (gap, heading) = board.reach_gap(Cell::M)?;
    let mut exits = Side::ALL
        .into_iter()
        .filter(|&side| side != heading.opposite() && board.needs_opening(gap, side));
    let exit = exits.next()?;
    Some(answer(
        gap,
        if exits.next().is_some() {
            Cross
        } else {
            TURNS[heading as usize][exit as usize]
        },
    ))
}
