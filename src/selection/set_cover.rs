//! Greedy set cover.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The value of each candidate to a set that grows.
pub(super) trait Gains {
    /// What the candidate would add. It must never rise as the set grows, so that a stale gain is an upper bound.
    fn gain(&self, candidate: usize) -> u64;

    fn add(&mut self, candidate: usize);
}

/// The candidates that gain anything, each the best addition to those before it. Ties go to the smaller size.
pub(super) fn best_first<S: Ord>(sizes: impl Iterator<Item = S>, mut gains: impl Gains) -> impl Iterator<Item = usize> {
    let mut queue: BinaryHeap<_> =
        sizes.enumerate().map(|(index, size)| (gains.gain(index), Reverse((size, index)))).collect();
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
