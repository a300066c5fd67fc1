//! Finds the gap, then fills it with each block and runs again from M, counting passes.

use crate::runtime::{Table, answer, has, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let mut board = grid.clone();
    let (mut m_row, mut m_col, mut passes) = (0, 0, 0);
    for row in 0..rows {
        for col in 0..cols {
            if board[(row, col)] == 'M' {
                m_row = row;
                m_col = col;
            }
            if has("|-+1234", board[(row, col)]) {
                passes += 1;
            }
            if board[(row, col)] == '+' {
                passes += 1;
            }
        }
    }
    let first_way = way_out(&board, m_row, m_col);
    let (gap_row, gap_col, _) = run(&board, m_row, m_col, first_way);
    for block in "1234|-+".chars() {
        board[(gap_row, gap_col)] = block;
        let (row, col, steps) = run(&board, m_row, m_col, first_way);
        if board.or_zero(row, col) == 'Z' && steps == passes + if block == '+' { 2 } else { 1 } {
            answer(gap_row + 1, gap_col + 1, block);
            break;
        }
    }
}

fn way_out(board: &Table<char>, row: i32, col: i32) -> i32 {
    for way in 0..4 {
        if opens(
            board.or_zero(
                row + pick([-1, 0, 1, 0], way),
                col + pick([0, -1, 0, 1], way),
            ),
            (way + 2) % 4,
        ) {
            return way;
        }
    }
    0
}

fn run(board: &Table<char>, mut row: i32, mut col: i32, mut way: i32) -> (i32, i32, i32) {
    let mut steps = 0;
    loop {
        row += pick([-1, 0, 1, 0], way);
        col += pick([0, -1, 0, 1], way);
        let cell = board.or_zero(row, col);
        if !opens(cell, (way + 2) % 4) {
            return (row, col, steps);
        }
        steps += 1;
        if !opens(cell, way) {
            way = if opens(cell, (way + 1) % 4) {
                (way + 1) % 4
            } else {
                (way + 3) % 4
            };
        }
    }
}

fn opens(cell: char, way: i32) -> bool {
    has(pick(["|+23", "-+34", "|+14", "-+12"], way), cell)
}
