//! Sorting the built-in mutants by the puzzles that fail them.

use std::collections::BTreeMap;

use anyhow::Result;
use pipefuzz_common::interrupt;
use pipefuzz_mutants::{Input, Mutant, SlipKind, left_the_board};
use rayon::prelude::*;

use crate::puzzles::Effort;

/// Every mutant runs on this many puzzles, which sorts out most of them.
const SAMPLE: usize = 128;
/// Any set fails a mutant that this many of the sample fail.
const EASY_FAILURES: usize = SAMPLE * 3 / 8;
/// Mutants that fail the same puzzles of the sample are taken to be alike, if those are at least this many.
const FAILURES_TO_COMPARE: usize = 4;

/// Mutants that fail the same puzzles. The first stands for them all.
pub(super) struct MutantClass {
    pub(super) members: Vec<Mutant>,
    /// The positions of the inputs that fail them.
    pub(super) failed: Vec<usize>,
}

impl MutantClass {
    pub(super) fn weight(&self) -> u64 {
        // Each place has about three wrong entries, and a person makes at most one of them.
        let weight = |mutant: &Mutant| match mutant.kind() {
            SlipKind::WrongEntry => 1,
            _ => 3,
        };
        self.members.iter().map(weight).sum()
    }
}

/// The mutants that some input shows to be wrong. The others are probably equivalent to their originals.
pub(super) struct WrongMutants {
    pub(super) easy: Vec<Mutant>,
    pub(super) hard: Vec<MutantClass>,
}

impl WrongMutants {
    pub(super) fn find(inputs: &[Input], effort: Effort) -> Result<WrongMutants> {
        let mutants: Vec<Mutant> = effort.sample(Mutant::all()).collect();
        let failed = |mutant: Mutant, inputs: &[Input]| {
            (0..inputs.len())
                .filter(|&at| inputs[at].fails(mutant))
                .collect::<Vec<_>>()
        };
        let sample = &inputs[..inputs.len().min(SAMPLE)];
        let with_twin = |&mutant: &Mutant| {
            let mut leaves = false;
            let mut failures = Vec::new();
            for (at, input) in sample.iter().enumerate() {
                if input.fails(mutant) {
                    failures.push(at);
                }
                leaves |= left_the_board();
            }
            // The other way of indexing makes another mutant only of a slip that leaves the board.
            let twin = mutant.indexing_as_in_python();
            [(mutant, failures)]
                .into_iter()
                .chain(leaves.then(|| (twin, failed(twin, sample))))
        };
        let on_sample: Vec<(Mutant, Vec<usize>)> = mutants
            .par_iter()
            .filter(|_| !interrupt::requested())
            .flat_map_iter(with_twin)
            .collect();
        interrupt::check()?;
        let mut easy = Vec::new();
        let mut alike = BTreeMap::<_, Vec<Mutant>>::new();
        for (index, (mutant, failures)) in on_sample.into_iter().enumerate() {
            match failures.len() {
                EASY_FAILURES.. => easy.push(mutant),
                FAILURES_TO_COMPARE.. => alike.entry((failures, 0)).or_default().push(mutant),
                _ => alike.entry((failures, index)).or_default().push(mutant),
            }
        }
        let on_all = |members: Vec<Mutant>| {
            interrupt::check().map(|()| (failed(members[0], inputs), members))
        };
        let mut hard = BTreeMap::<Vec<usize>, Vec<Mutant>>::new();
        for (failed, members) in alike
            .into_values()
            .collect::<Vec<_>>()
            .into_par_iter()
            .map(on_all)
            .collect::<Result<Vec<_>>>()?
        {
            hard.entry(failed).or_default().extend(members);
        }
        hard.remove(&Vec::new());
        Ok(WrongMutants {
            easy,
            hard: hard
                .into_iter()
                .map(|(failed, members)| MutantClass { members, failed })
                .collect(),
        })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Mutant> {
        self.easy
            .iter()
            .chain(self.hard.iter().flat_map(|class| &class.members))
            .copied()
    }
}
