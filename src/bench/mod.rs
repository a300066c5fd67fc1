//! The work of `bench`: timing solvers on the same puzzles, in turns, over growing sizes.

mod baseline;
mod boards;
mod estimate;
mod stopwatch;

use std::ops::ControlFlow;
use std::slice;
use std::time::{Duration, Instant};

use anyhow::Result;
pub(crate) use baseline::{Baseline, Change, FILES, Judgement, files};
pub(crate) use boards::{Plan, USUAL_SHAPES};
pub(crate) use estimate::{Estimate, Ratio};
use pipefuzz_common::interrupt;
use pipefuzz_common::outcome::{Mode, SetupFault, Verdict};
use pipefuzz_common::progress::Progress;
use pipefuzz_generator::{JUDGE_SIDE, Profile, Shape};
use stopwatch::{Lap, Stopwatch};

use crate::campaign::{Cases, Contestant, Failure, Job};
use crate::puzzles::required::required;

/// Each solver meets each board in every round, so that a busy moment falls on all alike.
const ROUNDS: u32 = 30;
/// Every board gets this many rounds, however long it takes.
const FEWEST_ROUNDS: usize = 3;
const MOST_LAPS_IN_A_ROUND: usize = 25;
/// A first lap is left out, unless it is so long that a cold start does not show in it.
const LONG_LAP: Duration = Duration::from_millis(200);

pub(crate) trait BenchProgress: Progress {
    fn rounds_done(&self, done: u32, all: u32);
}

pub(crate) struct Results {
    pub(crate) seed: u64,
    pub(crate) solvers: Vec<SolverTimes>,
    /// The nanoseconds that a fixed piece of work took meanwhile, which tell how fast the machine was.
    pub(crate) reference_ns: f64,
}

pub(crate) struct SolverTimes {
    pub(crate) name: String,
    pub(crate) mode: Mode,
    /// One for each shape, unless it could not be run.
    pub(crate) curves: Vec<Curve>,
    /// The smallest puzzle that it failed within the task's own sizes.
    pub(crate) failure: Option<Failure>,
    pub(crate) compile_error: Option<String>,
    /// Why the machine or the set-up kept it from running.
    pub(crate) fault: Option<String>,
    /// It says why it stopped running warm or in batches.
    pub(crate) fallback_note: Option<String>,
}

pub(crate) struct Curve {
    pub(crate) shape: Shape,
    /// From small to large. Only the last can be a failure.
    pub(crate) points: Vec<Point>,
}

pub(crate) struct Point {
    pub(crate) side: usize,
    pub(crate) steps: usize,
    pub(crate) cases: u64,
    pub(crate) verdict: Verdict,
    /// For one puzzle, without starting up. A failure has none.
    pub(crate) time: Option<Estimate>,
    pub(crate) startup_ns: f64,
}

impl Curve {
    /// The sides that it passed, each with its time.
    pub(crate) fn times(&self) -> Vec<(usize, Estimate)> {
        self.points
            .iter()
            .filter_map(|point| Some((point.side, point.time?)))
            .collect()
    }

    pub(crate) fn time_at(&self, side: usize) -> Option<Estimate> {
        self.points.iter().find(|point| point.side == side)?.time
    }

    pub(crate) fn largest_side(&self) -> Option<usize> {
        self.times().last().map(|&(side, _)| side)
    }

    pub(crate) fn exponent(&self) -> Option<f64> {
        estimate::exponent(&self.times())
    }

    pub(crate) fn failed_point(&self) -> Option<&Point> {
        self.points
            .last()
            .filter(|point| point.verdict != Verdict::Ok)
    }
}

impl SolverTimes {
    pub(crate) fn is_wrong(&self) -> bool {
        self.failure.is_some() || self.compile_error.is_some()
    }
}

/// What one solver has shown on one board so far.
#[derive(Default)]
struct Series {
    stopwatch: Stopwatch,
    is_warm: bool,
    /// The median of each round.
    times: Vec<f64>,
    startups: Vec<f64>,
    cases: u64,
    spent: Duration,
    failure: Option<Failure>,
}

struct Entrant<'a> {
    contestant: &'a Contestant,
    /// The mode in which its series were timed.
    mode: Mode,
    /// By shape and then by side.
    series: Vec<Vec<Series>>,
    failure: Option<Failure>,
    fault: Option<String>,
}

/// `time` is for each solver. `limit` is what a built-in solver may take for one puzzle.
pub(crate) fn run(
    plan: &Plan,
    contestants: &[Contestant],
    time: Duration,
    limit: Duration,
    progress: &impl BenchProgress,
) -> Result<Results> {
    let mut entrants = Vec::new();
    for contestant in contestants {
        progress.step(&format!("Checking the answers of {}", contestant.name()));
        if let Some(program) = contestant.program().filter(|program| program.is_native()) {
            // An executable pays for each page that it touches first. In place, the same code would not.
            program.stop_running_in_place();
        }
        let mut entrant = Entrant::new(contestant, plan);
        entrant.attempt(Entrant::run_required)?;
        entrants.push(entrant);
    }
    let boards: usize = plan.shapes.iter().map(|(_, boards)| boards.len()).sum();
    let share = time / boards as u32;
    let mut references = Vec::new();
    for round in 1..=ROUNDS {
        progress.rounds_done(round - 1, ROUNDS);
        for (shape, (_, boards)) in plan.shapes.iter().enumerate() {
            references.push(stopwatch::reference_ns());
            for side in 0..boards.len() {
                for entrant in &mut entrants {
                    let allowed = share * round / ROUNDS;
                    entrant.attempt(|entrant| {
                        entrant.take_turn(plan, (shape, side), allowed, limit)
                    })?;
                }
            }
        }
    }
    Ok(Results {
        seed: plan.seed,
        solvers: entrants
            .into_iter()
            .map(|entrant| entrant.finish(plan))
            .collect(),
        reference_ns: Estimate::of(&references).median,
    })
}

impl<'a> Entrant<'a> {
    fn new(contestant: &'a Contestant, plan: &Plan) -> Entrant<'a> {
        let mut series = Vec::new();
        for (_, boards) in &plan.shapes {
            series.push(boards.iter().map(|_| Series::default()).collect());
        }
        Entrant {
            contestant,
            mode: contestant.mode(),
            series,
            failure: None,
            fault: None,
        }
    }

    /// Does the work, unless it cannot be run. That ends nobody else's turn.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        interrupt::check()?;
        if self.fault.is_none()
            && self.contestant.compile_error().is_none()
            && let Err(error) = work(self)
        {
            self.fault = Some(error.downcast::<SetupFault>()?.0);
        }
        Ok(())
    }

    fn run_required(&mut self) -> Result<()> {
        let cases = Cases::Listed(required(Profile::Statement));
        Job::new(&cases, slice::from_ref(self.contestant)).run_each(|_, failure| {
            self.failure = failure;
            if self.failure.is_some() {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        })?;
        // Timing takes one process at a time.
        self.contestant.stop_processes();
        self.mode = self.contestant.mode();
        Ok(())
    }

    /// Runs laps on one board, until it has had the `allowed` time there.
    fn take_turn(
        &mut self,
        plan: &Plan,
        (shape, side): (usize, usize),
        allowed: Duration,
        limit: Duration,
    ) -> Result<()> {
        if self.series[shape][..=side]
            .iter()
            .any(|series| series.failure.is_some())
        {
            return Ok(());
        }
        let board = &plan.shapes[shape].1[side];
        let series = &mut self.series[shape][side];
        let mut times = Vec::new();
        let mut startups = Vec::new();
        let is_due = series.times.len() < FEWEST_ROUNDS;
        while (series.spent < allowed && times.len() < MOST_LAPS_IN_A_ROUND)
            || (is_due && times.is_empty())
        {
            let began = Instant::now();
            let lap = series
                .stopwatch
                .lap(self.contestant, board, &plan.tiny, limit)?;
            series.spent += began.elapsed();
            match lap {
                Lap::Failed(failure) => {
                    series.cases += 1;
                    series.failure = Some(*failure);
                    return Ok(());
                }
                Lap::Void => break,
                Lap::Timed {
                    cases,
                    nanos,
                    startup_nanos,
                } => {
                    if series.is_warm || began.elapsed() > LONG_LAP {
                        series.cases += cases;
                        times.push(nanos - startup_nanos);
                        startups.push(startup_nanos);
                    }
                    series.is_warm = true;
                }
            }
        }
        if !times.is_empty() {
            series.times.push(Estimate::median(&times));
            series.startups.push(Estimate::median(&startups));
        }
        self.forget_other_modes();
        Ok(())
    }

    /// Times that were taken in two ways cannot be pooled.
    fn forget_other_modes(&mut self) {
        if self.mode != self.contestant.mode() {
            self.mode = self.contestant.mode();
            for series in self.series.iter_mut().flatten() {
                *series = Series {
                    failure: series.failure.take(),
                    ..Series::default()
                };
            }
        }
    }

    fn finish(self, plan: &Plan) -> SolverTimes {
        let mut failures = Vec::from_iter(self.failure);
        let mut curves = Vec::new();
        let compile_error = self.contestant.compile_error().map(String::from);
        let was_run = self.fault.is_none() && compile_error.is_none();
        for ((shape, boards), all) in plan.shapes.iter().zip(self.series).filter(|_| was_run) {
            let mut points = Vec::new();
            for (board, series) in boards.iter().zip(all) {
                let is_timed = series.failure.is_none() && !series.times.is_empty();
                points.push(Point {
                    side: board.side,
                    steps: board.steps(),
                    cases: series.cases,
                    verdict: series
                        .failure
                        .as_ref()
                        .map_or(Verdict::Ok, |failure| failure.verdict),
                    time: is_timed.then(|| Estimate::of(&series.times)),
                    startup_ns: Estimate::median(&series.startups),
                });
                if let Some(failure) = series.failure {
                    failures.extend((board.side <= JUDGE_SIDE).then_some(failure));
                    break;
                }
            }
            curves.push(Curve {
                shape: *shape,
                points,
            });
        }
        SolverTimes {
            name: self.contestant.name().into(),
            mode: self.mode,
            curves,
            failure: failures.into_iter().min_by_key(Failure::size),
            compile_error,
            fault: self.fault,
            fallback_note: self
                .contestant
                .program()
                .and_then(|program| program.fallback_note()),
        }
    }
}
