//! What `check` found, for a person and as JSON.

use pipefuzz_generator::{Profile, Trait};
use serde_json::{Value, json};

use super::exhibit::exhibit;
use super::terminal::{STRONG, indented, paint, painted, table};
use super::{units, words};
use crate::campaign::Verdict;
use crate::search::{Covered, Finding, Inquiry, OnStrict};

pub(crate) fn for_person(inquiry: &Inquiry) -> String {
    let mut lines = vec![format!("{}: {}", paint(STRONG, &inquiry.name), painted(inquiry.verdict()))];
    match (&inquiry.compile_error, &inquiry.finding) {
        (Some(message), _) => lines.push(indented(message)),
        (None, None) => lines.push(format!("No counterexample in {}.", coverage(&inquiry.covered, inquiry.profile))),
        (None, Some(finding)) => lines.extend(describe(finding, inquiry)),
    }
    lines.extend(inquiry.notes.iter().cloned());
    lines.join("\n")
}

fn describe(finding: &Finding, inquiry: &Inquiry) -> Vec<String> {
    let (measures, profile) = (words::measures(&finding.failure.puzzle), inquiry.profile);
    let size = if finding.is_proved {
        format!("The smallest counterexample ({measures}). Proved: it passes every {profile} puzzle with fewer cells.")
    } else {
        let passed = inquiry
            .covered
            .all_up_to_cells
            .map(|cells| format!(" It passes every {profile} puzzle of up to {cells} cells."));
        format!("A counterexample ({measures}), shrunk but not proved smallest.{}", passed.unwrap_or_default())
    };
    let mut lines = vec![size, String::new(), exhibit(&finding.failure)];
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
            exhibit(failure)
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
    format!("{total}: the {small}, {} chosen to be hard, and {random} random", covered.opening)
}

pub(crate) fn overview(inquiries: &[Inquiry]) -> String {
    let mut rows =
        vec![["program", "verdict", "cases", "board", "smallest", "fails strict", "traits"].map(String::from).to_vec()];
    for inquiry in inquiries {
        let mut row = vec![inquiry.name.clone(), painted(inquiry.verdict()), units::count(inquiry.cases())];
        row.extend(inquiry.finding.as_ref().map_or_else(Default::default, |finding| {
            let (puzzle, strict) = (&finding.failure.puzzle, if finding.fails_strict() { "yes" } else { "no" });
            [words::board(puzzle), smallest(finding).into(), strict.into(), puzzle.traits().to_string()]
        }));
        rows.push(row);
    }
    let passed = inquiries.iter().filter(|inquiry| inquiry.verdict() == Verdict::Ok).count();
    format!("{}\n\n{passed} of {} passed.", table(&rows, |column| column == 2), inquiries.len())
}

fn smallest(finding: &Finding) -> &'static str {
    if finding.is_proved { "proved" } else { "shrunk" }
}

pub(crate) fn json_line(inquiry: &Inquiry) -> String {
    let of = |field: fn(&Finding) -> Value| inquiry.finding.as_ref().map_or(Value::Null, field);
    let fields = [
        ("solver", json!(inquiry.name)),
        ("verdict", json!(inquiry.verdict())),
        ("cases", json!(inquiry.cases())),
        ("input", of(|finding| json!(finding.failure.puzzle.grid().to_string()))),
        ("expected", of(|finding| json!(finding.failure.puzzle.answer().to_string()))),
        ("got", of(|finding| json!(finding.failure.evidence.got))),
        ("profile", of(|finding| json!(finding.failure.puzzle.profile().name()))),
        ("traits", of(|finding| finding.failure.puzzle.traits().iter().map(Trait::name).collect())),
        ("smallest", of(|finding| json!(smallest(finding)))),
        ("fails_strict", of(|finding| json!(finding.fails_strict()))),
        ("deterministic", of(|finding| json!(finding.other_results.is_empty()))),
    ];
    format!("{{{}}}", fields.map(|(name, value)| format!("\"{name}\": {value}")).join(", "))
}
