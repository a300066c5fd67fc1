//! Tries every block in every empty cell, and keeps one that agrees with all four neighbors.

use crate::runtime::{Table, answer, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    for needs_pipe in [true, false] {
        for row in 0..rows {
            for col in 0..cols {
                if grid[(row, col)] != '.' || needs_pipe && !is_fed(grid, row, col) {
                    continue;
                }
                for block in "|-+1234".chars() {
                    if fits(grid, row, col, block) {
                        answer(row + 1, col + 1, block);
                        return;
                    }
                }
            }
        }
    }
}

fn fits(grid: &Table<char>, row: i32, col: i32, block: char) -> bool {
    for way in 0..4 {
        let (next_row, next_col) = (
            row + pick([0, 1, 0, -1], way),
            col + pick([-1, 0, 1, 0], way),
        );
        if !is_inside(grid, next_row, next_col) {
            if opens(block, way) {
                return false;
            }
            continue;
        }
        let next = grid[(next_row, next_col)];
        let wanted = if next == 'M' || next == 'Z' {
            !is_fed(grid, next_row, next_col)
        } else {
            opens(next, way ^ 2)
        };
        if wanted != opens(block, way) {
            return false;
        }
    }
    true
}

fn is_fed(grid: &Table<char>, row: i32, col: i32) -> bool {
    col > 0 && opens(grid[(row, col - 1)], 2)
        || row < grid.rows - 1 && opens(grid[(row + 1, col)], 3)
        || col < grid.cols - 1 && opens(grid[(row, col + 1)], 0)
        || row > 0 && opens(grid[(row - 1, col)], 1)
}

fn is_inside(grid: &Table<char>, row: i32, col: i32) -> bool {
    row > -1 && row < grid.rows && col > -1 && col < grid.cols
}

fn opens(cell: char, way: i32) -> bool {
    match cell {
        '|' => way == 1 || way == 3,
        '-' => way == 0 || way == 2,
        '+' => true,
        '1' => way == 1 || way == 2,
        '2' => way == 2 || way == 3,
        '3' => way == 0 || way == 3,
        '4' => way == 0 || way == 1,
        _ => false,
    }
}
