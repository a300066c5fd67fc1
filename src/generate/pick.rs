//! Picking the cases that repeat no puzzle, lie in one part, or pass a filter. They are all picked before any is
//! printed, so a refusal leaves no output.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;

use anyhow::{Result, bail, ensure};
use pipefuzz_common::progress::Progress;
use pipefuzz_common::{interrupt, units};
use pipefuzz_generator::{Enumerator, Puzzle};

use super::key::Distinct;
use super::selection::{CaseSelection, Picked};
use crate::campaign::{Cases, Filled, Pace, Scheduler};
use crate::puzzles::Filter;

/// Random drawing stops when a round of this many draws finds fewer new puzzles than the next constant, over all parts.
const DRAWS_PER_ROUND: u64 = 200_000;
const FEWEST_NEW_PER_ROUND: u64 = 200;
/// The most puzzles that the enumeration may hold when all of one part of it is asked for.
const MOST_ENUMERATED: u64 = 200_000_000;
/// Room for this many fingerprints is taken at once, since growing would hold two tables for a moment.
const MOST_RESERVED: u64 = 20_000_000;

/// With a filter, draws stop when this many cells in a row, or this many puzzles, have given nothing new.
const CELLS_WITHOUT_A_FIND: u64 = 500_000_000;
const DRAWS_WITHOUT_A_FIND: u64 = 4_000_000;

/// Some of the parts that all puzzles are split into. Both ends are included.
#[derive(Clone, Copy)]
pub(crate) struct Part {
    pub(crate) first: u64,
    pub(crate) last: u64,
    pub(crate) of: u64,
}

impl Part {
    pub(crate) fn is_whole(self) -> bool {
        self.last - self.first + 1 == self.of
    }

    /// It goes by the plan, so that no puzzle has a twin in another part that was only moved or turned.
    fn holds(self, puzzle: &Puzzle, scratch: &mut Vec<u8>) -> bool {
        if self.is_whole() {
            return true;
        }
        let part = (Distinct::Plan.key(puzzle, scratch) >> 64) as u64 % self.of;
        (self.first..=self.last).contains(&part)
    }
}

/// The work that has given nothing new, for a search that may never find anything.
#[derive(Default)]
struct Fruitless {
    draws: u64,
    cells: u64,
}

impl Fruitless {
    /// False when it is time to give up.
    fn goes_on(&mut self, is_find: bool, cells: usize) -> bool {
        if is_find {
            *self = Fruitless::default();
        } else {
            self.draws += 1;
            self.cells += cells as u64;
        }
        self.draws < DRAWS_WITHOUT_A_FIND && self.cells < CELLS_WITHOUT_A_FIND
    }
}

/// The puzzles that were taken so far, if none may repeat. Eighty bits stand for each: among ten million, two share them
/// one time in twenty billion.
struct Seen(Option<HashSet<[u16; 5]>>);

impl Seen {
    fn takes(&mut self, key: Option<u128>) -> bool {
        let Some(key) = key else { return false };
        let Some(seen) = &mut self.0 else { return true };
        seen.insert([0, 16, 32, 48, 64].map(|shift| (key >> shift) as u16))
    }
}

struct Draw {
    /// `None` if the filter refuses it, or it lies in another part.
    key: Option<u128>,
    cells: usize,
}

pub(crate) struct Pick {
    pub(crate) start: u64,
    pub(crate) count: u64,
    pub(crate) part: Part,
    pub(crate) distinct: Distinct,
    pub(crate) filter: Filter,
    /// To repeat no puzzle: all the puzzles that the options admit.
    pub(crate) unique_among: Option<Enumerator>,
    /// When draws run dry, the rest may come from the enumeration.
    pub(crate) may_top_up: bool,
}

/// How many cases from `start` on it takes to meet `count` that the filter admits, or all that there are.
pub(crate) fn cases_spanned(cases: &Cases, start: u64, count: u64, filter: &Filter) -> Result<u64> {
    let pick = Pick {
        start,
        count,
        part: Part {
            first: 0,
            last: 0,
            of: 1,
        },
        distinct: Distinct::Text,
        filter: filter.clone(),
        unique_among: None,
        may_top_up: false,
    };
    let (picked, gave_up) = pick.draw(cases, &mut Seen(None))?;
    interrupt::check()?;
    if gave_up {
        pick.ensure_enough(picked.count)?;
    }
    ensure!(
        picked.count > 0 || count == 0,
        "no puzzle of these sizes meets these options"
    );
    Ok(picked.cases)
}

impl Pick {
    pub(crate) fn from(self, cases: Cases, progress: &dyn Progress) -> Result<CaseSelection> {
        self.ensure_possible(&cases)?;
        let is_random = matches!(cases, Cases::Random(_));
        let room = if is_random {
            self.count.min(MOST_RESERVED) as usize
        } else {
            0
        };
        let mut seen = Seen(
            self.unique_among
                .is_some()
                .then(|| HashSet::with_capacity(room)),
        );
        let (picked, gave_up) = self.draw(&cases, &mut seen)?;
        let missing = if is_random || gave_up {
            self.count - picked.count
        } else {
            0
        };
        let mut rest = Vec::new();
        if missing > 0 {
            if is_random {
                rest = self.top_up(&picked, &mut seen)?;
            }
            self.ensure_enough(picked.count + rest.len() as u64)?;
            progress.remark(&format!(
                "Draws ran dry after {} puzzles. The rest come from the enumeration, and --start cannot give them back.",
                units::count(picked.count)
            ));
        } else if picked.count == 0 && self.count > 0 && !self.filter.is_empty() {
            bail!("no puzzle of these sizes meets these options");
        }
        Ok(CaseSelection::picked(cases, self.start, picked, rest))
    }

    /// Nothing can count these puzzles beforehand.
    fn may_find_nothing(&self) -> bool {
        self.distinct == Distinct::Plan || !self.filter.is_empty()
    }

    fn key(&self, puzzle: &Puzzle, scratch: &mut Vec<u8>) -> Option<u128> {
        let is_wanted = self.filter.admits(puzzle) && self.part.holds(puzzle, scratch);
        is_wanted.then(|| self.distinct.key(puzzle, scratch))
    }

    fn ensure_possible(&self, cases: &Cases) -> Result<()> {
        if !matches!(cases, Cases::Random(_)) {
            let is_endless = self.count > MOST_ENUMERATED
                && cases.count_up_to(MOST_ENUMERATED) == MOST_ENUMERATED;
            ensure!(
                !is_endless,
                "these sizes have too many puzzles to go through all of them; give --cases"
            );
        } else if let Some(all) = &self.unique_among {
            let existing = all.clone().count_up_to(self.count);
            ensure!(
                existing == self.count,
                "--unique asks for {} puzzles, and these options admit only {}",
                units::count(self.count),
                units::count(existing)
            );
        }
        Ok(())
    }

    /// Goes through the cases in order. Also says whether it gave up on finding any more.
    fn draw(&self, cases: &Cases, seen: &mut Seen) -> Result<(Picked, bool)> {
        let new_worker = || {
            let mut cases = cases.clone();
            let mut scratch = Vec::new();
            move |numbers: Range<u64>, draws: &mut Vec<Draw>| {
                draws.clear();
                for number in numbers {
                    let Some(puzzle) = cases.case(number) else {
                        return Ok(Filled::RanOut);
                    };
                    draws.push(Draw {
                        key: self.key(puzzle, &mut scratch),
                        cells: puzzle.cells(),
                    });
                }
                Ok(Filled::All)
            }
        };
        let has_rounds = matches!(cases, Cases::Random(_)) && self.filter.is_empty();
        let round = DRAWS_PER_ROUND
            .saturating_mul(self.part.of.div_ceil(self.part.last - self.part.first + 1));
        let may_give_up = self.may_find_nothing() && self.count < u64::MAX;
        let mut picked = Picked::default();
        let mut before_round = 0;
        let mut fruitless = Fruitless::default();
        let mut gave_up = false;
        let take = |draws: &Vec<Draw>| {
            for draw in draws {
                let is_picked = seen.takes(draw.key);
                picked.push(is_picked);
                gave_up = may_give_up && !fruitless.goes_on(is_picked, draw.cells);
                let mut is_dry = false;
                if has_rounds && picked.cases.is_multiple_of(round) {
                    is_dry = picked.count - before_round < FEWEST_NEW_PER_ROUND;
                    before_round = picked.count;
                }
                if is_dry || gave_up || picked.count == self.count {
                    return Ok(ControlFlow::Break(()));
                }
            }
            Ok(ControlFlow::Continue(()))
        };
        let slots = self.start..if self.count == 0 {
            self.start
        } else {
            u64::MAX
        };
        Scheduler {
            slots,
            deadline: None,
            pace: Pace::Solvers,
            cancel: &AtomicBool::new(false),
        }
        .run(new_worker, take)?;
        Ok((picked, gave_up))
    }

    /// What the draws lack, from the enumeration, numbered on from the last draw.
    fn top_up(&self, picked: &Picked, seen: &mut Seen) -> Result<Vec<(u64, Puzzle)>> {
        let mut rest = Vec::new();
        let Some(mut all) = self.unique_among.clone() else {
            return Ok(rest);
        };
        ensure!(
            self.may_top_up,
            "--unique asks for {} puzzles, and this shape ran dry after {}",
            units::count(self.count),
            units::count(picked.count)
        );
        let mut fruitless = Fruitless::default();
        let mut scratch = Vec::new();
        for case in 0.. {
            interrupt::check()?;
            let Some(puzzle) = all.case(case) else { break };
            let is_new = seen.takes(self.key(puzzle, &mut scratch));
            if is_new {
                rest.push((
                    self.start.saturating_add(picked.cases + rest.len() as u64),
                    puzzle.clone(),
                ));
            }
            let gives_up = self.may_find_nothing() && !fruitless.goes_on(is_new, puzzle.cells());
            if gives_up || picked.count + rest.len() as u64 == self.count {
                break;
            }
        }
        Ok(rest)
    }

    fn ensure_enough(&self, total: u64) -> Result<()> {
        if total == self.count {
            return Ok(());
        }
        let wanted = units::count(self.count);
        let total = units::count(total);
        if self.may_find_nothing() {
            let counts_plans = self.unique_among.is_some() && self.distinct == Distinct::Plan;
            let kind = if counts_plans {
                "different plans"
            } else {
                "puzzles"
            };
            bail!(
                "--cases asks for {wanted} {kind}, and a long search found only {total} that meet these options. There \
                 are no more, or they are very rare; other --rows, --cols or --shape may give them"
            );
        }
        let Part { first, last, of } = self.part;
        let parts = if first == last {
            first.to_string()
        } else {
            format!("{first}..{last}")
        };
        bail!(
            "--cases asks for {wanted} puzzles, and part {parts}/{of} of these options has only {total}"
        )
    }
}
