//! Which features a puzzle has.

use pipefuzz_generator::{Block, Cell, JUDGE_SIDE, Place, Side};

use super::feature::{Bearing, Extreme, Feature, Neighbor, Subject, Zone};
use super::view::{View, beside};

const CELL_CLASSES: [usize; 7] = [6, 9, 12, 25, 64, 225, usize::MAX];

pub(crate) fn features(view: &View) -> Vec<Feature> {
    let View {
        puzzle,
        ref route,
        gap,
        ..
    } = *view;
    let answer = puzzle.answer();
    let heading = view.heading();
    let mut features = vec![
        Feature::Answer(answer.block, heading),
        Feature::Traits(puzzle.traits()),
    ];
    let class = CELL_CLASSES
        .into_iter()
        .find(|&most| puzzle.cells() <= most)
        .unwrap_or(usize::MAX);
    features.push(Feature::Cells(class.min(JUDGE_SIDE * JUDGE_SIDE)));
    features.extend(view.extremes());
    view.around_gap(&mut features);
    view.position(Subject::Gap, gap, &mut features);
    let last = route.len() - 1;
    for (city, place, pipe) in [
        (Subject::M, route[0], route[1]),
        (Subject::Z, route[last], route[last - 1]),
    ] {
        view.position(city, place, &mut features);
        view.around_city(city, place, pipe, &mut features);
        if let Some(side) = Side::ALL
            .into_iter()
            .find(|&side| beside(gap, side) == place)
        {
            let bearings = [
                Bearing::Ahead,
                Bearing::Right,
                Bearing::Behind,
                Bearing::Left,
            ];
            features.push(Feature::CityAtGap(
                city,
                bearings[(4 + side as usize - heading as usize) % 4],
                pipe == gap,
            ));
        }
    }
    features
}

impl View<'_> {
    fn neighbor(&self, side: Side) -> Neighbor {
        match self.cell(beside(self.gap, side)) {
            Some(Cell::Block(block)) if block.opens(side.opposite()) => Neighbor::Opening,
            Some(Cell::Block(_)) => Neighbor::Closed,
            Some(Cell::M | Cell::Z) => Neighbor::City,
            Some(Cell::Empty) => Neighbor::Nothing,
            None => Neighbor::Edge,
        }
    }

    fn around_gap(&self, features: &mut Vec<Feature>) {
        for (index, side) in Side::ALL.into_iter().enumerate() {
            features.push(Feature::BesideGap(side, self.cell(beside(self.gap, side))));
            let pair = |&other: &Side| {
                Feature::GapSides(side, self.neighbor(side), other, self.neighbor(other))
            };
            features.extend(Side::ALL[index + 1..].iter().map(pair));
        }
    }

    fn around_city(&self, city: Subject, place: Place, pipe: Place, features: &mut Vec<Feature>) {
        for side in Side::ALL {
            match self.cell(beside(place, side)) {
                Some(Cell::Block(block)) if beside(place, side) == pipe => {
                    features.push(Feature::CityPipe(city, side, block))
                }
                Some(Cell::Block(_)) => features.push(Feature::Bystander(city, side)),
                Some(Cell::Z) => features.push(Feature::Touch(side)),
                _ => {}
            }
        }
    }

    fn position(&self, subject: Subject, (row, col): Place, features: &mut Vec<Feature>) {
        let (rows, cols) = self.size();
        if rows < 3 || cols < 3 {
            return;
        }
        let third = |line: usize, last: usize| u8::from(line > 1) + u8::from(line == last);
        let zone = Zone(third(row, rows), third(col, cols));
        features.push(Feature::Position(subject, zone));
        if (rows, cols) == (JUDGE_SIDE, JUDGE_SIDE) && zone != Zone(1, 1) {
            features.push(Feature::OnLargest(subject, zone));
        }
        for side in Side::ALL {
            let far = self.across((row, col), side);
            if self.cell(beside((row, col), side)).is_some() {
                continue;
            }
            features.extend(match (subject, self.cell(far)) {
                (_, Some(Cell::Block(_))) => Some(Feature::AcrossEdge(subject, side)),
                (Subject::Gap, Some(Cell::M)) => Some(Feature::CityAcrossEdge(Subject::M, side)),
                (Subject::Gap, Some(Cell::Z)) => Some(Feature::CityAcrossEdge(Subject::Z, side)),
                _ => None,
            });
        }
    }

    fn extremes(&self) -> impl Iterator<Item = Feature> {
        let (rows, cols) = self.size();
        let (row, col) = self.gap;
        let steps = self.puzzle.steps();
        let m = self.route[0];
        let z = self.route[steps + 1];
        let is_crossing = |&&place: &&Place| self.cell(place) == Some(Cell::Block(Block::Cross));
        let crossings = self.route.iter().filter(is_crossing).count() / 2;
        let before = self.arrival - 1;
        let after = steps - self.arrival;
        // More passes through crossings than there are crossings means that one was passed twice.
        let recrosses = |part: &[Place]| part.iter().filter(is_crossing).count() > crossings;
        let is_surrounded = Side::ALL
            .into_iter()
            .all(|side| self.neighbor(side) <= Neighbor::Closed);
        let is_between = |place: Place| {
            [m, z]
                .iter()
                .all(|city| city.0.abs_diff(place.0) + city.1.abs_diff(place.1) == 1)
        };
        let between = Side::ALL
            .map(|side| beside(m, side))
            .into_iter()
            .find(|&at| is_between(at) && self.cell(at) == Some(Cell::Empty));
        let is_plus = self.puzzle.answer().block == Block::Cross;
        [
            ("1x25 from end to end", rows == 1 && steps == JUDGE_SIDE - 2),
            ("25x1 from end to end", cols == 1 && steps == JUDGE_SIDE - 2),
            (
                "the smallest board of one row",
                rows == 1 && steps <= 3 && cols == steps + 2,
            ),
            (
                "the smallest board of one column",
                cols == 1 && steps <= 3 && rows == steps + 2,
            ),
            (
                "a wide board with the gap past its last row's number",
                rows > 1 && col > rows,
            ),
            (
                "a tall board with the gap past its last column's number",
                cols > 1 && row > cols,
            ),
            (
                "25x25 with a route of under 10 steps",
                rows * cols == JUDGE_SIDE * JUDGE_SIDE && steps < 10,
            ),
            (
                "a route with more steps than the board has cells",
                steps > rows * cols,
            ),
            ("a route of over 625 steps", steps > 625),
            ("a route of over 1100 steps", steps > 1100),
            (
                "a route of over 550 steps with no crossing",
                steps > 550 && crossings == 0,
            ),
            ("no crossing in the input", crossings == 0),
            ("one crossing in the input", crossings == 1),
            ("over 500 crossings", crossings > 500),
            ("answer + with no other crossing", is_plus && crossings == 0),
            (
                "answer + among crossings",
                is_plus
                    && Side::ALL
                        .iter()
                        .all(|&side| is_crossing(&&beside(self.gap, side))),
            ),
            (
                "a crossing passed twice before the gap",
                recrosses(&self.route[..self.arrival]),
            ),
            (
                "a crossing passed twice after the gap",
                recrosses(&self.route[self.arrival..]),
            ),
            (
                "four blocks around a gap that is no crossing",
                is_surrounded && !is_plus,
            ),
            ("the gap right after the first block", before == 1),
            ("the gap right before the last block", after == 1),
            ("the gap over 1050 steps from M", before > 1050),
            ("the gap over 1050 steps from Z", after > 1050 && !is_plus),
            ("a two-digit row only", row > 10 && col < 10),
            ("a two-digit column only", row < 10 && col > 10),
            ("a two-digit row and column", row > 10 && col > 10),
            (
                "an empty cell beside both cities, before the gap in reading order",
                between.is_some_and(|at| at < self.gap),
            ),
            (
                "an empty cell beside both cities, after the gap in reading order",
                between.is_some_and(|at| at > self.gap),
            ),
        ]
        .into_iter()
        .filter_map(|(words, holds)| holds.then_some(Feature::Extreme(Extreme(words))))
    }
}
