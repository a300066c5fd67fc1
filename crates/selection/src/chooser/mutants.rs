//! The built-in mutants, and which puzzles fail them.

use std::collections::BTreeMap;

use anyhow::Result;
use pipefuzz_common::interrupt;
use pipefuzz_generator::Puzzle;
use rayon::prelude::*;

use super::runtime::{self, Indexing, Printed, Solve, Table};
use crate::Effort;

/// A mutant gets this many times the steps of its original, and a few more, before it counts as looping.
const STEP_FACTOR: i32 = 4;
const SPARE_STEPS: i32 = 200;
/// No style takes this many, unless the puzzle is outside its profile and makes it loop.
const ORIGINAL_STEPS_PER_CELL: i32 = 120;
/// Every mutant runs on this many puzzles, which sorts out most of them.
const SAMPLE: usize = 128;
/// Any set fails a mutant that this many of the sample fail.
const EASY_FAILURES: usize = SAMPLE * 3 / 8;
/// Mutants that fail the same puzzles of the sample are taken to be alike, if those are at least this many.
const FAILURES_TO_COMPARE: usize = 4;

#[allow(warnings, clippy::all, reason = "build.rs writes this code")]
mod generated {
    use super::{SlipKind, Style};
    include!(concat!(env!("OUT_DIR"), "/styles.rs"));
}

struct Style {
    solve: Solve,
    slips: &'static [SlipKind],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum SlipKind {
    Comparison,
    Condition,
    Bound,
    Number,
    Arithmetic,
    #[strum(to_string = "lost table entry")]
    LostEntry,
    #[strum(to_string = "wrong table entry")]
    WrongEntry,
    #[strum(to_string = "row for column")]
    RowAndColumn,
    #[strum(to_string = "wrong variable")]
    Variable,
    #[strum(to_string = "lost branch")]
    LostBranch,
    #[strum(to_string = "lost statement")]
    LostStatement,
}

#[derive(Clone, Copy)]
pub(super) struct Mutant {
    style: usize,
    slip: u32,
    indexing: Indexing,
}

impl Mutant {
    fn all() -> impl Iterator<Item = Mutant> {
        let of_style = |(style, each): (usize, &Style)| {
            (0..each.slips.len() as u32).map(move |slip| Mutant { style, slip, indexing: Indexing::AsInC })
        };
        generated::STYLES.iter().enumerate().flat_map(of_style)
    }

    pub(super) fn kind(self) -> SlipKind {
        generated::STYLES[self.style].slips[self.slip as usize]
    }
}

/// A puzzle, made ready for many mutants.
pub(super) struct Input {
    grid: Table<char>,
    expected: Printed,
    /// The steps that each style's mutants get, or `None` if the style itself is wrong here.
    budgets: Vec<Option<i32>>,
}

impl Input {
    pub(super) fn new(puzzle: &Puzzle) -> Input {
        let mut grid = Table::new(puzzle.grid().rows() as i32, puzzle.grid().cols() as i32, '.');
        for (row, line) in (0..).zip(puzzle.grid().to_string().lines().skip(1)) {
            (0..).zip(line.chars()).for_each(|(col, symbol)| grid[(row, col)] = symbol);
        }
        let answer = puzzle.answer();
        let expected = (answer.row as i32, answer.col as i32, answer.block.symbol());
        let steps = |style: &Style| {
            runtime::run(style.solve, None, &grid, expected, ORIGINAL_STEPS_PER_CELL * puzzle.cells() as i32)
        };
        let budgets = generated::STYLES.iter().map(|style| Some(steps(style)? * STEP_FACTOR + SPARE_STEPS)).collect();
        Input { grid, expected, budgets }
    }

    pub(super) fn fails(&self, mutant: Mutant) -> bool {
        let solve = generated::STYLES[mutant.style].solve;
        self.budgets[mutant.style].is_some_and(|steps| {
            runtime::run(solve, Some((mutant.slip, mutant.indexing)), &self.grid, self.expected, steps).is_none()
        })
    }
}

/// Mutants that fail the same puzzles. The first stands for them all.
pub(super) struct Class {
    pub(super) members: Vec<Mutant>,
    /// The positions of the inputs that fail them.
    pub(super) failed: Vec<usize>,
}

impl Class {
    /// A class is worth more by the root of its size, and one mutant is worth 12.
    pub(super) fn weight(&self) -> u64 {
        // Each place has many wrong entries, and a person makes at most one of them.
        let squared = |mutant: &Mutant| if mutant.kind() == SlipKind::WrongEntry { 16 } else { 144 };
        self.members.iter().map(squared).sum::<u64>().isqrt()
    }
}

/// The mutants that some input shows to be wrong. The others are probably equivalent to their originals.
pub(super) struct WrongMutants {
    pub(super) easy: Vec<Mutant>,
    pub(super) hard: Vec<Class>,
}

impl WrongMutants {
    pub(super) fn find(inputs: &[Input], effort: Effort) -> Result<WrongMutants> {
        let mutants: Vec<Mutant> = effort.sample(Mutant::all()).collect();
        let failed = |mutant: Mutant, inputs: &[Input]| {
            (0..inputs.len()).filter(|&at| inputs[at].fails(mutant)).collect::<Vec<_>>()
        };
        let sample = &inputs[..inputs.len().min(SAMPLE)];
        let with_twin = |&mutant: &Mutant| {
            let mut leaves = false;
            let mut failures = Vec::new();
            for (at, input) in sample.iter().enumerate() {
                if input.fails(mutant) {
                    failures.push(at);
                }
                leaves |= runtime::left_the_board();
            }
            // The other way of indexing makes another mutant only of a slip that leaves the board.
            let twin = Mutant { indexing: Indexing::AsInPython, ..mutant };
            [(mutant, failures)].into_iter().chain(leaves.then(|| (twin, failed(twin, sample))))
        };
        let on_sample: Vec<(Mutant, Vec<usize>)> =
            mutants.par_iter().filter(|_| !interrupt::requested()).flat_map_iter(with_twin).collect();
        interrupt::check()?;
        let (mut easy, mut alike) = (Vec::new(), BTreeMap::<_, Vec<Mutant>>::new());
        for (index, (mutant, failures)) in on_sample.into_iter().enumerate() {
            match failures.len() {
                EASY_FAILURES.. => easy.push(mutant),
                FAILURES_TO_COMPARE.. => alike.entry((failures, 0)).or_default().push(mutant),
                _ => alike.entry((failures, index)).or_default().push(mutant),
            }
        }
        let on_all = |members: Vec<Mutant>| interrupt::check().map(|()| (failed(members[0], inputs), members));
        let mut hard = BTreeMap::<Vec<usize>, Vec<Mutant>>::new();
        for (failed, members) in
            alike.into_values().collect::<Vec<_>>().into_par_iter().map(on_all).collect::<Result<Vec<_>>>()?
        {
            hard.entry(failed).or_default().extend(members);
        }
        hard.remove(&Vec::new());
        Ok(WrongMutants { easy, hard: hard.into_iter().map(|(failed, members)| Class { members, failed }).collect() })
    }

    pub(super) fn all(&self) -> impl Iterator<Item = Mutant> {
        self.easy.iter().chain(self.hard.iter().flat_map(|class| &class.members)).copied()
    }
}

#[cfg(test)]
mod tests {
    use pipefuzz_generator::internal::Enumerator;
    use pipefuzz_generator::{Generator, Options, Profile};

    use super::*;
    use crate::chooser::styles;

    #[test]
    fn every_style_is_right_as_written_and_with_no_slip_on_and_some_are_right_on_loose() {
        for (profile, fewest) in [(Profile::Statement, styles::ALL.len()), (Profile::Loose, 4)] {
            let options = Options::new(1).profile(profile);
            let (mut small, mut any) = (Enumerator::new(options.clone()).unwrap(), Generator::new(options).unwrap());
            let mut right = vec![true; generated::STYLES.len()];
            for case in 0..20_000 {
                for input in [small.case(case).unwrap(), any.case(case)].map(Input::new) {
                    for ((&solve, budget), right) in styles::ALL.iter().zip(&input.budgets).zip(&mut right) {
                        *right &= budget.is_some();
                        // As written, a style counts no steps, so it may only run where it is known to end.
                        assert!(
                            budget.is_none() || runtime::run(solve, None, &input.grid, input.expected, 0).is_some()
                        );
                    }
                }
            }
            assert!(right.iter().filter(|&&right| right).count() >= fewest, "{profile}: {right:?}");
        }
        assert_eq!(styles::ALL.len(), generated::STYLES.len());
        assert!(generated::STYLES.iter().all(|style| style.slips.len() > 200));
    }
}
