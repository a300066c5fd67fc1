//! The files of a run folder that are made from its tally.

use std::path::Path;

use anyhow::Result;

use super::State;
use crate::campaign::{Failure, SIZE_CLASSES, Timing, Verdict};
use crate::escape::csv_text;
use crate::files;
use crate::report::html;

const FAILURES: &str = "failures";
const NAME_CHARACTERS_KEPT: usize = 40;

pub(super) fn write(folder: &Path, state: &State) -> Result<()> {
    files::replace(folder, "summary.csv", summary(state)?)?;
    files::replace(folder, "timings.csv", timings(state)?)?;
    files::create_folder(&folder.join(FAILURES))?;
    for (solver, standing) in state.tally.solvers.iter().enumerate() {
        for failure in standing.specimens.iter().map(|specimen| &specimen.failure) {
            files::write_test(&folder.join(failure_file(state, solver, failure)), &failure.puzzle)?;
        }
    }
    files::replace(folder, "report.html", html::page(state))
}

/// The path of a failure's input within the run folder.
pub(crate) fn failure_file(state: &State, solver: usize, failure: &Failure) -> String {
    let solvers = &state.tally.solvers;
    let stem = file_stem(&solvers[solver].name);
    let namesakes = solvers[..solver].iter().filter(|other| file_stem(&other.name).eq_ignore_ascii_case(&stem)).count();
    let stem = if namesakes == 0 { stem } else { format!("{stem}+{namesakes}") };
    let traits: String = failure.puzzle.traits().iter().map(|member| format!(".{}", member.name())).collect();
    format!("{FAILURES}/{stem}.{}{traits}.in", failure.verdict)
}

/// The end of a solver's name, in characters that need no care in a path.
fn file_stem(mut name: &str) -> String {
    while let Some((_, rest)) = name.split_once('/').filter(|_| name.chars().count() > NAME_CHARACTERS_KEPT) {
        name = rest;
    }
    let safe = name.chars().map(|symbol| if symbol.is_alphanumeric() || ".-".contains(symbol) { symbol } else { '_' });
    let kept: String = safe.skip(name.chars().count().saturating_sub(NAME_CHARACTERS_KEPT)).collect();
    Some(kept.trim_start_matches(['.', '-', '_'])).filter(|stem| !stem.is_empty()).unwrap_or("program").into()
}

fn summary(state: &State) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["solver", "cases"].into_iter().chain(Verdict::ALL.map(Verdict::name)))?;
    for standing in &state.tally.solvers {
        table.serialize((csv_text(&standing.name), standing.cases(), standing.verdicts))?;
    }
    Ok(table.into_inner()?)
}

fn timings(state: &State) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record([
        "solver",
        "size",
        "cases",
        "total_ns",
        "mean_ns",
        "p50_ns",
        "p99_ns",
        "max_ns",
        "slowest_case",
    ])?;
    for standing in &state.tally.solvers {
        let mut row = |size: &str, timing: &Timing| {
            let (p50, p99) = (timing.quantile_ns(0.5), timing.quantile_ns(0.99));
            let slowest = (timing.cases() > 0).then_some(timing.slowest_case);
            let figures = [timing.cases(), timing.total_ns, timing.mean_ns(), p50, p99, timing.max_ns];
            table.serialize((csv_text(&standing.name), size, figures, slowest))
        };
        for (most, timing) in SIZE_CLASSES.iter().zip(&standing.timings).filter(|(_, timing)| timing.cases() > 0) {
            row(&format!("cells<={most}"), timing)?;
        }
        row("all", &standing.overall_timing())?;
    }
    Ok(table.into_inner()?)
}
