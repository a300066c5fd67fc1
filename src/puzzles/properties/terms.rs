//! The properties of a puzzle that a trigger is made of. Their ids are promised, and docs/causes.md lists them.

use std::sync::{Arc, LazyLock};

use pipefuzz_generator::{Block, Cell, Place, Side, Trait};

use super::view::{View, beside, edge_name, place_name};

type Holds = fn(&View) -> bool;
type Predicate = Arc<dyn Fn(&View) -> bool + Send + Sync>;

#[derive(Clone)]
pub(crate) struct Term {
    pub(crate) id: String,
    pub(crate) words: String,
    /// It is one of the few situations that most published solutions fail in.
    pub(crate) is_usual: bool,
    pub(crate) holds: Predicate,
}

impl Term {
    pub(crate) fn and(&self, other: &Term) -> Term {
        let [first, second] = [self, other].map(|term| Arc::clone(&term.holds));
        Term {
            id: format!("{} {}", self.id, other.id),
            words: format!("{}, and {}", self.words, other.words),
            is_usual: self.is_usual && other.is_usual,
            holds: Arc::new(move |view| first(view) && second(view)),
        }
    }
}

const BLOCK_NAMES: [&str; 7] = ["vertical", "horizontal", "plus", "1", "2", "3", "4"];
const USUAL: &str = "answer-is-plus cities-touch gap-beside-city gap-beside-m gap-beside-z gap-feeds-city block-beside-city";

/// A number of a puzzle, and the words for it being at least some value, with `{}` for the value.
pub(crate) struct Measure {
    pub(crate) id: &'static str,
    words: &'static str,
    pub(crate) of: fn(&View) -> usize,
}

impl Measure {
    pub(crate) fn at_least(&self, least: usize) -> Term {
        let of = self.of;
        let words = self.words.replace("{}", &least.to_string());
        Term {
            id: format!("{}-at-least-{least}", self.id),
            words,
            is_usual: false,
            holds: Arc::new(move |view| of(view) >= least),
        }
    }
}

pub(crate) const MEASURES: [Measure; 10] = [
    Measure {
        id: "rows",
        words: "the board has at least {} rows",
        of: |view| view.size().0,
    },
    Measure {
        id: "columns",
        words: "the board has at least {} columns",
        of: |view| view.size().1,
    },
    Measure {
        id: "side",
        words: "the board has at least {} rows or columns",
        of: |view| view.size().0.max(view.size().1),
    },
    Measure {
        id: "gap-row",
        words: "the gap is in row {} or below",
        of: |view| view.gap.0,
    },
    Measure {
        id: "gap-column",
        words: "the gap is in column {} or further right",
        of: |view| view.gap.1,
    },
    Measure {
        id: "steps",
        words: "the route has at least {} steps",
        of: |view| view.puzzle.steps(),
    },
    Measure {
        id: "steps-from-m",
        words: "the gap is at least {} steps from M",
        of: |view| view.arrival,
    },
    Measure {
        id: "steps-from-z",
        words: "the gap is at least {} steps from Z",
        of: |view| view.route.len() - 1 - view.arrival,
    },
    Measure {
        id: "reach-at-gap",
        words: "the pipe reaches row or column {} by the time it leaves the gap",
        of: |view| {
            let (down, across) = view.reach();
            down.max(across)
        },
    },
    Measure {
        id: "reach",
        words: "the route reaches row or column {}",
        of: |view| {
            view.route
                .iter()
                .map(|&(row, col)| row.max(col))
                .max()
                .unwrap_or(0)
        },
    },
];

impl View<'_> {
    /// The last row and the last column of the pipe from M to the gap, and of the cells that the gap opens onto.
    fn reach(&self) -> Place {
        let ends = Side::ALL
            .into_iter()
            .filter(|&side| self.puzzle.answer().block.opens(side))
            .map(|side| beside(self.gap, side));
        self.route[..=self.arrival]
            .iter()
            .copied()
            .chain(ends)
            .fold((0, 0), |most, (row, col)| {
                (most.0.max(row), most.1.max(col))
            })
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
        let answer = self.puzzle.answer().block;
        let entry = self.heading().opposite();
        let leads_in = |block: Block| {
            Side::ALL.into_iter().any(|side| {
                side != entry && block.opens(side) && self.beside_gap(side) == Some(city)
            })
        };
        Block::ALL
            .into_iter()
            .take_while(|&block| block != answer)
            .any(|block| block != Block::Cross && block.opens(entry) && leads_in(block))
    }

    fn passes(&self, block: Block, part: &[Place]) -> bool {
        part.iter()
            .any(|&place| self.cell(place) == Some(Cell::Block(block)))
    }

    fn crosses_itself(&self, part: &[Place]) -> bool {
        let mut crossings: Vec<&Place> = part
            .iter()
            .filter(|&&place| self.cell(place) == Some(Cell::Block(Block::Cross)))
            .collect();
        crossings.sort_unstable();
        crossings.windows(2).any(|pair| pair[0] == pair[1])
    }

    fn has_cell_between_cities(&self) -> bool {
        let is_beside_z = |place: Place| {
            Side::ALL
                .into_iter()
                .any(|side| beside(place, side) == self.city(Cell::Z))
        };
        let around_m = Side::ALL.map(|side| beside(self.route[0], side));
        around_m.into_iter().any(|place| {
            self.cell(place) == Some(Cell::Empty) && place != self.gap && is_beside_z(place)
        })
    }
}

/// Whether the term with this id holds. One that this release does not know never does.
pub(crate) fn holds(id: &str, view: &View) -> bool {
    static ALL: LazyLock<Vec<Term>> = LazyLock::new(trigger_terms);
    if let Some((name, least)) = id.rsplit_once("-at-least-") {
        let measure = MEASURES.iter().find(|measure| measure.id == name);
        return measure
            .zip(least.parse().ok())
            .is_some_and(|(measure, least)| (measure.of)(view) >= least);
    }
    ALL.iter().any(|term| term.id == id && (term.holds)(view))
}

/// The properties, and which blocks the input has. Nearly every large board has them all, so those choose no tests.
pub(crate) fn trigger_terms() -> Vec<Term> {
    let mut all = properties();
    for (block, name) in Block::ALL.into_iter().zip(BLOCK_NAMES) {
        if block != Block::Cross {
            all.push(Term {
                id: format!("has-{name}"),
                words: format!("the input has a {block}"),
                is_usual: false,
                holds: Arc::new(move |view| view.passes(block, &view.route)),
            });
        }
    }
    all
}

/// The simpler ones come first, since the first that fits best is taken.
pub(crate) fn properties() -> Vec<Term> {
    let mut all = Vec::new();
    // An `is` in capitals becomes `is not` in the opposite.
    let mut add = |id: &str, words: &str, holds: Predicate| {
        let is_usual = USUAL.split(' ').any(|usual| usual == id);
        all.push(Term {
            id: id.into(),
            words: words.replace(" IS ", " is "),
            is_usual,
            holds: Arc::clone(&holds),
        });
        if words.contains(" IS ") {
            let words = words.replace(" IS ", " is not ");
            all.push(Term {
                id: format!("not-{id}"),
                words,
                is_usual: false,
                holds: Arc::new(move |view| !holds(view)),
            });
        }
    };
    let blocks = Block::ALL.into_iter().zip(BLOCK_NAMES);
    let cities = [(Cell::M, 'm', 'M'), (Cell::Z, 'z', 'Z')];
    for (block, name) in blocks.clone() {
        add(
            &format!("answer-is-{name}"),
            &format!("the answer IS {block}"),
            Arc::new(move |view| view.puzzle.answer().block == block),
        );
    }
    add(
        "answer-is-corner",
        "the answer IS a corner",
        Arc::new(|view| view.puzzle.answer().block > Block::Cross),
    );
    for (member, words) in [
        (Trait::CitiesTouch, "M IS beside Z"),
        (
            Trait::GapBesideCity,
            "the gap is beside a city that it does not connect to",
        ),
        (Trait::GapFeedsCity, "the gap IS connected to a city"),
        (
            Trait::BlockBesideCity,
            "a block is beside a city that it does not connect to",
        ),
    ] {
        add(
            member.name(),
            words,
            Arc::new(move |view| view.puzzle.traits().contains(member)),
        );
    }
    for (city, id, name) in cities {
        let is_beside = move |view: &View| {
            Side::ALL
                .into_iter()
                .any(|side| view.beside_gap(side) == Some(city))
        };
        add(
            &format!("gap-beside-{id}"),
            &format!("the gap IS beside {name}"),
            Arc::new(is_beside),
        );
        let is_ahead = move |view: &View| view.beside_gap(view.heading()) == Some(city);
        add(
            &format!("{id}-ahead-of-gap"),
            &format!("{name} IS straight ahead of the gas at the gap"),
            Arc::new(is_ahead),
        );
        let words = format!(
            "a wrong block would lead from the gap into {name}, and is met before the right one if blocks are tried in the order | - + 1 2 3 4"
        );
        add(
            &format!("earlier-block-leads-into-{id}"),
            &words,
            Arc::new(move |view| view.earlier_block_leads_into(city)),
        );
    }
    let plain: [(&str, &str, Holds); 18] = [
        (
            "all-passed-before-gap",
            "the gas has passed every other block when it reaches the gap",
            |view| {
                let (before, after) = view.route.split_at(view.arrival);
                after
                    .iter()
                    .all(|place| !view.is_block(*place) || before.contains(place))
            },
        ),
        ("gap-on-border", "the gap IS on the border", |view| {
            Side::ALL
                .into_iter()
                .any(|side| view.beside_gap(side).is_none())
        }),
        ("square", "the board IS square", |view| {
            view.size().0 == view.size().1
        }),
        ("wide", "the board IS wider than it is tall", |view| {
            view.size().0 < view.size().1
        }),
        ("tall", "the board IS taller than it is wide", |view| {
            view.size().0 > view.size().1
        }),
        ("thin", "the board IS one cell thick", |view| {
            view.size().0.min(view.size().1) == 1
        }),
        (
            "gap-on-diagonal",
            "the gap's row IS the same as its column",
            |view| view.gap.0 == view.gap.1,
        ),
        ("has-crossing", "the input has a +", |view| {
            view.passes(Block::Cross, &view.route)
        }),
        (
            "crosses-before-gap",
            "the route crosses itself before the gap",
            |view| view.crosses_itself(&view.route[..view.arrival]),
        ),
        (
            "crosses-after-gap",
            "the route crosses itself after the gap",
            |view| view.crosses_itself(&view.route[view.arrival..]),
        ),
        (
            "more-steps-than-cells",
            "the route has more steps than the board has cells",
            |view| view.puzzle.steps() > view.puzzle.cells(),
        ),
        ("gap-surrounded", "no side of the gap is empty", |view| {
            Side::ALL.into_iter().all(|side| {
                view.beside_gap(side)
                    .is_some_and(|cell| cell != Cell::Empty)
            })
        }),
        (
            "closed-block-beside-gap",
            "a block beside the gap does not open onto it",
            |view| {
                Side::ALL.into_iter().any(|side| {
                    view.is_block(beside(view.gap, side)) && !view.puzzle.answer().block.opens(side)
                })
            },
        ),
        (
            "z-before-pipe",
            "Z comes before M's pipe, going clockwise around M from the top",
            |view| view.comes_before_pipe(|cell| cell == Some(Cell::Z)),
        ),
        (
            "block-before-pipe",
            "another block comes before M's pipe, going clockwise around M from the top",
            |view| view.comes_before_pipe(|cell| matches!(cell, Some(Cell::Block(_)))),
        ),
        (
            "empty-cell-between-cities",
            "an empty cell other than the gap is beside both cities",
            |view| view.has_cell_between_cities(),
        ),
        (
            "column-past-rows",
            "the pipe reaches a column past the number of rows by the time it leaves the gap",
            |view| view.reach().1 > view.size().0,
        ),
        (
            "row-past-columns",
            "the pipe reaches a row past the number of columns by the time it leaves the gap",
            |view| view.reach().0 > view.size().1,
        ),
    ];
    for (id, words, holds) in plain {
        add(id, words, Arc::new(holds));
    }
    for side in Side::ALL {
        let edge = edge_name(side);
        let next_to = place_name(side);
        add(
            &format!("gas-goes-{side}"),
            &format!("the gas IS going {side} at the gap"),
            Arc::new(move |view| view.heading() == side),
        );
        add(
            &format!("answer-opens-{side}"),
            &format!("the answer opens {side}"),
            Arc::new(move |view| view.puzzle.answer().block.opens(side)),
        );
        add(
            &format!("gap-on-{side}-edge"),
            &format!("the gap IS on the {edge} edge"),
            Arc::new(move |view| view.beside_gap(side).is_none()),
        );
        add(
            &format!("pipe-{side}-of-m"),
            &format!("M's pipe IS {next_to} it"),
            Arc::new(move |view| beside(view.route[0], side) == view.route[1]),
        );
        add(
            &format!("z-{side}-of-m"),
            &format!("Z IS just {next_to} M"),
            Arc::new(move |view| beside(view.route[0], side) == view.city(Cell::Z)),
        );
        for (city, id, name) in cities {
            let is_on_edge = move |view: &View| view.cell(beside(view.city(city), side)).is_none();
            add(
                &format!("{id}-on-{side}-edge"),
                &format!("{name} IS on the {edge} edge"),
                Arc::new(is_on_edge),
            );
            let words = format!("{name} is on the {edge} edge, with a block on the far edge");
            add(
                &format!("{id}-on-{side}-edge-facing-block"),
                &words,
                Arc::new(move |view| {
                    is_on_edge(view) && view.is_block(view.across(view.city(city), side))
                }),
            );
            add(
                &format!("{id}-{side}-of-gap"),
                &format!("{name} is just {next_to} the gap"),
                Arc::new(move |view| view.beside_gap(side) == Some(city)),
            );
        }
        for (block, name) in blocks.clone() {
            let is_there = move |view: &View| view.beside_gap(side) == Some(Cell::Block(block));
            add(
                &format!("{name}-{side}-of-gap"),
                &format!("a {block} is just {next_to} the gap"),
                Arc::new(is_there),
            );
        }
    }
    for (block, name) in blocks {
        let passes = move |view: &View| view.passes(block, &view.route[..view.arrival]);
        add(
            &format!("passes-{name}-before-gap"),
            &format!("the gas passes a {block} before the gap"),
            Arc::new(passes),
        );
    }
    all
}
