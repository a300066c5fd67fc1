//! Which solvers fail the same cases, and so may share a bug.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Two solvers by their numbers, the lower first, and how many cases both failed.
type Count = (usize, usize, u64);

/// `run.json` holds it as a list of counts.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "Vec<Count>", from = "Vec<Count>")]
pub(crate) struct FailedTogether(BTreeMap<(usize, usize), u64>);

impl FailedTogether {
    /// `failing` are the solvers that failed one case, in order.
    pub(super) fn record(&mut self, failing: &[usize]) {
        for (at, &one) in failing.iter().enumerate() {
            for &other in &failing[at + 1..] {
                *self.0.entry((one, other)).or_default() += 1;
            }
        }
    }

    pub(super) fn absorb(&mut self, other: &FailedTogether) {
        for (&pair, &count) in &other.0 {
            let own = self.0.entry(pair).or_default();
            *own = own.saturating_add(count);
        }
    }

    pub(crate) fn count(&self, one: usize, other: usize) -> u64 {
        let pair = (one.min(other), one.max(other));
        self.0.get(&pair).copied().unwrap_or(0)
    }
}

impl From<FailedTogether> for Vec<Count> {
    fn from(together: FailedTogether) -> Vec<Count> {
        let counts = together.0.into_iter();
        counts
            .map(|((one, other), count)| (one, other, count))
            .collect()
    }
}

impl From<Vec<Count>> for FailedTogether {
    fn from(counts: Vec<Count>) -> FailedTogether {
        let counts = counts.into_iter();
        FailedTogether(
            counts
                .map(|(one, other, count)| ((one, other), count))
                .collect(),
        )
    }
}
