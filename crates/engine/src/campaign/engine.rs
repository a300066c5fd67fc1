//! Running cases through contestants.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use anyhow::Result;
use pipefuzz_common::outcome::{Outcome, SetupFault, Verdict};
use pipefuzz_generator::Puzzle;
use pipefuzz_runner::program::{PROGRAMS_KEPT_WARM, RunMode};

use super::{Cases, Contestant, Ending, Facts, Failure, Numbering, Scheduler, by_program, confirm};

pub struct Job<'a> {
    pub cases: &'a Cases,
    pub numbering: Numbering,
    pub slots: Range<u64>,
    pub contestants: &'a [Contestant],
    pub deadline: Option<Instant>,
    pub mode: RunMode,
    /// No number of time limits ends a program's turn.
    pub keep_going: bool,
    /// A program that cannot be run gets no more cases, and the job goes on.
    pub outlasts_faults: bool,
    /// Nobody is given a case that this refuses.
    pub only: Option<&'a (dyn Fn(&Puzzle) -> bool + Sync)>,
}

/// Some consecutive cases, and their outcomes.
#[derive(Default)]
pub struct Batch {
    cases: Vec<(u64, Facts, Option<Box<Puzzle>>)>,
    outcomes: Vec<Option<Outcome>>,
}

pub struct CaseResult<'a> {
    pub number: u64,
    pub facts: Facts,
    /// The puzzle, if anyone failed it.
    pub failed: Option<&'a Puzzle>,
    /// One for each contestant, or `None` if it was not run.
    pub outcomes: &'a [Option<Outcome>],
}

impl Batch {
    #[inline]
    pub(super) fn push(
        &mut self,
        number: u64,
        puzzle: &Puzzle,
        outcomes: impl Iterator<Item = Result<Option<Outcome>>>,
    ) -> Result<()> {
        let mut anyone_failed = false;
        for outcome in outcomes {
            let outcome = outcome?;
            anyone_failed |= outcome.as_ref().is_some_and(|outcome| outcome.verdict != Verdict::Ok);
            self.outcomes.push(outcome);
        }
        let failed = if anyone_failed { Some(Box::new(confirm(puzzle)?)) } else { None };
        self.cases.push((number, Facts::of(puzzle), failed));
        Ok(())
    }

    pub fn has_failure(&self) -> bool {
        self.cases.iter().any(|(_, _, failed)| failed.is_some())
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = CaseResult<'_>> {
        let contestants = self.outcomes.len().checked_div(self.cases.len()).unwrap_or(1);
        let results = self.cases.iter().zip(self.outcomes.chunks(contestants.max(1)));
        results.map(|((number, facts, failed), outcomes)| CaseResult {
            number: *number,
            facts: *facts,
            failed: failed.as_deref(),
            outcomes,
        })
    }
}

impl<'a> Job<'a> {
    /// Every case, with no deadline.
    pub fn new(cases: &'a Cases, contestants: &'a [Contestant]) -> Job<'a> {
        Job {
            cases,
            numbering: Numbering::FROM_ZERO,
            slots: 0..u64::MAX,
            contestants,
            deadline: None,
            mode: RunMode::Confirmed,
            keep_going: false,
            outlasts_faults: false,
            only: None,
        }
    }

    /// For one contestant: gives `take` the number of each case in order, with its failure if it is one.
    pub fn run_each(&self, mut take: impl FnMut(u64, Option<Failure>) -> ControlFlow<()> + Send) -> Result<Ending> {
        self.run(&mut |batch| {
            Ok(batch.cases().try_for_each(|case| {
                let failed = case.failed.zip(case.outcomes[0].as_ref());
                take(case.number, failed.and_then(|(puzzle, outcome)| Failure::new(puzzle, outcome)))
            }))
        })
    }

    /// As `run_each`, but it stops after the first time limit, since each costs seconds.
    pub fn run_until_slow(
        &self,
        mut take: impl FnMut(u64, Option<Failure>) -> ControlFlow<()> + Send,
    ) -> Result<Ending> {
        self.run_each(|number, failure| {
            let is_slow = failure.as_ref().is_some_and(|failure| failure.verdict == Verdict::TimeLimit);
            take(number, failure)?;
            if is_slow { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    /// Gives `take` the finished cases in order.
    pub fn run(&self, take: &mut (dyn FnMut(&Batch) -> Result<ControlFlow<()>> + Send)) -> Result<Ending> {
        let cancel = &AtomicBool::new(false);
        let programs = self.contestants.iter().filter(|contestant| contestant.program().is_some()).count();
        if programs > PROGRAMS_KEPT_WARM {
            return by_program::run(self, take);
        }
        let one_by_one = programs > 0;
        let new_worker = || {
            let mut cases = self.cases.clone();
            move |slots, batch: &mut Batch| self.fill(&mut cases, slots, batch, cancel)
        };
        Scheduler { slots: self.slots.clone(), deadline: self.deadline, one_by_one, cancel }.run(new_worker, take)
    }

    fn fill(&self, cases: &mut Cases, slots: Range<u64>, batch: &mut Batch, cancel: &AtomicBool) -> Result<bool> {
        batch.cases.clear();
        batch.outcomes.clear();
        for slot in slots {
            let Some(number) = self.numbering.number(slot) else { return Ok(false) };
            let Some(puzzle) = cases.case(number) else { return Ok(false) };
            batch.push(
                number,
                puzzle,
                self.contestants.iter().map(|contestant| self.outcome(contestant, number, puzzle, cancel)),
            )?;
        }
        Ok(true)
    }

    #[inline]
    pub(super) fn outcome(
        &self,
        contestant: &Contestant,
        number: u64,
        puzzle: &Puzzle,
        cancel: &AtomicBool,
    ) -> Result<Option<Outcome>> {
        if !contestant.takes(number) || self.only.is_some_and(|only| !only(puzzle)) {
            return Ok(None);
        }
        match contestant.run_cancellable(puzzle, self.mode, cancel) {
            Err(error) if self.outlasts_faults => {
                contestant.leave_out_from(number, error.downcast::<SetupFault>()?.0);
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }
}
