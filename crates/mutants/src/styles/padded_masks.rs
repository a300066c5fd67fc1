//! Copies the board into bit masks with a frame, counted from 1. A city with no pipe counts as an opening.

use crate::runtime::{Table, answer, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let mut masks = Table::new(rows + 2, cols + 2, 0);
    for row in 1..rows + 1 {
        for col in 1..cols + 1 {
            masks[(row, col)] = match grid[(row - 1, col - 1)] {
                '|' => 5,
                '-' => 10,
                '+' => 15,
                '1' => 6,
                '2' => 3,
                '3' => 9,
                '4' => 12,
                'M' => 16,
                'Z' => 16,
                _ => 0,
            };
        }
    }
    let (mut best_row, mut best_col, mut best_sides) = (0, 0, 0);
    for row in 1..rows + 1 {
        for col in 1..cols + 1 {
            if masks[(row, col)] != 0 {
                continue;
            }
            let pipes = pipes_onto(&masks, row, col);
            let mut sides = pipes;
            for way in 0..4 {
                let (next_row, next_col) = (
                    row + pick([-1, 0, 1, 0], way),
                    col + pick([0, 1, 0, -1], way),
                );
                if masks[(next_row, next_col)] == 16 && pipes_onto(&masks, next_row, next_col) == 0
                {
                    sides |= 1 << way;
                }
            }
            if pipes > 0 || best_sides == 0 && (sides == 5 || sides == 10) {
                (best_row, best_col, best_sides) = (row, col, sides);
            }
        }
    }
    let block = match best_sides {
        5 => '|',
        10 => '-',
        15 => '+',
        6 => '1',
        3 => '2',
        9 => '3',
        12 => '4',
        _ => '.',
    };
    answer(best_row, best_col, block);
}

fn pipes_onto(masks: &Table<i32>, row: i32, col: i32) -> i32 {
    (masks[(row - 1, col)] & 4) >> 2
        | (masks[(row, col + 1)] & 8) >> 2
        | (masks[(row + 1, col)] & 1) << 2
        | (masks[(row, col - 1)] & 2) << 2
}
