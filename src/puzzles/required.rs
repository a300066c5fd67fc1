//! The puzzles that a program must pass before anyone may call it `ok`.
//!
//! They are what `export --cases 64` writes for each profile, with `/` between the lines of each. They
//! are stored because choosing them takes seconds, and a test holds the files to that command.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use pipefuzz_generator::{Grid, Profile, Puzzle, validate};

use super::largest;
use crate::puzzles::Bounds;

const STORED: [&str; 3] = [
    include_str!("required/strict.txt"),
    include_str!("required/statement.txt"),
    include_str!("required/loose.txt"),
];

/// On boards larger than the judge's, this many of the largest are required too.
const LARGE: usize = 5;

/// Those within the bounds. Other bounds than the judge's get some puzzles that reach them.
pub(crate) fn required_within(bounds: Bounds) -> Arc<[Puzzle]> {
    let mut puzzles: Vec<Puzzle> = required(bounds.profile)
        .iter()
        .filter(|puzzle| bounds.admits(puzzle))
        .cloned()
        .collect();
    if bounds != Bounds::of(bounds.profile) {
        largest(0, bounds, LARGE, |puzzle, _| {
            let is_new = !puzzles.contains(&puzzle);
            if is_new {
                puzzles.push(puzzle);
            }
            is_new
        });
    }
    puzzles.into()
}

/// The smallest puzzle for each answer comes first, and then the rest from small to large.
pub(crate) fn required(profile: Profile) -> Arc<[Puzzle]> {
    static SETS: LazyLock<[Arc<[Puzzle]>; 3]> = LazyLock::new(|| {
        STORED.map(|text| {
            let read =
                |line: &str| validate(Grid::read(line.replace('/', "\n").as_bytes()).ok()?).ok();
            let puzzles = text
                .lines()
                .map(|line| read(line).expect("a test reads every stored puzzle"));
            let mut answers = HashSet::new();
            let (first, rest): (Vec<Puzzle>, Vec<Puzzle>) =
                puzzles.partition(|puzzle| answers.insert(puzzle.answer().block));
            [first, rest].concat().into()
        })
    });
    Arc::clone(&SETS[profile as usize])
}

#[cfg(test)]
mod tests {
    use pipefuzz_common::outcome::Verdict;
    use pipefuzz_generator::Block;

    use super::*;
    use crate::solvers::{run_solver, wrong_on};

    #[test]
    fn each_set_fails_every_faulty_solver_and_has_a_small_plus_within_the_first_seven() {
        for &profile in Profile::ALL {
            let set = required(profile);
            assert!(set.len() == 64 && set.iter().all(|puzzle| puzzle.profile() <= profile));
            assert!(
                set[..7]
                    .iter()
                    .any(|puzzle| puzzle.answer().block == Block::Cross && puzzle.cells() <= 25)
            );
            for solver in wrong_on(profile) {
                assert!(
                    set.iter()
                        .any(|puzzle| run_solver(&solver, puzzle).verdict != Verdict::Ok),
                    "{}",
                    solver.name
                );
            }
        }
    }
}
