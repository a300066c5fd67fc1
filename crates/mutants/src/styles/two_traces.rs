//! Traces from both cities, with a ladder on the pair of headings and a separate test for `+`.

use crate::runtime::{Table, answer, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let (mut m_row, mut m_col, mut z_row, mut z_col) = (0, 0, 0, 0);
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] == 'M' {
                m_row = row;
                m_col = col;
            }
            if grid[(row, col)] == 'Z' {
                z_row = row;
                z_col = col;
            }
        }
    }
    let (row, col, m_way) = trace(grid, rows, cols, m_row, m_col);
    let (_, _, z_way) = trace(grid, rows, cols, z_row, z_col);
    let mut pipes = 0;
    for way in 0..4 {
        let (next_row, next_col) = (
            row + pick([1, -1, 0, 0], way),
            col + pick([0, 0, 1, -1], way),
        );
        if next_row < 0 || next_col < 0 || next_row >= rows || next_col >= cols {
            continue;
        }
        if turn(grid[(next_row, next_col)], way) != -1 {
            pipes += 1;
        }
    }
    let block = if pipes == 4 {
        '+'
    } else if m_way == 0 && z_way == 1 || m_way == 1 && z_way == 0 {
        '|'
    } else if m_way == 2 && z_way == 3 || m_way == 3 && z_way == 2 {
        '-'
    } else if m_way == 1 && z_way == 3 || m_way == 3 && z_way == 1 {
        '1'
    } else if m_way == 0 && z_way == 3 || m_way == 3 && z_way == 0 {
        '2'
    } else if m_way == 0 && z_way == 2 || m_way == 2 && z_way == 0 {
        '3'
    } else {
        '4'
    };
    answer(row + 1, col + 1, block);
}

fn trace(grid: &Table<char>, rows: i32, cols: i32, mut row: i32, mut col: i32) -> (i32, i32, i32) {
    let mut way = 0;
    for first_way in 0..4 {
        let (next_row, next_col) = (
            row + pick([1, -1, 0, 0], first_way),
            col + pick([0, 0, 1, -1], first_way),
        );
        if 0 <= next_row && next_row < rows && 0 <= next_col && next_col < cols {
            let cell = grid[(next_row, next_col)];
            if cell != '.' && cell != 'M' && cell != 'Z' {
                way = first_way;
            }
        }
    }
    loop {
        row += pick([1, -1, 0, 0], way);
        col += pick([0, 0, 1, -1], way);
        if grid[(row, col)] == '.' {
            return (row, col, way);
        }
        way = turn(grid[(row, col)], way);
    }
}

fn turn(cell: char, way: i32) -> i32 {
    match cell {
        '|' => pick([0, 1, -1, -1], way),
        '-' => pick([-1, -1, 2, 3], way),
        '+' => way,
        '1' => pick([-1, 2, -1, 0], way),
        '2' => pick([2, -1, -1, 1], way),
        '3' => pick([3, -1, 1, -1], way),
        '4' => pick([-1, 3, 0, -1], way),
        _ => -1,
    }
}
