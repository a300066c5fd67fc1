//! Floods from M, from Z, and then from every block not yet reached, and collects the sides by which the gap is hit.

use crate::runtime::{Table, answer, pick};

#[derive(Default)]
struct Hits {
    row: i32,
    col: i32,
    sides: i32,
}

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let (mut seen, mut hits) = (Table::new(rows, cols, false), Hits::default());
    for city in ['M', 'Z'] {
        for row in 0..rows {
            for col in 0..cols {
                if grid[(row, col)] == city {
                    flood(grid, &mut seen, &mut hits, row, col);
                }
            }
        }
    }
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] != '.' && !seen[(row, col)] {
                flood(grid, &mut seen, &mut hits, row, col);
            }
        }
    }
    for block in "|-+1234".chars() {
        if sides(block) == hits.sides {
            answer(hits.row + 1, hits.col + 1, block);
        }
    }
}

fn flood(
    grid: &Table<char>,
    seen: &mut Table<bool>,
    hits: &mut Hits,
    first_row: i32,
    first_col: i32,
) {
    let mut stack = Vec::from([(first_row, first_col)]);
    seen[(first_row, first_col)] = true;
    while let Some((row, col)) = stack.pop() {
        for way in 0..4 {
            let (next_row, next_col) = (
                row + pick([0, 0, 1, -1], way),
                col + pick([1, -1, 0, 0], way),
            );
            if sides(grid[(row, col)]) & 1 << way == 0 {
                continue;
            }
            if 0 <= next_row
                && next_row < grid.rows
                && 0 <= next_col
                && next_col < grid.cols
                && !seen[(next_row, next_col)]
            {
                if grid[(next_row, next_col)] != '.' {
                    seen[(next_row, next_col)] = true;
                    stack.push((next_row, next_col));
                } else if grid[(row, col)] != 'M' && grid[(row, col)] != 'Z' {
                    hits.row = next_row;
                    hits.col = next_col;
                    hits.sides |= 1 << (way ^ 1);
                }
            }
        }
    }
}

fn sides(cell: char) -> i32 {
    match cell {
        '|' => 12,
        '-' => 3,
        '1' => 5,
        '2' => 9,
        '3' => 10,
        '4' => 6,
        _ => 15,
    }
}
