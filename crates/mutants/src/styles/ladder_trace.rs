//! Follows the pipe with a ladder for each block and heading, and reads the gap off its neighbors.

use crate::runtime::{Table, answer, has, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let (mut row, mut col) = find(grid, rows, cols, 'M');
    let mut way = -1;
    if row > 0 && has("|+14", grid[(row - 1, col)]) {
        way = 0;
    } else if col < cols - 1 && has("-+34", grid[(row, col + 1)]) {
        way = 1;
    } else if row < rows - 1 && has("|+23", grid[(row + 1, col)]) {
        way = 2;
    } else if col > 0 && has("-+12", grid[(row, col - 1)]) {
        way = 3;
    }
    loop {
        row += pick([-1, 0, 1, 0], way);
        col += pick([0, 1, 0, -1], way);
        let cell = grid[(row, col)];
        if cell == '.' {
            break;
        }
        if cell == '1' {
            way = if way == 0 { 1 } else { 2 };
        } else if cell == '2' {
            way = if way == 2 { 1 } else { 0 };
        } else if cell == '3' {
            way = if way == 1 { 0 } else { 3 };
        } else if cell == '4' {
            way = if way == 1 { 2 } else { 3 };
        }
    }
    let up = row > 0 && has("|+14", grid[(row - 1, col)]);
    let right = col + 1 < cols && has("-+34", grid[(row, col + 1)]);
    let down = row + 1 < rows && has("|+23", grid[(row + 1, col)]);
    let left = col > 0 && has("-+12", grid[(row, col - 1)]);
    let block = if up && down && left && right {
        '+'
    } else if up && down {
        '|'
    } else if left && right {
        '-'
    } else if down && right {
        '1'
    } else if up && right {
        '2'
    } else if up && left {
        '3'
    } else {
        '4'
    };
    answer(row + 1, col + 1, block);
}

fn find(grid: &Table<char>, rows: i32, cols: i32, city: char) -> (i32, i32) {
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] == city {
                return (row, col);
            }
        }
    }
    (0, 0)
}
