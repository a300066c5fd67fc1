//! Marks the pipe from each city by axis. Anything left unmarked means `+`, and else the two arrivals give the block.

use crate::runtime::{Table, answer, has};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let mut marks = Table::new(rows, cols, 0);
    let (mut gap_row, mut gap_col, mut sides) = (0, 0, 0);
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] != 'M' && grid[(row, col)] != 'Z' {
                continue;
            }
            for (step_row, step_col) in [(0, 1), (1, 0), (0, -1), (-1, 0)] {
                let (next_row, next_col) = (row + step_row, col + step_col);
                if next_row >= 0
                    && next_col >= 0
                    && next_row < rows
                    && next_col < cols
                    && !has(".MZ", grid[(next_row, next_col)])
                {
                    let (end_row, end_col, side) =
                        follow(grid, &mut marks, next_row, next_col, step_row, step_col);
                    (gap_row, gap_col) = (end_row, end_col);
                    sides += side;
                    break;
                }
            }
        }
    }
    for row in 0..rows {
        for col in 0..cols {
            let wanted = if grid[(row, col)] == '+' { 2 } else { 1 };
            if !has(".MZ", grid[(row, col)]) && marks[(row, col)] < wanted {
                sides = 0;
            }
        }
    }
    let block = match sides {
        3 => '|',
        12 => '-',
        10 => '1',
        9 => '2',
        5 => '3',
        6 => '4',
        _ => '+',
    };
    answer(gap_row + 1, gap_col + 1, block);
}

fn follow(
    grid: &Table<char>,
    marks: &mut Table<i32>,
    mut row: i32,
    mut col: i32,
    mut step_row: i32,
    mut step_col: i32,
) -> (i32, i32, i32) {
    while grid[(row, col)] != '.' {
        marks[(row, col)] += 1;
        if grid[(row, col)] == '1' || grid[(row, col)] == '3' {
            (step_row, step_col) = (-step_col, -step_row);
        } else if grid[(row, col)] == '2' || grid[(row, col)] == '4' {
            (step_row, step_col) = (step_col, step_row);
        }
        row += step_row;
        col += step_col;
    }
    (
        row,
        col,
        if step_row == 1 {
            1
        } else if step_row == -1 {
            2
        } else if step_col == 1 {
            4
        } else {
            8
        },
    )
}
