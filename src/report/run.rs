//! The summary of a run, for a terminal.

use std::path::Path;

use pipefuzz_common::units;

use super::failure::shown;
use super::file_names::{failure_file, failure_stems};
use super::style::{BAD, GOOD, STRONG, paint, painted, table};
use super::words;
use crate::campaign::run_folder::State;

pub(crate) fn summary(state: &State, folder: &Path) -> String {
    let stems = failure_stems(state).into_iter().enumerate();
    let mut sections: Vec<String> = stems
        .filter_map(|(solver, stem)| details(state, solver, folder, &stem))
        .collect();
    sections.extend(words::unlisted_puzzles(state));
    sections.extend([words::run_headline(state), verdict_table(state)]);
    let conclusion = paint(
        if words::is_pass(state) { GOOD } else { BAD },
        words::run_conclusion(state),
    );
    let clock = words::clock_note(state)
        .map(|note| note + "\n")
        .unwrap_or_default();
    sections.push(format!(
        "{clock}{conclusion}. Run folder: {}",
        folder.display()
    ));
    sections.join("\n\n")
}

fn verdict_table(state: &State) -> String {
    let verdicts = words::verdicts_seen(state);
    let header = ["solver", "cases"]
        .into_iter()
        .chain(verdicts.iter().map(|verdict| verdict.name()))
        .chain(["mean", "p99"]);
    let mut rows = vec![header.map(String::from).collect::<Vec<_>>()];
    for stats in &state.tally.solvers {
        let timing = stats.overall_timing();
        let counts = [stats.cases()]
            .into_iter()
            .chain(verdicts.iter().map(|&verdict| stats.count(verdict)));
        let times = [timing.mean_ns(), timing.quantile_ns(0.99)].map(units::nanos);
        rows.push(
            [stats.name.clone()]
                .into_iter()
                .chain(counts.map(units::count))
                .chain(times)
                .collect(),
        );
    }
    table(&rows, |column| column > 0)
}

/// A solver's narrowest failure and its notes, if it has either.
fn details(state: &State, solver: usize, folder: &Path, stem: &str) -> Option<String> {
    let stats = &state.tally.solvers[solver];
    let name = paint(STRONG, &stats.name);
    let notes: Vec<String> = words::notes(stats).collect();
    let Some(kept) = stats.narrowest() else {
        return (!notes.is_empty()).then(|| format!("{name}: {}", notes.join("\n")));
    };
    let failure = &kept.failure;
    let file = folder
        .join(failure_file(stem, failure))
        .display()
        .to_string();
    let mut lines = vec![
        format!(
            "{name}: {} ({})\n",
            painted(failure.verdict),
            words::measures(&failure.puzzle)
        ),
        shown(failure),
    ];
    lines.extend(notes);
    lines.push(format!(
        "Reproduce:   {}",
        state.options.file_command(solver, state.seed, file)
    ));
    lines.push(format!(
        "Shrunk from: {}",
        state.options.case_command(solver, state.seed, kept.case)
    ));
    Some(lines.join("\n"))
}
