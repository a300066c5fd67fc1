//! The longest routes, which random draws do not reach under `strict`.

use pipefuzz_generator::Puzzle;
use pipefuzz_generator::internal::{Place, rebuild};

/// The gap is put this many steps from a city.
const STEPS_FROM_CITY: usize = 2;

/// Strict puzzles whose route fills a square board, with the gap at the far end from M, and at the far end from Z.
pub(crate) fn longest(side: usize, crossings: bool) -> Vec<Puzzle> {
    if side < 5 {
        return Vec::new();
    }
    let corners = if crossings { weave(side - 1 + side % 2) } else { serpentine(side) };
    let mut places = vec![corners[0]];
    for &corner in &corners[1..] {
        while let Some(&(row, col)) = places.last().filter(|&&last| last != corner) {
            let toward = |from: usize, to: usize| from + usize::from(from < to) - usize::from(from > to);
            places.push((toward(row, corner.0), toward(col, corner.1)));
        }
    }
    let gap = places[places.len() - 1 - STEPS_FROM_CITY];
    let backward: Vec<Place> = places.iter().rev().copied().collect();
    [places, backward].iter().filter_map(|places| rebuild((side, side), places, gap)).collect()
}

/// Down and up every inner column, and then left and right along the rows from the bottom. The side is odd.
fn weave(side: usize) -> Vec<Place> {
    let mut corners = vec![(1, 1)];
    for col in 2..side {
        // The last turn at the top stays a row lower, so that nothing lies beside the city in that corner.
        let ends = [(if col + 2 >= side { 2 } else { 1 }, col), (side, col)];
        corners.extend(if col % 2 == 0 { ends } else { [ends[1], ends[0]] });
    }
    corners.push((side, side));
    corners.extend(
        (3..side).rev().flat_map(|row| if row % 2 == 0 { [(row, side), (row, 1)] } else { [(row, 1), (row, side)] }),
    );
    corners.push((1, side));
    corners
}

/// Right and left along every row. The rows next to the cities turn early, to keep clear of them.
fn serpentine(side: usize) -> Vec<Place> {
    let (rows, mut corners) = (side - 1 + side % 2, Vec::new());
    for row in 1..=rows {
        let ends = [
            (row, if row == 2 || row == 3 { 2 } else { 1 }),
            (row, side - usize::from(row + 1 == rows || row + 2 == rows)),
        ];
        corners.extend(if row % 2 == 1 { ends } else { [ends[1], ends[0]] });
    }
    corners
}

#[cfg(test)]
mod tests {
    use pipefuzz_generator::Profile;

    use super::*;

    #[test]
    fn both_puzzles_exist_are_strict_and_fill_the_board() {
        for (side, crossings) in (7..40).flat_map(|side| [(side, true), (side, false)]) {
            let (puzzles, least) = (longest(side, crossings), (side - 3) * (side - 3) * (1 + usize::from(crossings)));
            assert!(
                puzzles.len() == 2
                    && puzzles.iter().all(|puzzle| puzzle.profile() == Profile::Strict && puzzle.steps() > least),
                "{side}"
            );
        }
        assert_eq!(longest(25, true)[0].steps(), 1125);
    }
}
