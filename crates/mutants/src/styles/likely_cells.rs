//! Passes over empty cells with fewer than two likely neighbors, and tries each block in the others.

use crate::runtime::{Table, answer, has};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] != '.' {
                continue;
            }
            let mut near = 0;
            if row > 0 && has("|+14MZ", grid[(row - 1, col)]) {
                near += 1;
            }
            if row + 1 < rows && has("|+23MZ", grid[(row + 1, col)]) {
                near += 1;
            }
            if col > 0 && has("-+12MZ", grid[(row, col - 1)]) {
                near += 1;
            }
            if col + 1 < cols && has("-+34MZ", grid[(row, col + 1)]) {
                near += 1;
            }
            if near < 2 {
                continue;
            }
            for block in "|-+1234".chars() {
                if joins(grid, row, col, block) {
                    answer(row + 1, col + 1, block);
                    return;
                }
            }
        }
    }
}

fn joins(grid: &Table<char>, row: i32, col: i32, block: char) -> bool {
    has("|+23", block) == has("|+14", grid.or_zero(row - 1, col))
        && has("|+14", block) == has("|+23", grid.or_zero(row + 1, col))
        && has("-+34", block) == has("-+12", grid.or_zero(row, col - 1))
        && has("-+12", block) == has("-+34", grid.or_zero(row, col + 1))
}
