//! Making a failing puzzle smaller, through valid puzzles only.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::iter::successors;

use crate::Puzzle;
use crate::route::{Place, rebuild, route};

/// The smallest puzzle found for which `still_fails` holds, by cells and then by steps.
///
/// `still_fails` is asked about no puzzle twice. The search ends early once `go_on` says no.
pub fn shrink(
    puzzle: Puzzle,
    mut still_fails: impl FnMut(&Puzzle) -> bool,
    go_on: impl Fn() -> bool,
) -> Puzzle {
    let hasher = RandomState::new();
    let mut asked = HashSet::new();
    let mut best = puzzle;
    // Moving the gap can hide the fault, and multiplies the tries, so it waits until nothing else helps.
    let mut gap_choices = 1;
    loop {
        let plan = Sketch {
            size: (best.grid().rows(), best.grid().cols()),
            places: route(&best),
        };
        let gap = (best.answer().row, best.answer().col);
        let smaller = plan
            .smaller_plans(gap)
            .take_while(|_| go_on())
            .flat_map(|(plan, gap)| plan.puzzles(gap, gap_choices))
            .take_while(|_| go_on())
            .filter(|found| (found.cells(), found.steps()) < (best.cells(), best.steps()))
            .find(|found| asked.insert(hasher.hash_one(found)) && still_fails(found));
        match smaller {
            Some(found) => (best, gap_choices) = (found, 1),
            None if gap_choices == 1 => gap_choices = OTHER_GAPS,
            None => return best,
        }
    }
}

const OTHER_GAPS: usize = 12;
/// No route on a judge's board is this long.
const LONG_ROUTE: usize = 1250;
/// A dense route has thousands, and each costs a run of the solver.
const SHORTCUTS_TRIED: usize = 128;

#[derive(Clone)]
struct Sketch {
    size: (usize, usize),
    places: Vec<Place>,
}

/// `length / 2`, `length / 4` and so on down to 1.
fn halvings(length: usize) -> impl Iterator<Item = usize> {
    successors(Some(length.div_ceil(2)), |&step| {
        (step > 1).then_some(step.div_ceil(2))
    })
}

fn neighbors((row, col): Place) -> [Place; 4] {
    [
        (row - 1, col),
        (row + 1, col),
        (row, col - 1),
        (row, col + 1),
    ]
}

impl Sketch {
    /// The boldest cuts come first. Many of these are no plans at all, and the validator drops them.
    fn smaller_plans(&self, gap: Place) -> impl Iterator<Item = (Sketch, Place)> {
        let narrowed = move |by_rows: bool| {
            let size = if by_rows { self.size.0 } else { self.size.1 };
            let bands = halvings(size).flat_map(move |width| {
                (1..=size + 1 - width)
                    .step_by(width)
                    .map(move |at| (at, width))
            });
            bands.map(move |(first, width)| self.without_band(by_rows, first, width, gap))
        };
        // A fault may need the empty rows, or the empty columns, to show.
        let cropped = move |plan: Sketch| {
            [(true, true), (true, false), (false, true), (false, false)]
                .into_iter()
                .map(move |sides| plan.cropped(sides, gap))
        };
        let trimmed = [self.clone()]
            .into_iter()
            .chain(self.moved_cities(gap))
            .flat_map(cropped);
        let rerouted = self.shortcuts().chain(self.turned_ends()).flat_map(cropped);
        self.few_blocks()
            .chain(trimmed)
            .chain(narrowed(true))
            .chain(narrowed(false))
            .chain(rerouted)
    }

    /// A fault may need a large board and no long route. These are a few steps of the route where it reaches furthest
    /// each way, and straight pipes in the corners.
    fn few_blocks(&self) -> impl Iterator<Item = (Sketch, Place)> {
        let mut plans = Vec::new();
        if self.places.len() > LONG_ROUTE {
            let (rows, cols) = self.size;
            for row in [rows, 1] {
                for first in [cols.saturating_sub(4), 1] {
                    plans.push(
                        (first..first + 5)
                            .map(|col| (row, col))
                            .collect::<Vec<Place>>(),
                    );
                }
            }
            let steps = || self.places.iter().enumerate();
            let lowest = steps().max_by_key(|&(_, &place)| place);
            let rightmost = steps().max_by_key(|&(_, &(row, col))| (col, row));
            for (middle, _) in lowest.into_iter().chain(rightmost) {
                let first = middle.saturating_sub(2).min(self.places.len() - 5);
                plans.push(self.places[first..first + 5].into());
            }
        }
        plans
            .into_iter()
            .map(|places| (self.with_places(&[&places]), places[2]))
    }

    /// The puzzles with the gap where it was, and then with it spread along the route.
    fn puzzles(self, gap: Place, choices: usize) -> impl Iterator<Item = Puzzle> {
        (0..choices.min(self.places.len())).filter_map(move |choice| {
            let moved = self.places[choice * self.places.len().max(choices) / choices];
            rebuild(
                self.size,
                &self.places,
                if choice == 0 { gap } else { moved },
            )
        })
    }

    fn with_places(&self, parts: &[&[Place]]) -> Sketch {
        Sketch {
            size: self.size,
            places: parts.concat(),
        }
    }

    fn moved_cities(&self, gap: Place) -> impl Iterator<Item = Sketch> {
        let places = &self.places;
        let length = self.places.len();
        let first = places.iter().position(|&place| place == gap).unwrap_or(0);
        let last = places.iter().rposition(|&place| place == gap).unwrap_or(0);
        let around_gap = (1..=4).flat_map(move |before| (1..=4).map(move |after| (before, after)));
        let around_gap = around_gap.map(move |(before, after)| {
            first.saturating_sub(before)..(last + after + 1).min(length)
        });
        let trimmed = halvings(length)
            .chain([3])
            .flat_map(move |cut| [cut..length, 0..length - cut]);
        around_gap
            .chain(trimmed)
            .map(|kept| self.with_places(&[&places[kept]]))
    }

    /// Swings either city round its pipe, which can free a row or a column.
    fn turned_ends(&self) -> impl Iterator<Item = Sketch> {
        let pipe = &self.places[1..self.places.len() - 1];
        let ends = neighbors(pipe[0])
            .into_iter()
            .flat_map(|m| neighbors(pipe[pipe.len() - 1]).map(|z| (m, z)));
        let is_on_board = |(row, col): Place| {
            (1..=self.size.0).contains(&row) && (1..=self.size.1).contains(&col)
        };
        ends.filter(move |&(m, z)| is_on_board(m) && is_on_board(z))
            .map(|(m, z)| self.with_places(&[&[m], pipe, &[z]]))
    }

    /// Cuts out what lies between two visits to one crossing, or between two neighbors: the longest cuts first.
    fn shortcuts(&self) -> impl Iterator<Item = Sketch> {
        // Finding them takes a pass over the route, which the cheaper cuts often make needless.
        [self].into_iter().flat_map(|plan| {
            let last_visit: HashMap<Place, usize> = plan.places.iter().copied().zip(0..).collect();
            let mut cuts = Vec::new();
            for (from, &place) in plan.places.iter().enumerate() {
                let rejoin = neighbors(place)
                    .into_iter()
                    .filter_map(|next| last_visit.get(&next));
                cuts.extend(rejoin.filter(|&&to| to > from + 1).map(|&to| (from, to)));
            }
            cuts.sort_by_key(|&(from, to)| std::cmp::Reverse(to - from));
            let stride = cuts.len().div_ceil(SHORTCUTS_TRIED).max(1);
            cuts.into_iter()
                .step_by(stride)
                .map(|(from, to)| plan.with_places(&[&plan.places[..=from], &plan.places[to..]]))
        })
    }

    fn cropped(&self, (rows, cols): (bool, bool), gap: Place) -> (Sketch, Place) {
        let (top, left, bottom, right) =
            self.places
                .iter()
                .fold((usize::MAX, usize::MAX, 0, 0), |bounds, &(row, col)| {
                    (
                        bounds.0.min(row),
                        bounds.1.min(col),
                        bounds.2.max(row),
                        bounds.3.max(col),
                    )
                });
        let (top, bottom) = if rows {
            (top, bottom)
        } else {
            (1, self.size.0)
        };
        let (left, right) = if cols {
            (left, right)
        } else {
            (1, self.size.1)
        };
        let shift = |(row, col): Place| {
            (
                (row + 1).saturating_sub(top),
                (col + 1).saturating_sub(left),
            )
        };
        (
            Sketch {
                size: shift((bottom, right)),
                places: self.places.iter().copied().map(shift).collect(),
            },
            shift(gap),
        )
    }

    /// Removes `width` rows or columns from `first` on. What lay in them falls onto the line before, or the first.
    fn without_band(
        &self,
        by_rows: bool,
        first: usize,
        width: usize,
        gap: Place,
    ) -> (Sketch, Place) {
        let close = |line: usize| {
            if line < first {
                line
            } else {
                line.saturating_sub(width).max(first - 1).max(1)
            }
        };
        let shift = |(row, col): Place| {
            if by_rows {
                (close(row), col)
            } else {
                (row, close(col))
            }
        };
        let mut places: Vec<Place> = Vec::new();
        for place in self.places.iter().copied().map(shift) {
            match places[..] {
                [.., last] if last == place => {}
                [.., before, _] if before == place => places.truncate(places.len() - 1),
                _ => places.push(place),
            }
        }
        (
            Sketch {
                size: shift(self.size),
                places,
            },
            shift(gap),
        )
    }
}
