//! The smallest counterexamples that a run found for each solver.

use std::path::Path;

use maud::{Markup, html};
use pipefuzz_common::shell::from_here;

use super::counterexample::{self, caption};
use super::tables::{breakable, worst_first};
use crate::campaign::SmallestFailure;
use crate::campaign::run_folder::State;
use crate::report::file_names::{failure_file, failure_stems};
use crate::report::words;

pub(super) fn section(state: &State, folder: &Path) -> Markup {
    let mut solvers = worst_first(state);
    let stems = failure_stems(state);
    solvers.retain(|(_, stats)| stats.failures() > 0 || !stats.notes.is_empty());
    let body = |solver: usize, kept: &SmallestFailure| {
        let file = failure_file(&stems[solver], &kept.failure);
        let shrunk = state.options.file_command(
            solver,
            state.seed,
            folder.join(&file).display().to_string(),
        );
        html! {
            (counterexample::picture_and_answers(&kept.failure, &file))
            p.faint { "To run it on this puzzle:" }
            pre.command { (from_here(&shrunk)) }
            @if let Some(command) = state.options.case_command(solver, state.seed, kept.case) {
                p.faint { "To run it on case " (kept.case) ", which this was shrunk from:" }
                pre.command { (from_here(&command)) }
            }
        }
    };
    html! { @if !solvers.is_empty() {
        h2 { "Smallest counterexamples found" }
        (counterexample::key())
        div.cards style="--least:26rem" { @for (solver, stats) in solvers {
            article.card id={ "solver-" (solver) } {
                h3 { (breakable(&stats.name)) }
                @for note in words::notes(stats) { @if note.contains('\n') { pre { (note) } } @else { p { (note) } } }
                @if let Some(narrowest) = stats.narrowest() {
                    p { (caption(&narrowest.failure)) }
                    (body(solver, narrowest))
                    @for other in stats.smallest_failures.iter().filter(|&other| !std::ptr::eq(other, narrowest)) {
                        details { summary { (caption(&other.failure)) } (body(solver, other)) }
                    }
                }
            }
        } }
    } }
}
