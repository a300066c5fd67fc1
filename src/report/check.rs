//! What `check` found, for a person and as JSON.

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;
use pipefuzz_engine::check::{
    CheckResult, Conclusion, Condition, Covered, FLOOR_CPU_TIME, Finding, OnStrict, Reruns, by_group,
};
use pipefuzz_generator::internal::JUDGE_SIDE;
use pipefuzz_generator::{Profile, Trait};
use pipefuzz_selection::Bounds;
use serde::Serialize;

use super::failure::shown;
use super::style::{STRONG, indented, paint, painted, table};
use super::{warnings, words};

const SKIPPED: &str = "skipped";

pub(crate) fn for_person(result: &CheckResult) -> String {
    let mut lines = vec![format!("{}: {}", paint(STRONG, &result.name), painted_verdict(result))];
    match &result.conclusion {
        Conclusion::Fails(finding) => lines.extend(describe(finding, result)),
        Conclusion::DoesNotCompile(message) => lines.push(indented(message)),
        _ => lines.push(summary(result)),
    }
    lines.extend(result.finding().and_then(|finding| finding.fails_when.as_ref()).map(fails_when));
    lines.extend(
        result.hints.iter().cloned().chain(result.warnings.iter().map(warnings::sentence)).chain(notes(result)),
    );
    lines.join("\n")
}

/// The conclusion in one sentence or a few.
pub(super) fn summary(result: &CheckResult) -> String {
    match &result.conclusion {
        Conclusion::Passes => {
            let passed = format!("No counterexample in {}.", coverage(&result.covered, result.bounds));
            [passed].into_iter().chain(cut_short(result)).collect::<Vec<_>>().join(" ")
        }
        Conclusion::Fails(finding) => {
            let condition = finding.fails_when.as_ref().map(|condition| format!("It fails when {}.", condition.words));
            let ending = Some(&finding.failure.evidence.ending).filter(|ending| !ending.is_empty());
            let sentences = condition.into_iter().chain(ending.map(|ending| format!("It {ending}.")));
            sentences.chain(result.hints.first().cloned()).collect::<Vec<_>>().join(" ")
        }
        Conclusion::DoesNotCompile(message) => {
            let error = message.lines().find(|line| line.to_lowercase().contains("error")).or(message.lines().next());
            result.hints.first().map_or(error.unwrap_or_default(), String::as_str).into()
        }
        Conclusion::Skipped(reason) => format!(
            "It could not be run, which is a fault of this machine or the set-up, and no verdict on the program: {reason}"
        ),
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
    if result.is_ok() { cut_short(result).unwrap_or_default() } else { summary(result) }
}

pub(super) fn verdict_name(result: &CheckResult) -> &'static str {
    result.verdict().map_or(SKIPPED, Verdict::name)
}

/// It takes the first condition that was learnt for any member.
pub(super) fn group_headline(members: &[&CheckResult]) -> String {
    let (count, verb) =
        (units::counted(members.len() as u64, "program"), if members.len() == 1 { "fails" } else { "fail" });
    let condition = members.iter().find_map(|member| member.finding()?.fails_when.as_ref());
    let how = match (condition, summary(members[0])) {
        (Some(condition), _) => format!("when {}.", condition.words),
        (None, summary) => format!("with {}. {summary}", verdict_name(members[0])).trim_end().into(),
    };
    format!("Group {}: {count} {verb} {how}", members[0].group.unwrap_or_default())
}

pub(super) fn passed(results: &[CheckResult]) -> String {
    let passed = results.iter().filter(|result| result.is_ok()).count();
    match results.iter().filter(|result| result.verdict().is_none()).count() {
        0 => format!("{passed} of {} passed", results.len()),
        skipped => format!("{passed} of {} passed, and {skipped} could not be run", results.len()),
    }
}

fn painted_verdict(result: &CheckResult) -> String {
    let caveat = if result.thorough() == Some(false) { " (not thorough)" } else { "" };
    result.verdict().map_or_else(|| paint(STRONG, SKIPPED), painted) + caveat
}

fn fails_when(Condition { words, meeting, failing, both }: &Condition) -> String {
    let [meeting, both, others] = [*meeting, *both, failing - both].map(units::count);
    format!(
        "It fails when {words}. On fresh puzzles, it failed {both} of the {meeting} like that, and {others} others."
    )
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

fn describe(finding: &Finding, result: &CheckResult) -> Vec<String> {
    let (measures, profile, within) =
        (words::measures(&finding.failure.puzzle), result.bounds.profile, within(result.bounds));
    let size = if finding.is_proved {
        format!(
            "The smallest counterexample ({measures}). Proved: it passes every {profile} puzzle with fewer cells{within}."
        )
    } else {
        let passed = result
            .covered
            .all_up_to_cells
            .map(|cells| format!(" It passes every {profile} puzzle with up to {cells} cells{within}."));
        format!("A counterexample ({measures}), shrunk but not proved smallest.{}", passed.unwrap_or_default())
    };
    let mut lines = vec![size, String::new(), shown(&finding.failure)];
    let Reruns { count, passes, other_results } = &finding.reruns;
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
        OnStrict::Same => lines.push(words::WRONG_ON_STRICT.into()),
        OnStrict::Passes(covered) => lines.push(format!(
            "{}\nTried {}.",
            words::PASSES_STRICT,
            coverage(covered, Bounds { profile: Profile::Strict, ..result.bounds })
        )),
        OnStrict::Fails(failure) => lines.push(format!(
            "\nIt also fails on a strict puzzle ({}), so it is wrong under every reading of the task:\n\n{}",
            failure.verdict,
            shown(failure)
        )),
    }
    lines
}

/// What a claim about all puzzles must add, if the bounds leave out some that the task has.
pub(super) fn within(bounds: Bounds) -> String {
    let side = (bounds.max_side < JUDGE_SIDE).then(|| format!(" and no side over {}", bounds.max_side));
    side.unwrap_or_default() + if bounds.crossings { "" } else { " and no crossing" }
}

pub(crate) fn coverage(covered: &Covered, bounds: Bounds) -> String {
    let (profile, within) = (bounds.profile, within(bounds));
    let small = match covered.all_up_to_cells {
        Some(cells) => format!("{} smallest (all with up to {cells} cells{within})", units::count(covered.enumerated)),
        None => format!("{} smallest", units::count(covered.enumerated)),
    };
    let (total, random) = (units::counted(covered.cases(), &format!("{profile} puzzle")), units::count(covered.random));
    format!("{total}: the {small}, {} required, and {random} random", covered.required)
}

pub(crate) fn overview(results: &[CheckResult]) -> String {
    let mut rows = vec![
        ["program", "verdict", "cases", "board", "smallest", "fails strict", "group", "traits"]
            .map(String::from)
            .to_vec(),
    ];
    for result in results {
        let mut row = vec![result.name.clone(), painted_verdict(result), units::count(result.cases())];
        row.extend(result.finding().map_or_else(Default::default, |finding| {
            let (puzzle, strict) = (&finding.failure.puzzle, if finding.fails_strict() { "yes" } else { "no" });
            [
                words::board(puzzle),
                smallest(finding).into(),
                strict.into(),
                result.group.map(|group| group.to_string()).unwrap_or_default(),
                puzzle.traits().to_string(),
            ]
        }));
        rows.push(row);
    }
    let shared = by_group(results).into_iter().filter(|members| members.len() > 1);
    let groups: String = shared.map(|members| group_headline(&members) + "\n").collect();
    format!("{}\n\n{groups}{}.", table(&rows, |column| column == 2), passed(results))
}

pub(super) fn smallest(finding: &Finding) -> &'static str {
    if finding.is_proved { "proved" } else { "shrunk" }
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
}

#[derive(Serialize)]
struct JsonWarning<'a> {
    kind: &'static str,
    message: &'a str,
    line: Option<usize>,
    input: Option<String>,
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
        hints: if result.verdict().is_none() { vec![summary(result)] } else { result.hints.clone() },
        warnings: result
            .warnings
            .iter()
            .map(|warning| JsonWarning {
                kind: warning.kind.into(),
                message: &warning.message,
                line: warning.line,
                input: warning.input.clone(),
            })
            .collect(),
        fails_when: finding.and_then(|finding| Some(finding.fails_when.as_ref()?.words.as_str())),
        group: result.group,
        thorough: result.thorough(),
    };
    let mut line = Vec::new();
    pipefuzz_common::escape::json_line(&fields, &mut line)?;
    Ok(String::from_utf8(line)?)
}
