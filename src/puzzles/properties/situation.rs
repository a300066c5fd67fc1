//! What a set should hold although no built-in mutant asks for it: the kinds of real bugs, and the extremes.

use pipefuzz_generator::{Block, Cell, Side};

use super::feature::Feature;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Situation {
    Feature(Feature),
    Answer(Block),
    /// The answer, and what is on one side of the gap. `None` is the edge.
    AroundAnswer(Block, Side, Option<Cell>),
    /// The answer is `+`, on a board that a person takes in at a glance.
    SmallCrossing,
    /// The board is not square and the gap is well off its diagonal, so a row taken for a column is seldom harmless.
    Lopsided,
    /// The headings of the two passes through a `+` gap.
    Passes(Side, Side),
    /// The block at both pipe ends that meet at the gap.
    BothEnds(Block),
    /// The block on that side of a `+` gap.
    EndAtCrossing(Side, Block),
    /// The block on that side of any other gap ends the pipe from M, or the one from Z.
    End {
        from_m: bool,
        side: Side,
        block: Block,
    },
    /// The same, with the answer.
    EndAndAnswer {
        from_m: bool,
        side: Side,
        block: Block,
        answer: Block,
    },
    /// As `End`, where the two pipes touch nowhere. A search that spreads over all blocks then meets only this end.
    LoneEnd {
        from_m: bool,
        side: Side,
        block: Block,
    },
    /// The block on that side of M or Z is its pipe, and a scan by rows meets it after the gap, or before.
    CityPipeInScan {
        is_m: bool,
        side: Side,
        block: Block,
        is_later: bool,
    },
    /// The block on that side of the gap does not open onto it.
    ClosedBlock(Side, Block),
    /// The gap is on that edge, and the gas from M comes to it with that heading.
    AtEdge(Side, Side),
    /// How many neighbors of a `+` gap the gas has passed when it gets there, from M or from Z.
    NeighborsPassed {
        from_m: bool,
        count: usize,
    },
    /// How many neighbors of a `+` gap lie on the two stretches that run from the cities to it.
    NeighborsOnEnds(usize),
    /// A block beside the gap does not open onto it, and whether the gas passes that block before the gap.
    ClosedNeighbor(Side, bool),
    /// The gap is beside M or Z without feeding it: that side, the answer, and whether the gas from that city has
    /// passed every block by then. A wrong block can then lead into a city with nothing left over.
    BesideCity {
        is_m: bool,
        side: Side,
        answer: Block,
        is_last: bool,
    },
    /// The same, with only the city and whether every block is passed.
    LastBesideCity {
        is_m: bool,
    },
    /// The gap is beside M or Z without feeding it, and on that side.
    CitySide {
        is_m: bool,
        side: Side,
    },
    /// The gap is a corner, and the gas from M or from Z has passed every other block when it gets there. A wrong block
    /// then leaves nothing over. It may even lead straight into the other city.
    LastCorner {
        from_m: bool,
        has_city_ahead: bool,
    },
    /// No side of the gap is empty, and yet it is no `+`.
    SurroundedCorner,
    /// The cities touch, and one has the gap on that side and another empty cell beside it. A program that starts into
    /// the wrong city can take either for the gap.
    TwoEmptyCells {
        is_m: bool,
        side: Side,
    },
    /// The gap is one block from M or Z, and an empty cell beside both would do as well as that block: a second block
    /// left over from a trial gets there. It lies straight on for gas from the other city, or to one side.
    OtherWayIn {
        is_m: bool,
        is_straight_on: bool,
    },
    /// A `+` gap lies next to that border of a board of at least ten rows and columns.
    CrossingNearBorder(Side),
    /// The gap's row is less than, the same as or more than its column, for each answer.
    Diagonal(Block, std::cmp::Ordering),
    /// The board is two cells thick, the gap is on that long edge, and this lies across from it.
    Thin(Side, Cell),
    /// The board is two cells thick, and M or Z is on that long edge with a block across from it.
    ThinCity {
        is_m: bool,
        side: Side,
    },
    /// A route that is among the longest, with the gap at its far end from M or from Z.
    FarEnd {
        from_m: bool,
    },
    /// A search that spreads from M over all blocks meets that edge long before the gap. If it lacks a check of that
    /// bound, it has the time to run far off its array.
    LongSpread(Side),
    /// A board that has the most rows, or the most columns, and the gap in the last of them.
    LastLine {
        is_row: bool,
    },
    /// The same, with the heading of the gas. That decides which wrong blocks lead past the end of an array.
    AlongLastLine {
        is_row: bool,
        heading: Side,
    },
}

impl Situation {
    /// What it is worth in a set of a few tests, and in how many of them.
    pub(crate) fn worth_in_small_set(self) -> (u64, u32) {
        match self {
            // These stand for single branches of a ladder. A few tests cannot reach all, and lose more by trying.
            Situation::Passes(..)
            | Situation::LongSpread(_)
            | Situation::LoneEnd { .. }
            | Situation::CityPipeInScan { .. }
            | Situation::AlongLastLine { .. }
            | Situation::AroundAnswer(_, _, None)
            | Situation::SmallCrossing => (0, 1),
            // Each of these takes a board of its own, for a mistake that few programs make.
            Situation::CrossingNearBorder(_) => (60, 1),
            Situation::ThinCity { .. } => (8, 1),
            _ => self.worth(),
        }
    }

    /// What it is worth beside the other situations, and in how many tests.
    pub(crate) fn worth(self) -> (u64, u32) {
        match self {
            Situation::Feature(feature @ (Feature::Extreme(_) | Feature::Traits(_))) => {
                (feature.weight() / 2, 1)
            }
            // Each needs a board of the largest size to itself, and the last lines stand for them.
            Situation::Feature(Feature::OnLargest(..)) => (1, 1),
            Situation::Feature(Feature::CityPipe(..)) => (30, 1),
            Situation::Feature(feature) => (feature.weight().div_ceil(4), 1),
            Situation::Answer(block) => (150, if block == Block::Cross { 6 } else { 3 }),
            Situation::SmallCrossing | Situation::FarEnd { .. } => (400, 1),
            Situation::LoneEnd { from_m, .. } => (if from_m { 120 } else { 30 }, 1),
            Situation::CityPipeInScan { is_m, .. } => (if is_m { 40 } else { 20 }, 1),
            Situation::AlongLastLine { .. } => (80, 1),
            // Most published programs try each block and check too little, and these are the only puzzles that show some.
            Situation::LastCorner {
                from_m,
                has_city_ahead,
            } => (if from_m && has_city_ahead { 1500 } else { 300 }, 2),
            Situation::SurroundedCorner => (1000, 2),
            Situation::TwoEmptyCells { is_m, .. } => {
                if is_m {
                    (80, 1)
                } else {
                    (200, 2)
                }
            }
            Situation::LastLine { .. } => (150, 1),
            // In these a wrong block leaves no cell unvisited, which is all that many programs check.
            Situation::NeighborsOnEnds(4) | Situation::LastBesideCity { is_m: true } => (600, 1),
            Situation::NeighborsPassed { count: 4, .. } => (100, 1),
            Situation::LastBesideCity { .. } | Situation::BothEnds(_) => (60, 1),
            Situation::CrossingNearBorder(_) => (250, 1),
            Situation::ThinCity {
                is_m: true,
                side: Side::Up | Side::Left,
            } => (400, 1),
            Situation::OtherWayIn {
                is_straight_on: true,
                ..
            } => (60, 1),
            // Once the gap is filled, a program that leaves a city by the first block beside it goes wrong on some sides.
            Situation::CitySide { is_m, .. } => (if is_m { 200 } else { 60 }, 1),
            Situation::OtherWayIn { .. } => (30, 1),
            // A ladder on the headings has a branch for each of these.
            Situation::Passes(..) => (300, 1),
            Situation::LongSpread(_) => (200, 1),
            Situation::NeighborsPassed { .. } | Situation::NeighborsOnEnds(_) => (15, 1),
            Situation::Thin(..) | Situation::ThinCity { .. } | Situation::Diagonal(..) => (8, 1),
            // Nearly every program has a table or a ladder with one entry for each of these.
            Situation::End { .. } | Situation::ClosedBlock(..) => (120, 1),
            Situation::AroundAnswer(_, _, None) => (100, 1),
            Situation::AtEdge(..) => (30, 1),
            Situation::EndAndAnswer { .. } | Situation::AroundAnswer(..) => (15, 1),
            Situation::Lopsided => (8, 40),
            Situation::EndAtCrossing(..)
            | Situation::ClosedNeighbor(..)
            | Situation::BesideCity { .. } => (8, 1),
        }
    }
}
