//! Mistakes about what lies beside a city.

use pipefuzz_generator::{Answer, Block, Cell, Grid, Side};

use super::textbook::{Board, Move, answer, block_opening, step};

pub(super) fn first_to_reach_z(grid: &Grid) -> Option<Answer> {
    let board = Board::new(grid);
    let arrival = board.moves(board.pipe_from(board.find(Cell::M)?)?).last()?;
    Block::ALL
        .into_iter()
        .map(|block| answer(arrival.0, block))
        .find(|&patch| {
            let end = Board {
                patch: Some(patch),
                ..board
            }
            .moves(arrival)
            .last();
            end.is_some_and(|(place, _)| board.at(place) == Some(Cell::Z))
        })
}

pub(super) fn ignores_cities(grid: &Grid) -> Option<Answer> {
    let board = Board::new(grid);
    let gap = board.empty_places().find(|&place| {
        Side::ALL
            .into_iter()
            .any(|side| board.enters(step(place, side)))
    })?;
    block_opening(|side| board.enters(step(gap, side))).map(|block| answer(gap, block))
}

/// Lets gas out of every side of a city, and takes the first empty cell that is reached from two sides.
pub(super) fn empty_beside_city(grid: &Grid) -> Option<Answer> {
    let board = Board::new(grid);
    let is_reached =
        |place, side| board.enters(step(place, side)) || board.is_city(step(place, side).0);
    let gap = board.empty_places().find(|&place| {
        Side::ALL
            .into_iter()
            .filter(|&side| is_reached(place, side))
            .count()
            > 1
    });
    board.fill(gap?)
}

pub(super) fn steps_into_z(grid: &Grid) -> Option<Answer> {
    leave_m_by(Board::new(grid), |board, next| {
        board.enters(next) || board.is_city(next.0)
    })
}

pub(super) fn leaves_by_any_block(grid: &Grid) -> Option<Answer> {
    leave_m_by(Board::new(grid), |board, (place, _)| {
        board.block(place).is_some()
    })
}

pub(super) fn leave_m_by(board: Board, leads_on: impl Fn(Board, Move) -> bool) -> Option<Answer> {
    let m = board.find(Cell::M)?;
    match Side::ALL
        .into_iter()
        .map(|side| step(m, side))
        .find(|&next| leads_on(board, next))
    {
        Some(first) => board.fill(board.moves(first).last()?.0),
        None => board.solve(),
    }
}

pub(super) fn counts_cities(grid: &Grid) -> Option<Answer> {
    let board = Board::new(grid);
    let (gap, _) = board.reach_gap(Cell::M)?;
    block_opening(|side| board.enters(step(gap, side)) || board.is_city(step(gap, side).0))
        .map(|block| answer(gap, block))
}
