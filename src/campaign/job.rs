//! Running cases through contestants.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_common::outcome::{Mode, Outcome, SetupFault, Verdict};
use pipefuzz_generator::Puzzle;
use pipefuzz_runner::program::{PROGRAMS_KEPT_WARM, RunMode};
use rayon::prelude::*;

use super::tally::CELLS_AT_ONCE;
use super::{
    Cases, Contestant, Ending, Facts, Failure, Filled, Numbering, Pace, Scheduler,
    TIME_LIMITS_TOLERATED, case, confirm,
};
use crate::puzzles::Filter;

/// A program that has taken this long over a batch is given no more of it, so that a failure or a deadline is seen soon.
const TURN_TIME: Duration = Duration::from_millis(100);

pub(crate) struct Job<'a> {
    pub(crate) cases: &'a Cases,
    pub(crate) numbering: Numbering,
    pub(crate) slots: Range<u64>,
    pub(crate) contestants: &'a [Contestant],
    pub(crate) deadline: Option<Instant>,
    pub(crate) mode: RunMode,
    /// No number of time limits ends a program's turn.
    pub(crate) keep_going: bool,
    /// A program that cannot be run gets no more cases, and the job goes on.
    pub(crate) outlasts_faults: bool,
    /// Nobody is given a case that this refuses.
    pub(crate) only: Option<&'a (dyn Fn(&Puzzle) -> bool + Sync)>,
    /// A case that this refuses does not even appear among the results.
    pub(crate) filter: Option<&'a Filter>,
}

/// Some consecutive cases, and their outcomes.
#[derive(Default)]
pub(crate) struct Batch {
    cases: Vec<(u64, Facts, Option<Box<Puzzle>>)>,
    outcomes: Vec<Option<Outcome>>,
}

pub(crate) struct CaseResult<'a> {
    pub(crate) number: u64,
    pub(crate) facts: Facts,
    /// The puzzle, if anyone failed it.
    pub(crate) failed: Option<&'a Puzzle>,
    /// One for each contestant, or `None` if it was not run.
    pub(crate) outcomes: &'a [Option<Outcome>],
}

impl CaseResult<'_> {
    /// How the first contestant failed it, if it did.
    pub(crate) fn failure(&self) -> Option<Failure> {
        Failure::new(self.failed?, self.outcomes[0].as_ref()?)
    }

    /// What the first contestant spent on it.
    pub(crate) fn cpu_time(&self) -> Duration {
        self.outcomes[0].as_ref().map_or(Duration::ZERO, |outcome| {
            Duration::from_nanos(outcome.nanos)
        })
    }
}

impl Batch {
    #[inline]
    fn push(
        &mut self,
        number: u64,
        puzzle: &Puzzle,
        outcomes: impl Iterator<Item = Result<Option<Outcome>>>,
    ) -> Result<()> {
        let mut anyone_failed = false;
        for outcome in outcomes {
            let outcome = outcome?;
            anyone_failed |= outcome
                .as_ref()
                .is_some_and(|outcome| outcome.verdict != Verdict::Ok);
            self.outcomes.push(outcome);
        }
        let failed = if anyone_failed {
            Some(Box::new(confirm(puzzle)?))
        } else {
            None
        };
        self.cases.push((number, Facts::of(puzzle), failed));
        Ok(())
    }

    /// Adds the cases of a stretch, given each contestant's outcomes. One whose turn ended early was not run on the rest.
    pub(super) fn push_turns(
        &mut self,
        stretch: &[(u64, Puzzle)],
        turns: Vec<Vec<Option<Outcome>>>,
    ) -> Result<()> {
        let mut turns: Vec<_> = turns.into_iter().map(Vec::into_iter).collect();
        stretch.iter().try_for_each(|(number, puzzle)| {
            self.push(
                *number,
                puzzle,
                turns.iter_mut().map(|turn| Ok(turn.next().flatten())),
            )
        })
    }

    /// The number of the case at this place.
    pub(crate) fn number(&self, index: usize) -> Option<u64> {
        self.cases.get(index).map(|&(number, ..)| number)
    }

    pub(crate) fn has_failure(&self) -> bool {
        self.cases.iter().any(|(_, _, failed)| failed.is_some())
    }

    pub(crate) fn cases(&self) -> impl Iterator<Item = CaseResult<'_>> {
        let contestants = self
            .outcomes
            .len()
            .checked_div(self.cases.len())
            .unwrap_or(1);
        let results = self
            .cases
            .iter()
            .zip(self.outcomes.chunks(contestants.max(1)));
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
    pub(crate) fn new(cases: &'a Cases, contestants: &'a [Contestant]) -> Job<'a> {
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
            filter: None,
        }
    }

    /// For one contestant: gives `take` the number of each case in order, with its failure if it is one.
    pub(crate) fn run_each(
        &self,
        mut take: impl FnMut(u64, Option<Failure>) -> ControlFlow<()> + Send,
    ) -> Result<Ending> {
        self.run(|batch| {
            Ok(batch
                .cases()
                .try_for_each(|case| take(case.number, case.failure())))
        })
    }

    /// As `run_each`, but it stops after the first time limit, since each costs seconds.
    pub(crate) fn run_until_slow(
        &self,
        mut take: impl FnMut(u64, Option<Failure>) -> ControlFlow<()> + Send,
    ) -> Result<Ending> {
        self.run_each(|number, failure| {
            let is_slow = failure
                .as_ref()
                .is_some_and(|failure| failure.verdict == Verdict::TimeLimit);
            take(number, failure)?;
            if is_slow {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })
    }

    /// Gives `take` the finished cases in order.
    pub(crate) fn run(
        &self,
        take: impl FnMut(&Batch) -> Result<ControlFlow<()>> + Send,
    ) -> Result<Ending> {
        let cancel = &AtomicBool::new(false);
        let has_batch_program = self
            .contestants
            .iter()
            .any(|each| each.mode() == Mode::Batch);
        let pace = match self
            .contestants
            .iter()
            .filter_map(Contestant::program)
            .count()
        {
            0 => Pace::Solvers,
            1..=PROGRAMS_KEPT_WARM if has_batch_program => Pace::Starts,
            1..=PROGRAMS_KEPT_WARM => Pace::Programs,
            _ => Pace::Stretches,
        };
        let new_worker = || {
            let mut cases = self.cases.clone();
            move |slots, batch: &mut Batch| {
                batch.cases.clear();
                batch.outcomes.clear();
                match pace {
                    Pace::Solvers => self.fill(&mut cases, slots, batch),
                    _ => self.fill_by_turns(pace, &mut cases, slots, batch, cancel),
                }
            }
        };
        Scheduler {
            slots: self.slots.clone(),
            deadline: self.deadline,
            pace,
            cancel,
        }
        .run(new_worker, take)
    }

    /// Solvers in Rust all take each puzzle as soon as it is made, so that it need not be copied.
    fn fill(&self, cases: &mut Cases, slots: Range<u64>, batch: &mut Batch) -> Result<Filled> {
        for slot in slots {
            let Some(number) = self.numbering.number(slot) else {
                return Ok(Filled::RanOut);
            };
            let Some(puzzle) = cases.case(number) else {
                return Ok(Filled::RanOut);
            };
            if !self.includes(number, puzzle) {
                continue;
            }
            let outcome = |contestant: &Contestant| {
                self.gives(contestant, number, puzzle)
                    .then(|| contestant.run(puzzle))
                    .transpose()
            };
            batch.push(number, puzzle, self.contestants.iter().map(outcome))?;
        }
        Ok(Filled::All)
    }

    fn fill_by_turns(
        &self,
        pace: Pace,
        cases: &mut Cases,
        slots: Range<u64>,
        batch: &mut Batch,
        cancel: &AtomicBool,
    ) -> Result<Filled> {
        let mut stretch = Vec::new();
        let mut cells = 0;
        let mut has_run_out = false;
        let mut end = slots.start;
        while end < slots.end && cells < CELLS_AT_ONCE {
            let number = self.numbering.number(end);
            let Some((number, puzzle)) =
                number.and_then(|number| Some((number, cases.case(number)?)))
            else {
                has_run_out = true;
                break;
            };
            if self.includes(number, puzzle) {
                cells += puzzle.cells();
                stretch.push((number, puzzle.clone()));
            }
            end += 1;
        }
        let mut turns = Vec::new();
        if pace == Pace::Stretches {
            let turn = |contestant| self.whole_turn(contestant, &stretch, cancel);
            turns = self
                .contestants
                .par_iter()
                .with_max_len(1)
                .map(turn)
                .collect::<Result<_>>()?;
        } else {
            for contestant in self.contestants {
                // A batch program has done the work by the time of its first answer.
                let mut began = (contestant.mode() != Mode::Batch).then(Instant::now);
                let outcomes = self.turn(contestant, &stretch, cancel, |_| {
                    began.get_or_insert_with(Instant::now).elapsed() < TURN_TIME
                })?;
                if let Some(&(first_left, _)) = stretch.get(outcomes.len()) {
                    has_run_out = false;
                    end = self.numbering.slot(first_left);
                    stretch.truncate(outcomes.len());
                }
                turns.push(outcomes);
            }
        }
        batch.push_turns(&stretch, turns)?;
        Ok(if has_run_out {
            Filled::RanOut
        } else {
            Filled::UpTo(end)
        })
    }

    #[inline]
    fn includes(&self, number: u64, puzzle: &Puzzle) -> bool {
        self.filter
            .is_none_or(|filter| self.cases.is_lead(number) || filter.admits(puzzle))
    }

    #[inline]
    fn gives(&self, contestant: &Contestant, number: u64, puzzle: &Puzzle) -> bool {
        contestant.takes(number) && self.only.is_none_or(|only| only(puzzle))
    }

    /// One contestant's outcomes on a whole stretch. Where there are more threads than contestants, several share it.
    fn whole_turn(
        &self,
        contestant: &Contestant,
        stretch: &[(u64, Puzzle)],
        cancel: &AtomicBool,
    ) -> Result<Vec<Option<Outcome>>> {
        let threads = rayon::current_num_threads().div_ceil(self.contestants.len());
        let run_share = |share: &[(u64, Puzzle)]| {
            let mut time_limits = 0;
            // The tally retires it at the last time limit that is tolerated, and would not count any later case.
            let mut outcomes = self.turn(contestant, share, cancel, |outcome| {
                time_limits += u64::from(outcome.verdict == Verdict::TimeLimit);
                self.keep_going || time_limits < TIME_LIMITS_TOLERATED
            })?;
            outcomes.resize(share.len(), None);
            anyhow::Ok(outcomes)
        };
        let length = stretch.len().div_ceil(threads).max(1);
        let shares: Vec<_> = stretch
            .par_chunks(length)
            .map(run_share)
            .collect::<Result<_>>()?;
        Ok(shares.concat())
    }

    /// One contestant's outcomes on some numbered puzzles, up to the one after which `goes_on` says no.
    fn turn(
        &self,
        contestant: &Contestant,
        stretch: &[(u64, Puzzle)],
        cancel: &AtomicBool,
        mut goes_on: impl FnMut(&Outcome) -> bool,
    ) -> Result<Vec<Option<Outcome>>> {
        let given: Vec<usize> = (0..stretch.len())
            .filter(|&at| self.gives(contestant, stretch[at].0, &stretch[at].1))
            .collect();
        let mut outcomes = vec![None; stretch.len()];
        let mut left = given.iter();
        let mut end = stretch.len();
        let Some(program) = contestant.program() else {
            for &at in left {
                outcomes[at] = Some(contestant.run(&stretch[at].1)?);
            }
            return Ok(outcomes);
        };
        if given.is_empty() {
            return Ok(outcomes);
        }
        let cases: Vec<_> = given.iter().map(|&at| case(&stretch[at].1)).collect();
        let ran = program.run_each(&cases, self.mode, cancel, &mut |outcome| {
            let Some(&at) = left.next() else {
                return ControlFlow::Break(());
            };
            if goes_on(outcomes[at].insert(outcome)) {
                return ControlFlow::Continue(());
            }
            end = at + 1;
            ControlFlow::Break(())
        });
        match (ran, left.next()) {
            (Err(error), Some(&at)) if self.outlasts_faults => {
                contestant.leave_out_from(stretch[at].0, error.downcast::<SetupFault>()?.0)
            }
            (ran, _) => ran?,
        }
        outcomes.truncate(end);
        Ok(outcomes)
    }
}

#[cfg(test)]
mod tests {
    use std::slice;
    use std::sync::{Arc, Mutex};

    use pipefuzz_generator::{Grid, validate};
    use pipefuzz_runner::exec::fake::printing;
    use pipefuzz_runner::exec::{End, Run, Way};
    use pipefuzz_runner::program::Program;

    use super::*;

    /// Runs straight pipes of these widths. Returns the verdicts, and the widths that were spawned.
    fn turn_on(widths: &[usize], respond: fn(usize) -> Run) -> (Vec<Option<Verdict>>, Vec<usize>) {
        let order = Arc::new(Mutex::new(Vec::new()));
        let shared = Arc::clone(&order);
        let contestant = Contestant::from_program(Program::fake(move |input: &str, way| {
            let width = input.lines().last().unwrap().len();
            if way == Way::Spawned {
                shared.lock().unwrap().push(width);
            }
            Some(respond(width))
        }));
        let pipe = |&width: &usize| format!("1 {width}\nM-.{}Z\n", "-".repeat(width - 4));
        let puzzles = widths
            .iter()
            .map(pipe)
            .map(|text| validate(Grid::read(text.as_bytes()).unwrap()).unwrap());
        let stretch: Vec<_> = (0..).zip(puzzles).collect();
        let cases = Cases::Listed([].into());
        let one_thread = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap();
        let job = Job::new(&cases, slice::from_ref(&contestant));
        let outcomes = one_thread
            .install(|| job.whole_turn(&contestant, &stretch, &AtomicBool::new(false)))
            .unwrap();
        let order = order.lock().unwrap().clone();
        (
            outcomes
                .into_iter()
                .map(|outcome| Some(outcome?.verdict))
                .collect(),
            order,
        )
    }

    #[test]
    fn each_outcome_keeps_its_place() {
        let (verdicts, _) = turn_on(&[5, 6, 9, 8, 7], |width| {
            printing(if width == 9 { "1 1 +" } else { "1 3 -" })
        });
        assert_eq!(
            verdicts,
            [
                Verdict::Ok,
                Verdict::Ok,
                Verdict::WrongAnswer,
                Verdict::Ok,
                Verdict::Ok
            ]
            .map(Some)
        );
    }

    #[test]
    fn a_turn_ends_at_the_last_time_limit_that_counts() {
        let widths: Vec<usize> = (5..30).collect();
        let (verdicts, spawned) = turn_on(&widths, |_| Run {
            end: End::CpuTime,
            ..printing("")
        });
        let counted = TIME_LIMITS_TOLERATED as usize;
        assert_eq!(verdicts[..counted], vec![Some(Verdict::TimeLimit); counted]);
        assert_eq!(
            (verdicts.len(), verdicts.iter().flatten().count(), spawned),
            (25, counted, widths[..counted].to_vec())
        );
    }
}
