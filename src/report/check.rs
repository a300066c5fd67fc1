//! What `check` found in one program, for a person.

use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;
use pipefuzz_generator::JUDGE_SIDE;

use super::failure::shown;
use super::style::{STRONG, indented, paint, painted};
use super::{warnings, words};
use crate::campaign::Failure;
use crate::check::{
    Cause, CheckResult, Conclusion, Covered, FLOOR_CPU_TIME, Finding, OnStrict, Reruns,
};
use crate::class::NOT_ALL_READ;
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

pub(super) fn painted_verdict(result: &CheckResult) -> String {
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

pub(super) fn smallest(finding: &Finding) -> &'static str {
    if finding.is_proved {
        "proved"
    } else {
        "shrunk"
    }
}
