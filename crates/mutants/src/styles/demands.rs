//! Has each block write what it needs of its neighbors. A city that nobody opens onto asks the gap beside it.

use crate::runtime::{Table, answer, has};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let mut needs = Table::new(rows, cols, 0);
    let (mut m_row, mut m_col, mut z_row, mut z_col) = (0, 0, 0, 0);
    for row in 0..rows {
        for col in 0..cols {
            let cell = grid[(row, col)];
            if has("|+23", cell) {
                needs[(row - 1, col)] += 2;
            }
            if has("|+14", cell) {
                needs[(row + 1, col)] += 1;
            }
            if has("-+34", cell) {
                needs[(row, col - 1)] += 8;
            }
            if has("-+12", cell) {
                needs[(row, col + 1)] += 4;
            }
            if cell == 'M' {
                (m_row, m_col) = (row, col);
            } else if cell == 'Z' {
                (z_row, z_col) = (row, col);
            }
        }
    }
    let (mut gap_row, mut gap_col) = ((m_row + z_row) / 2, (m_col + z_col) / 2);
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] == '.' && needs[(row, col)] > 0 {
                (gap_row, gap_col) = (row, col);
            }
        }
    }
    let mut sides = needs[(gap_row, gap_col)];
    for (row, col) in [(m_row, m_col), (z_row, z_col)] {
        if needs[(row, col)] != 0 {
            continue;
        }
        if row < gap_row {
            sides += 1;
        } else if row > gap_row {
            sides += 2;
        } else if col < gap_col {
            sides += 4;
        } else {
            sides += 8;
        }
    }
    let block = if sides == 3 {
        '|'
    } else if sides == 12 {
        '-'
    } else if sides == 10 {
        '1'
    } else if sides == 9 {
        '2'
    } else if sides == 5 {
        '3'
    } else if sides == 6 {
        '4'
    } else {
        '+'
    };
    answer(gap_row + 1, gap_col + 1, block);
}
