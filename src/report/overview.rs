//! What `check` found in several programs: a table, the groups, and how many passed.

use pipefuzz_common::units;

use super::check::{painted_verdict, smallest};
use super::style::table;
use super::words;
use crate::check::{CheckResult, Group};
use crate::class::{Class, Grade};

pub(crate) fn overview(class: &Class) -> String {
    let results = &class.results;
    let mut rows = vec![
        [
            "program",
            "verdict",
            "cases",
            "board",
            "smallest",
            "fails strict",
            "group",
            "traits",
        ]
        .map(String::from)
        .to_vec(),
    ];
    for result in results {
        let mut row = vec![
            result.name.clone(),
            painted_verdict(result),
            units::count(result.cases()),
        ];
        row.extend(result.finding().map_or_else(Default::default, |finding| {
            let puzzle = &finding.failure.puzzle;
            let strict = if finding.fails_strict() { "yes" } else { "no" };
            [
                words::board(puzzle),
                smallest(finding).into(),
                strict.into(),
                result
                    .group()
                    .map(|group| group.to_string())
                    .unwrap_or_default(),
                puzzle.traits().to_string(),
            ]
        }));
        rows.push(row);
    }
    let mut lines = vec![table(&rows, |column| column == 2), String::new()];
    lines.extend(class.groups.iter().map(group_headline));
    lines.push(format!("{}.", passed(results)));
    if class.grades().len() != results.len() {
        lines.push(format!("{}.", students_passed(class)));
    }
    lines.join("\n")
}

/// It names the trigger if the group has one, and else the symptom.
pub(super) fn group_headline(group: &Group) -> String {
    let count = units::counted(group.members.len() as u64, "program");
    let verb = if group.members.len() == 1 {
        "fails"
    } else {
        "fail"
    };
    let cause = &group.cause;
    let how = match cause.mistake {
        Some(mistake) => format!("{}.", mistake.situation()),
        None if cause.when.is_empty() => format!("like this: {}", cause.symptom_sentence()),
        None => format!("when {}.", cause.when_words),
    };
    format!("Group {}: {count} {verb} {how}", group.number)
}

/// A student has passed if the program that counts has.
pub(super) fn students_passed(class: &Class) -> String {
    let grades = class.grades();
    let has_passed = |grade: &&Grade| {
        grade.total.is_some() && class.result(grade.best).is_some_and(CheckResult::is_ok)
    };
    let passed = format!(
        "{} of {} passed",
        grades.iter().filter(has_passed).count(),
        units::counted(grades.len() as u64, "student")
    );
    match grades.iter().filter(|grade| grade.total.is_none()).count() {
        0 => passed,
        1 => format!("{passed}, and 1 has no grade"),
        ungraded => format!("{passed}, and {ungraded} have no grade"),
    }
}

fn passed(results: &[CheckResult]) -> String {
    let passed = results.iter().filter(|result| result.is_ok()).count();
    match results
        .iter()
        .filter(|result| result.verdict().is_none())
        .count()
    {
        0 => format!("{passed} of {} passed", results.len()),
        skipped => format!(
            "{passed} of {} passed, and {skipped} could not be run",
            results.len()
        ),
    }
}
