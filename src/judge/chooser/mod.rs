//! Choosing tests by the mutants that they fail, and grading tests by the same mutants.
//!
//! For the task's own bounds the search is the same for every user, so its results are stored. Other bounds, and more
//! tests than are stored, take a shorter search of their own.

mod anneal;
mod coverage;
mod goals;
mod mirror;
mod mutants;
mod pairs;
mod pool;
mod search;
mod seeding;
mod stored;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::Puzzle;
use pipefuzz_mutants::{Input, Mutant, SlipKind};
use rayon::prelude::*;
use search::{Depth, Search};

use crate::judge::{Test, fewest};
use crate::puzzles::properties::{Feature, View, features};
use crate::puzzles::required::ranked;
use crate::puzzles::{Bounds, Effort};
use crate::solvers::{self, Builtin, run_solver};

/// How a set fares against the wrong mutants of one kind.
pub(crate) struct KindScore {
    pub(crate) kind: SlipKind,
    pub(crate) failed: u64,
    pub(crate) wrong: u64,
}

pub(crate) struct Chooser {
    seed: u64,
    bounds: Bounds,
    effort: Effort,
    /// Together they have every feature, and fail everything, that we know to be possible within the bounds.
    witnesses: Vec<Puzzle>,
    wrong: Vec<Mutant>,
    search: OnceLock<Search>,
}

impl Chooser {
    /// It chooses no board that is larger than the judge's.
    pub(crate) fn new(seed: u64, bounds: Bounds, effort: Effort) -> Result<Chooser> {
        let bounds = bounds.small();
        let mut chooser = Chooser {
            seed,
            bounds,
            effort,
            witnesses: Vec::new(),
            wrong: Vec::new(),
            search: OnceLock::new(),
        };
        if chooser.has_stored_tests() {
            chooser.witnesses = ranked(bounds.profile).to_vec();
            chooser.wrong = stored::wrong_mutants(bounds.profile);
        } else {
            chooser.witnesses = chooser.search()?.shortlist();
            chooser.wrong = chooser.search()?.wrong_mutants();
        }
        chooser.wrong = of_right_solvers(chooser.wrong, &chooser.witnesses);
        Ok(chooser)
    }

    fn has_stored_tests(&self) -> bool {
        self.bounds == Bounds::of(self.bounds.profile)
    }

    fn search(&self) -> Result<&Search> {
        if let Some(search) = self.search.get() {
            return Ok(search);
        }
        let mut known = ranked(self.bounds.profile).to_vec();
        known.retain(|puzzle| self.bounds.admits(puzzle));
        let search = Search::new(self.seed, self.bounds, &known, self.effort)?;
        Ok(self.search.get_or_init(|| search))
    }

    /// The best `count` additions to `given`, or fewer if the bounds admit no more.
    pub(crate) fn choose(
        &self,
        given: &[Test],
        count: usize,
        is_allowed: &(dyn Fn(&Puzzle) -> bool + Sync),
    ) -> Result<Vec<Test>> {
        let given = small_puzzles(given);
        let mut chosen = Vec::new();
        if self.has_stored_tests() {
            let is_new = |puzzle: &Puzzle| is_allowed(puzzle) && !given.contains(puzzle);
            chosen.extend(
                self.witnesses
                    .iter()
                    .filter(|puzzle| is_new(puzzle))
                    .take(count)
                    .cloned(),
            );
            seeding::vary_by_seed(
                &mut chosen,
                self.seed,
                self.bounds,
                &self.wrong,
                self.effort,
                is_new,
            );
        }
        if chosen.len() < count {
            let so_far = [&given[..], &chosen].concat();
            chosen.extend(self.search()?.choose(
                &so_far,
                count - chosen.len(),
                Depth::WHILE_WAITING,
                is_allowed,
            )?);
        }
        Ok(self.tests(chosen))
    }

    fn tests(&self, puzzles: Vec<Puzzle>) -> Vec<Test> {
        puzzles
            .into_iter()
            .map(|puzzle| Test::new(puzzle, "search", self.bounds.profile))
            .collect()
    }

    /// Every feature that is known to be possible, in order.
    pub(crate) fn features(&self) -> BTreeSet<Feature> {
        self.witnesses
            .iter()
            .flat_map(|puzzle| features(&View::new(puzzle)))
            .collect()
    }

    /// The faulty solvers that some puzzle within the bounds is known to fail.
    pub(crate) fn catchable_solvers(&self) -> Vec<Builtin> {
        solvers::wrong_on(self.bounds.profile)
            .filter(|solver| self.witnesses.iter().any(|puzzle| fails(solver, puzzle)))
            .collect()
    }

    /// Few tests with which `given` fail every faulty solver, and that percentage of the wrong mutants.
    pub(crate) fn close_holes(&self, given: &[Test], percent: u64) -> Vec<Test> {
        let given = small_puzzles(given);
        let most_passing = self.wrong.len() * (100 - percent as usize) / 100;
        let mut passing = passing_all(&self.wrong, &given);
        let mut added = Vec::new();
        for puzzle in cover(&self.witnesses, |puzzle| failed_mutants(&passing, puzzle)) {
            if passing.len() <= most_passing {
                break;
            }
            passing = passing_all(&passing, std::slice::from_ref(&puzzle));
            added.push(puzzle);
        }
        let mut survivors = self.catchable_solvers();
        survivors.retain(|solver| {
            !given
                .iter()
                .chain(&added)
                .any(|puzzle| fails(solver, puzzle))
        });
        let failed_solvers = |puzzle: &Puzzle| {
            (0..survivors.len())
                .filter(|&at| fails(&survivors[at], puzzle))
                .collect()
        };
        added.extend(cover(&self.witnesses, failed_solvers));
        self.tests(added)
    }

    /// How many of the wrong mutants of each kind the tests fail.
    pub(crate) fn grade(&self, tests: &[Test]) -> Vec<KindScore> {
        let mut wrong: BTreeMap<SlipKind, u64> = BTreeMap::new();
        for mutant in &self.wrong {
            *wrong.entry(mutant.kind()).or_default() += 1;
        }
        let passing = passing_all(&self.wrong, &small_puzzles(tests));
        let mut scores = Vec::new();
        for (kind, wrong) in wrong {
            let passed = passing
                .iter()
                .filter(|mutant| mutant.kind() == kind)
                .count();
            scores.push(KindScore {
                kind,
                wrong,
                failed: wrong - passed as u64,
            });
        }
        scores
    }
}

fn fails(solver: &Builtin, puzzle: &Puzzle) -> bool {
    run_solver(solver, puzzle).verdict != Verdict::Ok
}

/// Most styles are wrong on `loose` as they stand, and a slip in one of those is no mutant of a right solver.
fn of_right_solvers(mut mutants: Vec<Mutant>, puzzles: &[Puzzle]) -> Vec<Mutant> {
    let inputs: Vec<Input> = puzzles.par_iter().map(Input::new).collect();
    mutants.retain(|&mutant| inputs.iter().all(|input| input.passes_original_of(mutant)));
    mutants
}

/// The positions of the mutants that fail it.
fn failed_mutants(mutants: &[Mutant], puzzle: &Puzzle) -> Vec<usize> {
    let input = Input::new(puzzle);
    (0..mutants.len())
        .filter(|&at| input.fails(mutants[at]))
        .collect()
}

fn passing_all(mutants: &[Mutant], puzzles: &[Puzzle]) -> Vec<Mutant> {
    let mut cheap_first: Vec<&Puzzle> = puzzles.iter().collect();
    cheap_first.sort_by_key(|puzzle| puzzle.cells());
    let inputs: Vec<Input> = cheap_first.into_par_iter().map(Input::new).collect();
    mutants
        .par_iter()
        .copied()
        .filter(|&mutant| !inputs.iter().any(|input| input.fails(mutant)))
        .collect()
}

/// Few of the puzzles that meet all the goals that any of them does. Each adds most to those before it.
fn cover(
    puzzles: &[Puzzle],
    goals_of: impl Fn(&Puzzle) -> Vec<usize> + Send + Sync,
) -> Vec<Puzzle> {
    let goals: Vec<Vec<usize>> = puzzles.par_iter().map(goals_of).collect();
    let pool: Vec<(&Puzzle, &[usize])> = puzzles
        .iter()
        .zip(goals.iter().map(Vec::as_slice))
        .collect();
    fewest(&pool)
}

/// The puzzles that are small enough for the built-in mutants.
fn small_puzzles(tests: &[Test]) -> Vec<Puzzle> {
    tests
        .iter()
        .filter(|test| test.is_small())
        .map(|test| test.puzzle().into_owned())
        .collect()
}

#[cfg(test)]
mod ranking;
#[cfg(test)]
mod tests;
