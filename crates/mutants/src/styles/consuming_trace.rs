//! Rubs out the pipe as the gas passes, and then counts the openings that are left around the gap.

use crate::runtime::{Table, answer, has, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let mut board = grid.clone();
    let (mut row, mut col, mut way) = (0, 0, -1);
    for each_row in 0..rows {
        for each_col in 0..cols {
            if grid[(each_row, each_col)] == 'M' {
                row = each_row;
                col = each_col;
            }
        }
    }
    for first_way in 0..4 {
        let next_row = row + pick([-1, 0, 1, 0], first_way);
        let next_col = col + pick([0, 1, 0, -1], first_way);
        if way < 0
            && next_row >= 0
            && next_row < rows
            && next_col >= 0
            && next_col < cols
            && grid[(next_row, next_col)] != '.'
            && grid[(next_row, next_col)] != 'Z'
        {
            way = first_way;
        }
    }
    loop {
        row += pick([-1, 0, 1, 0], way);
        col += pick([0, 1, 0, -1], way);
        let cell = board[(row, col)];
        if cell == '.' {
            break;
        }
        board[(row, col)] = 'M';
        if cell == '+' {
            board[(row, col)] = if way == 0 || way == 2 { '-' } else { '|' };
        } else if cell == '1' && way == 0 || cell == '2' && way == 2 {
            way = 1;
        } else if cell == '1' && way == 3 || cell == '4' && way == 1 {
            way = 2;
        } else if cell == '3' && way == 2 || cell == '4' && way == 0 {
            way = 3;
        } else if cell == '2' && way == 3 || cell == '3' && way == 1 {
            way = 0;
        }
    }
    let (mut count, mut out_way) = (0, 0);
    for each_way in 0..4 {
        let cell = board.or_zero(
            row + pick([-1, 0, 1, 0], each_way),
            col + pick([0, 1, 0, -1], each_way),
        );
        if has(pick(["|+14", "-+34", "|+23", "-+12"], each_way), cell) {
            count += 1;
            out_way = each_way;
        }
    }
    let block = if count == 3 {
        '+'
    } else if way == out_way {
        if way % 2 == 0 { '|' } else { '-' }
    } else if way == 0 && out_way == 1 || way == 3 && out_way == 2 {
        '1'
    } else if way == 2 && out_way == 1 || way == 3 && out_way == 0 {
        '2'
    } else if way == 1 && out_way == 0 || way == 2 && out_way == 3 {
        '3'
    } else {
        '4'
    };
    answer(row + 1, col + 1, block);
}
