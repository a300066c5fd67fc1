//! Greedy set cover.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

use super::pool::{Goal, Test};

/// A faulty solver should fail on this many tests.
const KILLS_WANTED: u64 = 3;

/// How many tests of a set meet each goal.
#[derive(Default)]
pub(super) struct Met(HashMap<Goal, u64>);

impl Met {
    pub(super) fn by<'a>(tests: impl IntoIterator<Item = &'a Test>) -> Met {
        let mut met = Met::default();
        tests.into_iter().for_each(|test| met.add(test));
        met
    }

    pub(super) fn add(&mut self, test: &Test) {
        test.goals.iter().for_each(|&goal| *self.0.entry(goal).or_default() += 1);
    }

    pub(super) fn times(&self, goal: Goal) -> u64 {
        self.0.get(&goal).copied().unwrap_or(0)
    }

    pub(super) fn goals(&self) -> Vec<Goal> {
        let mut goals: Vec<Goal> = self.0.keys().copied().collect();
        goals.sort();
        goals
    }
}

/// What meeting a goal once more is worth. Repeats count for little but never for nothing, so a large set stays varied.
pub(super) fn worth(goal: Goal, times: u64) -> u64 {
    let (weight, repeats) = match goal {
        Goal::Kill(_) if times == 0 => (1000, 0),
        Goal::Kill(_) if times < KILLS_WANTED => (100, 0),
        Goal::Kill(_) => (10, times),
        Goal::Cover(feature) => (feature.weight(), times),
    };
    if repeats == 0 { weight << 44 } else { (weight << 34) / repeats.pow(3) }
}

/// The tests of the pool that are worth anything, each the best addition to those before it. Ties go to the smaller.
///
/// `worth` must never rise as a goal is met more often: then a stale score is an upper bound, and few need refreshing.
pub(super) fn best_first(pool: &[Test], mut met: Met, worth: impl Fn(Goal, u64) -> u64) -> impl Iterator<Item = &Test> {
    let entry = move |index: usize, met: &Met| {
        let Test { puzzle, goals, .. } = &pool[index];
        (
            goals.iter().map(|&goal| worth(goal, met.times(goal))).sum::<u64>(),
            Reverse((puzzle.cells(), puzzle.steps(), index)),
        )
    };
    let mut queue: BinaryHeap<_> = (0..pool.len()).map(|index| entry(index, &met)).collect();
    std::iter::from_fn(move || {
        loop {
            let (_, Reverse((.., index))) = queue.pop()?;
            let fresh = entry(index, &met);
            if queue.peek().is_none_or(|next| fresh >= *next) {
                met.add(&pool[index]);
                return (fresh.0 > 0).then_some(&pool[index]);
            }
            queue.push(fresh);
        }
    })
}
