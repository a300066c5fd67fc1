//! What `check` found, as a line of JSON.

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::Trait;
use serde::Serialize;

use super::check::{smallest, summary, verdict_name};
use crate::check::{Cause, CheckResult, Finding};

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
