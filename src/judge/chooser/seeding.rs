//! Making the stored tests differ by seed, with no loss of what each is there for.

use pipefuzz_generator::{CaseRng, Puzzle};
use pipefuzz_mutants::{Input, Mutant};
use rayon::prelude::*;

use super::pairs::Pairs;
use crate::puzzles::Bounds;
use crate::puzzles::properties::situation::{far_steps, situations};
use crate::puzzles::variation::vary;

const TRIES: usize = 3000;
/// A mutant that this many of the tests fail needs none of them in particular.
const FAILURES_ENOUGH: usize = 4;

/// Changes each test a little, where a change keeps its situations, its terms and the mutants that depend on it.
pub(super) fn vary_by_seed(
    tests: &mut [Puzzle],
    seed: u64,
    bounds: Bounds,
    wrong: &[Mutant],
    is_allowed: impl Fn(&Puzzle) -> bool + Sync,
) {
    let inputs: Vec<Input> = tests.par_iter().map(Input::new).collect();
    let failed_by = |&mutant: &Mutant| -> Vec<usize> {
        (0..inputs.len())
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
        let needed = situations(test, bounds.max_side, far_steps);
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
        (0..TRIES)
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
