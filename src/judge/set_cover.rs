//! Greedy set cover.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use pipefuzz_generator::Puzzle;

/// The value of each candidate to a set that grows.
pub(crate) trait Gains {
    /// What the candidate would add. It must never rise as the set grows, so that a stale gain is an upper bound.
    fn gain(&self, candidate: usize) -> u64;

    fn add(&mut self, candidate: usize);
}

/// The candidates that gain anything, each the best addition to those before it. Ties go to the smaller size.
pub(crate) fn best_first<S: Ord>(
    sizes: impl Iterator<Item = S>,
    mut gains: impl Gains,
) -> impl Iterator<Item = usize> {
    let mut queue: BinaryHeap<_> = sizes
        .enumerate()
        .map(|(index, size)| (gains.gain(index), Reverse((size, index))))
        .collect();
    std::iter::from_fn(move || {
        loop {
            let (_, Reverse((size, index))) = queue.pop()?;
            let fresh = (gains.gain(index), Reverse((size, index)));
            if queue.peek().is_none_or(|next| fresh >= *next) {
                gains.add(index);
                return (fresh.0 > 0).then_some(index);
            }
            queue.push(fresh);
        }
    })
}

/// Few of the puzzles that together meet every goal that any of them meets. Each comes with its goals' numbers.
pub(crate) fn fewest(pool: &[(&Puzzle, &[usize])]) -> Vec<Puzzle> {
    struct Unmet<'a>(&'a [(&'a Puzzle, &'a [usize])], HashSet<usize>);
    impl Gains for Unmet<'_> {
        fn gain(&self, candidate: usize) -> u64 {
            self.0[candidate]
                .1
                .iter()
                .filter(|goal| !self.1.contains(goal))
                .count() as u64
        }

        fn add(&mut self, candidate: usize) {
            self.1.extend(self.0[candidate].1);
        }
    }
    let sizes = pool
        .iter()
        .map(|(puzzle, _)| (puzzle.cells(), puzzle.steps()));
    best_first(sizes, Unmet(pool, HashSet::new()))
        .map(|index| pool[index].0.clone())
        .collect()
}
