//! Searches depth first from M with a mark for each cell, stops at the first empty cell, and rules blocks out there.

use crate::runtime::{Table, answer, has, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let mut seen = Table::new(rows, cols, false);
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] == 'M' {
                visit(grid, &mut seen, row, col);
            }
        }
    }
}

fn visit(grid: &Table<char>, seen: &mut Table<bool>, row: i32, col: i32) -> bool {
    seen[(row, col)] = true;
    let cell = grid[(row, col)];
    if cell == '.' {
        fill(grid, row, col);
        return true;
    }
    for way in 0..4 {
        let (next_row, next_col) = (
            row + pick([-1, 1, 0, 0], way),
            col + pick([0, 0, -1, 1], way),
        );
        if next_row < 0 || next_row > grid.rows - 1 || next_col < 0 || next_col > grid.cols - 1 {
            continue;
        }
        let next = grid[(next_row, next_col)];
        if seen[(next_row, next_col)] || next == 'Z' || cell == 'M' && next == '.' {
            continue;
        }
        if has(pick(["M|+23", "M|+14", "M-+34", "M-+12"], way), cell)
            && visit(grid, seen, next_row, next_col)
        {
            return true;
        }
    }
    false
}

fn fill(grid: &Table<char>, row: i32, col: i32) {
    let (above, below) = (grid.or_zero(row - 1, col), grid.or_zero(row + 1, col));
    let (before, after) = (grid.or_zero(row, col - 1), grid.or_zero(row, col + 1));
    let up = row != 0 && !has(".MZ-23", above);
    let down = row != grid.rows - 1 && !has(".MZ-14", below);
    let left = col != 0 && !has(".MZ|34", before);
    let right = col != grid.cols - 1 && !has(".MZ|12", after);
    for block in "+|-1234".chars() {
        if (up || !has("|+23", block))
            && (down || !has("|+14", block))
            && (left || !has("-+34", block))
            && (right || !has("-+12", block))
        {
            answer(row + 1, col + 1, block);
            return;
        }
    }
}
