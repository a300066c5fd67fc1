//! The situations that a test set should hold. They describe puzzles, and know nothing of any solver.

use std::fmt;

use pipefuzz_generator::{Block, Cell, Side, Traits};

use super::view::{edge_name, place_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Feature {
    /// The answer, and the way that the gas goes when it first reaches the gap.
    Answer(Block, Side),
    Traits(Traits),
    Extreme(Extreme),
    /// A city beside the gap: where it lies as the gas sees it, and whether the gap feeds it.
    CityAtGap(Subject, Bearing, bool),
    /// The side of M that Z touches.
    Touch(Side),
    /// A block on that side of a city, not opening onto it.
    Bystander(Subject, Side),
    /// Where on a board with at least three rows and columns.
    Position(Subject, Zone),
    /// Where on the border of the largest board.
    OnLargest(Subject, Zone),
    /// It is on that edge, and a block is on the opposite edge of the same row or column.
    AcrossEdge(Subject, Side),
    /// The gap is on that edge, and the city is on the opposite one, where an index that wraps around finds it.
    CityAcrossEdge(Subject, Side),
    /// The side of a city that its pipe is on, and that pipe's first block.
    CityPipe(Subject, Side, Block),
    /// What is on one side of the gap. `None` is the edge.
    BesideGap(Side, Option<Cell>),
    /// What is on two sides of the gap.
    GapSides(Side, Neighbor, Side, Neighbor),
    /// The smallest size class, by its most cells, that holds the board.
    Cells(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Subject {
    Gap,
    M,
    Z,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Bearing {
    Ahead,
    Right,
    Behind,
    Left,
}

/// The first, a middle or the last row, and the same for the column: 0, 1 or 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Zone(pub(super) u8, pub(super) u8);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Neighbor {
    Opening,
    Closed,
    City,
    Edge,
    Nothing,
}

/// A rare property of a whole puzzle, in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Extreme(pub(super) &'static str);

impl Feature {
    /// What covering it is worth. A family with many members weighs little for each.
    pub(crate) fn weight(self) -> u64 {
        match self {
            Feature::Extreme(_) | Feature::Traits(_) | Feature::Cells(_) => 40,
            Feature::Answer(..) | Feature::CityAtGap(..) | Feature::OnLargest(Subject::Gap, _) => {
                20
            }
            Feature::Touch(_) | Feature::Bystander(..) | Feature::Position(Subject::Gap, _) => 12,
            Feature::CityAcrossEdge(..) => 12,
            Feature::OnLargest(..) | Feature::AcrossEdge(..) | Feature::Position(..) => 6,
            Feature::CityPipe(..) | Feature::BesideGap(..) => 4,
            Feature::GapSides(..) => 2,
        }
    }

    /// The heading that it is listed under.
    pub(crate) fn family(self) -> &'static str {
        match self {
            Feature::Answer(..) => "answer and direction",
            Feature::Traits(_) => "traits",
            Feature::Extreme(_) => "extremes",
            Feature::CityAtGap(..) | Feature::Touch(_) | Feature::Bystander(..) => {
                "beside the cities"
            }
            Feature::Position(..) | Feature::OnLargest(..) | Feature::AcrossEdge(..) => {
                "places on the board"
            }
            Feature::CityAcrossEdge(..) => "places on the board",
            Feature::CityPipe(..) => "pipes at the cities",
            Feature::BesideGap(..) | Feature::GapSides(..) => "sides of the gap",
            Feature::Cells(_) => "sizes",
        }
    }
}

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = |subject: Subject| ["the gap", "M", "Z"][subject as usize];
        let neighbor = |kind: Neighbor| {
            [
                "an opening",
                "a closed block",
                "a city",
                "the edge",
                "nothing",
            ][kind as usize]
        };
        let zone = |Zone(row, col): Zone| {
            let zones = [
                [
                    "in the top left corner",
                    "on the top edge",
                    "in the top right corner",
                ],
                ["on the left edge", "inside", "on the right edge"],
                [
                    "in the bottom left corner",
                    "on the bottom edge",
                    "in the bottom right corner",
                ],
            ];
            zones[usize::from(row)][usize::from(col)]
        };
        match *self {
            Feature::Answer(block, heading) => write!(f, "answer {block} with gas going {heading}"),
            Feature::Traits(traits) if traits == Traits::default() => write!(f, "no trait"),
            Feature::Traits(traits) => {
                write!(f, "only {}", traits.to_string().replace(' ', " and "))
            }
            Feature::Extreme(Extreme(words)) => f.write_str(words),
            Feature::CityAtGap(city, bearing, is_fed) => {
                let bearing =
                    ["straight ahead", "to the right", "behind", "to the left"][bearing as usize];
                write!(
                    f,
                    "{} {bearing} at the gap and {}joined to it",
                    subject(city),
                    if is_fed { "" } else { "not " }
                )
            }
            Feature::Touch(side) => write!(f, "Z just {} M", place_name(side)),
            Feature::Bystander(city, side) => write!(
                f,
                "an unjoined block {} {}",
                place_name(side),
                subject(city)
            ),
            Feature::Position(what, place) => write!(f, "{} {}", subject(what), zone(place)),
            Feature::OnLargest(what, place) => {
                write!(f, "{} {} of 25x25", subject(what), zone(place))
            }
            Feature::AcrossEdge(what, side) => {
                write!(
                    f,
                    "{} on the {} edge with a block on the far edge",
                    subject(what),
                    edge_name(side)
                )
            }
            Feature::CityAcrossEdge(city, side) => {
                write!(
                    f,
                    "the gap on the {} edge with {} on the far edge",
                    edge_name(side),
                    subject(city)
                )
            }
            Feature::CityPipe(city, side, block) => {
                write!(f, "pipe {block} {} {}", place_name(side), subject(city))
            }
            Feature::BesideGap(side, None) => write!(f, "the edge {} the gap", place_name(side)),
            Feature::BesideGap(side, Some(Cell::Empty)) => {
                write!(f, "nothing {} the gap", place_name(side))
            }
            Feature::BesideGap(side, Some(Cell::Block(block))) => {
                write!(f, "block {block} {} the gap", place_name(side))
            }
            Feature::BesideGap(side, Some(city)) => {
                write!(f, "{city:?} {} the gap", place_name(side))
            }
            Feature::GapSides(one, first, other, second) => {
                write!(
                    f,
                    "{} {} and {} {} the gap",
                    neighbor(first),
                    place_name(one),
                    neighbor(second),
                    place_name(other)
                )
            }
            Feature::Cells(most) => write!(f, "a board in the class of up to {most} cells"),
        }
    }
}
