//! Choosing tests by the mutants that they fail.
//!
//! 1. Draw a large pool, and keep a shortlist that holds each situation many times.
//! 2. Run the mutants on the shortlist. Those that few puzzles fail become goals, beside the situations.
//! 3. Choose greedily, and then improve each test in turn by small changes, which finds what the pool lacked.

mod goals;
mod mutants;
mod pool;
mod variation;

use std::collections::{BTreeMap, BTreeSet, HashMap};

use anyhow::Result;
use goals::{Candidate, Score, Target};
use mutants::WrongMutants;
use pipefuzz_common::interrupt;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{CaseRng, Puzzle};
use pipefuzz_mutants::{Input, Mutant, SlipKind};
use rayon::prelude::*;

use crate::judge::{Test, fewest};
use crate::puzzles::longest::longest;
use crate::puzzles::properties::Feature;
use crate::puzzles::properties::situation::{Situation, situations};
use crate::puzzles::{Bounds, Effort};
use crate::solvers::{self, Builtin, run_solver};

/// The situations of the whole pool at once would take more memory than all else.
const PUZZLES_AT_ONCE: usize = 1024;
/// The shortlist has this many puzzles for each situation, where the pool has them.
const PUZZLES_PER_SITUATION: usize = 2;
/// It also has this many small puzzles taken blindly, for the mutants that no situation foresees.
const BLIND_PUZZLES: usize = 1200;
const SMALL_CELLS: usize = 49;
const FAULTY_SOLVER: Target = Target {
    weight: 200,
    wanted: 2,
};
/// The search tries this many changes in all, so its time does not grow with the set.
const CHANGES: usize = 20_000;
const CHANGES_AT_ONCE: usize = 8;
const ROUNDS: usize = 4;
/// A change to a large board costs as much as one to a small board for each this many cells.
const CELLS_PER_CHANGE: usize = 60;
/// Whether a change fails a mutant is not asked once this many other tests fail it.
const FAILURES_ENOUGH: u32 = 2;

/// How a set fares against the wrong mutants of one kind.
pub(crate) struct KindScore {
    pub(crate) kind: SlipKind,
    pub(crate) failed: u64,
    pub(crate) wrong: u64,
}

/// The goals are numbered through the situations, then the faulty solvers, then the classes of hard mutants.
pub(crate) struct Chooser {
    seed: u64,
    bounds: Bounds,
    effort: Effort,
    far_steps: usize,
    situations: HashMap<Situation, usize>,
    faulty: Vec<Builtin>,
    mutants: WrongMutants,
    goals: Vec<Target>,
    shortlist: Vec<Candidate>,
}

impl Chooser {
    /// It chooses no board that is larger than the judge's.
    pub(crate) fn new(seed: u64, bounds: Bounds, effort: Effort) -> Result<Chooser> {
        let bounds = bounds.small();
        let pool = pool::draw(seed, bounds, effort)?;
        // A route within a hundredth of the longest that we can build counts as one of the longest.
        let built = longest(bounds.max_side, bounds.crossings);
        let far_steps = built
            .first()
            .map_or(usize::MAX, |puzzle| puzzle.steps() * 99 / 100 - 2);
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
        let known: BTreeSet<Situation> = holders.keys().copied().collect();
        let puzzles = shortlist(
            &pool,
            known.iter().filter_map(|situation| holders.get(situation)),
            seed,
        );
        let mutants = WrongMutants::find(
            &puzzles.par_iter().map(Input::new).collect::<Vec<_>>(),
            effort,
        )?;

        let faulty: Vec<Builtin> = solvers::wrong_on(bounds.profile).collect();
        let of_situation = |situation: &Situation| Target {
            weight: situation.worth().0,
            wanted: situation.worth().1,
        };
        let of_class = |class: &mutants::MutantClass| Target {
            weight: class.weight(),
            wanted: 1,
        };
        let goals = known
            .iter()
            .map(of_situation)
            .chain(faulty.iter().map(|_| FAULTY_SOLVER))
            .chain(mutants.hard.iter().map(of_class))
            .collect();
        let situations = known.into_iter().zip(0..).collect();
        let mut search = Chooser {
            seed,
            bounds,
            effort,
            far_steps,
            situations,
            faulty,
            mutants,
            goals,
            shortlist: Vec::new(),
        };
        let mut shortlist: Vec<Candidate> = puzzles
            .into_par_iter()
            .map(|puzzle| search.candidate(puzzle, &[]))
            .collect();
        for (goal, class) in search.mutant_goals().zip(&search.mutants.hard) {
            for &index in class.failed.iter() {
                shortlist[index].goals.push(goal);
            }
        }
        search.shortlist = shortlist;
        Ok(search)
    }

    fn faulty_goals(&self) -> std::ops::Range<usize> {
        self.situations.len()..self.mutant_goals().start
    }

    fn mutant_goals(&self) -> std::ops::Range<usize> {
        self.situations.len() + self.faulty.len()..self.goals.len()
    }

    /// A puzzle with the goals that it meets. Of the mutants' goals, only those `asked` are tried.
    fn candidate(&self, puzzle: Puzzle, asked: &[usize]) -> Candidate {
        let found = situations(&puzzle, self.bounds.max_side, self.far_steps);
        let mut goals: Vec<usize> = found
            .iter()
            .filter_map(|situation| self.situations.get(situation))
            .copied()
            .collect();
        let faulty = self.faulty_goals().zip(&self.faulty);
        goals.extend(
            faulty
                .filter(|&(_, solver)| run_solver(solver, &puzzle).verdict != Verdict::Ok)
                .map(|(goal, _)| goal),
        );
        if !asked.is_empty() {
            let input = Input::new(&puzzle);
            let first = self.mutant_goals().start;
            goals.extend(
                asked
                    .iter()
                    .filter(|&&goal| input.fails(self.mutants.hard[goal - first].members[0])),
            );
        }
        Candidate { puzzle, goals }
    }

    fn measured(&self, puzzle: Puzzle) -> Candidate {
        self.candidate(puzzle, &self.mutant_goals().collect::<Vec<_>>())
    }

    /// The score of `given`, and the shortlist without them.
    fn start(&self, given: &[Puzzle]) -> (Score<'_>, Vec<Candidate>) {
        let mut score = Score::new(&self.goals);
        given
            .par_iter()
            .map(|puzzle| self.measured(puzzle.clone()))
            .collect::<Vec<_>>()
            .iter()
            .for_each(|test| score.add(test));
        (
            score,
            self.shortlist
                .iter()
                .filter(|test| !given.contains(&test.puzzle))
                .cloned()
                .collect(),
        )
    }

    /// The best `count` additions to `given`, or fewer if the bounds admit no more.
    pub(crate) fn choose(
        &self,
        given: &[Test],
        count: usize,
        is_allowed: &dyn Fn(&Puzzle) -> bool,
    ) -> Result<Vec<Test>> {
        let given = small_puzzles(given);
        let changes = self.effort.share_of(CHANGES);
        let (mut score, mut pool) = self.start(&given);
        pool.retain(|test| is_allowed(&test.puzzle));
        let mut tests: Vec<Candidate> = score
            .clone()
            .best_first(&pool)
            .take(count)
            .cloned()
            .collect();
        for test in tests.iter() {
            score.add(test);
        }
        let turns = (ROUNDS * tests.len()).min(changes / CHANGES_AT_ONCE);
        for turn in 0..turns {
            interrupt::check()?;
            let old = tests.remove(0);
            score.remove(&old);
            let is_new = |puzzle: &Puzzle| {
                is_allowed(puzzle)
                    && !given.contains(puzzle)
                    && tests.iter().all(|test| test.puzzle != *puzzle)
            };
            let gain = |test: &&Candidate| score.gain(&test.puzzle, test.goals.iter().copied());
            let best = pool
                .iter()
                .filter(|test| is_new(&test.puzzle))
                .chain([&old])
                .max_by_key(gain)
                .unwrap_or(&old);
            let improved = self.improve(
                best,
                &score,
                is_new,
                changes / turns,
                CaseRng::new(self.seed, turn as u64),
            );
            score.add(&improved);
            tests.push(improved);
        }
        Ok(tests
            .into_iter()
            .map(|test| self.test(test.puzzle))
            .collect())
    }

    fn test(&self, puzzle: Puzzle) -> Test {
        Test::new(puzzle, "search", self.bounds.profile)
    }

    /// Every feature that the pool shows to be possible, in order.
    pub(crate) fn features(&self) -> Vec<Feature> {
        let mut features = Vec::new();
        for situation in self.situations.keys() {
            if let Situation::Feature(feature) = situation {
                features.push(*feature);
            }
        }
        features.sort();
        features
    }

    /// The faulty solvers that some puzzle within the bounds is known to fail.
    pub(crate) fn catchable_solvers(&self) -> Vec<Builtin> {
        let mut catchable = Vec::new();
        for (goal, solver) in self.faulty_goals().zip(&self.faulty) {
            if self.shortlist.iter().any(|test| test.goals.contains(&goal)) {
                catchable.push(*solver);
            }
        }
        catchable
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
            .mutant_goals()
            .filter(|&goal| score.times(goal) < FAILURES_ENOUGH)
            .collect();
        let rated = |puzzle: Puzzle| {
            let Candidate { puzzle, goals } = self.candidate(puzzle, &asked);
            (score.gain(&puzzle, goals), puzzle)
        };
        let mut best = rated(test.puzzle.clone());
        let mut spent = 0;
        while spent < changes {
            spent += CHANGES_AT_ONCE * (1 + best.1.cells() / CELLS_PER_CHANGE);
            // Most changes break the pipe, and cost little.
            let varied =
                (0..16 * CHANGES_AT_ONCE).filter_map(|_| variation::vary(&best.1, &mut rng));
            let is_usable =
                |puzzle: &Puzzle| *puzzle != best.1 && self.bounds.admits(puzzle) && is_new(puzzle);
            let varied: Vec<Puzzle> = varied.filter(is_usable).take(CHANGES_AT_ONCE).collect();
            for tried in varied.into_par_iter().map(rated).collect::<Vec<_>>() {
                if tried.0 >= best.0 {
                    best = tried;
                }
            }
        }
        if best.1 == test.puzzle {
            test.clone()
        } else {
            self.measured(best.1)
        }
    }

    /// Few tests that together have every feature, and fail every faulty solver and wrong mutant, that `given` do not.
    pub(crate) fn close_holes(&self, given: &[Test]) -> Vec<Test> {
        let given = small_puzzles(given);
        let mut open: BTreeSet<usize> = self.faulty_goals().collect();
        open.extend(
            self.features()
                .into_iter()
                .map(|feature| self.situations[&Situation::Feature(feature)]),
        );
        for puzzle in &given {
            for goal in self.candidate(puzzle.clone(), &[]).goals {
                open.remove(&goal);
            }
        }
        let passing = self.passing(&given);
        let closed_by = |test: &Candidate| {
            let input = Input::new(&test.puzzle);
            let mut closed: Vec<usize> = test
                .goals
                .iter()
                .copied()
                .filter(|goal| open.contains(goal))
                .collect();
            for (goal, &mutant) in (self.goals.len()..).zip(&passing) {
                if input.fails(mutant) {
                    closed.push(goal);
                }
            }
            closed
        };
        let closed: Vec<Vec<usize>> = self.shortlist.par_iter().map(closed_by).collect();
        let puzzles = self.shortlist.iter().map(|test| &test.puzzle);
        let pool: Vec<(&Puzzle, &[usize])> =
            puzzles.zip(closed.iter().map(Vec::as_slice)).collect();
        fewest(&pool)
            .into_iter()
            .map(|puzzle| self.test(puzzle))
            .collect()
    }

    fn passing(&self, puzzles: &[Puzzle]) -> Vec<Mutant> {
        let inputs: Vec<Input> = puzzles.par_iter().map(Input::new).collect();
        let wrong: Vec<Mutant> = self.mutants.all().collect();
        wrong
            .into_par_iter()
            .filter(|&mutant| !inputs.iter().any(|input| input.fails(mutant)))
            .collect()
    }

    /// How many of the wrong mutants of each kind the tests fail.
    pub(crate) fn grade(&self, tests: &[Test]) -> Vec<KindScore> {
        let mut wrong: BTreeMap<SlipKind, u64> = BTreeMap::new();
        for mutant in self.mutants.all() {
            *wrong.entry(mutant.kind()).or_default() += 1;
        }
        let passing = self.passing(&small_puzzles(tests));
        let passed = |kind: SlipKind| {
            passing
                .iter()
                .filter(|mutant| mutant.kind() == kind)
                .count() as u64
        };
        wrong
            .into_iter()
            .map(|(kind, wrong)| KindScore {
                kind,
                wrong,
                failed: wrong - passed(kind),
            })
            .collect()
    }
}

/// The puzzles that are small enough for the built-in mutants.
fn small_puzzles(tests: &[Test]) -> Vec<Puzzle> {
    tests
        .iter()
        .filter(|test| test.is_small())
        .map(|test| test.puzzle().into_owned())
        .collect()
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

#[cfg(test)]
mod tests;
