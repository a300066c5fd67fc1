use pipefuzz_generator::{Block, Options, Profile};

use super::*;

#[test]
fn a_set_keeps_to_small_bounds_and_closing_tests_fail_every_mutant_left() {
    let bounds = Bounds { profile: Profile::Strict, max_side: 6, crossings: false };
    let search = Optimizer::new(1, bounds).unwrap();
    let set = search.choose(&[], 5, &|_| true).unwrap();
    assert!(set.len() == 5 && set.iter().all(|puzzle| bounds.admits(puzzle) && puzzle.answer().block != Block::Cross));
    assert!(!search.passing(&set).is_empty());
    assert!(search.passing(&[search.close_holes(&set), set].concat()).is_empty());
}

#[test]
fn a_variation_is_another_puzzle_often_enough() {
    let (mut cases, mut rng) = (pipefuzz_generator::Generator::new(Options::new(1)).unwrap(), CaseRng::new(1, 1));
    let mut differs = |puzzle: &Puzzle| variation::vary(puzzle, &mut rng).is_some_and(|other| other != *puzzle);
    assert!((0..20_000).filter(|&case| differs(cases.case(case))).count() > 4000);
}
