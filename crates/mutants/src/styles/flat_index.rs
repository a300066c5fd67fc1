//! Numbers the cells in one line, and answers for every empty cell that a pipe opens onto.

use crate::runtime::{Table, answer};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    for at in 0..rows * cols {
        if cell(grid, at) != '.' {
            continue;
        }
        let (above, below) = (cell(grid, at - cols), cell(grid, at + cols));
        let (before, after) = (cell(grid, at - 1), cell(grid, at + 1));
        let up = at >= cols && (above == '|' || above == '+' || above == '1' || above == '4');
        let down =
            at / cols < rows - 1 && (below == '|' || below == '+' || below == '2' || below == '3');
        let left =
            at % cols != 0 && (before == '-' || before == '+' || before == '1' || before == '2');
        let right =
            at % cols != cols - 1 && (after == '-' || after == '+' || after == '3' || after == '4');
        let (row, col) = (at / cols + 1, at % cols + 1);
        if up && down && left && right {
            answer(row, col, '+');
            continue;
        }
        if up && down {
            answer(row, col, '|');
        }
        if left && right {
            answer(row, col, '-');
        }
        if down && right {
            answer(row, col, '1');
        }
        if up && right {
            answer(row, col, '2');
        }
        if up && left {
            answer(row, col, '3');
        }
        if down && left {
            answer(row, col, '4');
        }
    }
}

fn cell(grid: &Table<char>, at: i32) -> char {
    grid.or_zero(at / grid.cols, at % grid.cols)
}
