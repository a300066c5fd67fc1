//! What `check` found, for a person and as JSON.

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;
use pipefuzz_generator::{JUDGE_SIDE, Trait};
use serde::Serialize;

use super::failure::shown;
use super::style::{STRONG, indented, paint, painted, table};
use super::{warnings, words};
use crate::campaign::Failure;
use crate::check::{
    Cause, CheckResult, Conclusion, Covered, FLOOR_CPU_TIME, Finding, Group, OnStrict, Reruns,
};
use crate::class::{Class, Grade, NOT_ALL_READ};
use crate::puzzles::Bounds;

const SKIPPED: &str = "skipped";

pub(crate) fn for_person(result: &CheckResult) -> String {
    let mut lines = vec![format!(
        "{}: {}",
        paint(STRONG, &result.name),
        painted_verdict(result)
    )];
    lines.extend(result.corpus.iter().map(|(name, verdict)| match verdict {
        Verdict::Ok => format!("{name}: passes now"),
        _ => format!("{name}: fails ({verdict})"),
    }));
    match &result.conclusion {
        Conclusion::Fails(finding) => lines.extend(describe(finding, result)),
        Conclusion::DoesNotCompile(message) => lines.push(indented(message)),
        _ => lines.push(summary(result)),
    }
    lines.extend(
        new_hints(result)
            .cloned()
            .chain(result.warnings.iter().map(warnings::sentence))
            .chain(notes(result)),
    );
    lines.join("\n")
}

/// The hints that no cause has given already.
pub(super) fn new_hints(result: &CheckResult) -> impl Iterator<Item = &String> {
    result.hints.iter().filter(|hint| {
        !result
            .causes()
            .iter()
            .any(|cause| cause.message().contains(*hint))
    })
}

/// The conclusion in one sentence or a few.
pub(super) fn summary(result: &CheckResult) -> String {
    match &result.conclusion {
        Conclusion::Passes => {
            let passed = format!(
                "No counterexample in {}.",
                coverage(&result.covered, result.bounds)
            );
            [passed]
                .into_iter()
                .chain(cut_short(result))
                .collect::<Vec<_>>()
                .join(" ")
        }
        Conclusion::Fails(finding) => {
            let told = |cause: &Cause| {
                format!("{} {}", cause.symptom_sentence(), cause.trigger_sentence())
            };
            let of_source = new_hints(result).take(1).cloned();
            finding
                .causes
                .iter()
                .take(1)
                .map(told)
                .chain(of_source)
                .collect::<Vec<_>>()
                .join(" ")
        }
        Conclusion::DoesNotCompile(message) => {
            let error = message
                .lines()
                .find(|line| line.to_lowercase().contains("error"))
                .or(message.lines().next());
            result
                .hints
                .first()
                .map_or(error.unwrap_or_default(), String::as_str)
                .into()
        }
        Conclusion::Skipped(reason) => {
            format!("It could not be run here, so it has no verdict: {reason}")
        }
        Conclusion::NoProgram(reason) => format!("There is nothing to run: {reason}."),
    }
}

fn cut_short(result: &CheckResult) -> Option<String> {
    (result.thorough() == Some(false)).then(|| {
        format!(
            "The check was not thorough: the program had used {} of CPU time, so it was not given all the puzzles that `ok` usually takes. It could still be wrong on a rare one.",
            units::duration(FLOOR_CPU_TIME)
        )
    })
}

/// Why it did not pass, or why its pass says less than usual.
pub(super) fn reason(result: &CheckResult) -> String {
    let reason = if result.is_ok() {
        cut_short(result).unwrap_or_default()
    } else {
        summary(result)
    };
    let unread = result
        .hints
        .iter()
        .filter(|hint| hint.starts_with(NOT_ALL_READ) && !reason.contains(*hint));
    unread
        .fold(reason.clone(), |reason, hint| format!("{reason} {hint}"))
        .trim()
        .into()
}

pub(super) fn verdict_name(result: &CheckResult) -> &'static str {
    result.verdict().map_or(SKIPPED, Verdict::name)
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

fn painted_verdict(result: &CheckResult) -> String {
    let caveat = if result.thorough() == Some(false) {
        " (not thorough)"
    } else {
        ""
    };
    result
        .verdict()
        .map_or_else(|| paint(STRONG, SKIPPED), painted)
        + caveat
}

/// What is said about the check itself, and has no field in JSON.
pub(crate) fn notes(result: &CheckResult) -> impl Iterator<Item = String> {
    let overrun = result.overrun.map(|(budget, took)| {
        format!(
            "This took {}, and --time was {}: some thousands of fixed puzzles and some shrinking are never skipped.",
            units::duration(took),
            units::duration(budget)
        )
    });
    result.fallback_note.clone().into_iter().chain(overrun)
}

/// Whether the counterexample is the smallest that there is.
pub(super) fn smallness(finding: &Finding, result: &CheckResult) -> String {
    let profile = result.bounds.profile;
    let within = within(result.bounds);
    let board = words::board(&finding.failure.puzzle);
    if finding.is_proved {
        return format!(
            "The smallest counterexample is {board}. Proved: it passes every {profile} puzzle with fewer cells{within}."
        );
    }
    format!("The smallest counterexample found is {board}. A smaller one may exist.")
}

/// Whether a cause shows this puzzle already.
pub(super) fn is_shown(finding: &Finding, failure: &Failure) -> bool {
    finding
        .causes
        .iter()
        .any(|cause| cause.example.puzzle == failure.puzzle)
}

fn describe(finding: &Finding, result: &CheckResult) -> Vec<String> {
    let mut lines = Vec::new();
    for (number, cause) in (1..).zip(&finding.causes) {
        if finding.causes.len() > 1 {
            lines.push(paint(
                STRONG,
                format!("\nCause {number} of {}", finding.causes.len()),
            ));
        }
        lines.extend(
            [cause.symptom_sentence(), cause.trigger_sentence()]
                .into_iter()
                .chain(cause.advice().map(String::from)),
        );
        lines.push(format!("\n{}", shown(&cause.example)));
        lines.extend(cause.nearest_pass.as_ref().map(|near| {
            format!(
                "\nIt passes this puzzle, which is nearly the same:\n\n{}",
                near.grid().to_string().trim_end()
            )
        }));
    }
    lines.push(format!("\n{}", smallness(finding, result)));
    if !is_shown(finding, &finding.failure) {
        lines.push(format!(
            "\n{}\n\n{}",
            words::THE_SMALLEST,
            shown(&finding.failure)
        ));
    }
    let Reruns {
        count,
        passes,
        other_results,
    } = &finding.reruns;
    if !finding.reruns.are_alike() {
        let others = if other_results.is_empty() {
            String::new()
        } else {
            format!(" Other runs gave: {}.", other_results.join("; "))
        };
        lines.push(format!(
            "It gives different answers on this one input: it passed {passes} of {count} more runs.{others}"
        ));
    }
    match &finding.on_strict {
        OnStrict::Passes(_) => lines.push(words::passes_strict(&finding.failure.puzzle).into()),
        OnStrict::Fails(failure) if !is_shown(finding, failure) => lines.push(format!(
            "\nIt also fails this one. {}\n\n{}",
            words::WRONG_ON_STRICT,
            shown(failure)
        )),
        OnStrict::Fails(_) => lines.push(words::ALSO_ON_STRICT.into()),
        // A puzzle that the user gave may be larger than any judge's.
        OnStrict::Same if !result.bounds.admits(&finding.failure.puzzle) => {}
        OnStrict::Same => lines.push(words::WRONG_ON_STRICT.into()),
    }
    lines
}

/// What a claim about all puzzles must add, if the bounds leave out some that the task has.
pub(super) fn within(bounds: Bounds) -> String {
    let side =
        (bounds.max_side < JUDGE_SIDE).then(|| format!(" and no side over {}", bounds.max_side));
    side.unwrap_or_default()
        + if bounds.crossings {
            ""
        } else {
            " and no crossing"
        }
}

pub(crate) fn coverage(covered: &Covered, bounds: Bounds) -> String {
    let profile = bounds.profile;
    let within = within(bounds);
    let small = match covered.all_up_to_cells {
        Some(cells) => format!(
            "{} smallest (all with up to {cells} cells{within})",
            units::count(covered.enumerated)
        ),
        None => format!("{} smallest", units::count(covered.enumerated)),
    };
    let total = units::counted(covered.cases(), &format!("{profile} puzzle"));
    let random = units::count(covered.random);
    format!(
        "{total}: the {small}, {} required, and {random} random",
        covered.required
    )
}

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

pub(super) fn smallest(finding: &Finding) -> &'static str {
    if finding.is_proved {
        "proved"
    } else {
        "shrunk"
    }
}

/// The fields are in their promised order, and new ones go last.
#[derive(Serialize)]
struct JsonResult<'a> {
    solver: &'a str,
    verdict: &'static str,
    cases: u64,
    input: Option<String>,
    expected: Option<String>,
    got: Option<&'a str>,
    profile: Option<&'static str>,
    traits: Option<Vec<&'static str>>,
    smallest: Option<&'static str>,
    fails_strict: Option<bool>,
    deterministic: Option<bool>,
    hints: Vec<String>,
    warnings: Vec<JsonWarning<'a>>,
    fails_when: Option<&'a str>,
    group: Option<usize>,
    thorough: Option<bool>,
    causes: Vec<JsonCause<'a>>,
    corpus: Vec<JsonTest<'a>>,
}

#[derive(Serialize)]
struct JsonCause<'a> {
    symptom: &'static str,
    when: &'a [String],
    message: String,
    share: f64,
    line: Option<usize>,
    input: String,
    expected: String,
    got: &'a str,
    group: Option<usize>,
    file: Option<&'a str>,
}

#[derive(Serialize)]
struct JsonTest<'a> {
    name: &'a str,
    verdict: Verdict,
}

fn json_cause(cause: &Cause) -> JsonCause<'_> {
    JsonCause {
        symptom: cause.symptom.into(),
        when: &cause.when,
        message: cause.message(),
        share: (10_000.0 * cause.share.0 as f64 / cause.share.1.max(1) as f64).round() / 10_000.0,
        line: cause.line,
        input: cause.example.puzzle.grid().to_string(),
        expected: cause.example.puzzle.answer().to_string(),
        got: &cause.example.evidence.got,
        group: cause.group,
        file: cause.file.as_deref(),
    }
}

#[derive(Serialize)]
struct JsonWarning<'a> {
    kind: &'static str,
    message: &'a str,
    line: Option<usize>,
    input: Option<String>,
    file: Option<&'a str>,
}

pub(crate) fn json_line(result: &CheckResult) -> Result<String> {
    let finding = result.finding();
    let puzzle = finding.map(|finding| &finding.failure.puzzle);
    let fields = JsonResult {
        solver: &result.name,
        verdict: verdict_name(result),
        cases: result.cases(),
        input: puzzle.map(|puzzle| puzzle.grid().to_string()),
        expected: puzzle.map(|puzzle| puzzle.answer().to_string()),
        got: finding.map(|finding| finding.failure.evidence.got.as_str()),
        profile: puzzle.map(|puzzle| puzzle.profile().name()),
        traits: puzzle.map(|puzzle| puzzle.traits().iter().map(Trait::name).collect()),
        smallest: finding.map(smallest),
        fails_strict: finding.map(Finding::fails_strict),
        deterministic: finding.map(|finding| finding.reruns.are_alike()),
        hints: if result.verdict().is_none() {
            vec![summary(result)]
        } else {
            result.hints.clone()
        },
        warnings: result
            .warnings
            .iter()
            .map(|warning| JsonWarning {
                kind: warning.kind.into(),
                message: &warning.message,
                line: warning.line,
                input: warning.input.clone(),
                file: warning.file.as_deref(),
            })
            .collect(),
        fails_when: finding.and_then(|finding| finding.fails_when.as_deref()),
        group: result.group(),
        thorough: result.thorough(),
        causes: result.causes().iter().map(json_cause).collect(),
        corpus: result
            .corpus
            .iter()
            .map(|(name, verdict)| JsonTest {
                name,
                verdict: *verdict,
            })
            .collect(),
    };
    let mut line = Vec::new();
    pipefuzz_common::json::json_line(&fields, &mut line)?;
    Ok(String::from_utf8(line)?)
}
