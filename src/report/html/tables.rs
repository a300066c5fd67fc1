//! The tables that show who is wrong, and on what.

use std::cmp::Reverse;

use maud::{Markup, html};
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;
use pipefuzz_generator::{Block, Trait};

use crate::campaign::run_folder::State;
use crate::campaign::{Breakdown, SolverStats};
use crate::report::words;

/// The solvers with their numbers, the narrowest failures first, and among those the most frequent.
pub(super) fn worst_first(state: &State) -> Vec<(usize, &SolverStats)> {
    let mut solvers: Vec<_> = state.tally.solvers.iter().enumerate().collect();
    solvers.sort_by_key(|(_, stats)| {
        let rate = (u128::from(stats.failures()) << 60) / u128::from(stats.cases().max(1));
        (
            !stats.has_failed(),
            stats.narrowest().map(|kept| kept.failure.puzzle.profile()),
            Reverse(rate),
        )
    });
    solvers
}

pub(super) fn verdicts(state: &State) -> Markup {
    let verdicts = words::verdicts_seen(state);
    html! {
        h2 { "Solvers" }
        div.scroll { table #verdicts {
            thead { tr {
                th { "solver" } th { "failed" } th { a href="#glossary" { "wrong from" } } th { "cases" }
                @for verdict in &verdicts { th { (verdict) } }
                th { "mean time" } th { "mode" }
            } }
            tbody { @for (solver, stats) in worst_first(state) { tr {
                (name(solver, stats))
                @if !stats.has_failed() && (stats.cases() == 0 || stats.is_left_out() || !state.progress.finished) { td.faint data-label="failed" { "none so far" } }
                @else if !stats.has_failed() { td.good data-label="failed" { "✓ none" } }
                @else if stats.cases() == 0 { td.bad { "✗ " (Verdict::CompileError) } }
                @else { td.bad data-label="failed" { "✗ " (units::percent(stats.failures(), stats.cases())) } }
                td data-label="wrong from" { @if let Some(kept) = stats.narrowest() { (kept.failure.puzzle.profile()) } }
                td data-label="cases" { (units::count(stats.cases())) }
                @for &verdict in &verdicts { td .faint[stats.count(verdict) == 0] data-label=(verdict) { (units::count(stats.count(verdict))) } }
                td data-label="mean time" { (words::time_of(stats, stats.overall_timing().mean_ns())) }
                td data-label="mode" { (words::mode(state, solver)) }
            } } }
        } }
    }
}

pub(super) fn failure_rates(state: &State) -> Markup {
    let failing: Vec<_> = worst_first(state)
        .into_iter()
        .filter(|(_, stats)| !stats.smallest_failures.is_empty())
        .collect();
    let seen = columns(&state.tally.covered);
    html! { @if !failing.is_empty() {
        h2 { "Failure rates by trait and by answer" }
        div.scroll { table #rates {
            thead { tr { th { "solver" } @for (label, _) in seen.iter().filter(|(_, count)| *count > 0) { th { (label) } } } }
            tbody { @for (solver, stats) in failing { tr {
                (name(solver, stats))
                @let rates = columns(&stats.failed).into_iter().zip(columns(&stats.tried));
                @for (((label, failed), (_, tried)), _) in rates.zip(&seen).filter(|(_, (_, count))| *count > 0) { (rate(&label, failed, tried)) }
            } } }
        } }
    } }
}

pub(super) fn by_trait(counts: &Breakdown) -> Vec<(String, u64)> {
    let traits = Trait::ALL
        .iter()
        .map(|member| member.name().to_owned())
        .zip(counts.traits);
    [("no trait".to_owned(), counts.no_trait)]
        .into_iter()
        .chain(traits)
        .collect()
}

pub(super) fn by_answer(counts: &Breakdown) -> Vec<(String, u64)> {
    Block::ALL
        .iter()
        .map(|block| format!("answer {block}"))
        .zip(counts.answers)
        .collect()
}

fn columns(counts: &Breakdown) -> Vec<(String, u64)> {
    [by_trait(counts), by_answer(counts)].concat()
}

/// A name that wraps at its slashes before it wraps anywhere else.
pub(super) fn breakable(name: &str) -> Markup {
    html! { @for part in name.split_inclusive('/') { (part) wbr; } }
}

fn name(solver: usize, stats: &SolverStats) -> Markup {
    html! { th scope="row" {
        @if stats.failures() > 0 { a href={ "#solver-" (solver) } { (breakable(&stats.name)) } } @else { (breakable(&stats.name)) }
    } }
}

fn rate(label: &str, failed: u64, tried: u64) -> Markup {
    let share = if failed == 0 {
        0.0
    } else {
        0.08 + 0.5 * failed as f64 / tried as f64
    };
    html! {
        td.heat.faint[failed == 0] data-label=(label) style=(format!("--share:{share:.2}")) title={ (failed) " of " (tried) } {
            @if tried == 0 { "–" } @else { (units::percent(failed, tried)) }
        }
    }
}
