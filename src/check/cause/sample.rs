//! A wrong program's passes and failures, which its causes are learnt from.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{CaseRng, Enumerator, Puzzle};

use super::symptom::CELLS_OF_A_LOOP;
use super::trials::{Spent, TIME_LIMITS_IF_SLOW, Trials, is_time_limit};
use super::trigger::{Bits, Table};
use crate::campaign::{Contestant, Failure};
use crate::check::floor::{ALL_UP_TO_CELLS, random_puzzles};
use crate::check::hurry::SHORT_LIMIT;
use crate::files::{digest, one_line};
use crate::puzzles::required::required_within;
use crate::puzzles::variation::vary;
use crate::puzzles::{Bounds, PerBounds};

/// Every program gets this many puzzles. The number is then doubled, up to its `Allowance`.
const FEWEST: usize = 165;
/// The puzzles are dealt out with this stride, so that each start of the list has some of every kind.
const STRIDE: usize = 15;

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
    bounds: Bounds,
    pub(super) common: Arc<Common>,
    /// For each fixed puzzle, how the program failed it, if it did. The failures that were found near those follow.
    pub(super) failures: Vec<Option<Failure>>,
    /// The fixed puzzles that it was given.
    pub(super) run: Bits,
    hurried: Trials<'a>,
    /// It has these if it ran out of time on a small board.
    looping: Option<Trials<'a>>,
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

impl<'a> Sample<'a> {
    pub(super) fn draw(contestant: &'a Contestant, bounds: Bounds) -> Result<Sample<'a>> {
        let common = Common::of(bounds)?;
        let allowance = Allowance::of(contestant);
        let count = allowance.puzzles.min(common.puzzles.len());
        let hurried = Trials::under_short_limit(contestant)?;

        let mut failures = Vec::new();
        let mut cpu_time = Duration::ZERO;
        let mut slowest = None;
        let mut time_limits = 0;
        let mut settled = FEWEST;
        hurried.run_each(&common.puzzles[..count], |failure, took| {
            match failure.as_ref().map(|failure| failure.verdict) {
                Some(Verdict::TimeLimit) => time_limits += 1,
                // A run that is stopped for its memory is never timed.
                Some(Verdict::MemoryLimit) => cpu_time += SHORT_LIMIT,
                _ => slowest = slowest.max(Some(took)),
            }
            cpu_time += took;
            failures.push(failure);
            if failures.len() == 2 * settled {
                settled *= 2;
            }
            // Until one run has ended, its usual time is not known.
            let most_time_limits = slowest.map_or(TIME_LIMITS_IF_SLOW, |_| 1);
            time_limits < most_time_limits
                && (failures.len() != settled || cpu_time < allowance.cpu_time)
        })?;
        let mut run = vec![true; failures.len()];
        let untried = failures.len()..count;
        run.resize(common.puzzles.len(), false);
        failures.resize(common.puzzles.len(), None);

        let mut looping = None;
        if time_limits > 0 {
            let mut trials = Trials::stopping_loops(contestant, slowest)?;
            let mut spent = Spent::default();
            let is_small = |puzzle: &Puzzle| puzzle.cells() <= CELLS_OF_A_LOOP;
            let (small, large): (Vec<usize>, Vec<usize>) =
                untried.partition(|&at| is_small(&common.puzzles[at]));
            let mut loops = false;
            // A program that never times out on a small board may only be slow, and gets no more large ones.
            for positions in [small, large] {
                let puzzles =
                    Vec::from_iter(positions.iter().map(|&at| common.puzzles[at].clone()));
                for (at, failure) in positions
                    .into_iter()
                    .zip(trials.outcomes(&puzzles, &mut spent)?)
                {
                    run[at] = true;
                    failures[at] = failure;
                }
                let mut all = common.puzzles.iter().zip(&failures);
                loops = all.any(|(puzzle, failure)| is_small(puzzle) && is_time_limit(failure));
                if !loops {
                    break;
                }
            }
            looping = loops.then_some(trials);
        }
        let run = Bits::of(run.into_iter());
        log::debug!(
            "{} ran {} puzzles of the sample",
            contestant.name(),
            run.count()
        );
        Ok(Sample {
            bounds: bounds.small(),
            common,
            failures,
            run,
            hurried,
            looping,
        })
    }

    pub(super) fn loops(&self) -> bool {
        self.looping.is_some()
    }

    /// For single runs in which a time limit only means that the puzzle is of no use.
    pub(super) fn hurried(&self) -> &Contestant {
        self.hurried.contestant()
    }

    /// The outcomes of the first of some further puzzles.
    pub(super) fn run_more(
        &mut self,
        puzzles: &[Puzzle],
        spent: &mut Spent,
    ) -> Result<Vec<Option<Failure>>> {
        let trials = self.looping.as_mut().unwrap_or(&mut self.hurried);
        trials.outcomes(puzzles, spent)
    }

    /// The puzzles that it has failed so far.
    pub(super) fn failed(&self) -> impl Iterator<Item = &Puzzle> {
        self.failures
            .iter()
            .flatten()
            .map(|failure| &failure.puzzle)
    }

    /// A few failures share much by chance. So this walks from the `known` ones by small changes, through puzzles that
    /// `keep` allows, and adds each step that fails too.
    pub(super) fn add_nearby_failures(
        &mut self,
        mut known: Vec<Puzzle>,
        keep: impl Fn(&Puzzle) -> bool,
    ) -> Result<()> {
        known.retain(|puzzle| self.bounds.admits(puzzle));
        if known.is_empty() || known.len() >= FEW_FAILURES {
            return Ok(());
        }
        let mut walks: Vec<Puzzle> = known
            .iter()
            .cycle()
            .take(WALKS.max(known.len()))
            .cloned()
            .collect();
        let mut seen: HashSet<Puzzle> = self.failed().cloned().chain(known).collect();
        let mut spent = Spent::default();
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
                        .filter(|other| {
                            self.bounds.admits(other) && keep(other) && seen.insert(other.clone())
                        })
                        .take(TRIES_PER_STEP),
                );
                owners.resize(tries.len(), walk);
            }
            let mut steps = vec![None; walks.len()];
            for (walk, failure) in owners.into_iter().zip(self.run_more(&tries, &mut spent)?) {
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
