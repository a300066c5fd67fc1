//! The programs of a package: its validators, and its solutions with what each gets.

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::Profile;

use super::{Package, Problem};
use crate::puzzles::Bounds;
use crate::solvers::{self, run_solver};

pub(super) const ANSWER_VALIDATOR: &str = include_str!("templates/answer_validator.cpp");
const INPUT_VALIDATOR: &str = include_str!("templates/input_validator.cpp");
pub(super) const ACCEPTED: &str = include_str!("templates/accepted.cpp");

/// Each wrong solution, with the built-in solver that makes the same mistake.
const WRONG: [(&str, &str, &str); 4] = [
    (
        "faulty/never-plus",
        "never_plus.cpp",
        include_str!("templates/wrong/never_plus.cpp"),
    ),
    (
        "faulty/any-block-opens",
        "any_block_opens.cpp",
        include_str!("templates/wrong/any_block_opens.cpp"),
    ),
    (
        "faulty/counts-cities",
        "counts_cities.cpp",
        include_str!("templates/wrong/counts_cities.cpp"),
    ),
    (
        "faulty/ignores-cities",
        "ignores_cities.cpp",
        include_str!("templates/wrong/ignores_cities.cpp"),
    ),
];

pub(super) struct PackagedSolution {
    pub(super) file: String,
    pub(super) source: Vec<u8>,
    /// The verdict of each group that it fails, in order.
    pub(super) failures: Vec<Verdict>,
    pub(super) earns_points: bool,
}

impl PackagedSolution {
    /// The ICPC formats' name for its first verdict.
    pub(super) fn folder(&self) -> &'static str {
        match self.failures.first() {
            None => "accepted",
            Some(Verdict::WrongAnswer) => "wrong_answer",
            Some(Verdict::TimeLimit) => "time_limit_exceeded",
            Some(_) => "run_time_error",
        }
    }
}

fn sized(source: &str, bounds: Bounds) -> String {
    source.replace(
        "MAX_SIDE = 25;",
        &format!("MAX_SIDE = {};", bounds.max_side),
    )
}

pub(super) fn input_validator(bounds: Bounds) -> String {
    let profile = format!("profile = {};", bounds.profile.name().to_uppercase());
    sized(INPUT_VALIDATOR, bounds)
        .replacen("profile = LOOSE;", &profile, 1)
        .replace(
            "crossings = true;",
            &format!("crossings = {};", bounds.crossings),
        )
}

/// The arguments that hold the input validator to a subtask's bounds.
pub(super) fn validator_arguments(bounds: Bounds) -> Vec<String> {
    let crossings = (!bounds.crossings).then(|| "no-crossings".to_owned());
    [bounds.max_side.to_string(), bounds.profile.to_string()]
        .into_iter()
        .chain(crossings)
        .collect()
}

/// The setter's solutions, and then ours.
pub(super) fn submissions(problem: &Problem) -> Result<Vec<PackagedSolution>> {
    let submission = |file: String, source: Vec<u8>, verdicts: Vec<Verdict>| PackagedSolution {
        file,
        source,
        earns_points: verdicts
            .iter()
            .zip(&problem.groups)
            .any(|(&verdict, group)| verdict == Verdict::Ok && group.points > 0),
        failures: verdicts
            .into_iter()
            .filter(|&verdict| verdict != Verdict::Ok)
            .collect(),
    };
    let mut all = Vec::new();
    for (file, trial) in problem.sources.iter().cloned().zip(&problem.trials) {
        all.push(submission(
            file.name,
            file.bytes,
            trial.groups.iter().map(|group| group.verdict).collect(),
        ));
    }
    all.push(submission(
        "neighbors.cpp".into(),
        ACCEPTED.into(),
        Vec::new(),
    ));
    // On a loose puzzle a wrong solution can fail where its twin passes, so its points would be unknown.
    if problem.has_subtasks() && problem.task.profile == Profile::Loose {
        return Ok(all);
    }
    for (twin, file, source) in WRONG {
        let twin = solvers::named(twin)?;
        let fails = |tests: &[usize]| {
            tests
                .iter()
                .any(|&index| run_solver(&twin, &problem.puzzle(index)).verdict != Verdict::Ok)
        };
        let verdicts = problem.groups.iter().map(|group| {
            if fails(&group.tests) || fails(&problem.included(group)) {
                Verdict::WrongAnswer
            } else {
                Verdict::Ok
            }
        });
        let wrong = submission(
            file.into(),
            sized(source, problem.task.bounds()).into(),
            verdicts.collect(),
        );
        // The tools check that a wrong solution fails.
        if !wrong.failures.is_empty() {
            all.push(wrong);
        }
    }
    Ok(all)
}

/// Adds the input validator, and each solution in the folder that `folder` names for it.
pub(super) fn add_all(
    package: &mut Package,
    problem: &Problem,
    folder: impl Fn(&PackagedSolution) -> &'static str,
) -> Result<()> {
    package.add(
        "input_validators/validate.cpp",
        input_validator(problem.task.bounds()),
    );
    for submission in submissions(problem)? {
        package.add_new(
            &format!("submissions/{}", folder(&submission)),
            &submission.file,
            submission.source,
        );
    }
    Ok(())
}
