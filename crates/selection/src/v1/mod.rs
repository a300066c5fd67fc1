//! Selection 1, a frozen recipe: its pool, features, weights and faulty solvers are all in this folder.
//!
//! Users have published the sets that it gives, so nothing here may change. A better choice is a new selection.

mod coverage;
mod feature;
mod pool;

use anyhow::Result;
pub(super) use coverage::features;
pub use coverage::{beside, side_toward};
pub use feature::Feature;
use feature::Subject;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Profile, Puzzle};

use super::set_cover::{Gains, best_first};
use super::{Bounds, Goal, GoalCounts, Test};
use crate::solvers::{self, Builtin, run_solver};

const POOL_SIZE: u64 = 32_000;

/// The solvers that guide the choice. One that is added to pipefuzz later does not.
const FAULTY: &str = "first-to-reach-z ignores-cities empty-beside-city steps-into-z counts-cities \
    leaves-by-any-block never-plus crossing-once plus-if-surrounded any-block-opens corner-typo bounds-24 \
    square-bounds skips-border wraps-at-edge one-digit step-limit queue-625 recursion-1000";

/// A faulty solver should fail on this many tests.
const KILLS_WANTED: u64 = 3;
/// The weights of a faulty solver's first failed test, of the next ones that are wanted, and of any more.
const KILL_WEIGHTS: [u64; 3] = [1000, 100, 10];
/// Weights are scaled up so that dividing them keeps their order. The largest sum still fits in 64 bits.
const NEW_GOAL_SCALE: u64 = 1 << 44;
/// A repeat is worth about a thousandth of a new goal, so that repeats only break ties until all is covered.
const REPEAT_SCALE: u64 = NEW_GOAL_SCALE / 1024;

pub(super) fn faulty_solvers(profile: Profile) -> Vec<Builtin> {
    let is_listed = |solver: &Builtin| FAULTY.split(' ').any(|name| solver.name.strip_prefix("faulty/") == Some(name));
    solvers::wrong_on(profile).filter(is_listed).collect()
}

/// The puzzles that a set is chosen from.
pub struct Pool(Vec<Test>);

impl Pool {
    /// With `coverage_only`, no faulty solver guides the choice.
    pub fn new(seed: u64, profile: Profile, coverage_only: bool) -> Result<Pool> {
        let faulty = if coverage_only { Vec::new() } else { faulty_solvers(profile) };
        pool::draw(seed, profile, POOL_SIZE, &faulty).map(Pool)
    }

    /// Every feature that the pool shows to be possible.
    pub fn features(&self, bounds: Bounds) -> Vec<Feature> {
        GoalCounts::by(self.0.iter().filter(|test| bounds.admits(&test.puzzle))).features()
    }

    /// Whether a faulty solver fails any of its puzzles within the bounds.
    pub fn can_fail(&self, solver: &Builtin, bounds: Bounds) -> bool {
        let fails =
            |test: &Test| bounds.admits(&test.puzzle) && run_solver(solver, &test.puzzle).verdict != Verdict::Ok;
        // The small boards come first, and some solvers fail only on large ones.
        self.0.iter().step_by(64).chain(&self.0).any(fails)
    }

    /// The best `count` additions to `given`, the best first.
    pub fn choose(&self, given: &[Test], count: usize, is_allowed: &dyn Fn(&Puzzle) -> bool) -> Vec<&Test> {
        self.best_first(given, worth, is_allowed).take(count).collect()
    }

    /// Few tests that together meet every goal which `given` does not.
    pub fn close_holes(&self, given: &[Test], bounds: Bounds) -> Vec<&Test> {
        self.best_first(given, |goal, times| if times == 0 { worth(goal, 0) } else { 0 }, &|puzzle| {
            bounds.admits(puzzle)
        })
        .collect()
    }

    fn best_first(
        &self,
        given: &[Test],
        worth: fn(Goal, u64) -> u64,
        is_allowed: &dyn Fn(&Puzzle) -> bool,
    ) -> impl Iterator<Item = &Test> + use<'_> {
        let pool: Vec<&Test> = self
            .0
            .iter()
            .filter(|new| is_allowed(&new.puzzle) && given.iter().all(|test| test.puzzle != new.puzzle))
            .collect();
        let sizes: Vec<_> = pool.iter().map(|test| (test.puzzle.cells(), test.puzzle.steps())).collect();
        let gains = GoalGains { pool: pool.clone(), counts: GoalCounts::by(given), worth };
        best_first(sizes.into_iter(), gains).map(move |index| pool[index])
    }
}

struct GoalGains<'a> {
    pool: Vec<&'a Test>,
    counts: GoalCounts,
    worth: fn(Goal, u64) -> u64,
}

impl Gains for GoalGains<'_> {
    fn gain(&self, candidate: usize) -> u64 {
        self.pool[candidate].goals.iter().map(|&goal| (self.worth)(goal, self.counts.times(goal))).sum()
    }

    fn add(&mut self, candidate: usize) {
        self.counts.add(self.pool[candidate]);
    }
}

/// What meeting a goal once more is worth. Repeats fall off with the cube of their number and never reach nothing,
/// so a large set stays varied.
fn worth(goal: Goal, times: u64) -> u64 {
    let (weight, repeats) = match goal {
        Goal::Catch(_) if times < KILLS_WANTED => (KILL_WEIGHTS[usize::from(times > 0)], 0),
        Goal::Catch(_) => (KILL_WEIGHTS[2], times),
        Goal::Cover(feature) => (weight(feature), times),
    };
    if repeats == 0 { weight * NEW_GOAL_SCALE } else { weight * REPEAT_SCALE / repeats.pow(3) }
}

/// What covering a feature is worth. A family with many members weighs little for each.
pub(super) fn weight(feature: Feature) -> u64 {
    match feature {
        Feature::Extreme(_) | Feature::Traits(_) | Feature::Cells(_) => 40,
        Feature::Answer(..) | Feature::CityAtGap(..) | Feature::OnLargest(Subject::Gap, _) => 20,
        Feature::Touch(_) | Feature::Bystander(..) | Feature::Position(Subject::Gap, _) => 12,
        Feature::CityAcrossEdge(..) => 12,
        Feature::OnLargest(..) | Feature::AcrossEdge(..) | Feature::Position(..) => 6,
        Feature::CityPipe(..) | Feature::BesideGap(..) => 4,
        Feature::GapSides(..) => 2,
    }
}
