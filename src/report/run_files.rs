//! The files of a run folder that are made from its tally.

use std::path::Path;

use anyhow::Result;
use pipefuzz_common::escape::csv_text;
use pipefuzz_common::outcome::Verdict;

use super::file_names::{FAILURES, failure_file, failure_stems};
use super::{html, words};
use crate::campaign::run_folder::State;
use crate::campaign::{SIZE_CLASSES, Timing};
use crate::files;

/// `destination` is where the folder will be when a person reads it.
pub(crate) fn write(folder: &Path, destination: &Path, state: &State) -> Result<()> {
    files::replace(folder, "summary.csv", summary(state)?)?;
    files::replace(folder, "timings.csv", timings(state)?)?;
    files::create_folder(&folder.join(FAILURES))?;
    for (stem, stats) in failure_stems(state).iter().zip(&state.tally.solvers) {
        for failure in stats.smallest_failures.iter().map(|kept| &kept.failure) {
            files::write_test(&folder.join(failure_file(stem, failure)), &failure.puzzle)?;
        }
    }
    files::replace(folder, "report.html", html::page(state, destination))
}

fn summary(state: &State) -> Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(
        ["solver", "cases"]
            .into_iter()
            .chain(Verdict::ALL.map(Verdict::name)),
    )?;
    for stats in &state.tally.solvers {
        table.serialize((csv_text(&stats.name), stats.cases(), stats.verdicts))?;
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
        "mode",
        "max_cells",
    ])?;
    for (solver, stats) in state.tally.solvers.iter().enumerate() {
        let mut row = |most_cells: Option<usize>, timing: &Timing| {
            let size = most_cells.map_or("all".into(), |most| format!("cells<={most}"));
            let p50 = timing.quantile_ns(0.5);
            let p99 = timing.quantile_ns(0.99);
            let slowest = (timing.cases() > 0).then_some(timing.slowest_case);
            let figures = [
                timing.cases(),
                timing.total_ns,
                timing.mean_ns(),
                p50,
                p99,
                timing.max_ns,
            ];
            table.serialize((
                csv_text(&stats.name),
                size,
                figures,
                slowest,
                words::mode(state, solver),
                most_cells,
            ))
        };
        for (most, timing) in SIZE_CLASSES
            .iter()
            .zip(&stats.timings)
            .filter(|(_, timing)| timing.cases() > 0)
        {
            row(Some(*most), timing)?;
        }
        row(None, &stats.overall_timing())?;
    }
    Ok(table.into_inner()?)
}
