//! Limits that only large boards or long routes exceed.

use pipefuzz_generator::{Answer, Cell, Grid};

use super::textbook::{Board, Move};

/// Passes the gap around as one number, with a decimal digit for the column counted from 0.
pub(super) fn one_digit(grid: &Grid) -> Option<Answer> {
    let found = Board::new(grid).solve()?;
    let packed = (found.row - 1) * 10 + (found.col - 1);
    Some(Answer {
        row: packed / 10 + 1,
        col: packed % 10 + 1,
        ..found
    })
}

/// Guards against cycles by the number of cells, though a route passes each crossing twice.
pub(super) fn step_limit(grid: &Grid) -> Option<Answer> {
    let (board, found, first) = solved(grid)?;
    let (end, _) = board.moves(first).take(grid.rows() * grid.cols()).last()?;
    (board.at(end) == Some(Cell::Z)).then_some(found)
}

/// Checks its answer with a queue that has a slot for each cell of the largest board.
pub(super) fn queue_625(grid: &Grid) -> Option<Answer> {
    let (board, found, first) = solved(grid)?;
    let mut queue = [first; 25 * 25];
    let mut last = 0;
    for next in board.moves(first).skip(1) {
        last += 1;
        queue[last] = next;
    }
    (board.at(queue[last].0) == Some(Cell::Z)).then_some(found)
}

/// Checks its answer by recursion, under Python's default limit.
pub(super) fn recursion_1000(grid: &Grid) -> Option<Answer> {
    fn reaches_z(board: Board, current: Move, depth: usize) -> bool {
        assert!(depth < 1000, "maximum recursion depth exceeded");
        match board.moves(current).nth(1) {
            Some(next) => reaches_z(board, next, depth + 1),
            None => board.at(current.0) == Some(Cell::Z),
        }
    }
    let (board, found, first) = solved(grid)?;
    reaches_z(board, first, 0).then_some(found)
}

/// The board with the answer in place, the answer, and the first move.
fn solved(grid: &Grid) -> Option<(Board<'_>, Answer, Move)> {
    let found = Board::new(grid).solve()?;
    let board = Board {
        patch: Some(found),
        ..Board::new(grid)
    };
    Some((board, found, board.leave(Cell::M)?))
}
