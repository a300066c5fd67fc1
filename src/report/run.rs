//! A run, in a terminal: its progress, and its summary.

use std::path::Path;
use std::time::Duration;

use indicatif::ProgressBar;

use super::exhibit::exhibit;
use super::terminal::{BAD, GOOD, STRONG, paint, painted, progress_bar, table};
use super::{units, words};
use crate::run_folder::{State, failure_file};

pub(crate) struct Progress {
    bar: ProgressBar,
    cases_before: u64,
    /// When the run will stop for time, counted from the bar's start.
    time_left: Option<Duration>,
    total: Option<u64>,
}

impl Progress {
    const FULL: u64 = 1000;

    /// `total` may be costly, so it is asked for only if the bar shows.
    pub(crate) fn new(state: &State, time_left: Option<Duration>, total: impl FnOnce() -> Option<u64>) -> Progress {
        let bar = progress_bar(Some(Self::FULL), "{spinner} {bar:20} {wide_msg}");
        let total = if bar.is_hidden() { None } else { total() };
        bar.reset_elapsed();
        Progress { bar, cases_before: state.tally.cases, time_left, total }
    }

    pub(crate) fn update(&self, state: &State) {
        if self.bar.is_hidden() {
            return;
        }
        let (cases, elapsed) = (state.tally.cases, self.bar.elapsed().as_secs_f64());
        let rate = (cases - self.cases_before) as f64 / elapsed.max(1e-3);
        let by_cases = self.total.map(|total| total.saturating_sub(cases) as f64 / rate.max(1e-3));
        let by_time = self.time_left.map(|time| (time.as_secs_f64() - elapsed).max(0.0));
        let left = by_cases.into_iter().chain(by_time).reduce(f64::min);
        let spent = cases as f64 / rate.max(1e-3);
        self.bar.set_position(left.map_or(0, |left| (Self::FULL as f64 * spent / (spent + left)) as u64));
        let left = left.map(|left| format!(", {} left", humantime::format_duration(Duration::from_secs(left as u64))));
        let (rate, found) = (units::count(rate as u64), units::counted(state.tally.failures(), "disagreement"));
        self.bar.set_message(format!("{rate}/s{}, {found}", left.unwrap_or_default()));
    }
}

pub(crate) fn summary(state: &State, folder: &Path) -> String {
    let mut sections: Vec<String> =
        (0..state.tally.solvers.len()).filter_map(|solver| details(state, solver, folder)).collect();
    sections.extend([words::run_headline(state), standings(state)]);
    let conclusion = paint(if state.tally.failures() == 0 { GOOD } else { BAD }, words::run_conclusion(state));
    let clock = words::clock_note(state).map(|note| note + "\n").unwrap_or_default();
    sections.push(format!("{clock}{conclusion}. Run folder: {}", folder.display()));
    sections.join("\n\n")
}

fn standings(state: &State) -> String {
    let verdicts = words::verdicts_seen(state);
    let header =
        ["solver", "cases"].into_iter().chain(verdicts.iter().map(|verdict| verdict.name())).chain(["mean", "p99"]);
    let mut rows = vec![header.map(String::from).collect::<Vec<_>>()];
    for standing in &state.tally.solvers {
        let timing = standing.overall_timing();
        let counts = [standing.cases()].into_iter().chain(verdicts.iter().map(|&verdict| standing.count(verdict)));
        let times = [timing.mean_ns(), timing.quantile_ns(0.99)].map(units::nanos);
        rows.push([standing.name.clone()].into_iter().chain(counts.map(units::count)).chain(times).collect());
    }
    table(&rows, |column| column > 0)
}

/// A solver's smallest failure and its notes, if it has either.
fn details(state: &State, solver: usize, folder: &Path) -> Option<String> {
    let standing = &state.tally.solvers[solver];
    let name = paint(STRONG, &standing.name);
    let notes: Vec<String> = words::notes(standing).collect();
    let Some(specimen) = standing.smallest() else {
        return (!notes.is_empty()).then(|| format!("{name}: {}", notes.join("\n")));
    };
    let failure = &specimen.failure;
    let file = folder.join(failure_file(state, solver, failure)).display().to_string();
    let mut lines = vec![
        format!("{name}: {} ({})\n", painted(failure.verdict), words::measures(&failure.puzzle)),
        exhibit(failure),
    ];
    lines.extend(notes);
    lines.push(format!("Reproduce:   {}", state.options.command(solver, ["--corpus".into(), file])));
    lines.push(format!("Shrunk from: {}", state.options.case_command(solver, state.seed, specimen.case)));
    Some(lines.join("\n"))
}
