//! Results as JUnit XML, which CI systems show.

use std::path::Path;

use maud::html;
use pipefuzz_common::units;

use super::{check, run};
use crate::campaign::run_folder::State;
use crate::check::Conclusion;
use crate::class::Class;

const START: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"pipefuzz\"";
const UNFINISHED: &str = "The run was stopped before it was settled.";

pub(crate) struct TestCase {
    name: String,
    status: Status,
    message: String,
    details: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Passed,
    /// With the verdict's name.
    Failed(&'static str),
    /// It could not be judged.
    Error,
    Skipped,
}

pub(crate) fn is_ours(file: &[u8]) -> bool {
    file.starts_with(START.as_bytes())
}

pub(crate) fn of_class(class: &Class) -> Vec<TestCase> {
    let mut cases = Vec::new();
    for member in &class.members {
        let mut case = TestCase::error(&member.submission.spec.name(), UNFINISHED);
        if let Some(result) = class.result(member) {
            case.status = match result.conclusion {
                Conclusion::Passes => Status::Passed,
                Conclusion::Skipped(_) => Status::Error,
                Conclusion::NoProgram(_) => Status::Skipped,
                _ => Status::Failed(check::verdict_name(result)),
            };
            case.message = check::summary(result);
            case.details = check::for_person(result);
        }
        cases.push(case);
    }
    cases
}

pub(crate) fn of_run(state: &State, folder: &Path) -> Vec<TestCase> {
    let mut cases = Vec::new();
    for (stats, details) in state.tally.solvers.iter().zip(run::details(state, folder)) {
        let mut case = TestCase::error(&stats.name, UNFINISHED);
        case.details = details.unwrap_or_default();
        let tried = units::counted(stats.cases(), "case");
        if stats.has_failed() {
            let verdict = stats.narrowest().map(|kept| kept.failure.verdict.name());
            case.status = Status::Failed(verdict.unwrap_or("compile-error"));
            case.message = format!("It failed {} of {tried}.", units::count(stats.failures()));
        } else if let Some((_, reason)) = stats.left_out.first() {
            case.message.clone_from(reason);
        } else if state.progress.finished && stats.cases() > 0 {
            case.status = Status::Passed;
        }
        cases.push(case);
    }
    for reason in &state.not_run {
        let name = reason
            .strip_prefix("cannot run ")
            .and_then(|rest| rest.split_once(": "));
        cases.push(TestCase::error(
            name.map_or(reason, |(name, _)| name),
            reason,
        ));
    }
    cases
}

impl TestCase {
    fn error(name: &str, message: &str) -> TestCase {
        TestCase {
            name: name.into(),
            status: Status::Error,
            message: message.into(),
            details: String::new(),
        }
    }
}

pub(crate) fn document(command: &str, cases: &[TestCase]) -> String {
    let count =
        |is_such: fn(Status) -> bool| cases.iter().filter(|case| is_such(case.status)).count();
    let failures = count(|status| matches!(status, Status::Failed(_)));
    let errors = count(|status| status == Status::Error);
    let skipped = count(|status| status == Status::Skipped);
    let suite = format!("pipefuzz.{command}");
    let markup = html! {
        testsuites name="pipefuzz" tests=(cases.len()) failures=(failures) errors=(errors) {
            testsuite name=(suite) tests=(cases.len()) failures=(failures) errors=(errors) skipped=(skipped) {
                @for case in cases {
                    @let details = anstream::adapter::strip_str(&case.details).to_string();
                    "\n"
                    testcase classname=(suite) name=(case.name) {
                        @match case.status {
                            Status::Passed => {},
                            Status::Failed(verdict) => failure type=(verdict) message=(case.message) { (details) },
                            Status::Error => error message=(case.message) { (details) },
                            Status::Skipped => skipped message=(case.message) {},
                        }
                    }
                }
            }
        }
    };
    // XML has no way to write these.
    let is_forbidden = |symbol: char| {
        (symbol < ' ' && !"\n\t".contains(symbol)) || ['\u{fffe}', '\u{ffff}'].contains(&symbol)
    };
    let declaration = START.lines().next().unwrap_or_default();
    format!(
        "{declaration}\n{}\n",
        markup.into_string().replace(is_forbidden, "\u{fffd}")
    )
}
