//! Each solver's smallest counterexamples.

use maud::{Markup, html};

use super::tables::{breakable, worst_first};
use crate::campaign::SmallestFailure;
use crate::report::failure_file::failure_file;
use crate::report::window::{LARGEST_DRAWN, is_drawn_whole};
use crate::report::{svg, words};
use crate::run_folder::State;

pub(super) fn section(state: &State) -> Markup {
    let mut solvers = worst_first(state);
    solvers.retain(|(_, stats)| stats.failures() > 0 || !stats.notes.is_empty());
    html! { @if !solvers.is_empty() {
        h2 { "Smallest counterexamples" }
        p.faint {
            "The shaded cell is the gap, with " span.good { "the right block" } " in it. "
            span.bad { "The solver's answer" } " is dashed. Run the commands where the campaign ran, with RUN set to this folder."
        }
        div.cards style="--least:26rem" { @for (solver, stats) in solvers {
            article.card id={ "solver-" (solver) } {
                h3 { (breakable(&stats.name)) }
                @for note in words::notes(stats) { @if note.contains('\n') { pre { (note) } } @else { p { (note) } } }
                @if let Some(smallest) = stats.smallest() {
                    p { (caption(smallest)) }
                    (card_body(state, solver, smallest))
                    @for other in stats.smallest_failures.iter().filter(|&other| !std::ptr::eq(other, smallest)) {
                        details { summary { (caption(other)) } (card_body(state, solver, other)) }
                    }
                }
            }
        } }
    } }
}

fn caption(kept: &SmallestFailure) -> Markup {
    let puzzle = &kept.failure.puzzle;
    html! {
        strong.bad { (kept.failure.verdict) } " on " (words::measures(puzzle))
        @for member in puzzle.traits().iter() { ", " abbr title=(words::meaning(member)) { (member.name()) } }
    }
}

fn card_body(state: &State, solver: usize, kept: &SmallestFailure) -> Markup {
    let (puzzle, evidence) = (&kept.failure.puzzle, &kept.failure.evidence);
    let file = failure_file(state, solver, &kept.failure);
    html! {
        div.failure {
            (svg::picture(puzzle, &evidence.got, LARGEST_DRAWN, html! {}))
            div {
                @if is_drawn_whole(puzzle) { pre { (puzzle.grid()) } } @else { p { "Drawn in part. The input is in " (file) "." } }
                p { "expected " code.good { (puzzle.answer()) } }
                p { "got " @if evidence.got.is_empty() { span.bad { "nothing" } } @else { code.bad { (evidence.got) } } }
                @if !evidence.ending.is_empty() { p { "It " (evidence.ending) "." } }
            }
        }
        @if !evidence.stderr.is_empty() { pre { (evidence.stderr) } }
        pre.wrap {
            (state.options.command(solver, ["--corpus".into()])) " \"$RUN/" (file) "\"\n"
            span.faint { "# shrunk from\n" (state.options.case_command(solver, state.seed, kept.case)) }
        }
    }
}
