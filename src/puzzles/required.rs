//! The puzzles that a program must pass before anyone may call it `ok`.
//!
//! They are the first of the ranked puzzles, which `export` takes its tests from. Ranking takes minutes, so the list
//! is stored, with `/` between the lines of each puzzle. `judge/chooser/ranking.rs` makes it.

use std::collections::HashSet;
use std::sync::{Arc, OnceLock};

use pipefuzz_generator::{Profile, Puzzle};

use super::largest;
use crate::files::from_one_line;
use crate::puzzles::Bounds;

const STORED: [&str; 3] = [
    include_str!("ranked/strict.txt"),
    include_str!("ranked/statement.txt"),
    include_str!("ranked/loose.txt"),
];

const REQUIRED: usize = 64;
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

/// The strongest tests that we know for the task's own bounds. Each adds most to those before it.
pub(crate) fn ranked(profile: Profile) -> Arc<[Puzzle]> {
    static LISTS: [OnceLock<Arc<[Puzzle]>>; 3] = [const { OnceLock::new() }; 3];
    let list = LISTS[profile as usize].get_or_init(|| {
        STORED[profile as usize]
            .lines()
            .map(|line| from_one_line(line, "").expect("a test reads every stored puzzle"))
            .collect()
    });
    Arc::clone(list)
}

/// The smallest puzzle for each answer comes first, and then the rest from small to large.
pub(crate) fn required(profile: Profile) -> Arc<[Puzzle]> {
    let mut puzzles = ranked(profile)[..REQUIRED].to_vec();
    puzzles.sort_by_key(|puzzle| (puzzle.cells(), puzzle.steps()));
    let mut answers = HashSet::new();
    let (first, rest): (Vec<Puzzle>, Vec<Puzzle>) = puzzles
        .into_iter()
        .partition(|puzzle| answers.insert(puzzle.answer().block));
    [first, rest].concat().into()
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
