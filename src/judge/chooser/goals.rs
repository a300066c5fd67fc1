//! The goals of a set, what each is worth, and how often the set meets it.

use pipefuzz_generator::Puzzle;

use crate::judge::set_cover::{Gains, best_first};

/// Weights are scaled up so that dividing them keeps their order.
const SCALE: u64 = 1 << 16;
/// One test more than a goal wants is worth this much less, and later ones fall off with the square. A second test
/// is what catches the mistakes that are near a mutant and are not it.
const REPEAT_DIVISOR: u64 = 3;
/// A test loses this many parts in 1024 of its worth for each cell along its side, since a person reads a failed test.
const SIZE_COST: u64 = 4;
/// The gain for a weight of 1, before the cost of size.
pub(super) const UNIT: u64 = SCALE * 1024;
const MOST_IN_A_SMALL_SET: usize = 20;
const MOST_READABLE_CELLS: usize = 64;

/// Whether a person can follow the puzzle at a glance.
pub(super) fn is_readable(puzzle: &Puzzle) -> bool {
    puzzle.cells() <= MOST_READABLE_CELLS
}

/// The pairs of terms catch the commonest real bugs, so they weigh most in a small set. A large one has room for more.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SetSize {
    Small,
    Large,
}

/// What the other goals weigh beside the pairs.
pub(super) struct Weights {
    /// A factor for a situation's own worth.
    pub(super) situation: u64,
    /// A factor for the weight of a class of mutants.
    pub(super) mutant: u64,
    pub(super) faulty_solver: u64,
}

impl SetSize {
    pub(super) fn of(tests: usize) -> SetSize {
        if tests <= MOST_IN_A_SMALL_SET {
            SetSize::Small
        } else {
            SetSize::Large
        }
    }

    pub(super) fn weights(self) -> Weights {
        match self {
            SetSize::Small => Weights {
                situation: 9,
                mutant: 2,
                faulty_solver: 1600,
            },
            SetSize::Large => Weights {
                situation: 12,
                mutant: 32,
                faulty_solver: 12_800,
            },
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub(super) weight: u64,
    /// How many tests should meet it.
    pub(super) wanted: u32,
}

/// A puzzle, and the numbers of the goals that it meets.
#[derive(Clone)]
pub(super) struct Candidate {
    pub(super) puzzle: Puzzle,
    pub(super) goals: Vec<usize>,
}

#[derive(Clone)]
pub(super) struct Score<'a> {
    goals: &'a [Target],
    times: Vec<u32>,
    /// What meeting each goal once more is worth.
    worth: Vec<u64>,
}

impl<'a> Score<'a> {
    pub(super) fn new(goals: &'a [Target]) -> Score<'a> {
        Score {
            goals,
            times: vec![0; goals.len()],
            worth: goals.iter().map(|goal| goal.weight * SCALE).collect(),
        }
    }

    pub(super) fn add(&mut self, goals: &[usize]) {
        for &goal in goals {
            self.set_times(goal, self.times[goal] + 1);
        }
    }

    pub(super) fn remove(&mut self, goals: &[usize]) {
        for &goal in goals {
            self.set_times(goal, self.times[goal] - 1);
        }
    }

    fn set_times(&mut self, goal: usize, times: u32) {
        let Target { weight, wanted } = self.goals[goal];
        let extra = u64::from((times + 1).saturating_sub(wanted));
        self.times[goal] = times;
        self.worth[goal] = (weight * SCALE / (REPEAT_DIVISOR * extra * extra).max(1)).max(1);
    }

    pub(super) fn gain(&self, puzzle: &Puzzle, goals: &[usize]) -> u64 {
        let side = (puzzle.cells() as u64).isqrt();
        let worth: u64 = goals.iter().map(|&goal| self.worth[goal]).sum();
        worth * 1024_u64.saturating_sub(SIZE_COST * side).max(1)
    }

    /// Up to `count` of the candidates, in the order in which they add most to this score.
    pub(super) fn best_first(self, pool: &'a [Candidate], count: usize) -> Vec<Puzzle> {
        let sizes = pool
            .iter()
            .map(|test| (test.puzzle.cells(), test.puzzle.steps()));
        best_first(sizes, PoolGains { score: self, pool })
            .take(count)
            .map(|index| pool[index].puzzle.clone())
            .collect()
    }
}

struct PoolGains<'a> {
    score: Score<'a>,
    pool: &'a [Candidate],
}

impl Gains for PoolGains<'_> {
    fn gain(&self, candidate: usize) -> u64 {
        self.score
            .gain(&self.pool[candidate].puzzle, &self.pool[candidate].goals)
    }

    fn add(&mut self, candidate: usize) {
        self.score.add(&self.pool[candidate].goals);
    }
}
