//! The enumeration gives every puzzle once.

use std::collections::HashSet;

use pipefuzz_generator::{Enumerator, Options, Profile, Puzzle, validate};

/// Rows, columns, and the number of puzzles for each profile.
const COUNTS: [(usize, usize, [u64; 3]); 15] = [
    (1, 3, [0, 0, 2]),
    (1, 4, [0, 0, 8]),
    (1, 5, [2, 2, 20]),
    (1, 6, [8, 8, 40]),
    (1, 25, [3542, 3542, 4600]),
    (2, 2, [0, 0, 16]),
    (2, 3, [4, 20, 184]),
    (2, 4, [56, 152, 904]),
    (2, 5, [312, 608, 3244]),
    (2, 6, [1192, 1912, 9840]),
    (2, 8, [10536, 13768, 68728]),
    (3, 3, [224, 576, 2844]),
    (3, 4, [2152, 4656, 25080]),
    (3, 5, [14122, 27142, 171990]),
    (4, 4, [34016, 63304, 422200]),
];

fn all(options: Options) -> impl Iterator<Item = Puzzle> {
    let mut enumerator = Enumerator::new(options).ok();
    (0..).map_while(move |case| enumerator.as_mut()?.case(case).cloned())
}

#[test]
fn each_size_has_its_known_number_of_distinct_valid_puzzles() {
    for (rows, cols, counts) in COUNTS
        .into_iter()
        .flat_map(|(a, b, counts)| [(a, b, counts), (b, a, counts)])
    {
        for (&profile, count) in Profile::ALL.iter().zip(counts) {
            let mut seen = HashSet::new();
            for puzzle in all(Options::new(0)
                .rows(rows..=rows)
                .cols(cols..=cols)
                .profile(profile))
            {
                assert!(puzzle.profile() <= profile);
                assert_eq!(validate(puzzle.grid().clone()).as_ref(), Ok(&puzzle));
                assert!(seen.insert(puzzle));
            }
            assert_eq!(seen.len() as u64, count, "{rows}x{cols} {profile}");
        }
    }
}

#[test]
fn puzzles_come_in_order_of_cell_count() {
    let cells: Vec<usize> = all(Options::new(0))
        .map(|puzzle| puzzle.cells())
        .take_while(|&cells| cells <= 12)
        .collect();
    assert!(cells.is_sorted());
    assert_eq!(
        (cells.partition_point(|&cells| cells <= 9), cells.len()),
        (1200, 16_592)
    );
}

#[test]
fn any_case_can_be_asked_for_in_any_order() {
    let options = Options::new(0).rows(2..=3).cols(2..=4);
    let in_order: Vec<Puzzle> = all(options.clone()).collect();
    let mut enumerator = Enumerator::new(options).unwrap();
    for case in [4000, 17, 17, 18, in_order.len(), 0, in_order.len() - 1] {
        assert_eq!(enumerator.case(case as u64), in_order.get(case));
    }
    assert_eq!(enumerator.count_up_to(u64::MAX), in_order.len() as u64);
    assert_eq!(enumerator.count_up_to(10), 10);
}

#[test]
fn the_order_is_the_same_in_every_release() {
    let grids = [0, 100, 10_000].map(|case| all(Options::new(0)).nth(case).unwrap().grid().clone());
    assert_eq!(
        format!("{grids:?}"),
        "[1 5/M-.-Z, 1 8/M-.-Z..., 4 3/M4./.|./.../Z3.]"
    );
}
