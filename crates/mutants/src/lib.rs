//! Right solvers in many styles, and the thousands of mutants that `build.rs` makes of them.
//!
//! This crate is internal to `pipefuzz`, and any release may change what it exports.
#![allow(missing_docs, reason = "nothing here is a public API")]

mod runtime;
#[cfg(test)]
mod styles;

use pipefuzz_generator::Puzzle;
pub use runtime::left_the_board;
use runtime::{Indexing, Printed, Solve, Table};

/// A mutant gets this many times the steps of its original, and a few more, before it counts as looping.
const STEP_FACTOR: i32 = 4;
const SPARE_STEPS: i32 = 200;
/// No style takes this many, unless the puzzle is outside its profile and makes it loop.
const ORIGINAL_STEPS_PER_CELL: i32 = 120;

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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Mutant {
    style: usize,
    slip: u32,
    indexing: Indexing,
}

impl Mutant {
    pub fn all() -> impl Iterator<Item = Mutant> {
        let of_style = |(style, each): (usize, &Style)| {
            (0..each.slips.len() as u32).map(move |slip| Mutant {
                style,
                slip,
                indexing: Indexing::AsInC,
            })
        };
        generated::STYLES.iter().enumerate().flat_map(of_style)
    }

    /// The same slip, where an index off the board does what it does in Python.
    pub fn indexing_as_in_python(self) -> Mutant {
        Mutant {
            indexing: Indexing::AsInPython,
            ..self
        }
    }

    pub fn kind(self) -> SlipKind {
        generated::STYLES[self.style].slips[self.slip as usize]
    }
}

/// A puzzle, made ready for many mutants.
pub struct Input {
    grid: Table<char>,
    expected: Printed,
    /// The steps that each style's mutants get, or `None` if the style itself is wrong here.
    budgets: Vec<Option<i32>>,
}

impl Input {
    pub fn new(puzzle: &Puzzle) -> Input {
        let mut grid = Table::new(
            puzzle.grid().rows() as i32,
            puzzle.grid().cols() as i32,
            '.',
        );
        for (row, line) in (0..).zip(puzzle.grid().to_string().lines().skip(1)) {
            for (col, symbol) in (0..).zip(line.chars()) {
                grid[(row, col)] = symbol;
            }
        }
        let answer = puzzle.answer();
        let expected = (answer.row as i32, answer.col as i32, answer.block.symbol());
        let steps = |style: &Style| {
            runtime::run(
                style.solve,
                None,
                &grid,
                expected,
                ORIGINAL_STEPS_PER_CELL * puzzle.cells() as i32,
            )
        };
        let budgets = generated::STYLES
            .iter()
            .map(|style| Some(steps(style)? * STEP_FACTOR + SPARE_STEPS))
            .collect();
        Input {
            grid,
            expected,
            budgets,
        }
    }

    /// Whether the solver that the mutant was made from is right here.
    pub fn passes_original_of(&self, mutant: Mutant) -> bool {
        self.budgets[mutant.style].is_some()
    }

    pub fn fails(&self, mutant: Mutant) -> bool {
        let solve = generated::STYLES[mutant.style].solve;
        self.budgets[mutant.style].is_some_and(|steps| {
            runtime::run(
                solve,
                Some((mutant.slip, mutant.indexing)),
                &self.grid,
                self.expected,
                steps,
            )
            .is_none()
        })
    }
}

#[cfg(test)]
mod tests {
    use pipefuzz_generator::{Enumerator, Generator, Options, Profile};

    use super::*;

    #[test]
    fn every_style_is_right_as_written_and_with_no_slip_on_and_some_are_right_on_loose() {
        for (profile, fewest) in [(Profile::Statement, styles::ALL.len()), (Profile::Loose, 4)] {
            let options = Options::new(1).profile(profile);
            let mut small = Enumerator::new(options.clone()).unwrap();
            let mut any = Generator::new(options).unwrap();
            let mut right = vec![true; generated::STYLES.len()];
            for case in 0..20_000 {
                for input in [small.case(case).unwrap(), any.case(case)].map(Input::new) {
                    for ((&solve, budget), right) in
                        styles::ALL.iter().zip(&input.budgets).zip(&mut right)
                    {
                        *right &= budget.is_some();
                        // As written, a style counts no steps, so it may only run where it is known to end.
                        assert!(
                            budget.is_none()
                                || runtime::run(solve, None, &input.grid, input.expected, 0)
                                    .is_some()
                        );
                    }
                }
            }
            assert!(
                right.iter().filter(|&&right| right).count() >= fewest,
                "{profile}: {right:?}"
            );
        }
        assert_eq!(styles::ALL.len(), generated::STYLES.len());
        assert!(
            generated::STYLES
                .iter()
                .all(|style| style.slips.len() > 200)
        );
    }
}
