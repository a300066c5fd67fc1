//! Recurses along the pipe and counts new cells. At the first empty cell it tries each block, and undoes it.

use crate::runtime::{Table, answer, pick};

struct State {
    board: Table<char>,
    visits: Table<i32>,
    blocks: i32,
    is_used: bool,
    gap: (i32, i32, char),
}

pub(super) fn solve(grid: &Table<char>, rows: i32, cols: i32) {
    let mut state = State {
        board: grid.clone(),
        visits: Table::new(rows, cols, 0),
        blocks: 1,
        is_used: false,
        gap: (0, 0, '.'),
    };
    let (mut m_row, mut m_col) = (0, 0);
    for row in 0..rows {
        for col in 0..cols {
            if grid[(row, col)] == 'M' {
                (m_row, m_col) = (row, col);
            } else if grid[(row, col)] != '.' && grid[(row, col)] != 'Z' {
                state.blocks += 1;
            }
        }
    }
    for way in 0..4 {
        let (row, col) = (
            m_row + pick([0, 1, 0, -1], way),
            m_col + pick([1, 0, -1, 0], way),
        );
        if leave(grid.or_zero(row, col), way) >= 0 && go(&mut state, row, col, way, 0) {
            answer(state.gap.0 + 1, state.gap.1 + 1, state.gap.2);
            return;
        }
    }
}

fn go(state: &mut State, row: i32, col: i32, way: i32, count: i32) -> bool {
    if row < 0 || col < 0 || row >= state.board.rows || col >= state.board.cols {
        return false;
    }
    let cell = state.board[(row, col)];
    if cell == 'Z' || cell == 'M' {
        return cell == 'Z' && count == state.blocks && !has_half_used_crossing(state);
    }
    if cell == '.' {
        if state.is_used {
            return false;
        }
        state.is_used = true;
        for block in "|-+1234".chars() {
            state.board[(row, col)] = block;
            state.gap = (row, col, block);
            if go(state, row, col, way, count) {
                return true;
            }
        }
        state.board[(row, col)] = '.';
        state.is_used = false;
        return false;
    }
    let next_way = leave(cell, way);
    if next_way < 0 {
        return false;
    }
    state.visits[(row, col)] += 1;
    let next_count = if state.visits[(row, col)] == 1 {
        count + 1
    } else {
        count
    };
    let is_done = go(
        state,
        row + pick([0, 1, 0, -1], next_way),
        col + pick([1, 0, -1, 0], next_way),
        next_way,
        next_count,
    );
    state.visits[(row, col)] -= 1;
    is_done
}

fn has_half_used_crossing(state: &State) -> bool {
    for row in 0..state.board.rows {
        for col in 0..state.board.cols {
            if state.board[(row, col)] == '+' && state.visits[(row, col)] < 2 {
                return true;
            }
        }
    }
    false
}

fn leave(cell: char, way: i32) -> i32 {
    if cell == '+' || cell == '-' && way % 2 == 0 || cell == '|' && way % 2 == 1 {
        return way;
    }
    if cell == '1' && way == 3 || cell == '2' && way == 1 {
        return 0;
    }
    if cell == '1' && way == 2 || cell == '4' && way == 0 {
        return 1;
    }
    if cell == '3' && way == 1 || cell == '4' && way == 3 {
        return 2;
    }
    if cell == '2' && way == 2 || cell == '3' && way == 0 {
        return 3;
    }
    -1
}
