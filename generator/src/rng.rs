//! The random numbers of one case.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

use crate::Side;

/// Raw ChaCha8 words, scaled here and not by `rand`, whose sampling may change between its releases.
pub struct CaseRng(ChaCha8Rng);

impl CaseRng {
    /// The stream of one case of a seed.
    pub fn new(seed: u64, case: u64) -> CaseRng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        let mut stream = ChaCha8Rng::from_seed(key);
        stream.set_stream(case);
        CaseRng(stream)
    }

    /// The next raw word.
    #[inline]
    pub fn word(&mut self) -> u32 {
        self.0.next_u32()
    }

    pub(crate) fn fill(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
    }

    /// A number less than `bound`, or 0 if there is none.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u64::from(self.word()) * bound as u64) >> 32) as usize
    }

    /// A number from `low` to `high`, both included.
    #[inline]
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high.saturating_sub(low) + 1)
    }

    /// True once in `count` times.
    #[inline]
    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// One of the choices, which must not be empty.
    #[inline]
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    #[inline]
    pub(crate) fn side(&mut self) -> Side {
        Side::numbered(self.below(4))
    }
}
