//! Finding the situations of a puzzle.

use pipefuzz_generator::{Block, Cell, Place, Puzzle, Side, Trait};

use super::features_of::features;
use super::situation::Situation;
use super::view::{View, beside, side_toward};
use crate::puzzles::Bounds;
use crate::puzzles::longest::longest;

const SMALL_CROSSING_CELLS: usize = 25;

/// A route within a hundredth of the longest that we can build counts as one of the longest.
pub(crate) fn far_steps(bounds: Bounds) -> usize {
    let built = longest(bounds.max_side, bounds.crossings);
    built
        .first()
        .map_or(usize::MAX, |puzzle| puzzle.steps() * 99 / 100 - 2)
}

/// Whether a cell of one stretch shares a side with a cell of the other.
fn touch(one: &[Place], other: &[Place]) -> bool {
    let mut other = other.to_vec();
    other.sort_unstable();
    for &place in one {
        for side in Side::ALL {
            if other.binary_search(&beside(place, side)).is_ok() {
                return true;
            }
        }
    }
    false
}

/// The situations of a puzzle, each once. A far end is over `far_steps` from its city.
pub(crate) fn situations(puzzle: &Puzzle, max_side: usize, far_steps: usize) -> Vec<Situation> {
    let grid = puzzle.grid();
    let answer = puzzle.answer();
    let view = View::new(puzzle);
    let View {
        ref route,
        gap,
        arrival: first,
        ..
    } = view;
    let is_plus = answer.block == Block::Cross;
    let cell = |place: Place| view.cell(place);
    let last = route.iter().rposition(|&place| place == gap).unwrap_or(1);
    let before = &route[..first];
    let after = &route[last + 1..];
    let neighbors = Side::ALL.map(|side| beside(gap, side));

    let mut found: Vec<Situation> = features(&view)
        .into_iter()
        .map(Situation::Feature)
        .collect();
    found.extend([
        Situation::Answer(answer.block),
        Situation::Diagonal(answer.block, answer.row.cmp(&answer.col)),
    ]);
    if let (Some(Cell::Block(block)), true) = (
        cell(route[first - 1]),
        cell(route[first - 1]) == cell(route[last + 1]),
    ) {
        found.push(Situation::BothEnds(block));
    }
    if is_plus && puzzle.cells() <= SMALL_CROSSING_CELLS {
        found.push(Situation::SmallCrossing);
    }
    for (is_m, city, pipe) in [
        (true, route[0], route[1]),
        (false, route[route.len() - 1], route[route.len() - 2]),
    ] {
        if let Some(Cell::Block(block)) = cell(pipe) {
            found.push(Situation::CityPipeInScan {
                is_m,
                side: side_toward(city, pipe),
                block,
                is_later: pipe > gap,
            });
        }
    }
    let is_taken = |&&place: &&Place| cell(place).is_some_and(|cell| cell != Cell::Empty);
    if neighbors.iter().filter(is_taken).count() == 2 {
        found.push(Situation::BareGap(view.heading(), answer.block));
    }
    for (is_row, line, bound) in [(true, gap.0, grid.cols()), (false, gap.1, grid.rows())] {
        if line > bound + 1 {
            found.push(Situation::PastOtherSide {
                answer: answer.block,
                is_row,
            });
        }
    }
    let are_apart = !is_plus && !touch(before, after);
    for (side, place) in Side::ALL.into_iter().zip(neighbors) {
        found.push(Situation::AroundAnswer(answer.block, side, cell(place)));
        match cell(place) {
            Some(Cell::Block(block)) if is_plus => {
                found.push(Situation::EndAtCrossing(side, block))
            }
            Some(Cell::Block(block)) if answer.block.opens(side) => {
                let from_m = place == route[first - 1];
                found.push(Situation::End {
                    from_m,
                    side,
                    block,
                });
                if are_apart {
                    found.push(Situation::LoneEnd {
                        from_m,
                        side,
                        block,
                    });
                }
                found.push(Situation::EndAndAnswer {
                    from_m,
                    side,
                    block,
                    answer: answer.block,
                });
            }
            Some(Cell::Block(block)) => {
                found.push(Situation::ClosedBlock(side, block));
                found.push(Situation::ClosedNeighbor(side, before.contains(&place)));
            }
            None => found.push(Situation::AtEdge(side, view.heading())),
            Some(city @ (Cell::M | Cell::Z)) if !answer.block.opens(side) => {
                let is_m = city == Cell::M;
                let (passed, rest) = if is_m {
                    (before, &after[..after.len() - 1])
                } else {
                    (after, &before[1..])
                };
                let is_last = rest.iter().all(|place| passed.contains(place));
                found.extend([
                    Situation::BesideCity {
                        is_m,
                        side,
                        answer: answer.block,
                        is_last,
                    },
                    Situation::CitySide { is_m, side },
                ]);
                if is_last {
                    found.push(Situation::LastBesideCity { is_m });
                }
                let around = Side::ALL.map(|next| cell(beside(place, next)));
                let empty = around
                    .iter()
                    .filter(|&&other| other == Some(Cell::Empty))
                    .count();
                if empty > 1 && puzzle.traits().contains(Trait::CitiesTouch) {
                    found.push(Situation::TwoEmptyCells { is_m, side });
                }
            }
            Some(Cell::Empty) => {
                for (is_m, rest, city, from) in [
                    (true, before, route[0], route[last + 1]),
                    (false, after, route[route.len() - 1], route[first - 1]),
                ] {
                    let is_other_way = rest.len() == 2
                        && Side::ALL
                            .into_iter()
                            .any(|next| beside(place, next) == city);
                    if is_other_way {
                        found.push(Situation::OtherWayIn {
                            is_m,
                            is_straight_on: beside(from, side) == gap,
                        });
                    }
                }
            }
            _ => {}
        }
    }
    if answer.block > Block::Cross {
        for (from_m, passed, rest, previous) in [
            (true, before, after, route[first - 1]),
            (false, after, before, route[last + 1]),
        ] {
            if rest
                .iter()
                .all(|place| passed.contains(place) || !view.is_block(*place))
            {
                let ahead = cell(beside(gap, side_toward(previous, gap)));
                found.push(Situation::LastCorner {
                    from_m,
                    has_city_ahead: ahead == Some(if from_m { Cell::Z } else { Cell::M }),
                });
            }
        }
        if neighbors.iter().all(|&place| view.is_block(place)) {
            found.push(Situation::SurroundedCorner);
        }
    }
    if gap.0.abs_diff(gap.1) > 1 && grid.rows() != grid.cols() {
        found.push(Situation::Lopsided);
    }
    if is_plus {
        let heading = |at: usize| side_toward(gap, route[at + 1]);
        let on = |parts: &[&[Place]]| {
            neighbors
                .iter()
                .filter(|place| parts.iter().any(|part| part.contains(place)))
                .count()
        };
        found.extend([
            Situation::Passes(heading(first), heading(last)),
            Situation::NeighborsPassed {
                from_m: true,
                count: on(&[before]),
            },
            Situation::NeighborsPassed {
                from_m: false,
                count: on(&[after]),
            },
            Situation::NeighborsOnEnds(on(&[before, after])),
        ]);
        let is_near = |&side: &Side| {
            grid.rows().min(grid.cols()) >= 10 && cell(beside(beside(gap, side), side)).is_none()
        };
        found.extend(
            Side::ALL
                .into_iter()
                .filter(is_near)
                .map(Situation::CrossingNearBorder),
        );
    }
    for side in Side::ALL
        .into_iter()
        .filter(|&side| [grid.rows(), grid.cols()][side as usize % 2] == 2)
    {
        found
            .extend(cell(beside(gap, side.opposite())).map(|across| Situation::Thin(side, across)));
        for (is_m, city) in [(true, route[0]), (false, route[route.len() - 1])] {
            let has_block = matches!(cell(beside(city, side.opposite())), Some(Cell::Block(_)));
            if has_block {
                found.push(Situation::ThinCity { is_m, side });
            }
        }
    }

    found.extend(
        [(true, before), (false, after)]
            .into_iter()
            .filter(|(_, part)| part.len() > far_steps)
            .map(|(from_m, _)| Situation::FarEnd { from_m }),
    );
    for (is_row, line) in [(true, answer.row), (false, answer.col)] {
        if line == max_side {
            found.push(Situation::LastLine { is_row });
            found.push(Situation::AlongLastLine {
                is_row,
                heading: view.heading(),
            });
        }
    }
    found.sort();
    found.dedup();
    found
}
