//! The work of `check`: judging each submission once, and keeping each result as it comes.

mod builds;
mod gradebook;
mod grades;
mod saved;
mod store;
pub(crate) mod submissions;

use std::collections::HashMap;
use std::path::Path;

use anyhow::Result;
pub(crate) use gradebook::{Filled, Gradebook};
pub(crate) use grades::Grade;
use pipefuzz_common::interrupt;
use pipefuzz_common::outcome::{SetupFault, Verdict};
use pipefuzz_common::progress::Progress;
use pipefuzz_generator::Puzzle;
use pipefuzz_runner::compile::{BuildOptions, OtherInputs, flag_applies_to};
pub(crate) use saved::Conditions;
pub(crate) use store::Store;

use crate::campaign::Contestant;
use crate::check::{CheckResult, Checker, Conclusion, Group, form_groups};
use crate::class::submissions::{Roster, Submission, System};
use crate::files::digest;
use crate::judge::export::{Problem, Trial};
use crate::puzzles::Bounds;

/// The start of a hint which says that a file beside the program was not read.
pub(crate) const NOT_ALL_READ: &str = "Not all was read";

pub(crate) struct Class {
    pub(crate) members: Vec<Member>,
    pub(crate) results: Vec<CheckResult>,
    /// There are none until the check has ended, or if it has only one program.
    pub(crate) groups: Vec<Group>,
    /// The learning system that the submissions came from.
    pub(crate) system: Option<System>,
    /// The name and the points of each.
    pub(crate) subtasks: Vec<(String, u32)>,
    /// Under what profile and limits it was checked, as a sentence.
    pub(crate) conditions: String,
}

pub(crate) struct Member {
    pub(crate) submission: Submission,
    /// Its position among the results, once it has one.
    result: Option<usize>,
    /// One for each subtask, unless it could not be run.
    pub(crate) verdicts: Vec<Verdict>,
}

/// All that a result depends on, apart from the program.
pub(crate) struct Judge<'a> {
    pub(crate) checker: Checker,
    pub(crate) bounds: Bounds,
    pub(crate) corpus: &'a [(String, Puzzle)],
    /// The first this many of those are regressions, to which each check may add.
    pub(crate) regressions: usize,
    /// The subtasks' tests, if points are to be given.
    pub(crate) problem: Option<&'a Problem<'a>>,
    pub(crate) options: &'a BuildOptions,
}

type Judged = (CheckResult, Vec<Verdict>);

impl Class {
    pub(crate) fn new(roster: Roster, subtasks: Vec<(String, u32)>, conditions: String) -> Class {
        let member = |submission| Member {
            submission,
            result: None,
            verdicts: Vec::new(),
        };
        Class {
            members: roster.submissions.into_iter().map(member).collect(),
            results: Vec::new(),
            groups: Vec::new(),
            system: roster.system,
            subtasks,
            conditions,
        }
    }

    pub(crate) fn result(&self, member: &Member) -> Option<&CheckResult> {
        Some(&self.results[member.result?])
    }

    /// The member with the result at that position.
    pub(crate) fn member_at(&self, result: usize) -> Option<&Member> {
        self.members
            .iter()
            .find(|member| member.result == Some(result))
    }

    /// Gives `show` each result in order, before it has a group. After an error, the class still has those that were finished or saved.
    pub(crate) fn check(
        &mut self,
        judge: &Judge,
        store: Option<&Store>,
        progress: &dyn Progress,
        mut show: impl FnMut(&CheckResult) -> Result<()>,
    ) -> Result<()> {
        let count = self.members.len();
        let tests = judge.tests_digest();
        let keys = self
            .members
            .iter()
            .map(|member| judge.key(&member.submission, &tests));
        let keys: Vec<Option<String>> = keys.collect::<Result<_>>()?;
        let mut known = match store {
            Some(store) => self.saved_results(judge, store, &keys)?,
            None => HashMap::new(),
        };
        if !known.is_empty() {
            let rest = if known.len() == count {
                " Nothing is run."
            } else {
                ""
            };
            progress.remark(&format!(
                "Keeping the saved results of {} of {count} submissions.{rest}",
                known.len()
            ));
        }

        let mut specs = Vec::new();
        for at in (0..count).filter(|at| !known.contains_key(at)) {
            specs.push(&self.members[at].submission.spec);
        }
        let mut outcome = Ok(());
        let mut finished = Vec::new();
        builds::in_order(&specs, judge.options, |next_program| {
            for (at, (member, key)) in self.members.iter().zip(&keys).enumerate() {
                if outcome.is_ok() && !known.contains_key(&at) {
                    progress.step("Compiling");
                    outcome = next_program().and_then(|program| {
                        let name = program.name();
                        progress.step(&format!("Checking {name} ({} of {count})", at + 1));
                        let judged = known.entry(at).or_insert(judge.judge(&program)?);
                        match store.zip(key.as_ref()) {
                            Some((store, key)) => store.save(key, judged, other_inputs(&program)),
                            None => Ok(()),
                        }
                    });
                }
                let Some((mut result, verdicts)) = known.remove(&at) else {
                    continue;
                };
                if !matches!(result.conclusion, Conclusion::NoProgram(_)) {
                    for why in &member.submission.student.unread {
                        result.hints.push(format!("{NOT_ALL_READ}: {why}."));
                    }
                }
                if outcome.is_ok() {
                    outcome = show(&result);
                }
                finished.push((at, result, verdicts));
            }
        })?;
        for (at, result, verdicts) in finished {
            self.members[at].result = Some(self.results.len());
            self.members[at].verdicts = verdicts;
            self.results.push(result);
        }
        if count > 1 {
            self.groups = form_groups(&mut self.results)?;
        }
        outcome
    }

    /// The saved results that still count, by the member's position.
    fn saved_results(
        &self,
        judge: &Judge,
        store: &Store,
        keys: &[Option<String>],
    ) -> Result<HashMap<usize, Judged>> {
        let mut results = HashMap::new();
        for (at, key) in keys.iter().enumerate() {
            let spec = &self.members[at].submission.spec;
            let Some(key) = key else { continue };
            let Some((judged, saved_inputs)) = store.load(&spec.name(), key, judge.bounds)? else {
                continue;
            };
            // A pass counts only if it met all the regressions that there are now.
            let has_met = |name: &String| judged.0.corpus.iter().any(|(met, _)| met == name);
            if judged.0.is_ok()
                && !judge.corpus[..judge.regressions]
                    .iter()
                    .all(|(name, _)| has_met(name))
            {
                continue;
            }
            // Only a build tells which headers a program reads now.
            if let Some(digest) = saved_inputs
                && *other_inputs(&submissions::prepare(&[spec], judge.options)?[0])
                    != OtherInputs::Known(digest)
            {
                continue;
            }
            results.insert(at, judged);
        }
        Ok(results)
    }
}

fn other_inputs(contestant: &Contestant) -> &OtherInputs {
    contestant
        .program()
        .map_or(&OtherInputs::None, |program| &program.other_inputs)
}

impl Judge<'_> {
    fn tests_digest(&self) -> String {
        let of_problem =
            |problem: &Problem| {
                let inputs = problem
                    .set
                    .tests
                    .iter()
                    .map(|test| test.puzzle().grid().to_string());
                let groups = problem.groups.iter();
                digest(inputs.chain(groups.map(|group| {
                    format!("{:?} {:?} {:?}", group.tests, group.includes, group.bounds)
                })))
            };
        self.problem.map(of_problem).unwrap_or_default()
    }

    /// A saved result is kept for as long as this stays the same.
    fn key(&self, submission: &Submission, tests: &str) -> Result<Option<String>> {
        let name = submission.spec.name();
        let mut parts = self.options.tools.changed();
        parts.retain(|flag| flag_applies_to(flag, [Path::new(&name)].into_iter()));
        Ok(submission
            .spec
            .fingerprint(self.options)?
            .map(|program| digest([parts.join("\0"), tests.into(), program])))
    }

    fn judge(&self, program: &Contestant) -> Result<Judged> {
        let judged = self.check_and_grade(program)?;
        // Ctrl-C may have reached the program too, and made it look wrong.
        interrupt::check()?;
        Ok(judged)
    }

    fn check_and_grade(&self, program: &Contestant) -> Result<Judged> {
        let mut result = self.checker.check_after(self.corpus, program)?;
        let problem = match self.problem {
            Some(problem) if result.verdict().is_some() => problem,
            _ => return Ok((result, Vec::new())),
        };
        match self.subtask_verdicts(program, problem, &mut result) {
            Ok(verdicts) => Ok((result, verdicts)),
            Err(error) => {
                let SetupFault(reason) = error.downcast()?;
                result.conclusion = Conclusion::Skipped(reason);
                Ok((result, Vec::new()))
            }
        }
    }

    /// A subtask needs its tests, and the fixed puzzles within its bounds. What a timed search finds has no part in it.
    fn subtask_verdicts(
        &self,
        program: &Contestant,
        problem: &Problem,
        result: &mut CheckResult,
    ) -> Result<Vec<Verdict>> {
        let trial = Trial::of(program, problem, false)?;
        // A test may catch what the search missed, and then the verdict cannot stay `ok`.
        let mut failed = trial
            .groups
            .iter()
            .filter_map(|group| Some(problem.set.tests[group.failed_test?].puzzle()));
        if let Some(puzzle) = failed.find(|puzzle| result.is_ok() && self.bounds.admits(puzzle)) {
            *result = self.checker.check_after(
                &[self.corpus, &[(String::new(), puzzle.into_owned())]].concat(),
                program,
            )?;
            result.corpus.truncate(self.corpus.len());
        }
        let mut verdicts = Vec::new();
        for (tried, group) in trial.groups.iter().zip(&problem.groups) {
            let mut verdict = tried.verdict;
            // A program that is `ok` has passed every fixed puzzle already.
            if verdict == Verdict::Ok
                && !result.is_ok()
                && let Some(failure) = self.checker.fixed_failure(program, group.bounds)?
            {
                verdict = failure.verdict;
            }
            verdicts.push(verdict);
        }
        Ok(verdicts)
    }
}
