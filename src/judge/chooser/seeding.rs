//! Making the stored tests differ by seed, with no loss of what each is there for.

use pipefuzz_generator::{CaseRng, Puzzle};
use pipefuzz_mutants::{Input, Mutant};
use rayon::prelude::*;

use super::pairs::Pairs;
use crate::puzzles::properties::{far_steps, situations};
use crate::puzzles::variation::vary;
use crate::puzzles::{Bounds, Effort};

/// A test gets as many tries as have this many steps in all, counting `STEPS_PER_TRY` more for each.
const STEPS_TRIED: usize = 40_000;
const STEPS_PER_TRY: usize = 20;
/// Situations that are worth less than this may be lost.
const WORTH_KEEPING: u64 = 8;
/// A mutant that this many of the tests fail needs none of them in particular.
const FAILURES_ENOUGH: usize = 4;

/// Changes each test a little, where a change keeps its situations, its terms and the mutants that depend on it.
pub(super) fn vary_by_seed(
    tests: &mut [Puzzle],
    seed: u64,
    bounds: Bounds,
    wrong: &[Mutant],
    effort: Effort,
    is_allowed: impl Fn(&Puzzle) -> bool + Sync,
) {
    let wrong: Vec<Mutant> = effort.sample(wrong.iter().copied()).collect();
    let inputs: Vec<Input> = tests.par_iter().map(Input::new).collect();
    let mut cheap_first: Vec<usize> = (0..tests.len()).collect();
    cheap_first.sort_by_key(|&at| tests[at].cells());
    let failed_by = |&mutant: &Mutant| -> Vec<usize> {
        cheap_first
            .iter()
            .copied()
            .filter(|&at| inputs[at].fails(mutant))
            .take(FAILURES_ENOUGH)
            .collect()
    };
    let failures: Vec<Vec<usize>> = wrong.par_iter().map(failed_by).collect();
    let mut depending = vec![Vec::new(); tests.len()];
    for (&mutant, failed) in wrong.iter().zip(failures) {
        if failed.len() < FAILURES_ENOUGH {
            for at in failed {
                depending[at].push(mutant);
            }
        }
    }

    let pairs = Pairs::new();
    let far_steps = far_steps(bounds);
    let varied = |(at, test): (usize, &Puzzle)| {
        let terms = pairs.terms_of(test);
        let mut needed = situations(test, bounds.max_side, far_steps);
        needed.retain(|situation| situation.worth().0 >= WORTH_KEEPING);
        let is_as_good = |other: &Puzzle| {
            if other == test || !bounds.admits(other) || pairs.terms_of(other) != terms {
                return false;
            }
            let found = situations(other, bounds.max_side, far_steps);
            if !needed.iter().all(|situation| found.contains(situation)) {
                return false;
            }
            let input = Input::new(other);
            depending[at].iter().all(|&mutant| input.fails(mutant)) && is_allowed(other)
        };
        let mut rng = CaseRng::new(seed, at as u64);
        (0..effort.share_of(STEPS_TRIED / (test.steps() + STEPS_PER_TRY)))
            .filter_map(|_| vary(test, &mut rng))
            .find(is_as_good)
    };
    let others: Vec<Option<Puzzle>> = tests.par_iter().enumerate().map(varied).collect();
    for (at, other) in others.into_iter().enumerate() {
        if let Some(other) = other
            && !tests.contains(&other)
        {
            tests[at] = other;
        }
    }
}
