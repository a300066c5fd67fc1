//! The search for strong tests.
//!
//! 1. Draw a large pool, and keep a shortlist that holds each situation many times.
//! 2. Run the mutants on the shortlist. Those that few puzzles fail become goals, beside the situations and the pairs.
//! 3. Choose greedily, and then improve each test in turn by small changes, which finds what the pool lacked.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::sync::OnceLock;

use anyhow::Result;
use pipefuzz_common::interrupt;
use pipefuzz_generator::{CaseRng, Puzzle};
use pipefuzz_mutants::{Input, Mutant};
use rayon::prelude::*;

use super::goals::{Candidate, Score, Target};
use super::mirror::{IMAGES, mirrored};
use super::mutants::WrongMutants;
use super::pairs::Pairs;
use super::{fails, pool};
use crate::puzzles::properties::{Situation, far_steps, situations};
use crate::puzzles::variation;
use crate::puzzles::{Bounds, Effort};
use crate::solvers::{self, Builtin};

/// The situations of the whole pool at once would take more memory than all else.
const PUZZLES_AT_ONCE: usize = 1024;
/// The shortlist has this many puzzles for each situation, where the pool has them.
const PUZZLES_PER_SITUATION: usize = 2;
/// It also has this many small puzzles taken blindly, for the mutants that no situation foresees.
const BLIND_PUZZLES: usize = 1200;
const SMALL_CELLS: usize = 49;
const FAULTY_SOLVER: Target = Target {
    weight: 1600,
    wanted: 2,
};
/// A mutant counts this many times as much as one of its mirror images, and a situation this many.
const UNMIRRORED_FACTOR: u64 = 3;
const SITUATION_FACTOR: u64 = 6;
/// Any set fails the mirror images of a mutant that one in this many puzzles fails.
const COMMON: usize = 4;

/// The pairs catch the commonest real bugs, so they weigh most in a small set. In a larger one all else counts this
/// many times as much.
const SMALL_SET: usize = 20;
const LARGE_SET_FACTOR: u64 = 8;

const CHANGES_AT_ONCE: usize = 8;
/// A change to a large board costs as much as one to a small board for each this many cells.
const CELLS_PER_CHANGE: usize = 100;
/// Whether a change fails a mutant is not asked once this many other tests fail it.
const FAILURES_ENOUGH: u32 = 2;
/// Most changes do harm, which a few of the mutants show. So a change first meets one in so many of them, and goes on
/// only if it then seems to be worth this percentage of the test.
const ESTIMATES: [(usize, u64); 2] = [(32, 96), (4, 99)];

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

/// To fail a mutant with this mirror image of a test.
#[derive(Clone, Copy)]
struct MutantGoal {
    mutant: Mutant,
    image: usize,
}

/// A puzzle's mirror images, each made when it is first needed.
struct Inputs<'a> {
    puzzle: &'a Puzzle,
    images: [OnceLock<Input>; IMAGES],
}

impl<'a> Inputs<'a> {
    fn of(puzzle: &'a Puzzle) -> Inputs<'a> {
        Inputs {
            puzzle,
            images: Default::default(),
        }
    }

    fn meet(&self, goal: MutantGoal) -> bool {
        self.images[goal.image]
            .get_or_init(|| Input::new(&mirrored(self.puzzle, goal.image)))
            .fails(goal.mutant)
    }
}

/// The goals are numbered through the pairs, the situations, the faulty solvers, and then the hard mutants.
pub(super) struct Search {
    seed: u64,
    bounds: Bounds,
    depth: Depth,
    effort: Effort,
    far_steps: usize,
    pairs: Pairs,
    situations: HashMap<Situation, usize>,
    faulty: Vec<(Builtin, usize)>,
    mutants: WrongMutants,
    mutant_goals: Vec<MutantGoal>,
    targets: Vec<Target>,
    shortlist: Vec<Candidate>,
}

impl Search {
    /// The `known` puzzles join the shortlist.
    pub(super) fn new(
        seed: u64,
        bounds: Bounds,
        known: &[Puzzle],
        depth: Depth,
        effort: Effort,
    ) -> Result<Search> {
        let pool = pool::draw(seed, bounds, effort)?;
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
        let possible: BTreeSet<Situation> = holders.keys().copied().collect();
        let mut puzzles = shortlist(
            &pool,
            possible
                .iter()
                .filter_map(|situation| holders.get(situation)),
            seed,
        );
        puzzles.retain(|puzzle| !known.contains(puzzle));
        puzzles.extend_from_slice(known);
        let inputs: Vec<Input> = puzzles.par_iter().map(Input::new).collect();

        let pairs = Pairs::new();
        let mut search = Search {
            seed,
            bounds,
            depth,
            effort,
            far_steps,
            targets: pairs.targets(),
            pairs,
            situations: HashMap::new(),
            faulty: Vec::new(),
            mutants: WrongMutants::find(&inputs, effort)?,
            mutant_goals: Vec::new(),
            shortlist: Vec::new(),
        };
        for situation in possible {
            let (weight, wanted) = situation.worth();
            search.situations.insert(situation, search.targets.len());
            search.targets.push(Target {
                weight: SITUATION_FACTOR * weight,
                wanted,
            });
        }
        for solver in solvers::wrong_on(bounds.profile) {
            search.faulty.push((solver, search.targets.len()));
            search.targets.push(FAULTY_SOLVER);
        }
        search.add_mutant_goals(puzzles.len());

        // The classes already say which puzzles fail them unmirrored.
        let unmirrored = search.mutant_goal_numbers().take(search.mutants.hard.len());
        let mirrored: Vec<usize> = search
            .mutant_goal_numbers()
            .skip(search.mutants.hard.len())
            .collect();
        let mut shortlist: Vec<Candidate> = puzzles
            .into_par_iter()
            .map(|puzzle| search.candidate(puzzle, &mirrored))
            .collect();
        for (goal, class) in unmirrored.zip(&search.mutants.hard) {
            for &index in &class.failed {
                shortlist[index].goals.push(goal);
            }
        }
        search.shortlist = shortlist;
        Ok(search)
    }

    fn add_mutant_goals(&mut self, puzzles: usize) {
        for class in &self.mutants.hard {
            self.mutant_goals.push(MutantGoal {
                mutant: class.members[0],
                image: 0,
            });
            self.targets.push(Target {
                weight: UNMIRRORED_FACTOR * class.weight(),
                wanted: 1,
            });
        }
        let mut images = (1..IMAGES).cycle();
        for class in &self.mutants.hard {
            if COMMON * class.failed.len() > puzzles {
                continue;
            }
            for image in images.by_ref().take(self.depth.mirrors) {
                self.mutant_goals.push(MutantGoal {
                    mutant: class.members[0],
                    image,
                });
                self.targets.push(Target {
                    weight: class.weight(),
                    wanted: 1,
                });
            }
        }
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

    fn mutant_goal_numbers(&self) -> Range<usize> {
        self.targets.len() - self.mutant_goals.len()..self.targets.len()
    }

    /// The goals that a puzzle meets, apart from the mutants.
    fn plain_goals(&self, puzzle: &Puzzle) -> Vec<usize> {
        let mut goals = self.pairs.of(puzzle);
        for situation in situations(puzzle, self.bounds.max_side, self.far_steps) {
            goals.extend(self.situations.get(&situation));
        }
        for (solver, goal) in &self.faulty {
            if fails(solver, puzzle) {
                goals.push(*goal);
            }
        }
        goals
    }

    fn goals_met(&self, inputs: &Inputs, asked: &[usize]) -> Vec<usize> {
        let first = self.mutant_goal_numbers().start;
        asked
            .iter()
            .copied()
            .filter(|goal| inputs.meet(self.mutant_goals[goal - first]))
            .collect()
    }

    /// A puzzle with the goals that it meets. Of the mutants' goals, only those `asked` are tried.
    fn candidate(&self, puzzle: Puzzle, asked: &[usize]) -> Candidate {
        let mut goals = self.plain_goals(&puzzle);
        goals.extend(self.goals_met(&Inputs::of(&puzzle), asked));
        Candidate { puzzle, goals }
    }

    fn measured(&self, puzzle: Puzzle) -> Candidate {
        let inputs = Inputs::of(&puzzle);
        let mut goals = self.plain_goals(&puzzle);
        goals.par_extend(
            self.mutant_goal_numbers()
                .into_par_iter()
                .flat_map_iter(|goal| self.goals_met(&inputs, &[goal])),
        );
        Candidate { puzzle, goals }
    }

    /// The best `count` additions to `given`, the most valuable first, or fewer if the bounds admit no more.
    pub(super) fn choose(
        &self,
        given: &[Puzzle],
        count: usize,
        is_allowed: &dyn Fn(&Puzzle) -> bool,
    ) -> Result<Vec<Puzzle>> {
        let mut targets = self.targets.clone();
        if given.len() + count > SMALL_SET {
            for target in &mut targets[self.pairs.targets().len()..] {
                target.weight *= LARGE_SET_FACTOR;
            }
        } else {
            for (situation, &goal) in &self.situations {
                if situation.needs_large_set() {
                    targets[goal].weight = 0;
                }
            }
        }
        let mut score = Score::new(&targets);
        let measured: Vec<Candidate> = given
            .par_iter()
            .map(|puzzle| self.measured(puzzle.clone()))
            .collect();
        for test in &measured {
            score.add(test);
        }
        let score_of_given = score.clone();
        let pool: Vec<&Candidate> = self
            .shortlist
            .iter()
            .filter(|test| is_allowed(&test.puzzle) && !given.contains(&test.puzzle))
            .collect();
        let mut tests: Vec<Candidate> = score
            .clone()
            .best_first(&pool)
            .take(count)
            .cloned()
            .collect();
        for test in &tests {
            score.add(test);
        }

        let changes = self.effort.share_of(self.depth.changes);
        let turns = (self.depth.rounds * tests.len()).min(changes / CHANGES_AT_ONCE);
        for turn in 0..turns {
            interrupt::check()?;
            let old = tests.remove(0);
            score.remove(&old);
            let is_untaken = |puzzle: &Puzzle| tests.iter().all(|test| test.puzzle != *puzzle);
            let is_new = |puzzle: &Puzzle| {
                is_untaken(puzzle) && !given.contains(puzzle) && is_allowed(puzzle)
            };
            let rivals = pool.iter().copied().filter(|test| is_untaken(&test.puzzle));
            let best = rivals
                .chain([&old])
                .max_by_key(|test| score.gain(&test.puzzle, &test.goals))
                .unwrap_or(&old);
            let rng = CaseRng::new(self.seed, turn as u64);
            let improved = self.improve(best, &score, is_new, changes / turns, rng);
            score.add(&improved);
            tests.push(improved);
        }
        let tests: Vec<&Candidate> = tests.iter().collect();
        Ok(score_of_given
            .best_first(&tests)
            .map(|test| test.puzzle.clone())
            .collect())
    }

    /// Climbs from a test toward the one that would add most to the others, whose score is given.
    fn improve(
        &self,
        test: &Candidate,
        score: &Score,
        is_new: impl Fn(&Puzzle) -> bool,
        changes: usize,
        mut rng: CaseRng,
    ) -> Candidate {
        let asked: Vec<usize> = self
            .mutant_goal_numbers()
            .filter(|&goal| score.times(goal) < FAILURES_ENOUGH)
            .collect();
        let first_mutant = self.mutant_goal_numbers().start;
        let mut best = test.clone();
        best.goals
            .retain(|&goal| goal < first_mutant || score.times(goal) < FAILURES_ENOUGH);
        let some_of = |goals: &[usize], one_in: usize| -> Vec<usize> {
            goals
                .iter()
                .copied()
                .filter(|goal| goal % one_in == 0)
                .collect()
        };
        let samples = ESTIMATES.map(|(one_in, _)| some_of(&asked, one_in));
        let mut spent = 0;
        while spent < changes {
            spent += CHANGES_AT_ONCE * (1 + best.puzzle.cells() / CELLS_PER_CHANGE);
            // Most changes break the pipe, and cost little.
            let varied =
                (0..16 * CHANGES_AT_ONCE).filter_map(|_| variation::vary(&best.puzzle, &mut rng));
            let is_usable = |puzzle: &Puzzle| {
                *puzzle != best.puzzle && self.bounds.admits(puzzle) && is_new(puzzle)
            };
            let varied: Vec<Puzzle> = varied.filter(is_usable).take(CHANGES_AT_ONCE).collect();

            let mut best_gain = score.gain(&best.puzzle, &best.goals);
            let met: Vec<usize> = best
                .goals
                .iter()
                .copied()
                .filter(|&goal| goal >= first_mutant)
                .collect();
            let gain_by_mutants = score.gain(&best.puzzle, &met);
            let rated = |puzzle: Puzzle| {
                let inputs = Inputs::of(&puzzle);
                let mut goals = self.plain_goals(&puzzle);
                let gain_if_alike = score.gain(&puzzle, &goals) + gain_by_mutants;
                for (sample, (one_in, percent)) in samples.iter().zip(ESTIMATES) {
                    let now = one_in as u64 * score.gain(&puzzle, &self.goals_met(&inputs, sample));
                    let before = one_in as u64 * score.gain(&best.puzzle, &some_of(&met, one_in));
                    if (gain_if_alike + now).saturating_sub(before) < best_gain / 100 * percent {
                        return None;
                    }
                }
                goals.extend(self.goals_met(&inputs, &asked));
                Some(Candidate { puzzle, goals })
            };
            let tried: Vec<Candidate> = varied.into_par_iter().filter_map(rated).collect();
            for candidate in tried {
                let gain = score.gain(&candidate.puzzle, &candidate.goals);
                if gain >= best_gain {
                    best_gain = gain;
                    best = candidate;
                }
            }
        }
        if best.puzzle == test.puzzle {
            test.clone()
        } else {
            self.measured(best.puzzle)
        }
    }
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
