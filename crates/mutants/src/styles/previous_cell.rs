//! Keeps no heading, only the cell that the gas came from. Tries each block in the gap until one leaves no block dry.

use crate::runtime::{Table, answer, has};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let (mut m_row, mut m_col) = (0, 0);
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] == 'M' {
                (m_row, m_col) = (row, col);
            }
        }
    }
    let first = if m_row + 1 < rows && has("|+23", grid[(m_row + 1, m_col)]) {
        (m_row + 1, m_col)
    } else if m_col + 1 < cols && has("-+34", grid[(m_row, m_col + 1)]) {
        (m_row, m_col + 1)
    } else if m_row > 0 && has("|+14", grid[(m_row - 1, m_col)]) {
        (m_row - 1, m_col)
    } else {
        (m_row, m_col - 1)
    };
    let mut board = grid.clone();
    let mut wet = Table::new(rows, cols, false);
    let (gap_row, gap_col) = follow(&board, &mut wet, (m_row, m_col), first);
    for block in "|-+1234".chars() {
        board[(gap_row, gap_col)] = block;
        wet = Table::new(rows, cols, false);
        let end = follow(&board, &mut wet, (m_row, m_col), first);
        if board[end] == 'Z' && is_all_wet(&board, &wet) && is_met(&board, gap_row, gap_col) {
            answer(gap_row + 1, gap_col + 1, block);
            return;
        }
    }
}

/// The cell in which the gas stops.
fn follow(
    board: &Table<char>,
    wet: &mut Table<bool>,
    (mut last_row, mut last_col): (i32, i32),
    (mut row, mut col): (i32, i32),
) -> (i32, i32) {
    while row >= 0 && row < board.rows && col >= 0 && col < board.cols {
        let cell = board[(row, col)];
        let next =
            if cell == '+' || cell == '|' && last_col == col || cell == '-' && last_row == row {
                (2 * row - last_row, 2 * col - last_col)
            } else if cell == '1' && last_col == col && last_row == row + 1
                || cell == '2' && last_col == col && last_row == row - 1
            {
                (row, col + 1)
            } else if cell == '3' && last_col == col && last_row == row - 1
                || cell == '4' && last_col == col && last_row == row + 1
            {
                (row, col - 1)
            } else if cell == '1' && last_row == row && last_col == col + 1
                || cell == '4' && last_row == row && last_col == col - 1
            {
                (row + 1, col)
            } else if cell == '2' && last_row == row && last_col == col + 1
                || cell == '3' && last_row == row && last_col == col - 1
            {
                (row - 1, col)
            } else {
                return (row, col);
            };
        wet[(row, col)] = true;
        (last_row, last_col) = (row, col);
        (row, col) = next;
    }
    (last_row, last_col)
}

fn is_all_wet(board: &Table<char>, wet: &Table<bool>) -> bool {
    for row in 0..board.rows {
        for col in 0..board.cols {
            if !has(".MZ", board[(row, col)]) && !wet[(row, col)] {
                return false;
            }
        }
    }
    true
}

/// A `+` that is passed only once is wet too, so the block must also meet every pipe that leads to it.
fn is_met(board: &Table<char>, row: i32, col: i32) -> bool {
    let is_crossed = has("|+14", board.or_zero(row - 1, col))
        && has("-+12", board.or_zero(row, col - 1))
        && has("|+23", board.or_zero(row + 1, col));
    is_crossed == (board[(row, col)] == '+')
}
