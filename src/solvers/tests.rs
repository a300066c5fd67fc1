use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Enumerator, Generator, Options, Puzzle, validate};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn puzzles(profile: Profile) -> Vec<Puzzle> {
    let mut small = Enumerator::new(Options::new(0).profile(profile)).unwrap();
    let mut any = Generator::new(Options::new(1).profile(profile)).unwrap();
    let mut full =
        Generator::new(Options::new(2).profile(profile).rows(25..=25).cols(25..=25)).unwrap();
    (0..4000)
        .flat_map(|n| {
            [
                small.case(n).unwrap().clone(),
                any.case(n).clone(),
                full.case(n).clone(),
            ]
        })
        .collect()
}

#[test]
fn each_solver_is_wrong_on_exactly_the_profiles_it_declares() {
    for &profile in Profile::ALL {
        let puzzles = puzzles(profile);
        let fails = |solver: &Builtin| {
            puzzles
                .iter()
                .any(|puzzle| run_solver(solver, puzzle).verdict != Verdict::Ok)
        };
        let failing: Vec<_> = all().filter(fails).map(|solver| solver.name).collect();
        assert_eq!(
            failing,
            wrong_on(profile)
                .map(|solver| solver.name)
                .collect::<Vec<_>>(),
            "{profile}"
        );
    }
}

#[test]
fn each_faulty_solver_is_right_on_many_puzzles() {
    let puzzles = puzzles(Profile::Strict);
    for solver in wrong_on(Profile::Loose) {
        let right = puzzles
            .iter()
            .filter(|puzzle| run_solver(&solver, puzzle).verdict == Verdict::Ok)
            .count();
        assert!(
            right > puzzles.len() / 10,
            "{} is right on only {right}",
            solver.name
        );
    }
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 30_000,
        rng_seed: RngSeed::Fixed(2931),
        failure_persistence: None,
        ..Default::default()
    }
}

fn loose_puzzle() -> impl Strategy<Value = Puzzle> {
    (any::<u64>(), 2..=9_usize).prop_map(|(case, side)| {
        Generator::new(
            Options::new(3)
                .rows(1..=side)
                .cols(1..=side)
                .profile(Profile::Loose),
        )
        .unwrap()
        .case(case)
        .clone()
    })
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn the_validator_agrees_with_brute_force_on_puzzles(puzzle in loose_puzzle()) {
        prop_assert_eq!(BRUTE_FORCE.solve(puzzle.grid()), Some(puzzle.answer()));
        prop_assert_eq!(validate(puzzle.grid().clone()), Ok(puzzle));
    }

    #[test]
    fn the_validator_agrees_with_brute_force_when_one_cell_is_changed(
        puzzle in loose_puzzle(),
        cell in any::<prop::sample::Index>(),
        symbol in prop::sample::select(b".|-+1234".to_vec()),
    ) {
        let mut text = puzzle.grid().to_string().into_bytes();
        let cells: Vec<usize> = (4..text.len()).filter(|&at| !b"\nMZ".contains(&text[at])).collect();
        text[*cell.get(&cells)] = symbol;
        let grid = Grid::read(&text).unwrap();
        prop_assert_eq!(BRUTE_FORCE.solve(&grid), validate(grid).ok().map(|puzzle| puzzle.answer()));
    }
}
