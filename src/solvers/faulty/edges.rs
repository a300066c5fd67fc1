//! Mistakes about where the board ends.

use pipefuzz_generator::{Answer, Grid};

use super::cities::leave_m_by;
use super::textbook::Board;

/// Counts from 1 in arrays of 25.
pub(super) fn bounds_24(grid: &Grid) -> Option<Answer> {
    Board {
        rows: grid.rows().min(24),
        cols: grid.cols().min(24),
        ..Board::new(grid)
    }
    .solve()
}

pub(super) fn square_bounds(grid: &Grid) -> Option<Answer> {
    Board {
        cols: grid.rows(),
        ..Board::new(grid)
    }
    .solve()
}

/// Spares itself the bounds checks by scanning only the cells that have four neighbors.
pub(super) fn skips_border(grid: &Grid) -> Option<Answer> {
    let board = Board::new(grid);
    let inner = |&(row, col): &(usize, usize)| {
        (2..board.rows).contains(&row) && (2..board.cols).contains(&col)
    };
    board
        .empty_places()
        .filter(inner)
        .find_map(|place| board.fill(place))
}

/// Looks for the one block beside M without a lower bound, which Python allows.
pub(super) fn wraps_at_edge(grid: &Grid) -> Option<Answer> {
    let wrap = |index: usize, size: usize| if index == 0 { size } else { index };
    leave_m_by(Board::new(grid), |board, ((row, col), _)| {
        board
            .block((wrap(row, board.rows), wrap(col, board.cols)))
            .is_some()
    })
}
