//! Sorting wrong programs by their bug, from how they answer the same puzzles.

use std::ops::ControlFlow;
use std::slice;

use anyhow::Result;
use pipefuzz_common::outcome::{SetupFault, Verdict};
use pipefuzz_generator::{Generator, Puzzle};
use pipefuzz_runner::program::RunMode;
use pipefuzz_selection::Bounds;

use super::required::required_within;
use super::{CheckResult, answer_format};
use crate::campaign::{Cases, Contestant, Failure, Job};

/// The required puzzles hold the rare situations, and these many random ones weigh the usual ones.
const RANDOM_PUZZLES: u64 = 128;
/// Two programs are alike if they both fail this share of the puzzles that either fails.
const PERCENT_ALIKE: usize = 90;
/// Each costs seconds, so the puzzles after this many are not run.
const TIME_LIMITS_RUN: usize = 3;

/// How a program answers the common puzzles.
struct Answers {
    failures: Vec<Option<Failure>>,
    mistake: Option<&'static str>,
}

struct Group {
    first: Answers,
    counterexample: Puzzle,
}

pub struct Groups {
    common: Cases,
    groups: Vec<Group>,
}

impl Groups {
    pub fn new(seed: u64, bounds: Bounds) -> Result<Groups> {
        let mut random = Generator::new(bounds.small().options(seed))?;
        let random = (0..RANDOM_PUZZLES).map(|case| random.case(case).clone()).filter(|puzzle| bounds.admits(puzzle));
        let common = required_within(bounds.small()).iter().cloned().chain(random).collect();
        Ok(Groups { common: Cases::Listed(common), groups: Vec::new() })
    }

    /// The number of its group, from 1, if it has a counterexample. Each member fails that of the group's first.
    pub fn place(&mut self, contestant: &Contestant, result: &CheckResult) -> Result<Option<usize>> {
        let Some(finding) = result.finding() else { return Ok(None) };
        let placed = self.find_or_add(contestant, &finding.failure);
        contestant.stop_processes();
        placed.map(Some).or_else(|error| error.downcast::<SetupFault>().map(|_| None))
    }

    fn find_or_add(&mut self, contestant: &Contestant, own: &Failure) -> Result<usize> {
        let answers = Answers::of(contestant, own, &self.common)?;
        for (number, group) in (1..).zip(&self.groups).filter(|(_, group)| group.first.are_like(&answers)) {
            if group.counterexample == own.puzzle || contestant.spawn(&group.counterexample)?.verdict != Verdict::Ok {
                return Ok(number);
            }
        }
        self.groups.push(Group { first: answers, counterexample: own.puzzle.clone() });
        Ok(self.groups.len())
    }
}

impl Answers {
    fn of(contestant: &Contestant, own: &Failure, common: &Cases) -> Result<Answers> {
        let (mut failures, mut time_limits) = (Vec::new(), 0);
        Job { mode: RunMode::Unconfirmed, ..Job::new(common, slice::from_ref(contestant)) }.run_each(
            |_, failure| {
                time_limits +=
                    usize::from(failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::TimeLimit));
                failures.push(failure);
                if time_limits < TIME_LIMITS_RUN { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
        )?;
        let mistake = answer_format::mistake(own, &failures.iter().flatten().cloned().collect::<Vec<_>>());
        Ok(Answers { failures, mistake })
    }

    fn are_like(&self, other: &Answers) -> bool {
        let pairs = || self.failures.iter().zip(&other.failures);
        let either = pairs().filter(|(ours, theirs)| ours.is_some() || theirs.is_some()).count();
        // One bug may crash in one language and print nonsense in another. But failing nearly everything says nothing
        // about the cause, and then the way of failing must agree too.
        let fails_most = 2 * either > self.failures.len();
        let is_same_way = |ours: &Failure, theirs: &Failure| {
            let is_same_answer = ours.verdict != Verdict::WrongAnswer || ours.evidence.got == theirs.evidence.got;
            ours.verdict == theirs.verdict
                && (is_same_answer || (self.mistake.is_some() && self.mistake == other.mistake))
        };
        let both = pairs().filter_map(|(ours, theirs)| ours.as_ref().zip(theirs.as_ref()));
        let both = both.filter(|(ours, theirs)| !fails_most || is_same_way(ours, theirs)).count();
        self.failures.len() == other.failures.len() && 100 * both >= PERCENT_ALIKE * either
    }
}

/// The results of each group, the largest group first.
pub fn by_group(results: &[CheckResult]) -> Vec<Vec<&CheckResult>> {
    let members = |number: usize| results.iter().filter(|result| result.group == Some(number)).collect::<Vec<_>>();
    let mut groups: Vec<Vec<&CheckResult>> = (1..).map(members).take_while(|members| !members.is_empty()).collect();
    groups.sort_by_key(|members| std::cmp::Reverse(members.len()));
    groups
}
