//! The shrinker finds small puzzles, and only ever asks about valid ones.

use std::collections::HashSet;

use pipefuzz_generator::{Block, Generator, Options, Profile, Puzzle, shrink, validate};

/// The sizes, in cells, that 40 full boards shrink to, in order.
fn shrunk_sizes(profile: Profile, fails: impl Fn(&Puzzle) -> bool) -> Vec<usize> {
    let mut generator =
        Generator::new(Options::new(6).rows(25..=25).cols(25..=25).profile(profile)).unwrap();
    let starts = (0..)
        .map(|case| generator.case(case).clone())
        .filter(&fails)
        .take(40);
    let shrink_one = |start: Puzzle| {
        let mut asked = HashSet::new();
        let still_fails = |puzzle: &Puzzle| {
            assert_eq!(validate(puzzle.grid().clone()).as_ref(), Ok(puzzle));
            assert!(asked.insert(puzzle.clone()));
            puzzle.profile() <= profile && fails(puzzle)
        };
        let small = shrink(start, still_fails, || true);
        assert!(fails(&small));
        small.cells()
    };
    let mut sizes: Vec<usize> = starts.map(shrink_one).collect();
    sizes.sort_unstable();
    sizes
}

#[test]
fn a_fault_on_every_puzzle_shrinks_to_three_blocks() {
    let sizes = shrunk_sizes(Profile::Strict, |_| true);
    assert!(sizes[0] == 5 && sizes[39] <= 9, "{sizes:?}");
}

#[test]
fn a_fault_on_crossings_keeps_its_crossing() {
    let sizes = shrunk_sizes(Profile::Statement, |puzzle| {
        puzzle.answer().block == Block::Cross
    });
    assert!(sizes[20] <= 20 && sizes[36] <= 49, "{sizes:?}");
}

#[test]
fn a_fault_in_the_last_column_loses_its_rows() {
    let sizes = shrunk_sizes(Profile::Statement, |puzzle| puzzle.answer().col == 25);
    assert!(sizes[39] <= 75, "{sizes:?}");
}

#[test]
fn nothing_is_asked_once_the_time_is_up() {
    let puzzle = Generator::new(Options::new(1)).unwrap().case(0).clone();
    assert_eq!(shrink(puzzle.clone(), |_| unreachable!(), || false), puzzle);
}
