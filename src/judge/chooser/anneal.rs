//! Improving a set of tests by simulated annealing.
//!
//! Each test in turn is changed a little, many times. A change is kept if the set loses little by it, and the loss
//! that is allowed falls to nothing. Early losses let the tests trade their jobs, which plain climbing never does.
//!
//! Running the mutants takes most of the time. So a change meets only those that no other test fails.

use std::cmp::Reverse;
use std::sync::OnceLock;

use anyhow::Result;
use pipefuzz_common::interrupt;
use pipefuzz_generator::{CaseRng, Puzzle};
use pipefuzz_mutants::{Input, Mutant};
use rayon::prelude::*;

use super::coverage::Coverage;
use super::goals::{Candidate, Score, UNIT, is_readable};
use super::mirror::{IMAGES, mirrored};
use crate::puzzles::variation::vary;

/// At first a change may lose up to this much weight.
const FIRST_LOSS_ALLOWED: u64 = 1400;
/// A change seldom wins more than this by failing new mutants. One that needs more is dropped without running them.
const LIKELY_WIN: u64 = 2400;
/// Small changes stay near a test. So it first meets the few best of some other puzzles.
const RIVALS_DRAWN: usize = 1000;
const RIVALS_TRIED: usize = 3;
/// A change that breaks the pipe costs 1. Any other costs this much, and 1 more for each so many cells.
const COST_OF_A_CHANGE: usize = 10;
const CELLS_PER_COST: usize = 30;
const FEWEST_CHANGES_IN_A_TURN: usize = 8;
const MUTANTS_PER_TASK: usize = 64;

/// To fail a mutant with this mirror image of a test.
#[derive(Clone, Copy)]
pub(super) struct MutantGoal {
    pub(super) mutant: Mutant,
    pub(super) image: usize,
    pub(super) weight: u64,
}

/// A puzzle's mirror images, each made when it is first needed.
pub(super) struct Images {
    puzzle: Puzzle,
    inputs: [OnceLock<Input>; IMAGES],
}

impl Images {
    pub(super) fn of(puzzle: Puzzle) -> Images {
        Images {
            puzzle,
            inputs: Default::default(),
        }
    }

    pub(super) fn meet(&self, goal: MutantGoal) -> bool {
        self.inputs[goal.image]
            .get_or_init(|| Input::new(&mirrored(&self.puzzle, goal.image)))
            .fails(goal.mutant)
    }
}

struct Test {
    images: Images,
    /// Its goals of the coverage.
    goals: Vec<usize>,
    /// Whether it meets each mutant goal, where that has been asked.
    answers: Vec<Option<bool>>,
}

/// A test during its turn. The two lists hold the mutant goals that no other test meets.
struct Turn {
    test: Test,
    met: Vec<usize>,
    unmet: Vec<usize>,
}

pub(super) struct Annealing<'a> {
    pub(super) coverage: &'a Coverage,
    /// The coverage of the tests that are given, and stay as they are.
    pub(super) score: Score<'a>,
    /// Those that the given tests leave.
    pub(super) mutants: Vec<MutantGoal>,
    pub(super) rivals: &'a [Candidate],
    /// No readable test grows to be one of more than this many that are not.
    pub(super) most_unreadable: usize,
    pub(super) is_allowed: &'a dyn Fn(&Puzzle) -> bool,
    pub(super) rng: CaseRng,
}

impl Annealing<'_> {
    /// It tries about `changes` changes in all, and gives each test up to `rounds` turns.
    pub(super) fn improve(
        mut self,
        puzzles: Vec<Puzzle>,
        changes: usize,
        rounds: usize,
    ) -> Result<Vec<Puzzle>> {
        let mut tests = Vec::new();
        for puzzle in puzzles {
            let test = self.test(puzzle);
            self.score.add(&test.goals);
            tests.push(test);
        }
        // For each mutant goal, the number of a test that meets it, if one is known.
        let mut holders = vec![None; self.mutants.len()];
        let turns = (rounds * tests.len()).min(changes / FEWEST_CHANGES_IN_A_TURN);
        for number in 0..turns {
            interrupt::check()?;
            let at = number % tests.len();
            let left = self.goals_left(&mut tests, &mut holders, at);
            let test = tests.remove(at);
            self.score.remove(&test.goals);
            let (met, unmet) = left
                .into_iter()
                .partition(|&goal| test.images.meet(self.mutants[goal]));
            let mut turn = Turn { test, met, unmet };
            let most_loss = FIRST_LOSS_ALLOWED as usize * (turns - number) / turns;
            self.take_turn(&mut turn, &tests, changes / turns, most_loss);

            turn.test.answers.resize(self.mutants.len(), None);
            for goal in turn.met {
                holders[goal] = Some(at);
            }
            for goal in turn.unmet {
                turn.test.answers[goal] = Some(false);
            }
            self.score.add(&turn.test.goals);
            tests.insert(at, turn.test);
        }
        Ok(tests.into_iter().map(|test| test.images.puzzle).collect())
    }

    fn test(&self, puzzle: Puzzle) -> Test {
        Test {
            goals: self.coverage.of(&puzzle),
            images: Images::of(puzzle),
            answers: Vec::new(),
        }
    }

    /// Finds other holders for the mutant goals of one test, and returns the goals that have none.
    fn goals_left(
        &self,
        tests: &mut [Test],
        holders: &mut [Option<usize>],
        without: usize,
    ) -> Vec<usize> {
        let mut left = Vec::new();
        for (goal, holder) in holders.iter_mut().enumerate() {
            if holder.is_none_or(|holder| holder == without) {
                *holder = None;
                left.push(goal);
            }
        }
        let mut cheap_first: Vec<usize> = (0..tests.len()).filter(|&at| at != without).collect();
        cheap_first.sort_by_key(|&at| tests[at].images.puzzle.cells());
        for at in cheap_first {
            let test = &mut tests[at];
            test.answers.resize(self.mutants.len(), None);
            left.retain(|&goal| {
                let is_met =
                    *test.answers[goal].get_or_insert_with(|| test.images.meet(self.mutants[goal]));
                if is_met {
                    holders[goal] = Some(at);
                }
                !is_met
            });
        }
        left
    }

    fn take_turn(&mut self, turn: &mut Turn, others: &[Test], changes: usize, most_loss: usize) {
        let is_allowed = self.is_allowed;
        let unreadable = others
            .iter()
            .filter(|test| !is_readable(&test.images.puzzle));
        let may_grow = unreadable.count() < self.most_unreadable;
        let may_try = |puzzle: &Puzzle, turn: &Turn| {
            let fits = may_grow || is_readable(puzzle) || !is_readable(&turn.test.images.puzzle);
            let mut tests = others.iter().chain([&turn.test]);
            fits && tests.all(|test| test.images.puzzle != *puzzle) && is_allowed(puzzle)
        };
        for rival in self.best_rivals() {
            if may_try(&rival, turn) {
                self.try_instead(turn, rival, most_loss, u64::from(u32::MAX));
            }
        }
        let mut spent = 0;
        while spent < changes * COST_OF_A_CHANGE {
            match vary(&turn.test.images.puzzle, &mut self.rng) {
                Some(puzzle) if may_try(&puzzle, turn) => {
                    spent += COST_OF_A_CHANGE + puzzle.cells() / CELLS_PER_COST;
                    self.try_instead(turn, puzzle, most_loss, LIKELY_WIN);
                }
                _ => spent += 1,
            }
        }
    }

    fn best_rivals(&mut self) -> Vec<Puzzle> {
        let mut drawn = Vec::new();
        for _ in 0..RIVALS_DRAWN.min(self.rivals.len()) {
            drawn.push(&self.rivals[self.rng.below(self.rivals.len())]);
        }
        drawn.sort_by_cached_key(|rival| Reverse(self.score.gain(&rival.puzzle, &rival.goals)));
        drawn.truncate(RIVALS_TRIED);
        drawn.iter().map(|rival| rival.puzzle.clone()).collect()
    }

    /// Puts the puzzle in the test's place, unless that loses more than a random share of `most_loss`.
    fn try_instead(&mut self, turn: &mut Turn, puzzle: Puzzle, most_loss: usize, likely_win: u64) {
        let test = self.test(puzzle);
        let worth = |test: &Test| self.score.gain(&test.images.puzzle, &test.goals) / UNIT;
        let mut won = worth(&test) + self.rng.below(most_loss) as u64;
        let mut lost = worth(&turn.test);
        let mut met = Vec::new();
        let mut unmet = Vec::new();
        for &goal in &turn.met {
            if won + likely_win < lost {
                break;
            }
            if test.images.meet(self.mutants[goal]) {
                met.push(goal);
            } else {
                unmet.push(goal);
                lost += self.mutants[goal].weight;
            }
        }
        if won + likely_win < lost {
            return;
        }
        let mutants = &self.mutants;
        let (newly_met, still_unmet): (Vec<usize>, Vec<usize>) = turn
            .unmet
            .par_iter()
            .with_min_len(MUTANTS_PER_TASK)
            .partition(|&&goal| test.images.meet(mutants[goal]));
        for &goal in &newly_met {
            won += mutants[goal].weight;
        }
        if won >= lost {
            met.extend(newly_met);
            unmet.extend(still_unmet);
            *turn = Turn { test, met, unmet };
        }
    }
}
