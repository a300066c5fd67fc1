//! Finding the situations of a puzzle.

use std::collections::VecDeque;

use pipefuzz_generator::{Block, Cell, Place, Puzzle, Side, Trait};

use super::features_of::features;
use super::situation::Situation;
use super::view::{View, beside, side_toward};
use crate::puzzles::Bounds;
use crate::puzzles::longest::longest;

const SMALL_CROSSING_CELLS: usize = 25;
/// A spread is long if it goes on for this many steps after it has met an edge.
const LONG_SPREAD: usize = 50;

/// A route within a hundredth of the longest that we can build counts as one of the longest.
pub(crate) fn far_steps(bounds: Bounds) -> usize {
    let built = longest(bounds.max_side, bounds.crossings);
    built
        .first()
        .map_or(usize::MAX, |puzzle| puzzle.steps() * 99 / 100 - 2)
}

/// The situations of a puzzle, each once. A far end is over `far_steps` from its city.
pub(crate) fn situations(puzzle: &Puzzle, max_side: usize, far_steps: usize) -> Vec<Situation> {
    let view = View::new(puzzle);
    let route = &view.route;
    let departure = route
        .iter()
        .rposition(|&place| place == view.gap)
        .unwrap_or(1);
    let mut finder = Finder {
        view: &view,
        answer: puzzle.answer().block,
        departure,
        from_m: &route[..view.arrival],
        from_z: route[departure + 1..].iter().rev().copied().collect(),
        found: features(&view)
            .into_iter()
            .map(Situation::Feature)
            .collect(),
    };
    finder.pipe_ends();
    finder.city_pipes();
    finder.sides_of_gap();
    match finder.answer {
        Block::Cross => finder.crossing(),
        block if block > Block::Cross => finder.corner(),
        _ => {}
    }
    finder.thin_board();
    finder.place_on_board(max_side, far_steps);
    finder.long_spread();
    let mut found = finder.found;
    found.sort();
    found.dedup();
    found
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

struct Finder<'a> {
    view: &'a View<'a>,
    answer: Block,
    /// The step at which the gas is in the gap for the last time.
    departure: usize,
    /// The stretch from each city up to the gap, without the gap.
    from_m: &'a [Place],
    from_z: Vec<Place>,
    found: Vec<Situation>,
}

impl Finder<'_> {
    /// The stretch from one city, and then the one from the other.
    fn stretches(&self, is_m: bool) -> (&[Place], &[Place]) {
        if is_m {
            (self.from_m, &self.from_z)
        } else {
            (&self.from_z, self.from_m)
        }
    }

    /// The cell from which the gas of that city comes to the gap.
    fn end_of(&self, is_m: bool) -> Place {
        let (own, _) = self.stretches(is_m);
        own[own.len() - 1]
    }

    /// Whether the gas of that city has passed every block of the other stretch when it comes to the gap.
    fn leaves_nothing(&self, is_m: bool) -> bool {
        let (own, other) = self.stretches(is_m);
        other[1..].iter().all(|place| own.contains(place))
    }

    fn pipe_ends(&mut self) {
        let view = self.view;
        let answer = self.answer;
        if let Some(Cell::Block(block)) = view.cell(self.end_of(true))
            && view.cell(self.end_of(false)) == Some(Cell::Block(block))
        {
            self.found.push(Situation::BothEnds(block));
        }
        if answer == Block::Cross {
            return;
        }
        let are_apart = !touch(self.from_m, &self.from_z);
        for from_m in [true, false] {
            let side = side_toward(view.gap, self.end_of(from_m));
            let Some(Cell::Block(block)) = view.beside_gap(side) else {
                continue;
            };
            self.found.push(Situation::End {
                from_m,
                side,
                block,
            });
            self.found.push(Situation::EndAndAnswer {
                from_m,
                side,
                block,
                answer,
            });
            if are_apart {
                self.found.push(Situation::LoneEnd {
                    from_m,
                    side,
                    block,
                });
            }
        }
    }

    fn city_pipes(&mut self) {
        for is_m in [true, false] {
            if let [city, pipe, ..] = *self.stretches(is_m).0
                && let Some(Cell::Block(block)) = self.view.cell(pipe)
            {
                self.found.push(Situation::CityPipeInScan {
                    is_m,
                    side: side_toward(city, pipe),
                    block,
                    is_later: pipe > self.view.gap,
                });
            }
        }
    }

    fn sides_of_gap(&mut self) {
        self.found.push(Situation::Answer(self.answer));
        for side in Side::ALL {
            let cell = self.view.beside_gap(side);
            self.found
                .push(Situation::AroundAnswer(self.answer, side, cell));
            if self.answer.opens(side) {
                continue;
            }
            match cell {
                None => self
                    .found
                    .push(Situation::AtEdge(side, self.view.heading())),
                Some(Cell::Block(block)) => {
                    let is_passed = self.from_m.contains(&beside(self.view.gap, side));
                    self.found.push(Situation::ClosedBlock(side, block));
                    self.found.push(Situation::ClosedNeighbor(side, is_passed));
                }
                Some(Cell::Empty) => self.empty_beside_gap(side),
                Some(city) => self.city_beside_gap(side, city == Cell::M),
            }
        }
    }

    fn city_beside_gap(&mut self, side: Side, is_m: bool) {
        let view = self.view;
        let is_last = self.leaves_nothing(is_m);
        self.found.push(Situation::CitySide { is_m, side });
        self.found.push(Situation::BesideCity {
            is_m,
            side,
            answer: self.answer,
            is_last,
        });
        if is_last {
            self.found.push(Situation::LastBesideCity { is_m });
        }
        let city = beside(view.gap, side);
        let is_empty = |&next: &Side| view.cell(beside(city, next)) == Some(Cell::Empty);
        if Side::ALL.into_iter().filter(is_empty).count() > 1
            && view.puzzle.traits().contains(Trait::CitiesTouch)
        {
            self.found.push(Situation::TwoEmptyCells { is_m, side });
        }
    }

    fn empty_beside_gap(&mut self, side: Side) {
        let gap = self.view.gap;
        let around = Side::ALL.map(|next| beside(beside(gap, side), next));
        for is_m in [true, false] {
            if let [city, _] = self.stretches(is_m).0
                && around.contains(city)
            {
                self.found.push(Situation::OtherWayIn {
                    is_m,
                    is_straight_on: beside(self.end_of(!is_m), side) == gap,
                });
            }
        }
    }

    fn corner(&mut self) {
        let view = self.view;
        for (from_m, other_city) in [(true, Cell::Z), (false, Cell::M)] {
            if self.leaves_nothing(from_m) {
                let ahead = view.beside_gap(side_toward(self.end_of(from_m), view.gap));
                self.found.push(Situation::LastCorner {
                    from_m,
                    has_city_ahead: ahead == Some(other_city),
                });
            }
        }
        let has_block = |side: Side| view.is_block(beside(view.gap, side));
        if Side::ALL.into_iter().all(has_block) {
            self.found.push(Situation::SurroundedCorner);
        }
    }

    fn crossing(&mut self) {
        let view = self.view;
        let gap = view.gap;
        let neighbors = Side::ALL.map(|side| beside(gap, side));
        let on_m = neighbors.map(|place| self.from_m.contains(&place));
        let on_z = neighbors.map(|place| self.from_z.contains(&place));
        for (from_m, on) in [(true, on_m), (false, on_z)] {
            let count = on.into_iter().filter(|&is_on| is_on).count();
            self.found
                .push(Situation::NeighborsPassed { from_m, count });
        }
        let on_either = (0..4).filter(|&at| on_m[at] || on_z[at]).count();
        self.found.push(Situation::NeighborsOnEnds(on_either));
        let second_heading = side_toward(gap, view.route[self.departure + 1]);
        self.found
            .push(Situation::Passes(view.heading(), second_heading));
        if view.puzzle.cells() <= SMALL_CROSSING_CELLS {
            self.found.push(Situation::SmallCrossing);
        }
        let (rows, cols) = view.size();
        for (side, place) in Side::ALL.into_iter().zip(neighbors) {
            if let Some(Cell::Block(block)) = view.cell(place) {
                self.found.push(Situation::EndAtCrossing(side, block));
            }
            if rows.min(cols) >= 10 && view.cell(beside(place, side)).is_none() {
                self.found.push(Situation::CrossingNearBorder(side));
            }
        }
    }

    fn thin_board(&mut self) {
        let view = self.view;
        let (rows, cols) = view.size();
        for side in Side::ALL {
            if [rows, cols][side as usize % 2] != 2 {
                continue;
            }
            if let Some(across) = view.beside_gap(side.opposite()) {
                self.found.push(Situation::Thin(side, across));
            }
            for (is_m, city) in [(true, Cell::M), (false, Cell::Z)] {
                if view.is_block(beside(view.city(city), side.opposite())) {
                    self.found.push(Situation::ThinCity { is_m, side });
                }
            }
        }
    }

    fn place_on_board(&mut self, max_side: usize, far_steps: usize) {
        let (row, col) = self.view.gap;
        let (rows, cols) = self.view.size();
        self.found
            .push(Situation::Diagonal(self.answer, row.cmp(&col)));
        if row.abs_diff(col) > 1 && rows != cols {
            self.found.push(Situation::Lopsided);
        }
        for from_m in [true, false] {
            if self.stretches(from_m).0.len() > far_steps {
                self.found.push(Situation::FarEnd { from_m });
            }
        }
        for (is_row, line) in [(true, row), (false, col)] {
            if line == max_side {
                self.found.push(Situation::LastLine { is_row });
                self.found.push(Situation::AlongLastLine {
                    is_row,
                    heading: self.view.heading(),
                });
            }
        }
    }

    fn long_spread(&mut self) {
        let view = self.view;
        if self.from_m.len() <= LONG_SPREAD {
            return;
        }
        let mut steps_to_edges = [None; 4];
        let width = view.size().1 + 1;
        let mut is_seen = vec![false; (view.size().0 + 1) * width];
        let mut waiting = VecDeque::from([(self.from_m[0], 0)]);
        while let Some((place, steps)) = waiting.pop_front() {
            if place == view.gap {
                for (side, to_edge) in Side::ALL.into_iter().zip(steps_to_edges) {
                    if to_edge.is_some_and(|to_edge| steps > to_edge + LONG_SPREAD) {
                        self.found.push(Situation::LongSpread(side));
                    }
                }
                return;
            }
            for side in Side::ALL {
                let next = beside(place, side);
                match view.cell(next) {
                    None => {
                        steps_to_edges[side as usize].get_or_insert(steps);
                    }
                    Some(Cell::Empty) if next != view.gap => {}
                    Some(_) if is_seen[next.0 * width + next.1] => {}
                    Some(_) => {
                        is_seen[next.0 * width + next.1] = true;
                        waiting.push_back((next, steps + 1));
                    }
                }
            }
        }
    }
}
