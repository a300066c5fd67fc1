//! One failure, drawn.

use maud::{Markup, html};
use pipefuzz_engine::campaign::Failure;

use crate::report::window::{LARGEST_DRAWN, Window, is_drawn_whole};
use crate::report::{svg, words};

/// A cell is never drawn narrower than this many pixels. A wider board scrolls.
const SMALLEST_CELL: usize = 18;

pub(super) fn key() -> Markup {
    html! { p.faint {
        "The shaded cell is the gap, with " span.good { "the right block" } " in it. "
        span.bad { "The solver's answer" } " is dashed."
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
    let (puzzle, evidence) = (&failure.puzzle, &failure.evidence);
    let width = (puzzle.grid().cols().min(LARGEST_DRAWN) + 1) * SMALLEST_CELL;
    let cols = Window::around_gap(puzzle, LARGEST_DRAWN).cols;
    let gap_is_on_the_right = 2 * puzzle.answer().col > cols.start() + cols.end();
    html! {
        div.failure {
            figure.scroll.from-right[gap_is_on_the_right] style={ "--width:" (width) "px" } {
                (svg::picture(puzzle, &evidence.got, LARGEST_DRAWN, html! {}))
            }
            div {
                @if is_drawn_whole(puzzle) { pre { (puzzle.grid()) } } @else { p { "Drawn in part. The input is in " (file) "." } }
                p { "expected " code.good { (puzzle.answer()) } }
                p { "got " @if evidence.got.is_empty() { span.bad { "nothing" } } @else { code.bad { (evidence.got) } } }
                @if !evidence.ending.is_empty() { p { "It " (evidence.ending) "." } }
            }
        }
        @if !evidence.stderr.is_empty() { pre { (evidence.stderr) } }
    }
}
