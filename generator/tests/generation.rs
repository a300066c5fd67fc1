//! What the generator promises: valid puzzles, a wide spread, and the same ones for a seed for good.

use std::collections::HashSet;

use pipefuzz_generator::{
    Block, Generator, Options, Profile, Puzzle, Shape, Trait, route, validate,
};

fn draw(options: Options, count: u64) -> impl Iterator<Item = Puzzle> {
    let mut generator = Generator::new(options).unwrap();
    (0..count).map(move |case| generator.case(case).clone())
}

fn square(seed: u64, side: usize) -> Options {
    Options::new(seed).rows(side..=side).cols(side..=side)
}

#[test]
fn every_shape_gives_valid_puzzles_of_the_profile_on_every_kind_of_board() {
    let sizes = [
        (1..=6, 1..=6),
        (1..=25, 1..=25),
        (1..=1, 5..=300),
        (5..=300, 1..=2),
        (60..=90, 60..=90),
    ];
    for &profile in Profile::ALL {
        for &shape in Shape::ALL {
            for (rows, cols) in sizes.clone() {
                let count = if *rows.start() > 25 { 40 } else { 1500 };
                for puzzle in draw(
                    Options::new(5)
                        .profile(profile)
                        .shape(shape)
                        .rows(rows.clone())
                        .cols(cols.clone()),
                    count,
                ) {
                    assert!(puzzle.profile() <= profile, "{puzzle:?}");
                    assert!(
                        rows.contains(&puzzle.grid().rows())
                            && cols.contains(&puzzle.grid().cols())
                    );
                    assert_eq!(validate(puzzle.grid().clone()), Ok(puzzle));
                }
            }
        }
    }
}

#[test]
fn the_largest_board_works() {
    for puzzle in draw(square(1, 2000).shape(Shape::Weave), 2) {
        assert_eq!(validate(puzzle.grid().clone()), Ok(puzzle));
    }
}

#[test]
fn a_case_does_not_depend_on_the_cases_before_it() {
    let mut backwards = Generator::new(Options::new(9)).unwrap();
    for (case, puzzle) in draw(Options::new(9), 2000)
        .collect::<Vec<_>>()
        .iter()
        .enumerate()
        .rev()
    {
        assert_eq!(backwards.case(case as u64), puzzle);
    }
}

#[test]
fn rare_situations_are_common_on_full_boards() {
    let puzzles: Vec<Puzzle> = draw(square(1, 25), 10_000).collect();
    let count =
        |holds: &dyn Fn(&Puzzle) -> bool| puzzles.iter().filter(|puzzle| holds(puzzle)).count();
    for block in Block::ALL {
        assert!(
            count(&|puzzle| puzzle.answer().block == block) >= 800,
            "{block}"
        );
    }
    for member in [Trait::CitiesTouch, Trait::GapBesideCity] {
        assert!(
            count(&|puzzle| puzzle.traits().contains(member)) >= 200,
            "{member:?}"
        );
    }
    for corner in [(1, 1), (1, 25), (25, 1), (25, 25)] {
        assert!(
            count(&|puzzle| (puzzle.answer().row, puzzle.answer().col) == corner) >= 20,
            "{corner:?}"
        );
    }
    assert!(count(&|puzzle| puzzle.grid().to_string().contains('+')) >= 5000);
    assert!(count(&|puzzle| puzzle.steps() > 1000) >= 100);
    assert!(puzzles.iter().map(Puzzle::steps).sum::<usize>() >= 280 * puzzles.len());
}

#[test]
fn no_shape_is_a_template() {
    for &shape in Shape::ALL {
        let routes: HashSet<_> = draw(square(2, 25).shape(shape), 1000)
            .map(|puzzle| route(&puzzle))
            .collect();
        assert!(routes.len() >= 900, "{shape} gave {} routes", routes.len());
    }
}

#[test]
fn three_hundred_thousand_draws_reach_every_three_by_three_puzzle() {
    assert_eq!(
        draw(square(3, 3), 300_000).collect::<HashSet<_>>().len(),
        576
    );
}

#[test]
fn options_with_no_puzzle_are_refused() {
    let message = Generator::new(square(0, 2)).err().unwrap().to_string();
    assert_eq!(
        message,
        "no statement puzzle fits in 2x2; the smallest boards with one are 1x5 and 2x3"
    );
    assert!(Generator::new(square(0, 2001)).is_err());
    assert!(Generator::new(square(0, 2).profile(Profile::Loose)).is_ok());
}

/// Users keep seeds and case numbers. If this fails, the change breaks them: mend the change, not the numbers.
#[test]
fn a_seed_gives_the_same_puzzles_in_every_release() {
    let fnv = |options: Options| {
        let text: String = draw(options, 5000)
            .map(|puzzle| format!("{}{}\n", puzzle.grid(), puzzle.answer()))
            .collect();
        text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
    };
    let first = draw(Options::new(2931).rows(4..=4).cols(6..=6), 1)
        .next()
        .unwrap();
    let digests: Vec<u64> = Profile::ALL
        .iter()
        .map(|&profile| fnv(Options::new(2931).profile(profile)))
        .collect();
    assert_eq!(
        format!("{:?} {digests:x?}", first.grid()),
        "4 6/1-M.../|...../|...../2.-Z.. [bef0d01d5716e556, 6c1c1462e98ec16f, 784198a5e9a131a2]"
    );
}
