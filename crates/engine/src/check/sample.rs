//! A wrong program's passes and failures on random puzzles, which its explanation is learnt from.

use std::ops::ControlFlow;
use std::slice;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Generator, Profile, Puzzle, Shape};
use pipefuzz_runner::program::RunMode;
use pipefuzz_selection::Bounds;
use pipefuzz_selection::solvers::{self, Builtin, run_solver};

use crate::campaign::{Cases, Contestant, Ending, Failure, Job};

const CASES_PER_ROUND: u64 = 1200;
const MOST_ROUNDS: u64 = 16;
const ENOUGH_FAILURES: usize = 400;
/// A program is like a faulty solver if they both fail this share of the cases that either fails, and at least this many.
const PERCENT_ALIKE: usize = 98;
const FEWEST_ALIKE: usize = 20;

#[derive(Default)]
pub(super) struct Sample {
    /// Each puzzle, and whether the program failed it.
    pub(super) cases: Vec<(Puzzle, bool)>,
    pub(super) failures: Vec<Failure>,
}

impl Sample {
    pub(super) fn draw(contestant: &Contestant, seed: u64, bounds: Bounds, deadline: Instant) -> Result<Sample> {
        // Some faults show only on small boards, and some only on the longest routes.
        let any = bounds.small().options(seed.wrapping_add(1));
        let (side, small) = (bounds.small().max_side, bounds.max_side.min(6));
        let full = any.clone().rows(side..=side).cols(side..=side);
        let kinds = [any.clone().rows(2..=small).cols(2..=small), any, full.shape(Shape::Weave)];
        let mut generators = kinds.into_iter().map(Generator::new).collect::<Result<Vec<_>, _>>()?;
        let mut sample = Sample::default();
        for round in 0..MOST_ROUNDS {
            if sample.failures.len() >= ENOUGH_FAILURES || Instant::now() >= deadline {
                break;
            }
            // An odd cycle gives the even and the odd cases the same mix.
            let draw = |case: u64| generators[[0, 1, 0, 1, 2][case as usize % 5]].case(case).clone();
            let puzzles: Arc<[Puzzle]> = (round * CASES_PER_ROUND..(round + 1) * CASES_PER_ROUND).map(draw).collect();
            let cases = Cases::Listed(Arc::clone(&puzzles));
            let job = Job {
                deadline: Some(deadline),
                mode: RunMode::Unconfirmed,
                ..Job::new(&cases, slice::from_ref(contestant))
            };
            let ending = job.run_until_slow(|number, failure| {
                sample.cases.push((puzzles[number as usize].clone(), failure.is_some()));
                sample.failures.extend(failure);
                ControlFlow::Continue(())
            })?;
            if ending == Ending::Stopped {
                break;
            }
        }
        Ok(sample)
    }

    /// The faulty solver that fails the same cases, if one does.
    pub(super) fn likeness(&self, profile: Profile) -> Option<Builtin> {
        solvers::wrong_on(profile).find(|solver| {
            let failed =
                self.cases.iter().map(|(puzzle, failed)| (*failed, run_solver(solver, puzzle).verdict != Verdict::Ok));
            let (both, either) = failed.fold((0, 0), |(both, either), (ours, theirs)| {
                (both + usize::from(ours && theirs), either + usize::from(ours || theirs))
            });
            both >= FEWEST_ALIKE && 100 * both >= PERCENT_ALIKE * either
        })
    }
}
