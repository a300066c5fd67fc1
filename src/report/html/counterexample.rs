//! One failure, drawn.

use maud::{Markup, html};

use crate::campaign::Failure;
use crate::check::PlacedAnswer;
use crate::report::window::{LARGEST_DRAWN, Window, is_drawn_whole};
use crate::report::{svg, words};

/// A cell is never drawn narrower than this many pixels. A wider board scrolls.
const SMALLEST_CELL: usize = 18;

pub(super) fn key() -> Markup {
    html! { p.faint {
        "The shaded cell is the gap. One board has " span.good { "the right block" } ", and the other "
        span.bad { "the program's" } ". A ring marks a leak, and blocks that the gas never passes are striped."
    } }
}

pub(super) fn caption(failure: &Failure) -> Markup {
    html! {
        strong.bad { (failure.verdict) } " on " (words::measures(&failure.puzzle))
        @for member in failure.puzzle.traits().iter() { ", " abbr title=(words::meaning(member)) { (member.name()) } }
    }
}

/// `file` says where the whole input is.
pub(super) fn picture_and_answers(failure: &Failure, file: &str) -> Markup {
    let puzzle = &failure.puzzle;
    let evidence = &failure.evidence;
    let width = (puzzle.grid().cols().min(LARGEST_DRAWN) + 1) * SMALLEST_CELL;
    let cols = Window::around_gap(puzzle, LARGEST_DRAWN).cols;
    let plan = PlacedAnswer::of(failure).filter(|plan| {
        puzzle
            .grid()
            .cell(plan.answer.row, plan.answer.col)
            .is_some()
    });
    let gap_is_on_the_right = 2 * puzzle.answer().col > cols.start() + cols.end();
    html! {
        div.failure {
            @for shown in [None].into_iter().chain(plan.as_ref().map(Some)) {
                figure.scroll.from-right[gap_is_on_the_right] style={ "--width:" (width) "px" } {
                    (svg::picture(puzzle, shown, LARGEST_DRAWN, html! {}))
                    figcaption.faint { @if shown.is_some() { "got" } @else { "expected" } }
                }
            }
            div {
                @if is_drawn_whole(puzzle) { pre { (puzzle.grid()) } } @else { p { "Drawn in part. The input is in " (file) "." } }
                p { "expected " code.good { (puzzle.answer()) } }
                p { "got " @if evidence.got.is_empty() { span.bad { "nothing" } } @else { code.bad { (evidence.got) } } }
                @if !evidence.ending.is_empty() { p { "It " (evidence.ending) "." } }
            }
        }
        @if !evidence.stderr.is_empty() { pre.message { (evidence.stderr) } }
    }
}
