//! What `check` found, for a person and as JSON.

use anyhow::Result;
use pipefuzz_generator::{Profile, Trait};
use serde::Serialize;

use super::failure::shown;
use super::style::{STRONG, indented, paint, painted, table};
use super::words;
use crate::check::{CheckResult, Covered, Finding, OnStrict};
use crate::outcome::Verdict;
use crate::units;

pub(crate) fn for_person(result: &CheckResult) -> String {
    let mut lines = vec![format!("{}: {}", paint(STRONG, &result.name), painted(result.verdict()))];
    match (&result.compile_error, &result.finding) {
        (Some(message), _) => lines.push(indented(message)),
        (None, None) => lines.push(format!("No counterexample in {}.", coverage(&result.covered, result.profile))),
        (None, Some(finding)) => lines.extend(describe(finding, result)),
    }
    lines.extend(result.notes.iter().cloned());
    lines.join("\n")
}

fn describe(finding: &Finding, result: &CheckResult) -> Vec<String> {
    let (measures, profile) = (words::measures(&finding.failure.puzzle), result.profile);
    let size = if finding.is_proved {
        format!("The smallest counterexample ({measures}). Proved: it passes every {profile} puzzle with fewer cells.")
    } else {
        let passed = result
            .covered
            .all_up_to_cells
            .map(|cells| format!(" It passes every {profile} puzzle of up to {cells} cells."));
        format!("A counterexample ({measures}), shrunk but not proved smallest.{}", passed.unwrap_or_default())
    };
    let mut lines = vec![size, String::new(), shown(&finding.failure)];
    if !finding.other_results.is_empty() {
        lines.push(format!(
            "It gives different answers on this one input. Other runs gave: {}.",
            finding.other_results.join("; ")
        ));
    }
    match &finding.on_strict {
        OnStrict::Same => lines.push("This puzzle is strict, so it is wrong under every reading of the task.".into()),
        OnStrict::Passes(covered) => lines.push(format!(
            "It failed on no strict puzzle, so it may be right if the task rules this situation out.\nTried {}.",
            coverage(covered, Profile::Strict)
        )),
        OnStrict::Fails(failure) => lines.push(format!(
            "\nIt also fails on a strict puzzle ({}), so it is wrong under every reading of the task:\n\n{}",
            failure.verdict,
            shown(failure)
        )),
    }
    lines
}

pub(crate) fn coverage(covered: &Covered, profile: Profile) -> String {
    let small = match covered.all_up_to_cells {
        Some(cells) => format!("{} smallest (all of up to {cells} cells)", units::count(covered.enumerated)),
        None => format!("{} smallest", units::count(covered.enumerated)),
    };
    let (total, random) = (units::counted(covered.cases(), &format!("{profile} puzzle")), units::count(covered.random));
    format!("{total}: the {small}, {} chosen to be hard, and {random} random", covered.hard)
}

pub(crate) fn overview(results: &[CheckResult]) -> String {
    let mut rows =
        vec![["program", "verdict", "cases", "board", "smallest", "fails strict", "traits"].map(String::from).to_vec()];
    for result in results {
        let mut row = vec![result.name.clone(), painted(result.verdict()), units::count(result.cases())];
        row.extend(result.finding.as_ref().map_or_else(Default::default, |finding| {
            let (puzzle, strict) = (&finding.failure.puzzle, if finding.fails_strict() { "yes" } else { "no" });
            [words::board(puzzle), smallest(finding).into(), strict.into(), puzzle.traits().to_string()]
        }));
        rows.push(row);
    }
    let passed = results.iter().filter(|result| result.verdict() == Verdict::Ok).count();
    format!("{}\n\n{passed} of {} passed.", table(&rows, |column| column == 2), results.len())
}

fn smallest(finding: &Finding) -> &'static str {
    if finding.is_proved { "proved" } else { "shrunk" }
}

/// The fields are in their promised order, and new ones go last.
#[derive(Serialize)]
struct JsonResult<'a> {
    solver: &'a str,
    verdict: Verdict,
    cases: u64,
    input: Option<String>,
    expected: Option<String>,
    got: Option<&'a str>,
    profile: Option<&'static str>,
    traits: Option<Vec<&'static str>>,
    smallest: Option<&'static str>,
    fails_strict: Option<bool>,
    deterministic: Option<bool>,
}

pub(crate) fn json_line(result: &CheckResult) -> Result<String> {
    let finding = result.finding.as_ref();
    let puzzle = finding.map(|finding| &finding.failure.puzzle);
    let fields = JsonResult {
        solver: &result.name,
        verdict: result.verdict(),
        cases: result.cases(),
        input: puzzle.map(|puzzle| puzzle.grid().to_string()),
        expected: puzzle.map(|puzzle| puzzle.answer().to_string()),
        got: finding.map(|finding| finding.failure.evidence.got.as_str()),
        profile: puzzle.map(|puzzle| puzzle.profile().name()),
        traits: puzzle.map(|puzzle| puzzle.traits().iter().map(Trait::name).collect()),
        smallest: finding.map(smallest),
        fails_strict: finding.map(Finding::fails_strict),
        deterministic: finding.map(|finding| finding.other_results.is_empty()),
    };
    let mut line = Vec::new();
    crate::escape::json_line(&fields, &mut line)?;
    Ok(String::from_utf8(line)?)
}
