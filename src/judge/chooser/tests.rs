use pipefuzz_generator::{Block, CaseRng, Options, Profile};

use super::*;
use crate::puzzles::variation;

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
    assert!(!passing_all(&chooser.wrong, &small_puzzles(&set)).is_empty());
    set.extend(chooser.close_holes(&set, 100));
    assert!(passing_all(&chooser.wrong, &small_puzzles(&set)).is_empty());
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

#[test]
fn the_stored_tests_fail_every_mutant_that_is_stored_as_wrong() {
    for &profile in Profile::ALL {
        let digits = stored::WRONG[profile as usize]
            .chars()
            .filter(char::is_ascii_digit);
        assert_eq!(digits.count(), Mutant::all().count());
        let wrong = stored::wrong_mutants(profile);
        assert!(wrong.len() > 1000);
        assert!(passing_all(&wrong, &ranked(profile)).is_empty());
        let counted = Chooser::new(1, Bounds::of(profile), Effort::FULL)
            .unwrap()
            .wrong;
        let passing = passing_all(&counted, &ranked(profile)[..50]).len();
        assert!(
            counted.len() > 1000 && 100 * passing <= counted.len(),
            "{profile}: {passing} of {}",
            counted.len()
        );
    }
}

#[test]
fn a_seed_changes_some_tests_and_loses_no_mutant() {
    let chooser = |seed| Chooser::new(seed, Bounds::of(Profile::Statement), Effort::FULL).unwrap();
    let [one, other] =
        [1, 2].map(|seed| small_puzzles(&chooser(seed).choose(&[], 50, &|_| true).unwrap()));
    assert!(one.iter().filter(|puzzle| !other.contains(puzzle)).count() >= 5);
    let wrong = chooser(1).wrong;
    assert!(
        passing_all(&wrong, &one).len()
            <= passing_all(&wrong, &ranked(Profile::Statement)[..50]).len()
    );
}

#[test]
fn a_mirror_image_keeps_the_profile_and_the_steps() {
    let mut cases =
        pipefuzz_generator::Generator::new(Options::new(1).profile(Profile::Loose)).unwrap();
    for case in 0..200 {
        let puzzle = cases.case(case);
        assert!(mirror::mirrored(puzzle, 0) == *puzzle);
        for image in 1..mirror::IMAGES {
            let other = mirror::mirrored(puzzle, image);
            assert_eq!(
                (other.profile(), other.steps()),
                (puzzle.profile(), puzzle.steps())
            );
        }
    }
}
