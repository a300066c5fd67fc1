//! The search for strong tests.
//!
//! 1. Draw a large pool, and keep a shortlist that holds each situation many times.
//! 2. Run the mutants on the shortlist. Those that few puzzles fail become goals, beside the coverage.
//! 3. Choose greedily, and then anneal the set, which finds what the pool lacked.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use pipefuzz_generator::{CaseRng, Puzzle};
use pipefuzz_mutants::{Input, Mutant};
use rayon::prelude::*;

use super::anneal::{Annealing, Images, MutantGoal};
use super::coverage::Coverage;
use super::goals::{Candidate, Score, SetSize, Target, is_readable};
use super::mirror::IMAGES;
use super::mutants::WrongMutants;
use super::pool;
use crate::puzzles::properties::{Situation, far_steps, situations};
use crate::puzzles::{Bounds, Effort};

/// The situations of the whole pool at once would take more memory than all else.
const PUZZLES_AT_ONCE: usize = 1024;
/// The shortlist has this many puzzles for each situation, where the pool has them.
const PUZZLES_PER_SITUATION: usize = 2;
/// It also has this many small puzzles taken blindly, for the mutants that no situation foresees.
const BLIND_PUZZLES: usize = 1200;
const SMALL_CELLS: usize = 49;
/// A mutant counts this many times as much as one of its mirror images.
const UNMIRRORED_FACTOR: u64 = 4;
/// Any set fails the mirror images of a mutant that one in this many puzzles fails.
const COMMON: usize = 5;

#[derive(Clone, Copy)]
pub(super) struct Depth {
    /// How many mirror images of each hard mutant are goals too.
    pub(super) mirrors: usize,
    /// How many changes are tried for a set, so that the time does not grow with its size.
    pub(super) changes: usize,
    /// How often each test has its turn.
    pub(super) rounds: usize,
}

impl Depth {
    pub(super) const WHILE_WAITING: Depth = Depth {
        mirrors: 0,
        changes: 10_000,
        rounds: 3,
    };
}

pub(super) struct Search {
    seed: u64,
    bounds: Bounds,
    effort: Effort,
    coverage: Coverage,
    mutants: WrongMutants,
    /// With their goals of the coverage.
    shortlist: Vec<Candidate>,
}

impl Search {
    /// The `known` puzzles join the shortlist.
    pub(super) fn new(
        seed: u64,
        bounds: Bounds,
        known: &[Puzzle],
        effort: Effort,
    ) -> Result<Search> {
        let pool = pool::draw(seed, bounds, effort)?;
        let holders = holders(&pool, bounds);
        let mut puzzles = shortlist(&pool, holders.values(), seed);
        puzzles.retain(|puzzle| !known.contains(puzzle));
        puzzles.extend_from_slice(known);
        let inputs: Vec<Input> = puzzles.par_iter().map(Input::new).collect();
        let coverage = Coverage::new(bounds, holders.into_keys().collect());
        let candidate = |puzzle: Puzzle| Candidate {
            goals: coverage.of(&puzzle),
            puzzle,
        };
        Ok(Search {
            seed,
            bounds,
            effort,
            mutants: WrongMutants::find(&inputs, effort)?,
            shortlist: puzzles.into_par_iter().map(candidate).collect(),
            coverage,
        })
    }

    pub(super) fn shortlist(&self) -> Vec<Puzzle> {
        self.shortlist
            .iter()
            .map(|test| test.puzzle.clone())
            .collect()
    }

    pub(super) fn wrong_mutants(&self) -> Vec<Mutant> {
        self.mutants.all().collect()
    }

    /// The best `count` additions to `given`, the most valuable first, or fewer if the bounds admit no more.
    pub(super) fn choose(
        &self,
        given: &[Puzzle],
        count: usize,
        depth: Depth,
        is_allowed: &dyn Fn(&Puzzle) -> bool,
    ) -> Result<Vec<Puzzle>> {
        let size = SetSize::of(given.len() + count);
        // The greedy choice takes each class of mutants as one more goal, after those of the coverage.
        let mut targets = self.coverage.targets(size);
        let first_class = targets.len();
        for class in &self.mutants.hard {
            targets.push(Target {
                weight: UNMIRRORED_FACTOR * size.weights().mutant * class.weight(),
                wanted: 1,
            });
        }
        let measured = |puzzles: &[Puzzle]| -> Vec<Candidate> {
            puzzles
                .par_iter()
                .map(|puzzle| self.measured(puzzle, first_class))
                .collect()
        };
        let mut score = Score::new(&targets);
        for test in measured(given) {
            score.add(&test.goals);
        }
        let is_new = |puzzle: &Puzzle| {
            self.bounds.admits(puzzle) && !given.contains(puzzle) && is_allowed(puzzle)
        };

        let mut pool = self.shortlist.clone();
        for (goal, class) in (first_class..).zip(&self.mutants.hard) {
            for &at in &class.failed {
                pool[at].goals.push(goal);
            }
        }
        pool.retain(|test| is_new(&test.puzzle));
        let greedy = score.clone().best_first(&pool, count);
        drop(pool);

        // Half of a large set stays readable. A small one has no tests to spare for that.
        let unreadable = given.iter().filter(|puzzle| !is_readable(puzzle)).count();
        let most_unreadable = match size {
            SetSize::Small => count,
            SetSize::Large => ((given.len() + count) / 2).saturating_sub(unreadable),
        };
        let annealing = Annealing {
            coverage: &self.coverage,
            score: score.clone(),
            mutants: self.mutant_goals(given, size, depth),
            rivals: &self.shortlist,
            most_unreadable,
            is_allowed: &is_new,
            rng: CaseRng::new(self.seed, given.len() as u64),
        };
        let tests = annealing.improve(greedy, self.effort.share_of(depth.changes), depth.rounds)?;
        Ok(score.best_first(&measured(&tests), count))
    }

    /// A puzzle with its goals of the coverage, and the classes of mutants that it fails.
    fn measured(&self, puzzle: &Puzzle, first_class: usize) -> Candidate {
        let mut goals = self.coverage.of(puzzle);
        let input = Input::new(puzzle);
        for (goal, class) in (first_class..).zip(&self.mutants.hard) {
            if input.fails(class.members[0]) {
                goals.push(goal);
            }
        }
        Candidate {
            puzzle: puzzle.clone(),
            goals,
        }
    }

    /// The hard mutants and their mirror images, apart from those that `given` fail.
    fn mutant_goals(&self, given: &[Puzzle], size: SetSize, depth: Depth) -> Vec<MutantGoal> {
        let mut goals = Vec::new();
        let mut images = (1..IMAGES).cycle();
        for class in &self.mutants.hard {
            let mutant = class.members[0];
            let weight = size.weights().mutant * class.weight();
            goals.push(MutantGoal {
                mutant,
                image: 0,
                weight: UNMIRRORED_FACTOR * weight,
            });
            if COMMON * class.failed.len() <= self.shortlist.len() {
                for image in images.by_ref().take(depth.mirrors) {
                    goals.push(MutantGoal {
                        mutant,
                        image,
                        weight,
                    });
                }
            }
        }
        for puzzle in given {
            let images = Images::of(puzzle.clone());
            goals = goals
                .into_par_iter()
                .filter(|&goal| !images.meet(goal))
                .collect();
        }
        goals
    }
}

/// For each situation, the positions of the puzzles that have it.
fn holders(pool: &[Puzzle], bounds: Bounds) -> BTreeMap<Situation, Vec<usize>> {
    let far_steps = far_steps(bounds);
    let mut holders: HashMap<Situation, Vec<usize>> = HashMap::new();
    for (first, some) in (0..)
        .step_by(PUZZLES_AT_ONCE)
        .zip(pool.chunks(PUZZLES_AT_ONCE))
    {
        let found: Vec<Vec<Situation>> = some
            .par_iter()
            .map(|puzzle| situations(puzzle, bounds.max_side, far_steps))
            .collect();
        for (index, situations) in (first..).zip(found) {
            for situation in situations {
                holders.entry(situation).or_default().push(index);
            }
        }
    }
    holders.into_iter().collect()
}

/// Some small puzzles taken blindly, and a few for each situation, in random order. `holders` index the pool.
fn shortlist<'a>(
    pool: &[Puzzle],
    holders: impl Iterator<Item = &'a Vec<usize>>,
    seed: u64,
) -> Vec<Puzzle> {
    let mut rng = CaseRng::new(seed, u64::MAX);
    let small: Vec<usize> = (0..pool.len())
        .filter(|&index| pool[index].cells() <= SMALL_CELLS)
        .collect();
    let mut chosen: BTreeSet<usize> = (0..BLIND_PUZZLES.min(small.len()))
        .map(|_| rng.pick(&small))
        .collect();
    for holders in holders {
        let missing = PUZZLES_PER_SITUATION.saturating_sub(
            holders
                .iter()
                .filter(|index| chosen.contains(index))
                .take(PUZZLES_PER_SITUATION)
                .count(),
        );
        for _ in 0..missing {
            // The smaller of three keeps the shortlist quick to run.
            chosen.extend(
                (0..3)
                    .map(|_| rng.pick(holders))
                    .min_by_key(|&index| pool[index].cells()),
            );
        }
    }
    let mut order: Vec<(u32, usize)> = chosen
        .into_iter()
        .map(|index| (rng.word(), index))
        .collect();
    order.sort();
    order
        .into_iter()
        .map(|(_, index)| pool[index].clone())
        .collect()
}
