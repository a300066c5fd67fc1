//! `report.html`: one file, with no script and nothing to fetch. The templates escape all text.

mod chart;
mod coverage;
mod failures;
mod tables;

use maud::{DOCTYPE, PreEscaped, html};

use super::{svg, words};
use crate::run_folder::State;

const STYLE: &str = include_str!("page.css");

pub(crate) fn page(state: &State) -> String {
    let is_pass = words::is_pass(state);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "pipefuzz: " (words::run_conclusion(state)) }
                style { (PreEscaped(STYLE)) (PreEscaped(svg::STYLE)) }
            }
            body {
                h1 .bad[!is_pass] .good[is_pass] { (words::run_conclusion(state)) }
                p.faint { (words::run_headline(state)) ". pipefuzz " (state.version) }
                (tables::verdicts(state))
                (tables::failure_rates(state))
                (failures::section(state))
                (chart::section(state))
                (coverage::section(&state.tally))
            }
        }
    };
    page.into_string()
}
