//! Looking for undefined behavior, which may do no harm here and still fail on a judge.

use std::ops::ControlFlow;
use std::slice;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use pipefuzz_common::outcome::SetupFault;
use pipefuzz_generator::Puzzle;
use pipefuzz_runner::program::{Program, Warning, WarningKind};

use super::cause::crash;
use crate::campaign::{Cases, Contestant, Failure, Job};

/// Writing a report takes as long as a hundred runs, so few are waited for that tell nothing.
const MOST_VAIN_REPORTS: usize = 3;
/// A wrong program may loop, and is not waited for longer. This is still ample for writing a report.
const LOOP_TIME: Duration = Duration::from_secs(1);

/// What the sanitizers find on the first of these puzzles that gives them anything.
pub(super) fn sanitizer_report(
    program: &Program,
    puzzles: Arc<[Puzzle]>,
    is_wrong: bool,
) -> Result<Option<Warning>> {
    let mut sanitized = program.sanitized()?;
    if is_wrong && let Some(patient) = sanitized {
        sanitized = patient.stopping_loops(LOOP_TIME, 2 * LOOP_TIME)?;
    }
    let Some(sanitized) = sanitized.map(Contestant::from_program) else {
        return Ok(None);
    };
    let mut warning = None;
    let mut reports = 0;
    let ran = Job::new(&Cases::Listed(puzzles), slice::from_ref(&sanitized)).run_until_slow(
        |_, failure| {
            if let Some(failure) = failure {
                warning = reported(&failure, program);
                reports += usize::from(failure.evidence.stderr.contains("Sanitizer"));
            }
            if warning.is_some() || reports == MOST_VAIN_REPORTS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        },
    );
    match ran {
        // Sanitizers that cannot run here have found nothing.
        Err(error) if !error.is::<SetupFault>() => Err(error),
        _ => Ok(warning),
    }
}

/// A report counts only if it names a line of the program, since a sanitizer can also fail by itself.
fn reported(failure: &Failure, program: &Program) -> Option<Warning> {
    let stderr = &failure.evidence.stderr;
    let after = |mark: &str| {
        stderr
            .lines()
            .find_map(|line| Some(line.split_once(mark)?.1))
    };
    let assertion = || {
        let is_the_librarys = after("Assertion '").is_some() && stderr.contains("/c++/");
        is_the_librarys.then_some("an index or an operation is out of a container's range")
    };
    let address = || {
        after("AddressSanitizer: ")?
            .split(' ')
            .next()
            .filter(|&kind| !["ABRT", "stack-overflow"].contains(&kind))
    };
    let what = after("runtime error: ")
        .or_else(assertion)
        .or_else(address)?;
    let (line, file) = crash::line(&failure.evidence, &program.name, &program.other_files())?;
    let message = format!("Undefined behavior: {what}.");
    Some(Warning {
        kind: WarningKind::UndefinedBehavior,
        message,
        line: Some(line),
        file,
        input: Some(failure.puzzle.grid().to_string()),
    })
}
