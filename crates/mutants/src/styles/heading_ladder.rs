//! Follows the pipe from Z, and has a branch at the gap for each heading, with its own bounds.

use crate::runtime::{Table, answer, has};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let (mut row, mut col, mut way) = (0, 0, 0);
    for each_row in 0..rows {
        for each_col in 0..cols {
            if grid[(each_row, each_col)] == 'Z' {
                row = each_row;
                col = each_col;
            }
        }
    }
    if row + 1 < rows && !has(".M", grid[(row + 1, col)]) {
        way = 2;
    }
    if col + 1 < cols && !has(".M", grid[(row, col + 1)]) {
        way = 4;
    }
    if row - 1 >= 0 && !has(".M", grid[(row - 1, col)]) {
        way = 1;
    }
    if col - 1 >= 0 && !has(".M", grid[(row, col - 1)]) {
        way = 3;
    }
    while grid[(row, col)] != '.' {
        let cell = grid[(row, col)];
        if way == 1 {
            if cell == '1' {
                way = 4;
            } else if cell == '4' {
                way = 3;
            }
        } else if way == 2 {
            if cell == '2' {
                way = 4;
            } else if cell == '3' {
                way = 3;
            }
        } else if way == 3 {
            if cell == '1' {
                way = 2;
            } else if cell == '2' {
                way = 1;
            }
        } else if cell == '3' {
            way = 1;
        } else if cell == '4' {
            way = 2;
        }
        if way == 1 {
            row -= 1;
        } else if way == 2 {
            row += 1;
        } else if way == 3 {
            col -= 1;
        } else {
            col += 1;
        }
    }
    let mut block = '.';
    if way == 1 {
        if row >= 1 && has("|+14", grid[(row - 1, col)]) {
            block = if col >= 1 && has("-+12", grid[(row, col - 1)]) {
                '+'
            } else {
                '|'
            };
        } else if col + 1 < cols && has("-+34", grid[(row, col + 1)]) {
            block = '1';
        } else if col >= 1 && has("-+12", grid[(row, col - 1)]) {
            block = '4';
        }
    } else if way == 2 {
        if row + 1 < rows && has("|+23", grid[(row + 1, col)]) {
            block = if col + 1 < cols && has("-+34", grid[(row, col + 1)]) {
                '+'
            } else {
                '|'
            };
        } else if col >= 1 && has("-+12", grid[(row, col - 1)]) {
            block = '3';
        } else if col + 1 < cols && has("-+34", grid[(row, col + 1)]) {
            block = '2';
        }
    } else if way == 3 {
        if col >= 1 && has("-+12", grid[(row, col - 1)]) {
            block = if row + 1 < rows && has("|+23", grid[(row + 1, col)]) {
                '+'
            } else {
                '-'
            };
        } else if row >= 1 && has("|+14", grid[(row - 1, col)]) {
            block = '2';
        } else if row + 1 < rows && has("|+23", grid[(row + 1, col)]) {
            block = '1';
        }
    } else if col + 1 < cols && has("-+34", grid[(row, col + 1)]) {
        block = if row >= 1 && has("|+14", grid[(row - 1, col)]) {
            '+'
        } else {
            '-'
        };
    } else if row + 1 < rows && has("|+23", grid[(row + 1, col)]) {
        block = '4';
    } else if row >= 1 && has("|+14", grid[(row - 1, col)]) {
        block = '3';
    }
    answer(row + 1, col + 1, block);
}
