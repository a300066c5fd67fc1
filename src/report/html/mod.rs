//! Pages. Each is one file, with nothing to fetch. The templates escape all text.

pub(super) mod bench;
mod chart;
pub(super) mod class;
mod counterexample;
mod coverage;
mod failures;
pub(super) mod feedback;
mod glossary;
mod tables;

use std::path::Path;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use pipefuzz_common::escape::in_reading_order;

use super::{svg, together, words};
use crate::campaign::run_folder::State;
use crate::files::digest;

const STYLE: &str = include_str!("page.css");

/// The `report.html` of the run in that folder.
pub(crate) fn page(state: &State, folder: &Path) -> String {
    let is_pass = words::is_pass(state);
    let conclusion = words::run_conclusion(state);
    let body = html! {
        h1 .bad[!is_pass] .good[is_pass] { (conclusion) }
        p.faint { (words::run_headline(state)) ". pipefuzz " (state.version) }
        @if let Some(note) = words::unlisted_puzzles(state) { p.faint { (note) } }
        @for reason in &state.not_run { p.bad { (reason) } }
        (tables::verdicts(state))
        @for sentence in together::sentences(&state.tally) { p { (sentence) } }
        (tables::failure_rates(state))
        (failures::section(state, folder))
        (chart::section(state))
        (coverage::section(&state.tally))
        (glossary::section())
    };
    document(&conclusion, body)
}

fn document(title: &str, body: Markup) -> String {
    document_with_script(title, body, None)
}

fn document_with_script(title: &str, body: Markup, script: Option<&str>) -> String {
    // Only our script may run. Nothing in the body can hold the body's own digest.
    let nonce = script.map(|_| digest([&body.0]));
    let scripts = nonce
        .as_ref()
        .map(|nonce| format!("; script-src 'nonce-{nonce}'"))
        .unwrap_or_default();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content={ "default-src 'none'; style-src 'unsafe-inline'" (scripts) };
                title { "pipefuzz: " (title) }
                style { (PreEscaped(STYLE)) (PreEscaped(svg::STYLE)) }
            }
            body { (body) @if let Some(script) = script { script nonce=[nonce] { (PreEscaped(script)) } } }
        }
    };
    in_reading_order(&page.into_string())
}
