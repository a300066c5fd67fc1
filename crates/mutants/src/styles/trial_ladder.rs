//! Counts the passes that a whole route needs, and has a branch at the gap for each heading and each block to try.

use crate::runtime::{Table, answer, has, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let (mut row, mut col, mut passes) = (0, 0, 0);
    for each_row in 0..rows {
        for each_col in 0..cols {
            let cell = grid[(each_row, each_col)];
            if cell == 'M' {
                (row, col) = (each_row, each_col);
            } else if cell == '+' {
                passes += 2;
            } else if has("|-1234", cell) {
                passes += 1;
            }
        }
    }
    let mut way = 2;
    if row > 0 && (has("|+", grid[(row - 1, col)]) || has("14", grid[(row - 1, col)])) {
        way = 0;
    } else if col + 1 < cols && (has("-+", grid[(row, col + 1)]) || has("34", grid[(row, col + 1)]))
    {
        way = 1;
    } else if col > 0 && (has("-+", grid[(row, col - 1)]) || has("12", grid[(row, col - 1)])) {
        way = 3;
    }
    loop {
        row += pick([-1, 0, 1, 0], way);
        col += pick([0, 1, 0, -1], way);
        if grid[(row, col)] == '.' {
            break;
        }
        way = onward(grid[(row, col)], way);
        passes -= 1;
    }

    let mut board = grid.clone();
    let mut fits = |block: char, out_way: i32| {
        board[(row, col)] = block;
        let wanted = if block == '+' { passes + 1 } else { passes };
        let is_whole = passes_to_z(&board, row, col, out_way) == wanted;
        if is_whole {
            answer(row + 1, col + 1, block);
        }
        is_whole
    };
    if way == 0 {
        if row > 0 && grid[(row - 1, col)] != '.' && (fits('|', 0) || fits('+', 0)) {
            return;
        }
        if col + 1 < cols && grid[(row, col + 1)] != '.' && fits('1', 1) {
            return;
        }
        if col > 0 && grid[(row, col - 1)] != '.' {
            fits('4', 3);
        }
    } else if way == 1 {
        if row + 1 < rows && grid[(row + 1, col)] != '.' && fits('4', 2) {
            return;
        }
        if col + 1 < cols && grid[(row, col + 1)] != '.' && (fits('-', 1) || fits('+', 1)) {
            return;
        }
        if row > 0 && grid[(row - 1, col)] != '.' {
            fits('3', 0);
        }
    } else if way == 2 {
        if row + 1 < rows && grid[(row + 1, col)] != '.' && (fits('|', 2) || fits('+', 2)) {
            return;
        }
        if col > 0 && grid[(row, col - 1)] != '.' && fits('3', 3) {
            return;
        }
        if col + 1 < cols && grid[(row, col + 1)] != '.' {
            fits('2', 1);
        }
    } else {
        if col > 0 && grid[(row, col - 1)] != '.' && (fits('-', 3) || fits('+', 3)) {
            return;
        }
        if row > 0 && grid[(row - 1, col)] != '.' && fits('2', 0) {
            return;
        }
        if row + 1 < rows && grid[(row + 1, col)] != '.' {
            fits('1', 2);
        }
    }
}

fn passes_to_z(board: &Table<char>, mut row: i32, mut col: i32, mut way: i32) -> i32 {
    let mut passes = 0;
    while way >= 0 {
        row += pick([-1, 0, 1, 0], way);
        col += pick([0, 1, 0, -1], way);
        if board[(row, col)] == 'Z' {
            return passes;
        }
        way = onward(board[(row, col)], way);
        passes += 1;
    }
    -1
}

fn onward(cell: char, way: i32) -> i32 {
    if has(pick(["|+", "-+"], way % 2), cell) {
        way
    } else if cell == pick(['1', '4', '3', '2'], way) {
        (way + 1) % 4
    } else if cell == pick(['4', '3', '2', '1'], way) {
        (way + 3) % 4
    } else {
        -1
    }
}
