//! Turns the board into masks first, with each city open all round, and spreads from the cities over matching sides.

use crate::runtime::{Table, answer, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let (mut masks, mut wet, mut stack) = (
        Table::new(rows, cols, 0),
        Table::new(rows, cols, false),
        Vec::new(),
    );
    for row in 0..rows {
        for col in 0..cols {
            let is_city = grid[(row, col)] == 'M' || grid[(row, col)] == 'Z';
            if grid[(row, col)] == '.' {
                continue;
            }
            masks[(row, col)] = if is_city { 15 } else { mask(grid[(row, col)]) };
            if is_city {
                stack.push((row, col));
            }
        }
    }
    let (mut gap_row, mut gap_col) = (0, 0);
    while let Some((row, col)) = stack.pop() {
        for way in 0..4 {
            let (next_row, next_col) = (
                row + pick([1, 0, -1, 0], way),
                col + pick([0, 1, 0, -1], way),
            );
            if next_row < 0
                || next_col < 0
                || next_row >= rows
                || next_col >= cols
                || wet[(next_row, next_col)]
            {
                continue;
            }
            if masks[(row, col)] >> way & 1 == 0 {
                continue;
            }
            let from = grid[(row, col)];
            if masks[(next_row, next_col)] >> (way ^ 2) & 1 == 1 {
                wet[(next_row, next_col)] = true;
                stack.push((next_row, next_col));
            } else if grid[(next_row, next_col)] == '.' && from != 'M' && from != 'Z' {
                gap_row = next_row;
                gap_col = next_col;
            }
        }
    }
    let mut sides = 0;
    for way in 0..4 {
        let (row, col) = (
            gap_row + pick([1, 0, -1, 0], way),
            gap_col + pick([0, 1, 0, -1], way),
        );
        if row < 0 || col < 0 || row >= rows || col >= cols {
            continue;
        }
        if masks[(row, col)] >> (way ^ 2) & 1 == 1
            && grid[(row, col)] != 'M'
            && grid[(row, col)] != 'Z'
        {
            sides += 1 << way;
        }
    }
    for block in "|-+1234".chars() {
        if mask(block) == sides {
            answer(gap_row + 1, gap_col + 1, block);
        }
    }
}

fn mask(cell: char) -> i32 {
    match cell {
        '|' => 5,
        '-' => 10,
        '+' => 15,
        '1' => 3,
        '2' => 6,
        '3' => 12,
        '4' => 9,
        _ => 0,
    }
}
