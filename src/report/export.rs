//! What `export` wrote.

use std::path::Path;

use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;

use super::style::{BAD, indented, paint, painted, table};
use super::{check, mutants, warnings};
use crate::check::CheckResult;
use crate::judge::TestSet;
use crate::judge::export::{Chosen, Problem, Surprise, Trial};
use crate::judge::mutation::Mutants;
use crate::judge::task::Expect;
use crate::solvers;

pub(crate) fn for_person(chosen: &Chosen, mutated: &[Mutants], out: &Path) -> String {
    let set = &chosen.problem.set;
    let mut lines: Vec<String> = chosen
        .checks
        .iter()
        .map(|result| program(set, result))
        .collect();
    lines.extend(solutions(chosen));
    lines.extend(mutated.iter().map(mutants::of_program));
    let tests = units::counted(set.tests.len() as u64, &format!("{} test", set.profile));
    lines.push(format!("Wrote {tests} to {}.", out.display()));
    let kills: Vec<usize> = solvers::wrong_on(set.profile)
        .map(|solver| set.catches(solver.name))
        .collect();
    let killed = || kills.iter().copied().filter(|&tests| tests > 0);
    lines.push(format!(
        "They cover {} situations, and catch {} of {} faulty solvers, each with at least {}.",
        set.features_covered(),
        killed().count(),
        kills.len(),
        units::counted(killed().min().unwrap_or(0) as u64, "test")
    ));
    let (failed, wrong) = mutants::totals(&chosen.built_in_mutants);
    lines.push(format!(
        "They catch {} of {} built-in mutants.",
        units::fine_percent(failed, wrong),
        units::count(wrong)
    ));
    lines.join("\n")
}

fn program(set: &TestSet, result: &CheckResult) -> String {
    match set
        .caught_programs
        .iter()
        .find(|(name, _)| *name == result.name)
    {
        None => check::for_person(result),
        Some((name, failed)) if failed.is_empty() => {
            format!(
                "{name}: found no test that it fails, in {}.",
                check::coverage(&result.covered, result.bounds)
            )
        }
        Some((name, failed)) => format!(
            "{name}: fails {}.",
            units::counted(failed.len() as u64, "test")
        ),
    }
}

/// The solutions against the subtasks, and what is not as the task file expects.
pub(crate) fn solutions(chosen: &Chosen) -> Option<String> {
    let problem = &chosen.problem;
    let task = chosen.problem.task;
    let names = problem
        .groups
        .iter()
        .map(|group| format!("{} ({})", group.name, group.points));
    let mut rows = vec![
        ["solution", "expected"]
            .map(String::from)
            .into_iter()
            .chain(names)
            .chain(["score".into()])
            .collect::<Vec<_>>(),
    ];
    let mut lines = Vec::new();
    for (trial, solution) in problem.trials.iter().zip(&task.solutions) {
        let passed = trial
            .groups
            .iter()
            .zip(&problem.groups)
            .filter(|(result, _)| result.verdict == Verdict::Ok);
        let score = passed
            .map(|(_, group)| group.points)
            .sum::<u32>()
            .to_string();
        let cells = trial.groups.iter().map(|result| {
            format!(
                "{} {}",
                painted(result.verdict),
                units::duration(result.slowest)
            )
        });
        rows.push(
            [trial.name.clone(), solution.expect.to_string()]
                .into_iter()
                .chain(cells)
                .chain([score])
                .collect(),
        );
        lines.extend(
            trial
                .compile_error
                .as_ref()
                .map(|message| format!("{} does not compile:\n{}", trial.name, indented(message))),
        );
        lines.extend(passes_only_the_wider(trial, problem));
        let slowest = trial
            .groups
            .iter()
            .map(|result| result.slowest)
            .max()
            .unwrap_or_default();
        if solution.expect == Expect::Accepted && 2 * slowest > task.limits.time {
            let limit = units::duration(task.limits.time);
            let slowest = units::duration(slowest);
            lines.push(format!(
                "Warning: the time limit of {limit} is under twice the {slowest} that {} takes.",
                trial.name
            ));
        }
    }
    for (trial, surprise) in chosen
        .surprises()
        .filter(|(trial, _)| trial.compile_error.is_none())
    {
        let what = match surprise {
            Surprise::Fails(at) => {
                let failed = trial.groups[at]
                    .failed_test
                    .map(|index| problem.set.tests[index].puzzle());
                format!(
                    "gets {} in {}, which is not expected. Input: {}",
                    trial.groups[at].verdict,
                    problem.groups[at].name,
                    failed
                        .map(|puzzle| warnings::input(&puzzle.grid().to_string()))
                        .unwrap_or_default()
                )
            }
            Surprise::Passes(at) => {
                format!(
                    "passes {}, and no test was found that it fails there.",
                    problem.groups[at].name
                )
            }
            Surprise::PassesAll => "passes every test, and none was found that it fails.".into(),
        };
        lines.push(paint(BAD, format!("{} {what}", trial.name)));
    }
    (rows.len() > 1).then(|| {
        [table(&rows, |column| column + 1 == rows[0].len())]
            .into_iter()
            .chain(lines)
            .collect::<Vec<_>>()
            .join("\n")
    })
}

fn passes_only_the_wider(trial: &Trial, problem: &Problem) -> Vec<String> {
    if problem.task.subtasks.is_empty() {
        return Vec::new();
    }
    let groups = || trial.groups.iter().zip(&problem.groups);
    let mut warnings = Vec::new();
    for (_, wide) in groups().filter(|(result, _)| result.verdict == Verdict::Ok) {
        let failed = groups().filter(|(result, narrow)| {
            result.verdict != Verdict::Ok && wide.bounds.contains(narrow.bounds)
        });
        warnings.extend(failed.map(|(_, narrow)| {
            format!(
                "Warning: {} passes {1} and fails {2}, although the bounds of {1} contain those of {2}. To require both, put {2} first and leave out `includes` in {1}.",
                trial.name, wide.name, narrow.name
            )
        }));
    }
    warnings
}
