//! A puzzle drawn as pipes.

use maud::{Markup, PreEscaped, html};
use pipefuzz_generator::{Answer, Block, Cell, Puzzle, Side};

use super::window::Window;
use crate::check::PlacedAnswer;

pub(super) const STYLE: &str = include_str!("pipes.css");
/// The side of a cell. The numbers of the rows and columns take one cell more.
const CELL: usize = 20;
const HALF: usize = CELL / 2;

/// A file of its own, with the whole board.
pub(crate) fn document(puzzle: &Puzzle) -> String {
    picture(
        puzzle,
        None,
        usize::MAX,
        html! { style { (PreEscaped(STYLE)) } },
    )
    .into_string()
}

/// Up to `side` rows and columns, with the right block in the gap, or else with what a program put there.
pub(super) fn picture(
    puzzle: &Puzzle,
    got: Option<&PlacedAnswer>,
    side: usize,
    head: Markup,
) -> Markup {
    let window = Window::around_gap(puzzle, side);
    let answer = puzzle.answer();
    let canvas = Canvas {
        top: *window.rows.start(),
        left: *window.cols.start(),
    };
    let width = window.cols.clone().count() * CELL;
    let height = window.rows.clone().count() * CELL;
    let cells = || {
        window
            .rows
            .clone()
            .flat_map(|row| window.cols.clone().map(move |col| (row, col)))
    };
    let mut pipes = String::new();
    let mut bridges = String::new();
    let mut unused = String::new();
    for (row, col) in cells() {
        if let Some(Cell::Block(block)) = puzzle.grid().cell(row, col) {
            pipes += &canvas.pipe(Answer { row, col, block });
            if got.is_some_and(|plan| plan.unused.contains(&(row, col))) {
                unused += &canvas.pipe(Answer { row, col, block });
            }
            if block == Block::Cross {
                let (x, y) = canvas.center(row, col);
                bridges += &format!("M{} {y}h{CELL}", x - HALF);
            }
        }
    }
    let across = (CELL..=height + CELL)
        .step_by(CELL)
        .map(|y| format!("M{CELL} {y}h{width}"));
    let rules: String = across
        .chain(
            (CELL..=width + CELL)
                .step_by(CELL)
                .map(|x| format!("M{x} {CELL}v{height}")),
        )
        .collect();
    let wrong = got.map(|plan| plan.answer).filter(|&got| window.shows(got));
    let outer_width = width + CELL + 2;
    let outer_height = height + CELL + 2;
    html! {
        svg.pipes xmlns="http://www.w3.org/2000/svg" role="img" viewBox={ "0 0 " (outer_width) " " (outer_height) }
            width=((outer_width * 2).min(outer_width.max(560))) {
            title { "A puzzle whose answer is " (answer) }
            (head)
            rect.board x=(CELL) y=(CELL) width=(width) height=(height) {}
            path.rule d=(rules) {}
            @for row in window.rows.clone() { text x=(HALF) y=(canvas.center(row, canvas.left).1) { (row) } }
            @for col in window.cols.clone() { text x=(canvas.center(canvas.top, col).0) y=(HALF) { (col) } }
            (canvas.square("gap", answer, 0))
            path.pipe d=(pipes) {}
            path.bridge d=(bridges) {}
            path.pipe d=(bridges) {}
            @if got.is_none() { path.right d=(canvas.pipe(answer)) {} } @else { path.unused d=(unused) {} }
            @for (row, col) in cells() {
                @if let Some(city @ (Cell::M | Cell::Z)) = puzzle.grid().cell(row, col) {
                    @let (x, y) = canvas.center(row, col);
                    circle.city cx=(x) cy=(y) r=(HALF) {}
                    text x=(x) y=(y) { (if city == Cell::M { "M" } else { "Z" }) }
                }
            }
            @if let Some(wrong) = wrong {
                (canvas.square("wrong-cell", wrong, 1))
                path.wrong d=(canvas.pipe(wrong)) {}
                @for &side in got.iter().flat_map(|plan| &plan.leaks) {
                    @let (x, y) = canvas.mouth(wrong, side);
                    circle.leak cx=(x) cy=(y) r="3.5" {}
                }
            }
        }
    }
}

struct Canvas {
    top: usize,
    left: usize,
}

impl Canvas {
    fn center(&self, row: usize, col: usize) -> (usize, usize) {
        (
            (col - self.left + 1) * CELL + HALF,
            (row - self.top + 1) * CELL + HALF,
        )
    }

    fn square(&self, class: &str, at: Answer, inset: usize) -> Markup {
        let (x, y) = self.center(at.row, at.col);
        let side = CELL - 2 * inset;
        html! { rect class=(class) x=(x - side / 2) y=(y - side / 2) width=(side) height=(side) {} }
    }

    fn mouth(&self, at: Answer, side: Side) -> (usize, usize) {
        let (x, y) = self.center(at.row, at.col);
        [(x, y - HALF), (x + HALF, y), (x, y + HALF), (x - HALF, y)][side as usize]
    }

    /// A curve between each pair of openings, through the center.
    fn pipe(&self, at: Answer) -> String {
        let (x, y) = self.center(at.row, at.col);
        let sides = [Side::Up, Side::Down, Side::Left, Side::Right]
            .into_iter()
            .filter(|&side| at.block.opens(side));
        let open: Vec<_> = sides.map(|side| self.mouth(at, side)).collect();
        open.chunks(2)
            .map(|pair| {
                format!(
                    "M{} {}Q{x} {y} {} {}",
                    pair[0].0, pair[0].1, pair[1].0, pair[1].1
                )
            })
            .collect()
    }
}
