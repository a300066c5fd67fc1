//! The work of `export` and `init`: choosing a task's tests, and writing them as a judge takes them.

mod choice;
pub(crate) mod formats;
mod init;
mod manifest;
mod min_side;
mod package;
mod problem;
mod programs;
mod solutions;
mod sources;
mod statement;

use anyhow::Result;
use choice::Choice;
pub(crate) use init::init;
pub(crate) use package::Package;
use pipefuzz_common::progress::Progress;
use pipefuzz_generator::Puzzle;
pub(crate) use problem::{Problem, Trial};
pub(crate) use solutions::Surprise;
pub(crate) use sources::convert;
pub(crate) use statement::check as check_statements;

use crate::campaign::{Contestant, failed_cases};
use crate::check::{CheckResult, Checker};
use crate::judge::mutation::Mutants;
use crate::judge::task::Task;
use crate::judge::{KindScore, counterexamples};

/// The programs that the tests are held against.
pub(crate) struct Programs<'a> {
    /// One for each of the task's solutions.
    pub(crate) solutions: &'a [Contestant],
    pub(crate) to_kill: &'a [Contestant],
    pub(crate) mutants: &'a mut [Mutants],
}

pub(crate) struct Chosen<'a> {
    pub(crate) problem: Problem<'a>,
    /// The check of each program that the set was to fail.
    pub(crate) checks: Vec<CheckResult>,
    pub(crate) built_in_mutants: Vec<KindScore>,
}

impl Chosen<'_> {
    /// Each solution that does not do what is expected, with each way in which it does not.
    pub(crate) fn surprises(&self) -> impl Iterator<Item = (&Trial, Surprise)> {
        let trials = self.problem.trials.iter().zip(&self.problem.task.solutions);
        trials.flat_map(|(trial, solution)| {
            trial
                .surprises(solution, &self.problem)
                .into_iter()
                .map(move |surprise| (trial, surprise))
        })
    }
}

/// The tests hold a counterexample to each program to kill, to each wrong mutant, and to each solution where it should
/// fail, as far as a search finds one. `count` is the number of tests for a task with no subtasks.
pub(crate) fn choose<'a>(
    task: &'a Task,
    count: usize,
    programs: Programs,
    checker: &Checker,
    progress: &dyn Progress,
) -> Result<Chosen<'a>> {
    let mut choice = Choice::new(task, count, checker.effort(), progress)?;
    let mut checks = Vec::new();
    for program in programs.to_kill {
        progress.step(&format!(
            "Searching for a test that fails {}",
            program.name()
        ));
        checks.push(checker.check(program)?);
    }
    for test in counterexamples(&checks, task.profile) {
        choice.require(&test.puzzle(), &test.origin, None);
    }
    // Making room for a new test can push out the one that caught another program, so this repeats.
    let mut problem = loop {
        progress.step("Choosing tests");
        let mut problem = choice.problem()?;
        let mut is_settled = true;
        for mutants in &mut *programs.mutants {
            let mut closing = Vec::new();
            mutants.test(&problem.set.tests, checker, progress)?;
            mutants.add_closing_tests(&mut closing, task.profile)?;
            for test in closing.iter() {
                is_settled &= !choice.require(&test.puzzle(), &test.origin, None);
            }
        }
        problem.trials = Trial::of_each(programs.solutions, &problem, progress)?;
        for ((trial, solution), program) in problem
            .trials
            .iter()
            .zip(&task.solutions)
            .zip(programs.solutions)
        {
            for surprise in trial.surprises(solution, &problem) {
                let subtask = match surprise {
                    Surprise::Fails(_) => continue,
                    Surprise::Passes(subtask) => Some(subtask),
                    Surprise::PassesAll => None,
                };
                progress.step(&format!(
                    "Searching for a test that fails {}",
                    program.name()
                ));
                let found = checker
                    .within(subtask.map_or(task.bounds(), |at| task.subtasks[at].bounds))
                    .test_against(program)?;
                let least = subtask.map_or(1, |at| task.subtasks[at].min_side);
                let found =
                    found.map_or(Ok(None), |puzzle| large_enough(puzzle, least, program))?;
                is_settled &= !found.is_some_and(|puzzle| {
                    choice.require(&puzzle, &format!("fails {}", program.name()), subtask)
                });
            }
        }
        if is_settled {
            break problem;
        }
    };
    for (program, _) in programs
        .to_kill
        .iter()
        .zip(&checks)
        .filter(|(_, result)| result.is_ok() || result.finding().is_some())
    {
        let caught_by = failed_cases(program, problem.set.tests.len(), |at| {
            problem.puzzle(at).into_owned()
        })?;
        problem
            .set
            .caught_programs
            .push((program.name().into(), caught_by));
    }
    Ok(Chosen {
        built_in_mutants: choice.grade(&problem.set.tests),
        problem,
        checks,
    })
}

/// A board of at least that side on which the program fails as it does on this puzzle.
fn large_enough(puzzle: Puzzle, min_side: usize, program: &Contestant) -> Result<Option<Puzzle>> {
    if min_side::reaches(&puzzle, min_side) {
        return Ok(Some(puzzle));
    }
    let padded = min_side::padded(&puzzle, min_side);
    Ok(
        failed_cases(program, padded.len(), |at| padded[at].clone())?
            .first()
            .map(|&at| padded[at].clone()),
    )
}
