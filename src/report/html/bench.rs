//! The page of `bench`: a log-log chart for each shape, with all the solvers on it.

use maud::{Markup, html};
use pipefuzz_common::units;

use super::tables::breakable;
use super::{counterexample, document};
use crate::bench::{Judgement, Results};
use crate::report::bench::{self, COLUMNS, METHOD, Standings};

const LEFT: f64 = 50.0;
const RIGHT: f64 = 345.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = 215.0;
/// People who cannot tell red from green can tell these apart, on a light page and on a dark one.
const COLORS: [&str; 6] = [
    "#2a7fc9", "#d55e00", "#009e73", "#cc79a7", "#b8900a", "#888",
];
const DASHES: [&str; 3] = ["none", "6 3", "2 3"];
/// Labels of sides that lie closer than this would run into each other.
const LABEL_WIDTH: f64 = 22.0;

pub(crate) fn page(results: &Results, judgements: &[Judgement]) -> String {
    let body = html! {
        h1 { "Which solver is faster" }
        ul { @for sentence in bench::verdicts(results) { li { (sentence) } } }
        @for judgement in judgements { p .bad[judgement.is_slower()] { (bench::against_baseline(judgement)) } }
        @for solver in &results.solvers {
            @for sentence in bench::endings(solver) { p { (sentence) } }
            @if let Some(message) = &solver.compile_error {
                p.bad { (solver.name) " does not compile." }
                pre.message { (message) }
            }
            @if let Some(failure) = &solver.failure { div.card {
                p { (solver.name) ": " (counterexample::caption(failure)) }
                (counterexample::picture_and_answers(failure, "the terminal"))
            } }
        }
        @for standings in bench::standings(results) {
            h2 { (standings.shape) }
            div.beside {
                (chart(&standings))
                div.scroll { table {
                    thead { tr { @for column in COLUMNS { th { (column) } } } }
                    tbody { @for ((number, ..), row) in standings.curves.iter().zip(standings.rows()) { tr {
                        th scope="row" { (sample(*number)) " " (breakable(&row[0])) }
                        @for (column, cell) in COLUMNS.iter().zip(&row).skip(1) { td.wraps data-label=(column) { (cell) } }
                    } } }
                } }
            }
        }
        p.faint.footer {
            (METHOD) " Time grows as cells to the power of the exponent: 1 is linear, and 2 is quadratic. "
            "A time that is lost in the noise of starting up has no point in the chart. Seed " (results.seed) "."
        }
    };
    document("bench", body)
}

fn stroke(solver: usize) -> String {
    let color = COLORS[solver % COLORS.len()];
    let dashes = DASHES[solver / COLORS.len() % DASHES.len()];
    format!("--accent:{color};stroke-dasharray:{dashes}")
}

/// A piece of a solver's line, as its legend.
fn sample(solver: usize) -> Markup {
    html! { svg.chart width="24" height="10" aria-hidden="true" style=(stroke(solver)) { polyline points="0,5 24,5" {} } }
}

fn chart(standings: &Standings) -> Markup {
    let mut sides = Vec::new();
    let mut lines = Vec::new();
    for (number, solver, curve) in &standings.curves {
        sides.extend(curve.points.iter().map(|point| point.side));
        let mut times = curve.times();
        times.retain(|(_, time)| time.is_told());
        lines.push((*number, &solver.name, times));
    }
    sides.sort_unstable();
    sides.dedup();
    let times = || {
        lines
            .iter()
            .flat_map(|(_, _, times)| times)
            .map(|(_, time)| time)
    };
    let low = times()
        .map(|time| (time.low as u64).max(1).ilog10())
        .min()
        .unwrap_or(0);
    let high = times()
        .map(|time| (time.high as u64).max(1).ilog10())
        .max()
        .unwrap_or(0)
        + 1;
    let y = |nanos: f64| {
        (BOTTOM
            - (BOTTOM - TOP) * (nanos.max(1.0).log10() - f64::from(low)) / f64::from(high - low))
        .round()
    };
    let smallest = sides.first().map_or(1.0, |&side| side as f64);
    let width = (sides.last().map_or(1.0, |&side| side as f64) / smallest)
        .ln()
        .max(0.1);
    let x = |side: usize| {
        (LEFT + 8.0 + (RIGHT - LEFT - 16.0) * (side as f64 / smallest).ln() / width).round()
    };
    let mut labelled: Vec<usize> = Vec::new();
    for &side in sides.iter().rev() {
        if labelled
            .last()
            .is_none_or(|&last| x(last) - x(side) >= LABEL_WIDTH)
        {
            labelled.push(side);
        }
    }
    html! {
        svg.chart role="img" viewBox="0 0 352 248" {
            title { "Time against size on " (standings.shape) " puzzles" }
            @for nanos in (low..=high).map(|power| 10_u64.saturating_pow(power)) {
                line x1=(LEFT) x2=(RIGHT) y1=(y(nanos as f64)) y2=(y(nanos as f64)) {}
                text x=(LEFT - 5.0) y=(y(nanos as f64) + 3.0) text-anchor="end" { (units::nanos(nanos)) }
            }
            @for side in labelled { text x=(x(side)) y=(BOTTOM + 14.0) text-anchor="middle" { (side) } }
            text x=(LEFT.midpoint(RIGHT)) y=(BOTTOM + 29.0) text-anchor="middle" { "side of the board" }
            @for (number, name, times) in &lines { g style=(stroke(*number)) {
                polyline points={ @for &(side, time) in times { (x(side)) "," (y(time.median)) " " } } {}
                @for &(side, time) in times {
                    polyline.bounds points={ (x(side)) "," (y(time.low)) " " (x(side)) "," (y(time.high)) } {}
                    circle cx=(x(side)) cy=(y(time.median)) r="2.5" {
                        title { (name) " at " (bench::board(side)) ": " (bench::time_words(time)) }
                    }
                }
            } }
        }
    }
}
