//! One failure, drawn.

use maud::{Markup, html};
use pipefuzz_generator::Puzzle;

use crate::campaign::Failure;
use crate::check::PlacedAnswer;
use crate::report::window::{LARGEST_DRAWN, is_drawn_whole};
use crate::report::{svg, words};

/// A puzzle with its right block, its input and its answer.
pub(super) fn board(puzzle: &Puzzle) -> Markup {
    html! { div.failure {
        figure { (svg::picture(puzzle, None, LARGEST_DRAWN, html! {})) }
        div {
            @if is_drawn_whole(puzzle) { pre.input { (puzzle.grid()) } }
            p { "expected " code.good { (puzzle.answer()) } }
        }
    } }
}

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
    let plan = PlacedAnswer::of(failure).filter(|plan| {
        puzzle
            .grid()
            .cell(plan.answer.row, plan.answer.col)
            .is_some()
    });

    html! {
        div.failure {
            @for shown in [None].into_iter().chain(plan.as_ref().map(Some)) {
                figure {
                    (svg::picture(puzzle, shown, LARGEST_DRAWN, html! {}))
                    figcaption.faint { @if shown.is_some() { "got" } @else { "expected" } }
                }
            }
            div {
                @if is_drawn_whole(puzzle) { pre.input { (puzzle.grid()) } } @else { p { "Drawn in part. The input is in " (file) "." } }
                p { "expected " code.good { (puzzle.answer()) } }
                p { "got " @if evidence.got.is_empty() { span.bad { "nothing" } } @else { code.bad { (evidence.got) } } }
                @if evidence.got.contains("\\x") { p { code { "\\x" } " and two digits stand for a byte that is no letter. It often comes from a character that was never given a value." } }
                @if !evidence.ending.is_empty() { p { "It " (evidence.ending) "." } }
            }
        }
        @if !evidence.stderr.is_empty() { pre.message { (evidence.stderr) } }
    }
}
