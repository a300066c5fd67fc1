//! Spreads from M to every neighbor that is not empty, joined or not, until a block opens onto an empty cell.

use crate::runtime::{Table, answer, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let (mut seen, mut queue) = (Table::new(rows, cols, false), Vec::new());
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] == 'M' {
                queue.push((row, col));
                seen[(row, col)] = true;
            }
        }
    }
    while let Some((row, col)) = queue.pop() {
        for way in 0..4 {
            let next_row = row + pick([0, 0, -1, 1], way);
            let next_col = col + pick([-1, 1, 0, 0], way);
            if next_row < 0
                || next_row >= rows
                || next_col < 0
                || next_col >= cols
                || seen[(next_row, next_col)]
            {
                continue;
            }
            if grid[(next_row, next_col)] != '.' {
                seen[(next_row, next_col)] = true;
                queue.insert(usize::MIN, (next_row, next_col));
            } else if opens(grid[(row, col)], way) {
                fill(grid, next_row, next_col);
                return;
            }
        }
    }
}

fn opens(cell: char, way: i32) -> bool {
    cell == '+'
        || cell == '|' && (way == 2 || way == 3)
        || cell == '-' && (way == 0 || way == 1)
        || cell == '1' && (way == 1 || way == 3)
        || cell == '2' && (way == 1 || way == 2)
        || cell == '3' && (way == 0 || way == 2)
        || cell == '4' && (way == 0 || way == 3)
}

fn fill(grid: &Table<char>, row: i32, col: i32) {
    let left = col > 0 && is_joined(grid[(row, col - 1)], 0);
    let right = col + 1 < grid.cols && is_joined(grid[(row, col + 1)], 1);
    let up = row > 0 && is_joined(grid[(row - 1, col)], 2);
    let down = row + 1 < grid.rows && is_joined(grid[(row + 1, col)], 3);
    if left && right {
        answer(row + 1, col + 1, if up && down { '+' } else { '-' });
    } else if !left && !right && up && down {
        answer(row + 1, col + 1, '|');
    } else if right && down {
        answer(row + 1, col + 1, '1');
    } else if right && up {
        answer(row + 1, col + 1, '2');
    } else if left && up {
        answer(row + 1, col + 1, '3');
    } else if left && down {
        answer(row + 1, col + 1, '4');
    }
}

fn is_joined(cell: char, way: i32) -> bool {
    if cell == '.' || cell == 'M' || cell == 'Z' {
        return false;
    }
    if cell == '|' && way < 2 || cell == '-' && way > 1 {
        return false;
    }
    if cell == '1' && (way == 1 || way == 3) || cell == '2' && (way == 1 || way == 2) {
        return false;
    }
    !(cell == '3' && (way == 0 || way == 2) || cell == '4' && (way == 0 || way == 3))
}
