//! The longest routes, which random draws do not reach under `strict`.

use std::cmp::Ordering::{Greater, Less};

use pipefuzz_generator::{Grid, Place, Puzzle, code, validate};

/// The gap is put this many steps from a city.
const STEPS_FROM_CITY: usize = 2;

/// Strict puzzles whose route fills a square board, with the gap at the far end from M, and at the far end from Z.
pub(crate) fn longest(side: usize, crossings: bool) -> Vec<Puzzle> {
    if side < 5 {
        return Vec::new();
    }
    from_corners(
        (side, side),
        &if crossings {
            weave(side - 1 + side % 2)
        } else {
            serpentine(side, side)
        },
    )
}

/// As `longest`, with the upper half of the board empty. That is worst for a solution that tries every empty cell.
pub(crate) fn half_empty(side: usize) -> Vec<Puzzle> {
    if side < 10 {
        return Vec::new();
    }
    let corners: Vec<Place> = serpentine(side / 2, side)
        .into_iter()
        .map(|(row, col)| (row + side - side / 2, col))
        .collect();
    from_corners((side, side), &corners)
}

/// The route through these corners, each way round. It is drawn and never listed, since it may have millions of steps.
fn from_corners((rows, cols): (usize, usize), corners: &[Place]) -> Vec<Puzzle> {
    let index = |(row, col): Place| (row - 1) * (cols + 1) + col - 1;
    let mut openings = vec![0; rows * (cols + 1)];
    let mut recent = [corners[0]; STEPS_FROM_CITY + 1];
    for &corner in &corners[1..] {
        while recent[0] != corner {
            let (row, col) = recent[0];
            let (next, out, back) = match (corner.0.cmp(&row), corner.1.cmp(&col)) {
                (Less, _) => ((row - 1, col), code::UP, code::DOWN),
                (Greater, _) => ((row + 1, col), code::DOWN, code::UP),
                (_, Less) => ((row, col - 1), code::LEFT, code::RIGHT),
                _ => ((row, col + 1), code::RIGHT, code::LEFT),
            };
            openings[index(recent[0])] |= out;
            openings[index(next)] |= back;
            recent.rotate_right(1);
            recent[0] = next;
        }
    }
    let mut cells: Vec<u8> = openings
        .into_iter()
        .map(|sides| code::block(sides).map_or(b'.', |block| block.symbol() as u8))
        .collect();
    for end in cells.iter_mut().skip(cols).step_by(cols + 1) {
        *end = b'\n';
    }
    cells[index(recent[STEPS_FROM_CITY])] = b'.';
    let with_cities = |[first, last]: [u8; 2]| {
        cells[index(corners[0])] = first;
        cells[index(recent[0])] = last;
        validate(Grid::read(&[format!("{rows} {cols}\n").as_bytes(), &cells].concat()).ok()?).ok()
    };
    [*b"MZ", *b"ZM"]
        .into_iter()
        .filter_map(with_cities)
        .collect()
}

/// Down and up every inner column, and then left and right along the rows from the bottom. The side is odd.
fn weave(side: usize) -> Vec<Place> {
    let mut corners = vec![(1, 1)];
    for col in 2..side {
        // The last turn at the top stays a row lower, so that nothing lies beside the city in that corner.
        let ends = [(if col + 2 >= side { 2 } else { 1 }, col), (side, col)];
        corners.extend(if col % 2 == 0 {
            ends
        } else {
            [ends[1], ends[0]]
        });
    }
    corners.push((side, side));
    corners.extend((3..side).rev().flat_map(|row| {
        if row % 2 == 0 {
            [(row, side), (row, 1)]
        } else {
            [(row, 1), (row, side)]
        }
    }));
    corners.push((1, side));
    corners
}

/// Right and left along every row. The rows next to the cities turn early, to keep clear of them.
fn serpentine(rows: usize, side: usize) -> Vec<Place> {
    let rows = rows - 1 + rows % 2;
    let mut corners = Vec::new();
    for row in 1..=rows {
        let ends = [
            (row, if row == 2 || row == 3 { 2 } else { 1 }),
            (row, side - usize::from(row + 1 == rows || row + 2 == rows)),
        ];
        corners.extend(if row % 2 == 1 {
            ends
        } else {
            [ends[1], ends[0]]
        });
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
            let puzzles = longest(side, crossings);
            let least = (side - 3) * (side - 3) * (1 + usize::from(crossings));
            assert!(
                puzzles.len() == 2
                    && puzzles.iter().all(|puzzle| puzzle.profile() == Profile::Strict && puzzle.steps() > least),
                "{side}"
            );
        }
        assert!((10..40).all(|side| half_empty(side).len() == 2));
        assert_eq!(longest(25, true)[0].steps(), 1125);
    }
}
