//! Time against size: a small chart for each solver, so that fifty of them stay readable.

use maud::{Markup, html};
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;

use super::tables::breakable;
use crate::campaign::run_folder::State;
use crate::campaign::{SIZE_CLASSES, SolverStats, Timing};
use crate::report::words;

const LEFT: f64 = 52.0;
const RIGHT: f64 = 240.0;
const TOP: f64 = 8.0;
const BOTTOM: f64 = 100.0;

pub(super) fn section(state: &State) -> Markup {
    let classes: Vec<usize> = (0..SIZE_CLASSES.len())
        .filter(|&class| state.tally.sizes[class] > 0)
        .collect();
    let timings = || {
        state
            .tally
            .solvers
            .iter()
            .flat_map(|stats| &stats.timings)
            .filter(|timing| timing.cases() > 0)
    };
    let powers =
        |quantile: f64| timings().map(move |timing| timing.quantile_ns(quantile).max(1).ilog10());
    let axis = (
        powers(0.5).min().unwrap_or(0),
        powers(0.99).max().unwrap_or(0) + 1,
    );
    html! {
        h2 { "Time against size" }
        p { (words::timing_note(state)) }
        (medians(state, &classes))
        p.faint {
            "The median time for a case by the cells on its board, with the 99th percentile dashed. All charts have one scale."
        }
        div.cards style="--least:15rem" {
            @for stats in state.tally.solvers.iter().filter(|stats| stats.timings.iter().any(|timing| timing.cases() > 0)) {
                div.card { h3 { (breakable(&stats.name)) } (chart(stats, &classes, axis)) }
            }
        }
    }
}

/// Those that timed out come first. Starting up may decide the others' times, so they go by name.
fn medians(state: &State, classes: &[usize]) -> Markup {
    let median = |stats: &SolverStats, class: usize| {
        Some(&stats.timings[class])
            .filter(|timing| timing.cases() > 0)
            .map(|timing| timing.quantile_ns(0.5))
    };
    let has_timed_out = |stats: &SolverStats| stats.count(Verdict::TimeLimit) > 0;
    let mut solvers: Vec<(usize, &SolverStats)> = state.tally.solvers.iter().enumerate().collect();
    solvers.sort_by_key(|(_, stats)| !has_timed_out(stats));
    let label = |class: usize| format!("up to {} cells", short(SIZE_CLASSES[class]));
    html! { div.scroll { table #medians {
        thead { tr { th { "median time" } th { "mode" } @for &class in classes { th { (label(class)) } } } }
        tbody { @for (solver, stats) in solvers { tr {
            th scope="row" { (breakable(&stats.name)) @if has_timed_out(stats) { " " span.bad { "(timed out)" } } }
            td data-label="mode" { (words::mode(state, solver)) }
            @for &class in classes { td data-label=(label(class)) { (median(stats, class).map(units::nanos).unwrap_or_default()) } }
        } } }
    } } }
}

/// The time axis is logarithmic, and spans these powers of ten.
fn chart(stats: &SolverStats, classes: &[usize], (low, high): (u32, u32)) -> Markup {
    let x = |column: usize| LEFT + (RIGHT - LEFT) * (column as f64 + 0.5) / classes.len() as f64;
    let timings = classes
        .iter()
        .map(|&class| &stats.timings[class])
        .enumerate();
    let timings: Vec<(usize, &Timing)> = timings.filter(|(_, timing)| timing.cases() > 0).collect();
    let y = |nanos: u64| {
        (BOTTOM
            - (BOTTOM - TOP) * ((nanos.max(1) as f64).log10() - f64::from(low))
                / f64::from(high - low))
        .round()
    };
    let points = |quantile: f64| -> String {
        timings
            .iter()
            .map(|&(column, timing)| {
                format!("{:.0},{} ", x(column), y(timing.quantile_ns(quantile)))
            })
            .collect()
    };
    html! {
        svg.chart role="img" viewBox="0 0 244 128" {
            title { "Time against size for " (stats.name) }
            @for nanos in (low..=high).map(|power| 10_u64.saturating_pow(power)) {
                line x1=(LEFT) x2=(RIGHT) y1=(y(nanos)) y2=(y(nanos)) {}
                text x=(LEFT - 5.0) y=(y(nanos) + 3.0) text-anchor="end" { (units::nanos(nanos)) }
            }
            @for (column, &class) in classes.iter().enumerate() {
                text x=(x(column).round()) y=(BOTTOM + 13.0) text-anchor="middle" { (short(SIZE_CLASSES[class])) }
            }
            text x=((LEFT + RIGHT) / 2.0) y=(BOTTOM + 25.0) text-anchor="middle" { "cells, at most" }
            polyline.tail points=(points(0.99)) {}
            polyline points=(points(0.5)) {}
            @for &(column, timing) in &timings {
                circle cx=(x(column).round()) cy=(y(timing.quantile_ns(0.5))) r="3" { title { (units::nanos(timing.quantile_ns(0.5))) } }
            }
        }
    }
}

fn short(cells: usize) -> String {
    match cells {
        1_000_000.. => format!("{}M", cells / 1_000_000),
        1000.. => format!("{}k", cells / 1000),
        _ => cells.to_string(),
    }
}
