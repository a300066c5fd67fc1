//! A wrong program's passes and failures, which its causes are learnt from.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::slice;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{CaseRng, Enumerator, Puzzle};
use pipefuzz_runner::program::RunMode;

use super::symptom::CELLS_OF_A_LOOP;
use super::trigger::{Bits, Table};
use crate::campaign::{Cases, Contestant, Failure, Job};
use crate::check::floor::{ALL_UP_TO_CELLS, random_puzzles};
use crate::check::hurry::{SHORT_LIMIT, hurried};
use crate::files::{digest, one_line};
use crate::puzzles::required::required_within;
use crate::puzzles::variation::vary;
use crate::puzzles::{Bounds, PerBounds};

/// Every program gets this many puzzles. The number is then doubled, up to its `Allowance`.
const FEWEST: usize = 165;
/// The puzzles are dealt out with this stride, so that each start of the list has some of every kind.
const STRIDE: usize = 15;

/// After a time limit, the limit becomes this many times the program's slowest pass, but no less than the next constant.
const USUAL_TIMES: u32 = 4;
const SHORTEST_LIMIT: Duration = Duration::from_millis(20);
/// How many time limits are waited for. Each costs a start of the program's runtime too, if it has one.
const NATIVE_TIME_LIMITS: usize = 64;
const OTHER_TIME_LIMITS: usize = 24;
/// On large boards a short limit says little, so few are waited for.
const TIME_LIMITS_IF_SLOW: usize = 3;

/// With fewer failures than this, more are sought near the known ones.
const FEW_FAILURES: usize = 60;
const WALKS: usize = 16;
const TRIES_PER_STEP: usize = 4;
const DRAWS_PER_TRY: usize = 25;
/// A change to a long route costs as much as one to a short route for each this many steps.
const STEPS_PER_COST: usize = 60;

/// The fixed puzzles, and which terms hold for each.
pub(crate) struct Common {
    pub(crate) puzzles: Arc<[Puzzle]>,
    /// It tells whether saved positions are positions in this list.
    pub(crate) digest: String,
    table: Table,
}

/// The fixed puzzles that a program failed.
#[derive(Clone, Default)]
pub(crate) struct FailedPuzzles {
    /// The digest of their list.
    pub(crate) list: String,
    pub(crate) positions: Vec<usize>,
}

pub(super) struct Sample<'a> {
    contestant: &'a Contestant,
    bounds: Bounds,
    pub(super) common: Arc<Common>,
    /// For each fixed puzzle, how the program failed it, if it did. The failures that were found near those follow.
    pub(super) failures: Vec<Option<Failure>>,
    /// The fixed puzzles that it was given.
    pub(super) run: Bits,
    /// It ran out of time on a small board.
    pub(super) loops: bool,
    time_limits_left: usize,
    /// The program under a short time limit.
    hurried: Option<Contestant>,
}

/// How a program is run sets the size of its sample, and not the clock, so that its causes are the same under any load.
struct Allowance {
    puzzles: usize,
    /// A program that has used this much gets no further doubling. Few come near it.
    cpu_time: Duration,
}

impl Allowance {
    fn of(contestant: &Contestant) -> Allowance {
        let spawned = |puzzles| Allowance {
            puzzles,
            cpu_time: Duration::from_secs(10),
        };
        match contestant.program().filter(|program| !program.has_host()) {
            None => Allowance {
                puzzles: usize::MAX,
                cpu_time: Duration::from_millis(1500),
            },
            Some(program) if program.is_native() => spawned(8 * FEWEST),
            Some(_) => spawned(2 * FEWEST),
        }
    }
}

impl Common {
    pub(crate) fn of(bounds: Bounds) -> Result<Arc<Common>> {
        static MADE: PerBounds<Arc<Common>> = PerBounds::new();
        MADE.get(bounds.small(), Common::make)
    }

    fn make(bounds: Bounds) -> Result<Arc<Common>> {
        let mut all = Enumerator::new(bounds.options(0))?;
        let smallest = (0..).map_while(|case| {
            all.case(case)
                .filter(|puzzle| puzzle.cells() <= ALL_UP_TO_CELLS)
                .cloned()
        });
        let rest: Vec<Puzzle> = smallest
            .filter(|puzzle| bounds.admits(puzzle))
            .chain(random_puzzles(bounds)?.iter().cloned())
            .collect();
        let dealt = (0..STRIDE).flat_map(|first| rest.iter().skip(first).step_by(STRIDE));
        let puzzles: Arc<[Puzzle]> = required_within(bounds)
            .iter()
            .chain(dealt)
            .cloned()
            .collect();
        Ok(Arc::new(Common {
            table: Table::of(&puzzles),
            digest: digest(puzzles.iter().map(one_line)),
            puzzles,
        }))
    }
}

fn is_time_limit(failure: &Option<Failure>) -> bool {
    failure
        .as_ref()
        .is_some_and(|failure| failure.verdict == Verdict::TimeLimit)
}

impl<'a> Sample<'a> {
    pub(super) fn draw(contestant: &'a Contestant, bounds: Bounds) -> Result<Sample<'a>> {
        let common = Common::of(bounds)?;
        let allowance = Allowance::of(contestant);
        let count = allowance.puzzles.min(common.puzzles.len());
        let mut sample = Sample {
            contestant,
            bounds: bounds.small(),
            common: Arc::clone(&common),
            failures: Vec::new(),
            run: Bits::default(),
            loops: false,
            time_limits_left: TIME_LIMITS_IF_SLOW,
            hurried: hurried(contestant, SHORT_LIMIT)?,
        };

        let mut failures = Vec::new();
        let mut cpu_time = Duration::ZERO;
        let mut slowest_pass = Duration::ZERO;
        let mut settled = FEWEST;
        sample.run_each(&common.puzzles[..count], |failure, took| {
            match failure.as_ref().map(|failure| failure.verdict) {
                None => slowest_pass = slowest_pass.max(took),
                // A run that is stopped for its memory is never timed.
                Some(Verdict::MemoryLimit) => cpu_time += SHORT_LIMIT,
                Some(_) => {}
            }
            cpu_time += took;
            let has_timed_out = is_time_limit(&failure);
            failures.push(failure);
            if failures.len() == 2 * settled {
                settled *= 2;
            }
            !has_timed_out && (failures.len() != settled || cpu_time < allowance.cpu_time)
        })?;
        let mut run = vec![true; failures.len()];
        let has_timed_out = failures.last().is_some_and(is_time_limit);
        failures.resize(common.puzzles.len(), None);

        if has_timed_out {
            // With no pass yet, its usual time is not known.
            if !slowest_pass.is_zero() {
                sample.hurried =
                    hurried(contestant, SHORTEST_LIMIT.max(USUAL_TIMES * slowest_pass))?;
            }
            let small: Vec<usize> = (run.len()..count)
                .filter(|&at| common.puzzles[at].cells() <= CELLS_OF_A_LOOP)
                .collect();
            let puzzles: Vec<Puzzle> = small.iter().map(|&at| common.puzzles[at].clone()).collect();
            sample.time_limits_left = sample.time_limits_for_a_loop();
            run.resize(count, false);
            for (at, failure) in small.into_iter().zip(sample.run_until_impatient(&puzzles)?) {
                run[at] = true;
                failures[at] = failure;
            }
            sample.loops = failures.iter().flatten().any(|failure| {
                failure.verdict == Verdict::TimeLimit && failure.puzzle.cells() <= CELLS_OF_A_LOOP
            });
            if !sample.loops {
                sample.hurried = hurried(contestant, SHORT_LIMIT)?;
                sample.time_limits_left = TIME_LIMITS_IF_SLOW;
            }
        }
        sample.run = Bits::of(run.into_iter());
        sample.failures = failures;
        log::debug!(
            "{} ran {} puzzles of the sample",
            contestant.name(),
            sample.run.count()
        );
        Ok(sample)
    }

    fn time_limits_for_a_loop(&self) -> usize {
        if self
            .contestant
            .program()
            .is_some_and(|program| program.is_native())
        {
            NATIVE_TIME_LIMITS
        } else {
            OTHER_TIME_LIMITS
        }
    }

    /// For runs in which a time limit only means that the puzzle is of no use.
    pub(super) fn hurried(&self) -> &Contestant {
        self.hurried.as_ref().unwrap_or(self.contestant)
    }

    /// Gives `goes_on` the failure and the CPU time of each puzzle in turn.
    fn run_each(
        &self,
        puzzles: &[Puzzle],
        mut goes_on: impl FnMut(Option<Failure>, Duration) -> bool + Send,
    ) -> Result<()> {
        let cases = Cases::Listed(puzzles.into());
        let job = Job {
            mode: RunMode::Unconfirmed,
            keep_going: true,
            ..Job::new(&cases, slice::from_ref(self.hurried()))
        };
        job.run(|batch| {
            for case in batch.cases() {
                if !goes_on(case.failure(), case.cpu_time()) {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(())
    }

    /// The outcomes of the first of these puzzles, up to that many time limits.
    fn outcomes(&self, puzzles: &[Puzzle], mut time_limits: usize) -> Result<Vec<Option<Failure>>> {
        let mut outcomes = Vec::new();
        if time_limits > 0 {
            self.run_each(puzzles, |failure, _| {
                time_limits -= usize::from(is_time_limit(&failure));
                outcomes.push(failure);
                time_limits > 0
            })?;
        }
        Ok(outcomes)
    }

    /// As `outcomes`, out of the time limits that the sample has left.
    fn run_until_impatient(&mut self, puzzles: &[Puzzle]) -> Result<Vec<Option<Failure>>> {
        let outcomes = self.outcomes(puzzles, self.time_limits_left)?;
        self.time_limits_left -= outcomes
            .iter()
            .filter(|failure| is_time_limit(failure))
            .count();
        Ok(outcomes)
    }

    /// The outcomes of the first of some further puzzles, with a new allowance of time limits.
    pub(super) fn run_more(&self, puzzles: &[Puzzle]) -> Result<Vec<Option<Failure>>> {
        self.outcomes(
            puzzles,
            if self.loops {
                self.time_limits_for_a_loop() / 2
            } else {
                TIME_LIMITS_IF_SLOW
            },
        )
    }

    /// A few failures share much by chance. So this walks from them by small changes, and keeps each step that fails too.
    /// `found` is the start if the fixed puzzles have no failure.
    pub(super) fn add_nearby_failures(&mut self, found: &Failure) -> Result<()> {
        let mut known: Vec<Puzzle> = self
            .failures
            .iter()
            .flatten()
            .map(|failure| failure.puzzle.clone())
            .collect();
        if known.is_empty() && self.bounds.admits(&found.puzzle) {
            known.push(found.puzzle.clone());
        }
        if known.is_empty() || known.len() >= FEW_FAILURES {
            return Ok(());
        }
        let mut walks: Vec<Puzzle> = known
            .iter()
            .cycle()
            .take(WALKS.max(known.len()))
            .cloned()
            .collect();
        let mut seen: HashSet<Puzzle> = known.into_iter().collect();
        let mut rng = CaseRng::new(0, 0);
        let cost: usize = walks
            .iter()
            .map(|puzzle| 1 + puzzle.steps() / STEPS_PER_COST)
            .sum();
        for _ in 0..self.run.count() / (cost * TRIES_PER_STEP) {
            let mut owners = Vec::new();
            let mut tries = Vec::new();
            for (walk, puzzle) in walks.iter().enumerate() {
                let varied =
                    (0..TRIES_PER_STEP * DRAWS_PER_TRY).filter_map(|_| vary(puzzle, &mut rng));
                tries.extend(
                    varied
                        .filter(|other| self.bounds.admits(other) && seen.insert(other.clone()))
                        .take(TRIES_PER_STEP),
                );
                owners.resize(tries.len(), walk);
            }
            let mut steps = vec![None; walks.len()];
            for (walk, failure) in owners.into_iter().zip(self.run_until_impatient(&tries)?) {
                steps[walk] = steps[walk].take().or(failure);
            }
            for (puzzle, step) in walks.iter_mut().zip(steps) {
                if let Some(failure) = step {
                    puzzle.clone_from(&failure.puzzle);
                    self.failures.push(Some(failure));
                }
            }
        }
        Ok(())
    }

    /// The terms of each puzzle that `failures` speaks of.
    pub(super) fn table(&self) -> Table {
        let nearby = self.failures[self.common.puzzles.len()..].iter().flatten();
        let nearby: Vec<Puzzle> = nearby.map(|failure| failure.puzzle.clone()).collect();
        self.common.table.followed_by(&Table::of(&nearby))
    }

    pub(super) fn failed_puzzles(&self) -> FailedPuzzles {
        let positions = (0..self.common.puzzles.len()).filter(|&at| self.failures[at].is_some());
        FailedPuzzles {
            list: self.common.digest.clone(),
            positions: positions.collect(),
        }
    }
}
