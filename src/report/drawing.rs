//! A puzzle in box-drawing characters.

use pipefuzz_generator::{Cell, Puzzle, Side};

use super::style::{BAD, FAINT, STRONG, paint};
use super::window::Window;
use super::words;

/// The whole board, with its answer, profile and traits.
pub(crate) fn with_facts(puzzle: &Puzzle) -> String {
    let traits = Some(puzzle.traits().to_string()).filter(|names| !names.is_empty()).unwrap_or("none".into());
    let (answer, profile, steps) = (puzzle.answer(), puzzle.profile(), puzzle.steps());
    let facts = format!("answer:  {answer}\nprofile: {profile}\ntraits:  {traits}\nsteps:   {steps}");
    let mut lines = vec![draw(puzzle, usize::MAX), String::new(), facts];
    lines.extend(trait_meanings(puzzle));
    lines.join("\n")
}

pub(super) fn trait_meanings(puzzle: &Puzzle) -> impl Iterator<Item = String> {
    puzzle.traits().iter().map(|member| format!("{}: {}", member.name(), words::meaning(member)))
}

/// Up to `side` rows and columns around the gap, which is a `?`. Cells are two characters wide, to look square.
pub(super) fn draw(puzzle: &Puzzle, side: usize) -> String {
    let (grid, gap, window) = (puzzle.grid(), puzzle.answer(), Window::around_gap(puzzle, side));
    let margin = window.rows.end().to_string().len();
    let mut lines = Vec::new();
    for place in (0..=window.cols.end().ilog10()).rev().map(|power| 10_usize.pow(power)) {
        let digit = |col: usize| if col >= place { format!(" {}", col / place % 10) } else { "  ".into() };
        lines.push(paint(FAINT, format!("{:margin$}{}", "", window.cols.clone().map(digit).collect::<String>())));
    }
    for row in window.rows {
        let opens =
            |col: usize, side: Side| matches!(grid.cell(row, col), Some(Cell::Block(block)) if block.opens(side));
        let mut line = paint(FAINT, format!("{row:>margin$}"));
        for col in window.cols.clone() {
            line.push(if opens(col - 1, Side::Right) || opens(col, Side::Left) { '─' } else { ' ' });
            match grid.cell(row, col) {
                _ if (row, col) == (gap.row, gap.col) => line += &paint(BAD, '?'),
                Some(Cell::M) => line += &paint(STRONG, 'M'),
                Some(Cell::Z) => line += &paint(STRONG, 'Z'),
                Some(Cell::Block(block)) => line.push(['│', '─', '┼', '┌', '└', '┘', '┐'][block as usize]),
                _ => line.push('·'),
            }
        }
        lines.push(line);
    }
    lines.join("\n")
}
