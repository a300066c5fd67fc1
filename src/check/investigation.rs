//! From a first failure to all that is said of it: the smallest one, its causes, and whether chance has a part.
//!
//! Each wait for a time limit takes seconds. So a loop is found and shrunk under a short limit, and only the result
//! meets the real one.

use std::panic::resume_unwind;
use std::thread;

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::Profile;
use pipefuzz_runner::program::Program;

use super::cause::{CELLS_OF_A_LOOP, Explanation, Findings};
use super::hurry::{at_full_limit, for_seeking_loops};
use super::loops::suspected_loop;
use super::search::{Deadlines, Search};
use super::{Checker, Covered, Finding, OnStrict, Reruns};
use crate::campaign::{Contestant, Failure};

/// The smallest failure that was found.
struct Smallest {
    failure: Failure,
    is_proved: bool,
}

impl Checker {
    /// What is found if a program soon loops on a small puzzle, and what it passed on the way.
    pub(super) fn early_loop(
        &self,
        contestant: &Contestant,
        deadlines: Deadlines,
    ) -> Result<Option<(Finding, Covered)>> {
        if !contestant.program().is_some_and(Program::has_host) {
            return Ok(None);
        }
        let Some(quick) = for_seeking_loops(contestant)? else {
            return Ok(None);
        };
        let Some((suspect, passed)) = suspected_loop(&quick, self.bounds)? else {
            return Ok(None);
        };
        let mut found =
            self.investigate_time_limit(contestant, quick, suspect, false, deadlines)?;
        if let Some((_, covered)) = &mut found {
            covered.required += passed;
        }
        Ok(found)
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
            && let Some((finding, _)) =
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
    ) -> Result<Option<(Finding, Covered)>> {
        let mut search = Search::new(&quick, self.seed, self.bounds)?;
        let (small, is_proved) = search.smallest_failure(first.clone(), deadlines)?;
        let covered = search.covered();
        let mut on_strict = OnStrict::Same;
        if small.puzzle.profile() != Profile::Strict {
            on_strict = self.search_strict(&quick, None, deadlines.end)?;
        }
        drop(quick);
        let strict_loop = match &mut on_strict {
            OnStrict::Fails(found) if found.verdict == Verdict::TimeLimit => Some(&mut **found),
            _ => None,
        };
        // A time limit counts only when it is met twice, and the strict puzzle must meet it anyway.
        let second = strict_loop.as_deref().unwrap_or(&small);
        let confirm = |failure: &Failure| {
            if is_confirmed && failure.puzzle == first.puzzle {
                return Ok(Some(first.clone()));
            }
            at_full_limit(contestant, failure)
        };
        let confirm_both = || side_by_side(|| confirm(&small), || confirm(second));
        let find_causes = || Findings::of(contestant, self.bounds, &small);
        // What times out on a small board will surely be confirmed, so the other cores need not wait for that.
        let is_small = small.puzzle.cells() <= CELLS_OF_A_LOOP;
        let ((failure, second), findings) =
            side_by_side(confirm_both, || is_small.then(find_causes));
        let (Some(failure), Some(second)) = (failure?, second?) else {
            return Ok(None);
        };
        if let Some(found) = strict_loop {
            *found = second;
        }
        let findings = findings.unwrap_or_else(find_causes)?;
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
        let finding = finding(contestant, smallest, explanation, on_strict)?;
        Ok(Some((finding, covered)))
    }
}

/// A thread of rayon's would be lost to all other work while it waits for a time limit. CPU time does not notice
/// that two waits overlap.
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
