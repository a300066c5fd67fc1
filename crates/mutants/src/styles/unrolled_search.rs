//! Searches from M with a branch for each block, which names its two neighbors and checks each by itself.

use crate::runtime::{Table, answer, has};

struct Search {
    seen: Table<bool>,
    waiting: Vec<(i32, i32)>,
}

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let mut search = Search {
        seen: Table::new(rows, cols, false),
        waiting: Vec::new(),
    };
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] == 'M' {
                add(&mut search, row, col);
            }
        }
    }
    let (mut gap_row, mut gap_col) = (0, 0);
    while let Some((row, col)) = search.waiting.pop() {
        let cell = grid[(row, col)];
        if cell == '.' {
            (gap_row, gap_col) = (row, col);
        } else if cell == '|' {
            if row > 0 && !search.seen[(row - 1, col)] {
                add(&mut search, row - 1, col);
            }
            if row + 1 < rows && !search.seen[(row + 1, col)] {
                add(&mut search, row + 1, col);
            }
        } else if cell == '-' {
            if col > 0 && !search.seen[(row, col - 1)] {
                add(&mut search, row, col - 1);
            }
            if col + 1 < cols && !search.seen[(row, col + 1)] {
                add(&mut search, row, col + 1);
            }
        } else if cell == '1' || cell == '2' {
            let next_row = if cell == '1' { row + 1 } else { row - 1 };
            if next_row >= 0 && next_row < rows && !search.seen[(next_row, col)] {
                add(&mut search, next_row, col);
            }
            if col + 1 < cols && !search.seen[(row, col + 1)] {
                add(&mut search, row, col + 1);
            }
        } else if cell == '3' || cell == '4' {
            let next_row = if cell == '4' { row + 1 } else { row - 1 };
            if col > 0 && !search.seen[(row, col - 1)] {
                add(&mut search, row, col - 1);
            }
            if next_row >= 0 && next_row < rows && !search.seen[(next_row, col)] {
                add(&mut search, next_row, col);
            }
        } else if cell != 'Z' {
            for (next_row, next_col) in [
                (row, col + 1),
                (row, col - 1),
                (row + 1, col),
                (row - 1, col),
            ] {
                if next_row < 0 || next_row >= rows || next_col < 0 || next_col >= cols {
                    continue;
                }
                let is_joined = cell == '+' || grid[(next_row, next_col)] != '.';
                if is_joined && !search.seen[(next_row, next_col)] {
                    add(&mut search, next_row, next_col);
                }
            }
        }
    }
    let up = gap_row > 0 && has("|+14", grid[(gap_row - 1, gap_col)]);
    let down = gap_row < rows - 1 && has("|+23", grid[(gap_row + 1, gap_col)]);
    let left = gap_col > 0 && has("-+12", grid[(gap_row, gap_col - 1)]);
    let block = if up && down {
        if left { '+' } else { '|' }
    } else if up {
        if left { '3' } else { '2' }
    } else if down {
        if left { '4' } else { '1' }
    } else {
        '-'
    };
    answer(gap_row + 1, gap_col + 1, block);
}

fn add(search: &mut Search, row: i32, col: i32) {
    search.seen[(row, col)] = true;
    search.waiting.push((row, col));
}
