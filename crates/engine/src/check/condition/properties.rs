//! The properties of a puzzle that a condition is made of, each with the words for it.

use pipefuzz_generator::internal::{Place, route};
use pipefuzz_generator::{Block, Cell, Puzzle, Side, Trait};
use pipefuzz_selection::beside;

/// A puzzle with its route.
pub(super) struct View<'a> {
    puzzle: &'a Puzzle,
    route: Vec<Place>,
    /// The step at which the gas first reaches the gap.
    arrival: usize,
}

type Test = Box<dyn Fn(&View) -> bool + Sync>;

pub(super) struct Property {
    pub(super) words: String,
    /// The words for its opposite, if that reads well.
    pub(super) opposite: Option<String>,
    pub(super) holds: Test,
}

/// A number of a puzzle, and the words for it being at least some value, with `{}` for the value.
pub(super) struct Measure {
    pub(super) words: &'static str,
    pub(super) of: fn(&View) -> usize,
}

pub(super) const MEASURES: [Measure; 10] = [
    Measure { words: "the board has at least {} rows", of: |view| view.size().0 },
    Measure { words: "the board has at least {} columns", of: |view| view.size().1 },
    Measure { words: "the board has at least {} rows or columns", of: |view| view.size().0.max(view.size().1) },
    Measure { words: "the gap is in row {} or below", of: |view| view.gap().0 },
    Measure { words: "the gap is in column {} or further right", of: |view| view.gap().1 },
    Measure { words: "the route has at least {} steps", of: |view| view.puzzle.steps() },
    Measure { words: "the gap is at least {} steps from M", of: |view| view.arrival },
    Measure { words: "the gap is at least {} steps from Z", of: |view| view.route.len() - 1 - view.arrival },
    Measure {
        words: "the pipe reaches row or column {} by the time it leaves the gap",
        of: |view| {
            let (down, across) = view.reach();
            down.max(across)
        },
    },
    Measure {
        words: "the route reaches row or column {}",
        of: |view| view.route.iter().map(|&(row, col)| row.max(col)).max().unwrap_or(0),
    },
];

impl<'a> View<'a> {
    pub(super) fn new(puzzle: &'a Puzzle) -> View<'a> {
        let (route, answer) = (route(puzzle), puzzle.answer());
        let arrival = route.iter().position(|&place| place == (answer.row, answer.col)).unwrap_or(1);
        View { puzzle, route, arrival }
    }

    fn size(&self) -> Place {
        (self.puzzle.grid().rows(), self.puzzle.grid().cols())
    }

    fn cell(&self, (row, col): Place) -> Option<Cell> {
        self.puzzle.grid().cell(row, col)
    }

    fn gap(&self) -> Place {
        self.route[self.arrival]
    }

    fn city(&self, city: Cell) -> Place {
        self.route[if city == Cell::M { 0 } else { self.route.len() - 1 }]
    }

    fn heading(&self) -> Side {
        Side::ALL.into_iter().find(|&side| beside(self.route[self.arrival - 1], side) == self.gap()).unwrap_or(Side::Up)
    }

    fn beside_gap(&self, side: Side) -> Option<Cell> {
        self.cell(beside(self.gap(), side))
    }

    fn is_block(&self, place: Place) -> bool {
        matches!(self.cell(place), Some(Cell::Block(_)))
    }

    /// The last row and the last column of the pipe from M to the gap, and of the cells that the gap opens onto.
    fn reach(&self) -> Place {
        let ends = Side::ALL
            .into_iter()
            .filter(|&side| self.puzzle.answer().block.opens(side))
            .map(|side| beside(self.gap(), side));
        self.route[..=self.arrival]
            .iter()
            .copied()
            .chain(ends)
            .fold((0, 0), |most, (row, col)| (most.0.max(row), most.1.max(col)))
    }

    /// Whether such a cell comes before M's own pipe, going clockwise around M from the top.
    fn comes_before_pipe(&self, is_such: impl Fn(Option<Cell>) -> bool) -> bool {
        Side::ALL
            .into_iter()
            .map(|side| beside(self.route[0], side))
            .take_while(|&place| place != self.route[1])
            .any(|place| is_such(self.cell(place)))
    }

    fn earlier_block_leads_into(&self, city: Cell) -> bool {
        let (answer, entry) = (self.puzzle.answer().block, self.heading().opposite());
        let leads_in = |block: Block| {
            Side::ALL.into_iter().any(|side| side != entry && block.opens(side) && self.beside_gap(side) == Some(city))
        };
        Block::ALL
            .into_iter()
            .take_while(|&block| block != answer)
            .any(|block| block != Block::Cross && block.opens(entry) && leads_in(block))
    }

    fn crosses_itself(&self, part: &[Place]) -> bool {
        let mut crossings: Vec<&Place> =
            part.iter().filter(|&&place| self.cell(place) == Some(Cell::Block(Block::Cross))).collect();
        crossings.sort_unstable();
        crossings.windows(2).any(|pair| pair[0] == pair[1])
    }

    fn has_earlier_cell_between_cities(&self) -> bool {
        let is_beside_z = |place: Place| Side::ALL.into_iter().any(|side| beside(place, side) == self.city(Cell::Z));
        let around_m = Side::ALL.map(|side| beside(self.route[0], side));
        around_m
            .into_iter()
            .any(|place| self.cell(place) == Some(Cell::Empty) && place < self.gap() && is_beside_z(place))
    }
}

/// The simpler ones come first, since the first that fits best is taken.
pub(super) fn properties() -> Vec<Property> {
    let mut all = Vec::new();
    // An `is` in capitals becomes `is not` in the opposite.
    let mut add = |words: &str, holds: Test| {
        let opposite = words.contains(" IS ").then(|| words.replace(" IS ", " is not "));
        all.push(Property { words: words.replace(" IS ", " is "), opposite, holds });
    };
    for block in Block::ALL {
        add(&format!("the answer IS {block}"), Box::new(move |view| view.puzzle.answer().block == block));
    }
    add("the answer IS a corner", Box::new(|view| view.puzzle.answer().block > Block::Cross));
    for (member, words) in [
        (Trait::CitiesTouch, "M IS beside Z"),
        (Trait::GapBesideCity, "the gap is beside a city that it does not connect to"),
        (Trait::GapFeedsCity, "the gap IS connected to a city"),
        (Trait::BlockBesideCity, "a block is beside a city that it does not connect to"),
    ] {
        add(words, Box::new(move |view| view.puzzle.traits().contains(member)));
    }
    add("the gap IS on the border", Box::new(|view| Side::ALL.into_iter().any(|side| view.beside_gap(side).is_none())));
    add("the board IS square", Box::new(|view| view.size().0 == view.size().1));
    add("the board IS wider than it is tall", Box::new(|view| view.size().0 < view.size().1));
    add("the board IS taller than it is wide", Box::new(|view| view.size().0 > view.size().1));
    add("the board IS one cell thick", Box::new(|view| view.size().0.min(view.size().1) == 1));
    add("the gap's row IS the same as its column", Box::new(|view| view.gap().0 == view.gap().1));
    add(
        "the input has a +",
        Box::new(|view| view.route.iter().any(|&place| view.cell(place) == Some(Cell::Block(Block::Cross)))),
    );
    add("the route crosses itself before the gap", Box::new(|view| view.crosses_itself(&view.route[..view.arrival])));
    add("the route crosses itself after the gap", Box::new(|view| view.crosses_itself(&view.route[view.arrival..])));
    add(
        "the route has at least as many steps as the board has cells",
        Box::new(|view| view.puzzle.steps() + 1 > view.puzzle.cells()),
    );
    add(
        "no side of the gap is empty",
        Box::new(|view| {
            Side::ALL.into_iter().all(|side| view.beside_gap(side).is_some_and(|cell| cell != Cell::Empty))
        }),
    );
    let is_closed =
        |view: &View, side: Side| view.is_block(beside(view.gap(), side)) && !view.puzzle.answer().block.opens(side);
    add(
        "a block beside the gap does not open onto it",
        Box::new(move |view| Side::ALL.into_iter().any(|side| is_closed(view, side))),
    );
    for (city, name) in [(Cell::M, 'M'), (Cell::Z, 'Z')] {
        add(
            &format!("the gap IS beside {name}"),
            Box::new(move |view| Side::ALL.into_iter().any(|side| view.beside_gap(side) == Some(city))),
        );
        add(
            &format!("the gap is beside {name}, straight ahead"),
            Box::new(move |view| view.beside_gap(view.heading()) == Some(city)),
        );
        add(
            &format!("a block that comes before the answer in |-+1234 leads from the gap into {name}"),
            Box::new(move |view| view.earlier_block_leads_into(city)),
        );
    }
    for (side, edge) in Side::ALL.into_iter().zip(["top", "right", "bottom", "left"]) {
        let next_to = ["above", "right of", "below", "left of"][side as usize];
        add(&format!("the gas IS going {side} at the gap"), Box::new(move |view| view.heading() == side));
        add(&format!("the answer opens {side}"), Box::new(move |view| view.puzzle.answer().block.opens(side)));
        add(&format!("the gap IS on the {edge} edge"), Box::new(move |view| view.beside_gap(side).is_none()));
        add(&format!("M's pipe IS {next_to} it"), Box::new(move |view| beside(view.route[0], side) == view.route[1]));
        for (city, name) in [(Cell::M, 'M'), (Cell::Z, 'Z')] {
            let far = move |view: &View| {
                let ((row, col), (rows, cols)) = (view.city(city), view.size());
                [(rows, col), (row, 1), (1, col), (row, cols)][side as usize]
            };
            let is_on_edge = move |view: &View| view.cell(beside(view.city(city), side)).is_none();
            add(&format!("{name} IS on the {edge} edge"), Box::new(is_on_edge));
            add(
                &format!("{name} is on the {edge} edge, with a block on the far edge"),
                Box::new(move |view| is_on_edge(view) && view.is_block(far(view))),
            );
            add(
                &format!("{name} is just {next_to} the gap"),
                Box::new(move |view| view.beside_gap(side) == Some(city)),
            );
        }
        for block in Block::ALL {
            add(
                &format!("a {block} is just {next_to} the gap"),
                Box::new(move |view| view.beside_gap(side) == Some(Cell::Block(block))),
            );
        }
    }
    for block in Block::ALL {
        add(
            &format!("the gas passes a {block} before the gap"),
            Box::new(move |view| {
                view.route[..view.arrival].iter().any(|&place| view.cell(place) == Some(Cell::Block(block)))
            }),
        );
    }
    add(
        "Z is beside M, and comes before M's pipe going clockwise from the top",
        Box::new(|view| view.comes_before_pipe(|cell| cell == Some(Cell::Z))),
    );
    add(
        "another block is beside M, and comes before M's pipe going clockwise from the top",
        Box::new(|view| view.comes_before_pipe(|cell| matches!(cell, Some(Cell::Block(_))))),
    );
    add(
        "an empty cell beside both cities comes before the gap in reading order",
        Box::new(|view| view.has_earlier_cell_between_cities()),
    );
    add(
        "the pipe reaches a column past the number of rows by the time it leaves the gap",
        Box::new(|view| view.reach().1 > view.size().0),
    );
    add(
        "the pipe reaches a row past the number of columns by the time it leaves the gap",
        Box::new(|view| view.reach().0 > view.size().1),
    );
    all
}
