//! From a first failure to all that is said of it: the smallest one, its causes, and whether chance has a part.
//!
//! Each wait for a time limit takes seconds. So a loop is found and shrunk under a short limit, and only the result
//! meets the real one.

use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::{slice, thread};

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::Profile;
use pipefuzz_runner::program::{Program, RunMode};

use super::cause::{CELLS_OF_A_LOOP, Explanation, Findings};
use super::hurry::{at_full_limit, for_seeking_loops};
use super::search::{Deadlines, Search};
use super::{Checker, Finding, OnStrict, Reruns};
use crate::campaign::{Cases, Contestant, Failure, Job};
use crate::puzzles::required::required_within;

/// The smallest failure that was found.
struct Smallest {
    failure: Failure,
    is_proved: bool,
}

impl Checker {
    /// What is found if a program soon loops on the small required puzzles.
    pub(super) fn early_loop(
        &self,
        contestant: &Contestant,
        deadlines: Deadlines,
    ) -> Result<Option<Finding>> {
        if !contestant.program().is_some_and(Program::has_host) {
            return Ok(None);
        }
        let Some(quick) = for_seeking_loops(contestant)? else {
            return Ok(None);
        };
        let mut small = required_within(self.bounds).to_vec();
        small.retain(|puzzle| puzzle.cells() <= CELLS_OF_A_LOOP);
        let cases = Cases::Listed(small.into());
        let job = Job {
            mode: RunMode::Unconfirmed,
            ..Job::new(&cases, slice::from_ref(&quick))
        };
        let mut suspect = None;
        job.run_each(|number, failure| {
            let Some(failure) = failure else {
                return ControlFlow::Continue(());
            };
            // A program that has passed nothing yet may only be slow to start.
            suspect = (number > 0 && failure.verdict == Verdict::TimeLimit).then_some(failure);
            ControlFlow::Break(())
        })?;
        match suspect {
            Some(suspect) => {
                self.investigate_time_limit(contestant, quick, suspect, false, deadlines)
            }
            None => Ok(None),
        }
    }

    /// `first` is confirmed.
    pub(super) fn investigate(
        &self,
        contestant: &Contestant,
        search: &mut Search,
        first: Failure,
        deadlines: Deadlines,
    ) -> Result<Finding> {
        if first.verdict == Verdict::TimeLimit
            && let Some(quick) = for_seeking_loops(contestant)?
            && let Some(finding) =
                self.investigate_time_limit(contestant, quick, first.clone(), true, deadlines)?
        {
            return Ok(finding);
        }
        let (failure, is_proved) = search.smallest_failure(first, deadlines)?;
        let explanation =
            Findings::of(contestant, self.bounds, &failure)?.explain(failure.clone())?;
        let known = strict_example(&explanation).or(search.strict_failure.take());
        finding(
            contestant,
            Smallest { failure, is_proved },
            explanation,
            |failure| self.on_strict(contestant, failure, known, deadlines.end),
        )
    }

    /// There is no finding if the program passes the shrunk puzzle under the real limit, and so is only slow.
    fn investigate_time_limit(
        &self,
        contestant: &Contestant,
        quick: Contestant,
        first: Failure,
        is_confirmed: bool,
        deadlines: Deadlines,
    ) -> Result<Option<Finding>> {
        let (small, is_proved) = Search::new(&quick, self.seed, self.bounds)?
            .smallest_failure(first.clone(), deadlines)?;
        drop(quick);
        let confirm = || -> Result<Option<Failure>> {
            if is_confirmed && small.puzzle == first.puzzle {
                return Ok(Some(first.clone()));
            }
            twice_at_full_limit(contestant, &small)
        };
        let look_further = || -> Result<(Findings, OnStrict)> {
            Ok((
                Findings::of(contestant, self.bounds, &small)?,
                self.on_strict(contestant, &small, None, deadlines.end)?,
            ))
        };
        // What times out on a small board will surely be confirmed, so the other cores need not wait for that.
        let is_small = small.puzzle.cells() <= CELLS_OF_A_LOOP;
        let (confirmed, further) = side_by_side(confirm, || is_small.then(look_further));
        let Some(failure) = confirmed? else {
            return Ok(None);
        };
        let (findings, on_strict) = further.unwrap_or_else(look_further)?;
        let explanation = findings.explain(failure.clone())?;
        let known = strict_example(&explanation);
        let on_strict = |shown: &Failure| {
            let still_holds = shown.puzzle.profile() == small.puzzle.profile()
                && (known.is_none() || !matches!(on_strict, OnStrict::Passes(_)));
            if still_holds {
                return Ok(on_strict);
            }
            self.on_strict(contestant, shown, known, deadlines.end)
        };
        let smallest = Smallest { failure, is_proved };
        finding(contestant, smallest, explanation, on_strict).map(Some)
    }
}

/// A time limit counts only when it is met twice. The two waits overlap, which CPU time does not notice.
fn twice_at_full_limit(contestant: &Contestant, failure: &Failure) -> Result<Option<Failure>> {
    let run = || at_full_limit(contestant, failure);
    let (first, second) = side_by_side(run, run);
    Ok(first?.and(second?))
}

/// A thread of rayon's would be lost to all other work while it waits for a time limit.
fn side_by_side<A: Send, B>(
    waiting: impl FnOnce() -> A + Send,
    other: impl FnOnce() -> B,
) -> (A, B) {
    thread::scope(|scope| {
        let thread = scope.spawn(waiting);
        let second = other();
        let first = thread.join().unwrap_or_else(|panic| resume_unwind(panic));
        (first, second)
    })
}

fn strict_example(explanation: &Explanation) -> Option<Failure> {
    let mut examples = explanation.causes.iter().map(|cause| &cause.example);
    examples
        .find(|example| example.puzzle.profile() == Profile::Strict)
        .cloned()
}

fn finding(
    contestant: &Contestant,
    smallest: Smallest,
    explanation: Explanation,
    on_strict: impl FnOnce(&Failure) -> Result<OnStrict>,
) -> Result<Finding> {
    let Smallest {
        mut failure,
        mut is_proved,
    } = smallest;
    // One puzzle then serves as both the counterexample and the picture of a cause.
    let examples = explanation.causes.iter().map(|cause| &cause.example);
    if let Some(example) = examples.min_by_key(|example| example.size())
        && example.size() <= failure.size()
    {
        is_proved &= example.puzzle.cells() == failure.puzzle.cells();
        failure = example.clone();
    }
    let reruns = Reruns::of(contestant, &failure)?;
    Ok(Finding {
        on_strict: on_strict(&failure)?,
        // A program that passes by chance may have passed the smaller puzzles by chance too.
        is_proved: is_proved && reruns.passes == 0,
        failure,
        reruns,
        causes: explanation.causes,
        fails_when: explanation.fails_when,
        failed_puzzles: explanation.failed_puzzles,
    })
}
