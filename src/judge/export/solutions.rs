//! Running the setter's solutions on each group of tests, and holding them to what is expected.

use std::time::Duration;

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::progress::Progress;
use rayon::prelude::*;

use super::problem::{GroupResult, Problem, Trial};
use crate::campaign::Contestant;
use crate::judge::task::{Expect, Solution};

/// A way in which a solution does not do what the task file expects. Each names a group by its position.
#[derive(Clone, Copy)]
pub(crate) enum Surprise {
    Fails(usize),
    Passes(usize),
    PassesAll,
}

impl Trial {
    pub(super) fn of_each(
        programs: &[Contestant],
        problem: &Problem,
        progress: &dyn Progress,
    ) -> Result<Vec<Trial>> {
        let trial = |(program, solution): (&Contestant, &Solution)| {
            progress.step(&format!("Running {}", program.name()));
            Trial::of(
                program,
                problem,
                solution.expect == Expect::Accepted || !problem.has_subtasks(),
            )
        };
        programs
            .par_iter()
            .zip(&problem.task.solutions)
            .map(trial)
            .collect()
    }

    /// The samples earn no points. Where one of them can fail a solution, they count with the first group.
    pub(crate) fn of(
        program: &Contestant,
        problem: &Problem,
        samples_count: bool,
    ) -> Result<Trial> {
        let mut groups: Vec<GroupResult> = Vec::new();
        for (at, group) in problem.groups.iter().enumerate() {
            let samples = if at == 0 && samples_count {
                &problem.samples[..]
            } else {
                &[]
            };
            let tests = samples.iter().chain(&group.tests);
            let included = group
                .includes
                .iter()
                .map(|&at| groups[at])
                .find(|result| result.verdict != Verdict::Ok);
            let own = || run_group(program, problem, tests.copied());
            groups.push(included.map_or_else(own, Ok)?);
        }
        program.stop_processes();
        Ok(Trial {
            name: program.name().into(),
            compile_error: program.compile_error().map(String::from),
            groups,
        })
    }

    pub(crate) fn surprises(&self, solution: &Solution, problem: &Problem) -> Vec<Surprise> {
        let mut surprises = Vec::new();
        for (at, (result, group)) in self.groups.iter().zip(&problem.groups).enumerate() {
            let listed = match &solution.passes {
                Some(passes) if problem.has_subtasks() => Some(passes.contains(&group.name)),
                _ => None,
            };
            let should_pass = if solution.expect == Expect::Accepted {
                Some(true)
            } else {
                listed
            };
            let is_another_fault = result.verdict == Verdict::CompileError
                || (solution.expect == Expect::Slow && result.verdict != Verdict::TimeLimit);
            match result.verdict {
                Verdict::Ok if should_pass == Some(false) => surprises.push(Surprise::Passes(at)),
                Verdict::Ok => {}
                _ if should_pass == Some(true) || is_another_fault => {
                    surprises.push(Surprise::Fails(at))
                }
                _ => {}
            }
        }
        if surprises.is_empty()
            && solution.expect != Expect::Accepted
            && self
                .groups
                .iter()
                .all(|result| result.verdict == Verdict::Ok)
        {
            surprises.push(Surprise::PassesAll);
        }
        surprises
    }
}

fn run_group(
    program: &Contestant,
    problem: &Problem,
    tests: impl Iterator<Item = usize>,
) -> Result<GroupResult> {
    let mut slowest = Duration::ZERO;
    for index in tests {
        let outcome = program.spawn(&problem.puzzle(index))?;
        slowest = slowest.max(Duration::from_nanos(outcome.nanos));
        if outcome.verdict != Verdict::Ok {
            return Ok(GroupResult {
                verdict: outcome.verdict,
                failed_test: Some(index),
                slowest,
            });
        }
    }
    Ok(GroupResult {
        verdict: Verdict::Ok,
        failed_test: None,
        slowest,
    })
}
