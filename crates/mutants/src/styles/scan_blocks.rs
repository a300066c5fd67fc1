//! Scans all blocks for those that open onto an empty cell, with a branch for each block and side.

use crate::runtime::{Table, answer, has, pick};

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let (mut gap_row, mut gap_col) = (-1, -1);
    for row in 0..rows {
        for col in 0..cols {
            let cell = grid[(row, col)];
            if cell == '|' {
                if row > 0 && grid[(row - 1, col)] == '.' {
                    (gap_row, gap_col) = (row - 1, col);
                }
                if row + 1 < rows && grid[(row + 1, col)] == '.' {
                    (gap_row, gap_col) = (row + 1, col);
                }
            } else if cell == '-' {
                if col > 0 && grid[(row, col - 1)] == '.' {
                    (gap_row, gap_col) = (row, col - 1);
                }
                if col + 1 < cols && grid[(row, col + 1)] == '.' {
                    (gap_row, gap_col) = (row, col + 1);
                }
            } else if cell == '+' {
                if grid[(row - 1, col)] == '.' {
                    (gap_row, gap_col) = (row - 1, col);
                }
                if grid[(row + 1, col)] == '.' {
                    (gap_row, gap_col) = (row + 1, col);
                }
                if grid[(row, col - 1)] == '.' {
                    (gap_row, gap_col) = (row, col - 1);
                }
                if grid[(row, col + 1)] == '.' {
                    (gap_row, gap_col) = (row, col + 1);
                }
            } else if cell == '1' {
                if row + 1 < rows && grid[(row + 1, col)] == '.' {
                    (gap_row, gap_col) = (row + 1, col);
                }
                if col + 1 < cols && grid[(row, col + 1)] == '.' {
                    (gap_row, gap_col) = (row, col + 1);
                }
            } else if cell == '2' {
                if row > 0 && grid[(row - 1, col)] == '.' {
                    (gap_row, gap_col) = (row - 1, col);
                }
                if col + 1 < cols && grid[(row, col + 1)] == '.' {
                    (gap_row, gap_col) = (row, col + 1);
                }
            } else if cell == '3' {
                if row > 0 && grid[(row - 1, col)] == '.' {
                    (gap_row, gap_col) = (row - 1, col);
                }
                if col > 0 && grid[(row, col - 1)] == '.' {
                    (gap_row, gap_col) = (row, col - 1);
                }
            } else if cell == '4' {
                if row + 1 < rows && grid[(row + 1, col)] == '.' {
                    (gap_row, gap_col) = (row + 1, col);
                }
                if col > 0 && grid[(row, col - 1)] == '.' {
                    (gap_row, gap_col) = (row, col - 1);
                }
            }
        }
    }
    let mut sides = 0;
    for way in 0..4 {
        let (row, col) = (
            gap_row + pick([-1, 1, 0, 0], way),
            gap_col + pick([0, 0, -1, 1], way),
        );
        if row >= 0
            && row < rows
            && col >= 0
            && col < cols
            && has(
                pick(["14|+", "23|+", "12-+", "34-+"], way),
                grid[(row, col)],
            )
        {
            sides += pick([1, 2, 4, 8], way);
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
