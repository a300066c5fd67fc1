//! The summary of a run, for a terminal.

use std::path::Path;

use anyhow::Result;
use pipefuzz_common::json::json_line;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;
use serde::Serialize;
use serde::ser::SerializeMap;

use super::failure::shown;
use super::file_names::{failure_file, failure_stems};
use super::style::{BAD, GOOD, STRONG, paint, painted, table};
use super::{together, words};
use crate::campaign::SolverStats;
use crate::campaign::run_folder::State;

pub(crate) fn summary(state: &State, folder: &Path) -> String {
    let mut sections: Vec<String> = details(state, folder).into_iter().flatten().collect();
    sections.extend(words::unlisted_puzzles(state));
    sections.extend([words::run_headline(state), verdict_table(state)]);
    sections.push(together::sentences(&state.tally).join("\n"));
    sections.retain(|section| !section.is_empty());
    let conclusion = paint(
        if words::is_pass(state) { GOOD } else { BAD },
        words::run_conclusion(state),
    );
    let clock = words::timing_note(state) + "\n";
    sections.push(format!(
        "{clock}{conclusion}. Run folder: {}",
        folder.display()
    ));
    sections.join("\n\n")
}

/// The fields of `summary.csv`, in its order.
struct JsonSummary<'a>(&'a SolverStats);

impl Serialize for JsonSummary<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("solver", &self.0.name)?;
        fields.serialize_entry("cases", &self.0.cases())?;
        for verdict in Verdict::ALL {
            fields.serialize_entry(verdict.name(), &self.0.count(verdict))?;
        }
        fields.end()
    }
}

pub(crate) fn json_summary(stats: &SolverStats) -> Result<String> {
    let mut line = Vec::new();
    json_line(&JsonSummary(stats), &mut line)?;
    Ok(String::from_utf8(line)?)
}

fn verdict_table(state: &State) -> String {
    let verdicts = words::verdicts_seen(state);
    let header = ["solver", "cases"]
        .into_iter()
        .chain(verdicts.iter().map(|verdict| verdict.name()))
        .chain(["mean", "p99", "mode"]);
    let mut rows = vec![header.map(String::from).collect::<Vec<_>>()];
    for (solver, stats) in state.tally.solvers.iter().enumerate() {
        let timing = stats.overall_timing();
        let counts = [stats.cases()]
            .into_iter()
            .chain(verdicts.iter().map(|&verdict| stats.count(verdict)));
        let times =
            [timing.mean_ns(), timing.quantile_ns(0.99)].map(|nanos| words::time_of(stats, nanos));
        rows.push(
            [stats.name.clone()]
                .into_iter()
                .chain(counts.map(units::count))
                .chain(times)
                .chain([words::mode(state, solver).into()])
                .collect(),
        );
    }
    table(&rows, |column| (1..rows[0].len() - 1).contains(&column))
}

/// For each solver, its narrowest failure and its notes, if it has either.
pub(super) fn details(state: &State, folder: &Path) -> Vec<Option<String>> {
    let stems = failure_stems(state).into_iter().enumerate();
    stems
        .map(|(solver, stem)| details_of(state, solver, folder, &stem))
        .collect()
}

fn details_of(state: &State, solver: usize, folder: &Path, stem: &str) -> Option<String> {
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
    if let Some(command) = state.options.case_command(solver, state.seed, kept.case) {
        lines.push(format!("Shrunk from: {command}"));
    }
    Some(lines.join("\n"))
}
