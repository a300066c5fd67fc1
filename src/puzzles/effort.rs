//! How much of the usual work is done.

/// Users always get the full effort. The tests of formats and reports need some result, and not a strong one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Effort {
    divisor: usize,
}

impl Effort {
    pub(crate) const FULL: Effort = Effort { divisor: 1 };
    pub(crate) const QUICK: Effort = Effort { divisor: 32 };

    /// Its share of a number of puzzles or tries.
    pub(crate) fn share_of(self, count: usize) -> usize {
        count.div_ceil(self.divisor)
    }

    /// Its share of some items, spread evenly.
    pub(crate) fn sample<T>(self, items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
        items.step_by(self.divisor)
    }
}
