//! The long search whose results are stored. After a change to the styles or to the search, this writes them again:
//!
//! `PIPEFUZZ_WRITE_STORED=1 cargo test --lib ranking -- --ignored`

use std::collections::HashSet;
use std::path::Path;

use pipefuzz_generator::Profile;

use super::*;
use crate::files::one_line;

/// Each start of the list that has one of these lengths is as good a set as a search of that depth can make it.
const STAGES: [(usize, Depth); 4] = [
    (10, SHORT),
    (20, SHORT),
    (DEFAULT_LENGTH, LONG),
    (64, SHORT),
];
const SHORT: Depth = Depth {
    mirrors: 0,
    changes: 12_000,
    rounds: 8,
};
const LONG: Depth = Depth {
    mirrors: mirror::IMAGES - 1,
    changes: 220_000,
    rounds: 16,
};
const DEFAULT_LENGTH: usize = 50;
const DIGITS_IN_A_LINE: usize = 100;

fn ranked_puzzles(search: &Search) -> Vec<Puzzle> {
    let mut puzzles = Vec::new();
    for (length, depth) in STAGES {
        puzzles.extend(
            search
                .choose(&puzzles, length - puzzles.len(), depth, &|_| true)
                .unwrap(),
        );
    }
    // The rest of the list makes it a witness of every wrong mutant and every feature.
    let shortlist = search.shortlist();
    let passing = passing_all(&search.wrong_mutants(), &puzzles);
    let features_of = |puzzles: &[Puzzle]| -> BTreeSet<Feature> {
        puzzles
            .iter()
            .flat_map(|puzzle| features(&View::new(puzzle)))
            .collect()
    };
    let missing = Vec::from_iter(&features_of(&shortlist) - &features_of(&puzzles));
    puzzles.extend(cover(&shortlist, |puzzle| {
        let mut goals: Vec<usize> = features(&View::new(puzzle))
            .iter()
            .filter_map(|feature| missing.binary_search(feature).ok())
            .collect();
        for at in failed_mutants(&passing, puzzle) {
            goals.push(missing.len() + at);
        }
        goals
    }));
    puzzles
}

/// The default number of tests must not be weak by `audit`. If it would be, later puzzles take the place of its last.
fn strengthened(puzzles: Vec<Puzzle>, wrong: Vec<Mutant>) -> Vec<Puzzle> {
    let wrong = of_right_solvers(wrong, &puzzles);
    let lets_through = |puzzles: &[Puzzle], per_mille: usize| {
        1000 * passing_all(&wrong, &puzzles[..DEFAULT_LENGTH]).len() > per_mille * wrong.len()
    };
    if !lets_through(&puzzles, 10) {
        return puzzles;
    }
    for kept in (0..DEFAULT_LENGTH).rev() {
        let (first, rest) = puzzles.split_at(kept);
        let passing = passing_all(&wrong, first);
        let mut moved = cover(rest, |puzzle| failed_mutants(&passing, puzzle));
        moved.truncate(DEFAULT_LENGTH - kept);
        let mut stronger = [first, &moved].concat();
        stronger.extend(
            rest.iter()
                .filter(|puzzle| !moved.contains(puzzle))
                .cloned(),
        );
        if !lets_through(&stronger, 8) {
            return stronger;
        }
    }
    panic!("no {DEFAULT_LENGTH} tests are strong enough")
}

fn digits(search: &Search, puzzles: &[Puzzle]) -> String {
    // The list may show a mutant to be wrong that the shortlist did not.
    let mut wrong: HashSet<Mutant> = search
        .wrong_mutants()
        .into_iter()
        .chain(Mutant::all())
        .collect();
    for mutant in passing_all(&Vec::from_iter(wrong.clone()), puzzles) {
        wrong.remove(&mutant);
    }
    let digit = |mutant: Mutant| {
        b'0' + u8::from(wrong.contains(&mutant))
            + 2 * u8::from(wrong.contains(&mutant.indexing_as_in_python()))
    };
    let digits: Vec<u8> = Mutant::all().map(digit).collect();
    digits
        .chunks(DIGITS_IN_A_LINE)
        .map(|line| String::from_utf8_lossy(line) + "\n")
        .collect()
}

fn make_again(profile: Profile) {
    crate::solvers::silence_solver_panics();
    let search = Search::new(0, Bounds::of(profile), &[], Effort::FULL).unwrap();
    let puzzles = ranked_puzzles(&search);
    let digits = digits(&search, &puzzles);
    let puzzles = strengthened(puzzles, stored::marked_in(&digits));
    let lines: String = puzzles
        .iter()
        .map(|puzzle| one_line(puzzle) + "\n")
        .collect();
    for (folder, text) in [
        ("src/puzzles/ranked", lines),
        ("src/judge/chooser/wrong", digits),
    ] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("{folder}/{profile}.txt"));
        if std::env::var_os("PIPEFUZZ_WRITE_STORED").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        assert!(
            std::fs::read_to_string(&path).unwrap() == text,
            "{path:?} is stale"
        );
    }
}

#[test]
#[ignore = "takes minutes"]
fn release_the_stored_tests_of_strict_are_what_the_search_gives() {
    make_again(Profile::Strict);
}

#[test]
#[ignore = "takes minutes"]
fn release_the_stored_tests_of_statement_are_what_the_search_gives() {
    make_again(Profile::Statement);
}

#[test]
#[ignore = "takes minutes"]
fn release_the_stored_tests_of_loose_are_what_the_search_gives() {
    make_again(Profile::Loose);
}
