//! Lets gas out of M every way, puts each block in each empty cell that it meets, and checks the whole board.

use crate::runtime::{Table, answer, has, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let mut board = grid.clone();
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] != 'M' {
                continue;
            }
            for way in 0..4 {
                let (gap_row, gap_col) = flow(&board, row, col, way);
                if board.or_zero(gap_row, gap_col) != '.' {
                    continue;
                }
                for block in "-|+4321".chars() {
                    board[(gap_row, gap_col)] = block;
                    let (end_row, end_col) = flow(&board, row, col, way);
                    if board.or_zero(end_row, end_col) == 'Z' && is_closed(&board, rows, cols) {
                        answer(gap_row + 1, gap_col + 1, block);
                        return;
                    }
                }
                board[(gap_row, gap_col)] = '.';
            }
        }
    }
}

fn flow(board: &Table<char>, mut row: i32, mut col: i32, mut way: i32) -> (i32, i32) {
    loop {
        row += pick([1, 0, -1, 0], way);
        col += pick([0, 1, 0, -1], way);
        let cell = board.or_zero(row, col);
        if !has(pick(["|+23", "-+34", "|+14", "-+12"], way), cell) {
            return (row, col);
        }
        if cell == '1' || cell == '3' {
            way = 3 - way;
        } else if cell == '2' || cell == '4' {
            way ^= 1;
        }
    }
}

fn is_closed(board: &Table<char>, rows: i32, cols: i32) -> bool {
    let mut ends = 0;
    for row in 0..rows {
        for col in 0..cols {
            let cell = board[(row, col)];
            if cell == '.' {
                continue;
            }
            if has("|+14", cell) && !has("|+23", board.or_zero(row + 1, col)) {
                ends += 1;
            }
            if has("-+12", cell) && !has("-+34", board.or_zero(row, col + 1)) {
                ends += 1;
            }
            if has("|+23", cell) && !has("|+14", board.or_zero(row - 1, col)) {
                ends += 1;
            }
            if has("-+34", cell) && !has("-+12", board.or_zero(row, col - 1)) {
                ends += 1;
            }
            if ends > 2 {
                return false;
            }
        }
    }
    true
}
