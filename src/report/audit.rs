//! What `audit` found.

use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;

use super::style::{BAD, GOOD, STRONG, indented, paint, table};
use super::{check, mutants, words};
use crate::judge::audit::{Audit, MUTANT_PERCENT_WANTED};

/// Of each family of missing features, and of each program's failed tests.
const EXAMPLES_SHOWN: usize = 4;

pub(crate) fn for_person(audit: &Audit, list_all: bool) -> String {
    let limit = if list_all { usize::MAX } else { EXAMPLES_SHOWN };
    let faults = audit.files.iter().flat_map(|file| {
        file.faults
            .iter()
            .map(|fault| format!("{}: {fault}", file.name))
    });
    let shared = (audit.shared > 0).then(|| {
        format!(
            "Shared tests count once here: they have {} through links.",
            units::counted(audit.shared, "more name")
        )
    });
    let mut notes = Vec::new();
    for file in &audit.files {
        notes.extend(file.note.map(|note| format!("{}: {note}", file.name)));
    }
    let mut files = Vec::from_iter(section("Faults", faults.collect()));
    files.extend(section("Notes", notes));
    files.extend(section("Not read", audit.unread.clone()));
    files.extend(shared);
    if !audit.has_valid_tests() {
        let conclusion = paint(BAD, "No test is valid, so there is nothing to grade.");
        return [tests(audit)]
            .into_iter()
            .chain(files)
            .chain([conclusion])
            .collect::<Vec<_>>()
            .join("\n\n");
    }
    let mut sections = files;
    sections.push(tests(audit));
    let (solvers, faulty_count) = audit.surviving_solvers();
    let title = format!(
        "Faulty solvers that pass every test ({} of {faulty_count})",
        solvers.len()
    );
    sections.extend(section(
        &title,
        solvers
            .iter()
            .map(|solver| format!("{}: {}", solver.name, solver.about))
            .collect(),
    ));
    let caught = audit
        .caught
        .iter()
        .map(|(name, tests)| format!("{name} fails {}", some_of(tests, limit, ", ")));
    sections.extend(section("Programs that the tests catch", caught.collect()));
    for result in &audit.passing {
        let title = match result.verdict() {
            None | Some(Verdict::CompileError) => "cannot be tested",
            Some(Verdict::Ok) => "passes every test, and may be right",
            _ => "passes every test, and is wrong",
        };
        sections.push(format!(
            "{} {title}.\n{}",
            paint(STRONG, &result.name),
            check::for_person(result)
        ));
    }
    sections.extend(audit.mutated.iter().map(mutants::of_program));
    sections.push(mutants::built_in(&audit.built_in_mutants));
    sections.push(coverage(audit, limit));
    let [tests, faults, survivors] = [
        (audit.files.len(), "test"),
        (audit.fault_count(), "fault"),
        (audit.survivor_count(), "survivor"),
    ]
    .map(|(count, noun)| units::counted(count as u64, noun));
    let weak = if audit.is_weak() {
        format!(", and weak, with under {MUTANT_PERCENT_WANTED}% of the built-in mutants caught")
    } else {
        String::new()
    };
    let conclusion = paint(
        if audit.has_findings() { BAD } else { GOOD },
        format!("{faults}, {survivors}{weak}"),
    );
    sections.push(format!(
        "{tests}, graded as {}: {conclusion}.",
        audit.bounds.profile
    ));
    sections.join("\n\n")
}

fn section(title: &str, lines: Vec<String>) -> Option<String> {
    (!lines.is_empty())
        .then(|| format!("{}\n{}", paint(STRONG, title), indented(&lines.join("\n"))))
}

fn some_of(items: &[String], limit: usize, separator: &str) -> String {
    let more = (items.len() > limit).then(|| format!("and {} more", items.len() - limit));
    items
        .iter()
        .take(limit)
        .cloned()
        .chain(more)
        .collect::<Vec<_>>()
        .join(separator)
}

fn tests(audit: &Audit) -> String {
    let mut rows = vec![
        ["test", "board", "steps", "answer", "profile", "traits"]
            .map(String::from)
            .to_vec(),
    ];
    for file in &audit.files {
        let invalid = || ["", "", "", "invalid", ""].map(String::from);
        let facts = file.puzzle.as_ref().map_or_else(invalid, |puzzle| {
            [
                words::board(puzzle),
                puzzle.steps().to_string(),
                puzzle.answer().to_string(),
                puzzle.profile().to_string(),
                puzzle.traits().to_string(),
            ]
        });
        rows.push([file.name.clone()].into_iter().chain(facts).collect());
    }
    table(&rows, |column| column == 2)
}

fn coverage(audit: &Audit, limit: usize) -> String {
    let features = audit.coverage();
    let mut lines = Vec::new();
    for family in features.chunk_by(|(one, _), (next, _)| one.family() == next.family()) {
        let missing: Vec<String> = family
            .iter()
            .filter(|(_, is_covered)| !is_covered)
            .map(|(feature, _)| feature.to_string())
            .collect();
        let name = family[0].0.family();
        let covered = family.len() - missing.len();
        let all = family.len();
        lines.push(format!(
            "{name}: {covered} of {all}{}",
            if missing.is_empty() { "" } else { ". Missing:" }
        ));
        if !missing.is_empty() {
            lines.push(indented(&some_of(&missing, limit, "\n")));
        }
    }
    let covered = features
        .iter()
        .filter(|(_, is_covered)| *is_covered)
        .count();
    section(
        &format!("Coverage: {covered} of {} situations", features.len()),
        lines,
    )
    .unwrap_or_default()
}
