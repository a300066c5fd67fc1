//! A puzzle in box-drawing characters.

use pipefuzz_generator::{Cell, Puzzle, Side};

use super::style::{BAD, FAINT, GOOD, STRONG, paint, table};
use super::window::{LARGEST_DRAWN, Window};
use super::words;
use crate::campaign::Failure;
use crate::check::PlacedAnswer;

/// Two boards this wide fit in a terminal.
const WIDEST_COMPARED: usize = 16;

/// The whole board, with its answer, profile and traits.
pub(crate) fn with_facts(puzzle: &Puzzle) -> String {
    let traits = Some(puzzle.traits().to_string())
        .filter(|names| !names.is_empty())
        .unwrap_or("none".into());
    let answer = puzzle.answer();
    let profile = puzzle.profile();
    let steps = puzzle.steps();
    let facts =
        format!("answer:  {answer}\nprofile: {profile}\ntraits:  {traits}\nsteps:   {steps}");
    let mut lines = vec![draw(puzzle, usize::MAX), String::new(), facts];
    lines.extend(trait_meanings(puzzle));
    lines.join("\n")
}

fn trait_meanings(puzzle: &Puzzle) -> impl Iterator<Item = String> {
    puzzle
        .traits()
        .iter()
        .map(|member| format!("{}: {}", member.name(), words::meaning(member)))
}

/// Up to `side` rows and columns around the gap, which is a `?`. Cells are two characters wide, to look square.
fn draw(puzzle: &Puzzle, side: usize) -> String {
    lines(puzzle, side, None).join("\n")
}

/// The board with the right block, and beside it with the program's, if it named a cell that is drawn.
pub(super) fn compare(failure: &Failure) -> String {
    let puzzle = &failure.puzzle;
    let window = Window::around_gap(puzzle, WIDEST_COMPARED);
    let plan = PlacedAnswer::of(failure).filter(|plan| window.shows(plan.answer));
    let right = PlacedAnswer {
        answer: puzzle.answer(),
        leaks: Vec::new(),
        unused: Vec::new(),
    };
    let titles = ["expected".to_owned(), "got".to_owned()];
    let got = plan.map(|plan| lines(puzzle, WIDEST_COMPARED, Some(&plan)));
    let Some(got) = got else {
        return draw(puzzle, LARGEST_DRAWN);
    };
    let boards = lines(puzzle, WIDEST_COMPARED, Some(&right))
        .into_iter()
        .zip(got);
    let rows: Vec<Vec<String>> = [titles.into()]
        .into_iter()
        .chain(boards.map(|(right, got)| vec![right + "  ", got]))
        .collect();
    table(&rows, |_| false)
}

/// With a plan, its block has heavy lines, and the blocks that it leaves unused have double ones.
fn lines(puzzle: &Puzzle, side: usize, plan: Option<&PlacedAnswer>) -> Vec<String> {
    let grid = puzzle.grid();
    let gap = puzzle.answer();
    let window = Window::around_gap(puzzle, side);
    let margin = window.rows.end().to_string().len();
    let mut lines = Vec::new();
    for place in (0..=window.cols.end().ilog10())
        .rev()
        .map(|power| 10_usize.pow(power))
    {
        let digit = |col: usize| {
            if col >= place {
                format!(" {}", col / place % 10)
            } else {
                "  ".into()
            }
        };
        lines.push(paint(
            FAINT,
            format!(
                "{:margin$}{}",
                "",
                window.cols.clone().map(digit).collect::<String>()
            ),
        ));
    }
    for row in window.rows {
        let laid = |col: usize| {
            plan.map(|plan| plan.answer)
                .filter(|answer| (answer.row, answer.col) == (row, col))
        };
        let opens = |col: usize, side: Side| matches!(grid.cell(row, col), Some(Cell::Block(block)) if block.opens(side));
        let mut line = paint(FAINT, format!("{row:>margin$}"));
        for col in window.cols.clone() {
            line.push(if opens(col - 1, Side::Right) || opens(col, Side::Left) {
                '─'
            } else {
                ' '
            });
            match (laid(col), grid.cell(row, col)) {
                (Some(answer), _) => {
                    line += &paint(
                        if answer == gap { GOOD } else { BAD },
                        ['┃', '━', '╋', '┏', '┗', '┛', '┓'][answer.block as usize],
                    )
                }
                _ if (row, col) == (gap.row, gap.col) => line += &paint(BAD, '?'),
                (_, Some(Cell::M)) => line += &paint(STRONG, 'M'),
                (_, Some(Cell::Z)) => line += &paint(STRONG, 'Z'),
                (_, Some(Cell::Block(block)))
                    if plan.is_some_and(|plan| plan.unused.contains(&(row, col))) =>
                {
                    line += &paint(BAD, ['║', '═', '╬', '╔', '╚', '╝', '╗'][block as usize])
                }
                (_, Some(Cell::Block(block))) => {
                    line.push(['│', '─', '┼', '┌', '└', '┘', '┐'][block as usize])
                }
                _ => line.push('·'),
            }
        }
        if let Some(plan) = plan {
            let leaks: Vec<String> = plan.leaks.iter().map(Side::to_string).collect();
            if row == plan.answer.row && !leaks.is_empty() {
                line += &format!("  <- leaks {}", leaks.join(" and "));
            } else if plan.unused.iter().map(|place| place.0).max() == Some(row) {
                line += "  <- double lines: never used";
            }
        }
        lines.push(line);
    }
    lines
}
