use pipefuzz_generator::{Block, Options, Profile};

use super::*;

#[test]
fn a_set_keeps_to_small_bounds_and_closing_tests_fail_every_mutant_left() {
    let bounds = Bounds {
        profile: Profile::Strict,
        max_side: 6,
        crossings: false,
    };
    let chooser = Chooser::new(1, bounds, Effort::QUICK).unwrap();
    let mut set = chooser.choose(&[], 2, &|_| true).unwrap();
    assert_eq!(set.len(), 2);
    assert!(!chooser.passing(&small_puzzles(&set)).is_empty());
    set.extend(chooser.close_holes(&set));
    assert!(chooser.passing(&small_puzzles(&set)).is_empty());
    assert!(
        set.iter()
            .all(|test| bounds.admits(&test.puzzle()) && test.outline.answer.block != Block::Cross)
    );
}

#[test]
fn a_variation_is_another_puzzle_often_enough() {
    let mut cases = pipefuzz_generator::Generator::new(Options::new(1)).unwrap();
    let mut rng = CaseRng::new(1, 1);
    let mut differs =
        |puzzle: &Puzzle| variation::vary(puzzle, &mut rng).is_some_and(|other| other != *puzzle);
    assert!(
        (0..20_000)
            .filter(|&case| differs(cases.case(case)))
            .count()
            > 4000
    );
}
