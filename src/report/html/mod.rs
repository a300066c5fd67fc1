//! Pages. Each is one file, with no script and nothing to fetch. The templates escape all text.

mod chart;
pub(super) mod class;
mod counterexample;
mod coverage;
mod failures;
mod glossary;
mod tables;

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{svg, words};
use crate::run_folder::State;

const STYLE: &str = include_str!("page.css");

/// The `report.html` of the run in that folder.
pub(crate) fn page(state: &State, folder: &Path) -> String {
    let (is_pass, conclusion) = (words::is_pass(state), words::run_conclusion(state));
    let body = html! {
        h1 .bad[!is_pass] .good[is_pass] { (conclusion) }
        p.faint { (words::run_headline(state)) ". pipefuzz " (state.version) }
        @if let Some(note) = words::unlisted_puzzles(state) { p.faint { (note) } }
        (tables::verdicts(state))
        (tables::failure_rates(state))
        (failures::section(state, folder))
        (chart::section(state))
        (coverage::section(&state.tally))
        (glossary::section())
    };
    document(&conclusion, body)
}

fn document(title: &str, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "pipefuzz: " (title) }
                style { (PreEscaped(STYLE)) (PreEscaped(svg::STYLE)) }
            }
            body { (body) }
        }
    };
    page.into_string()
}
