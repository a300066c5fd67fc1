//! What `bench` found, in sentences and a table.

use std::path::Path;

use pipefuzz_common::units;
use pipefuzz_generator::{JUDGE_SIDE, Shape};

use super::failure::shown;
use super::style::{BAD, STRONG, indented, paint, painted, table};
use super::words;
use crate::bench::{Change, Curve, Estimate, Judgement, Ratio, Results, SolverTimes};

pub(super) const METHOD: &str = "Each time is the median CPU time for one puzzle, less the time for a tiny one, which is that of starting up. The bounds in brackets hold the true median 19 times in 20.";
pub(super) const COLUMNS: [&str; 7] = [
    "solver",
    "mode",
    "largest board",
    "time",
    "ratio",
    "exponent",
    "start-up",
];
const CANNOT_TELL: &str = "cannot tell";

/// The solvers' curves for one shape. The first is that of the fastest, among those that came furthest.
pub(super) struct Standings<'a> {
    pub(super) shape: Shape,
    pub(super) curves: Vec<(usize, &'a SolverTimes, &'a Curve)>,
}

pub(super) fn standings(results: &Results) -> Vec<Standings<'_>> {
    let mut all: Vec<Standings> = Vec::new();
    for (number, solver) in results.solvers.iter().enumerate() {
        for (at, curve) in solver.curves.iter().enumerate() {
            if at == all.len() {
                all.push(Standings {
                    shape: curve.shape,
                    curves: Vec::new(),
                });
            }
            all[at].curves.push((number, solver, curve));
        }
    }
    for standings in &mut all {
        standings.curves.sort_by_key(|(_, _, curve)| {
            let last = curve.times().pop();
            (
                std::cmp::Reverse(last.map(|(side, _)| side)),
                last.map(|(_, time)| time.median as u64),
            )
        });
    }
    all
}

impl Standings<'_> {
    /// Against the first, on the largest side that it passed. The first itself has none.
    fn ratio(&self, curve: &Curve) -> Option<(usize, Ratio)> {
        let (_, _, first) = self.curves[0];
        let (side, time) = curve
            .times()
            .pop()
            .filter(|_| !std::ptr::eq(curve, first))?;
        Some((side, time.over(first.time_at(side)?)))
    }

    /// The cells under [`COLUMNS`].
    pub(super) fn rows(&self) -> Vec<[String; 7]> {
        let mut rows = Vec::new();
        for (_, solver, curve) in &self.curves {
            let last = curve.points.iter().rfind(|point| point.time.is_some());
            let ratio = match self.ratio(curve) {
                Some((_, ratio)) => ratio_words(ratio).unwrap_or(CANNOT_TELL.into()),
                None if last.is_some() => "1".into(),
                None => String::new(),
            };
            rows.push([
                solver.name.clone(),
                solver.mode.name().into(),
                last.map_or("none".into(), |point| board(point.side)),
                last.and_then(|point| point.time)
                    .map(time_words)
                    .unwrap_or_default(),
                ratio,
                curve
                    .exponent()
                    .map_or(CANNOT_TELL.into(), |exponent| format!("{exponent:.1}")),
                last.map(|point| units::nanos(point.startup_ns as u64))
                    .unwrap_or_default(),
            ]);
        }
        rows
    }
}

pub(super) fn board(side: usize) -> String {
    format!("{side}×{side}")
}

pub(super) fn time_words(time: Estimate) -> String {
    let [low, median, high] =
        [time.low, time.median, time.high].map(|nanos| units::nanos(nanos as u64));
    if time.is_told() {
        format!("{median} ({low} to {high})")
    } else {
        format!("under {high}")
    }
}

fn number(value: f64) -> String {
    if value < 9.95 {
        format!("{value:.1}")
    } else {
        units::count(value.round() as u64)
    }
}

/// `None` if the two may be as fast as each other.
fn ratio_words(ratio: Ratio) -> Option<String> {
    if ratio.low <= 1.05 && ratio.high >= 0.95 {
        None
    } else if ratio.high > 4.0 * ratio.low {
        Some(format!("at least {}", number(ratio.low)))
    } else {
        Some(format!(
            "{} ({} to {})",
            number(ratio.median),
            number(ratio.low),
            number(ratio.high)
        ))
    }
}

/// A sentence for each solver that was timed, about the shape on which it does worst.
pub(super) fn verdicts(results: &Results) -> Vec<String> {
    let all = standings(results);
    let mut sentences = Vec::new();
    for solver in results
        .solvers
        .iter()
        .filter(|solver| !solver.curves.is_empty())
    {
        let cost = |&(standings, curve): &(&Standings, &Curve)| {
            let time = curve.times().last().map_or(0.0, |(_, time)| time.median);
            (
                standings
                    .ratio(curve)
                    .map(|(_, ratio)| (1000.0 * ratio.low) as u64),
                time as u64,
            )
        };
        let Some((standings, curve)) = all.iter().zip(&solver.curves).max_by_key(cost) else {
            continue;
        };
        let Some((side, time)) = curve.times().pop() else {
            continue;
        };
        let first = &standings.curves[0].1.name;
        let speed = match standings.ratio(curve).map(|(_, ratio)| ratio_words(ratio)) {
            Some(Some(ratio)) => format!("is {ratio} times as slow as {first}"),
            Some(None) => format!("cannot be told apart from {first}"),
            None => format!("takes {}", time_words(time)),
        };
        let growth = match curve.exponent() {
            Some(exponent) => format!(", and grows as cells to the power {exponent:.1}"),
            None => ". Its growth cannot be told from these times".into(),
        };
        sentences.push(format!(
            "{} {speed} at {} ({}){growth}.",
            solver.name,
            board(side),
            curve.shape
        ));
    }
    sentences
}

/// Why a solver's curves end before the largest board.
pub(super) fn endings(solver: &SolverTimes) -> Vec<String> {
    let mut sentences = Vec::new();
    for curve in &solver.curves {
        if let Some(point) = curve.failed_point() {
            let meaning = if point.side > JUDGE_SIDE {
                " The task has no board that large."
            } else {
                ""
            };
            let board = board(point.side);
            sentences.push(format!(
                "{} gives {} at {board}, so its {} curve ends there.{meaning}",
                solver.name, point.verdict, curve.shape
            ));
        }
    }
    sentences.extend(
        solver
            .fallback_note
            .iter()
            .map(|note| format!("{}: {note}", solver.name)),
    );
    sentences.extend(
        solver
            .fault
            .iter()
            .map(|fault| format!("{} could not be run: {fault}", solver.name)),
    );
    sentences
}

pub(super) fn against_baseline(judgement: &Judgement) -> String {
    let name = &judgement.solver;
    match judgement.change {
        Change::New => format!("{name} is not in the baseline."),
        Change::Unknown => format!(
            "{name} cannot be held against the baseline, as starting up hides its times; raise --max-side."
        ),
        Change::TimesOut { shape, side } => format!(
            "{name} is clearly slower than in the baseline: it runs out of time at {} ({shape}).",
            board(side)
        ),
        Change::Measured {
            shape,
            ratio,
            is_clearly_slower,
        } => {
            let is = if is_clearly_slower { "is" } else { "is not" };
            format!(
                "{name} {is} clearly slower than in the baseline: it takes {} times as long at most ({shape}).",
                number(ratio)
            )
        }
    }
}

pub(crate) fn for_person(results: &Results, judgements: &[Judgement], folder: &Path) -> String {
    let mut sections = Vec::new();
    for solver in &results.solvers {
        let name = paint(STRONG, &solver.name);
        if let Some(message) = &solver.compile_error {
            sections.push(format!(
                "{name}: {}\n{}",
                paint(BAD, "compile-error"),
                indented(message)
            ));
        }
        if let Some(failure) = &solver.failure {
            let measures = words::measures(&failure.puzzle);
            sections.push(format!(
                "{name}: {} ({measures})\n\n{}",
                painted(failure.verdict),
                shown(failure)
            ));
        }
    }
    for standings in standings(results) {
        let mut rows = vec![COLUMNS.map(String::from).to_vec()];
        rows[0][0] = standings.shape.to_string();
        rows.extend(standings.rows().into_iter().map(Vec::from));
        sections.push(table(&rows, |column| column > 1));
    }
    sections.push(METHOD.into());
    let mut lines: Vec<String> = results.solvers.iter().flat_map(endings).collect();
    lines.extend(verdicts(results));
    for judgement in judgements {
        let sentence = against_baseline(judgement);
        lines.push(if judgement.is_slower() {
            paint(BAD, sentence)
        } else {
            sentence
        });
    }
    for solver in results.solvers.iter().filter(|solver| solver.is_wrong()) {
        lines.push(paint(
            BAD,
            format!("{} is wrong; `pipefuzz check` says why.", solver.name),
        ));
    }
    lines.push(format!("Folder: {}", folder.display()));
    sections.push(lines.join("\n"));
    sections.join("\n\n")
}

pub(crate) use super::html::bench::page;
