//! Picking the cases that repeat no puzzle, lie in one part, or pass a filter. Whatever can be refused is settled before
//! anything is printed, so a refusal leaves no output.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use pipefuzz_common::progress::Progress;
use pipefuzz_common::{interrupt, units};
use pipefuzz_generator::{Enumerator, Puzzle};

use super::{CaseSelection, Distinct, Filter, Made, Numbers, Print, StreamFormat};
use crate::campaign::{Cases, Filled, Scheduler};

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
        *self = if is_find {
            Fruitless::default()
        } else {
            Fruitless { draws: self.draws + 1, cells: self.cells + cells as u64 }
        };
        self.draws < DRAWS_WITHOUT_A_FIND && self.cells < CELLS_WITHOUT_A_FIND
    }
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

/// A bit for each case from the first on, with the number of bits that are set before each word.
#[derive(Default)]
pub(super) struct Picked {
    words: Vec<(u64, u64)>,
    cases: u64,
    pub(super) count: u64,
}

impl Picked {
    fn push(&mut self, is_picked: bool) {
        if self.cases.is_multiple_of(64) {
            self.words.push((self.count, 0));
        }
        self.words[(self.cases / 64) as usize].1 |= u64::from(is_picked) << (self.cases % 64);
        (self.cases, self.count) = (self.cases + 1, self.count + u64::from(is_picked));
    }

    /// The position of the `nth` picked case, which must exist.
    pub(super) fn position(&self, nth: u64) -> u64 {
        let index = self.words.partition_point(|&(before, _)| before <= nth) - 1;
        let (before, word) = self.words[index];
        index as u64 * 64 + u64::from((before..nth).fold(word, |word, _| word & (word - 1)).trailing_zeros())
    }
}

/// A batch of cases in their order.
#[derive(Default)]
struct Draws {
    cases: Vec<Draw>,
    text: Vec<u8>,
}

struct Draw {
    /// `None` if the filter refuses it, or it lies in another part.
    key: Option<u128>,
    cells: usize,
    /// Where what would be printed for it lies in the batch's text.
    text: Range<usize>,
}

impl Pick {
    pub(crate) fn from(self, cases: Cases, progress: &dyn Progress) -> Result<CaseSelection> {
        self.draw(cases, progress, None, &mut |_| Ok(()))
    }

    pub(crate) fn write_stream(
        self,
        cases: Cases,
        progress: &dyn Progress,
        format: StreamFormat,
        take: Print,
    ) -> Result<()> {
        // If running dry is no refusal, puzzles are printed as they are drawn, and so are made only once.
        let at_once = (self.may_top_up && self.part.is_whole() && !self.may_find_nothing()).then_some(format);
        self.draw(cases, progress, at_once, take)?.write_stream(format, take)
    }

    /// Nothing can count these puzzles beforehand.
    fn may_find_nothing(&self) -> bool {
        self.distinct == Distinct::Plan || !self.filter.is_empty()
    }

    /// With a format, it prints each puzzle that it picks. It returns those that are still to be written.
    fn draw(
        self,
        cases: Cases,
        progress: &dyn Progress,
        format: Option<StreamFormat>,
        take: Print,
    ) -> Result<CaseSelection> {
        let may_find_nothing = self.may_find_nothing();
        let Pick { start, count, part, distinct, filter, mut unique_among, may_top_up } = self;
        let key = |puzzle: &Puzzle, scratch: &mut Vec<u8>| {
            (filter.admits(puzzle) && part.holds(puzzle, scratch)).then(|| distinct.key(puzzle, scratch))
        };
        let is_random = matches!(cases, Cases::Random(_));
        let is_unique = unique_among.is_some();
        let wanted = units::count(count);
        if let Some(existing) = unique_among.as_mut().filter(|_| is_random).map(|all| all.count_up_to(count)) {
            ensure!(
                existing == count,
                "--unique asks for {wanted} puzzles, and these options admit only {}",
                units::count(existing)
            );
        }
        let is_endless = !is_random && count > MOST_ENUMERATED && cases.count_up_to(MOST_ENUMERATED) == MOST_ENUMERATED;
        ensure!(!is_endless, "these sizes have too many puzzles to go through all of them; give --cases");

        // Eighty bits stand for a puzzle. Among ten million, two share them one time in twenty billion.
        let mut seen: HashSet<[u16; 5]> =
            HashSet::with_capacity(if is_unique && is_random { count.min(MOST_RESERVED) as usize } else { 0 });
        let mut is_wanted = |key: Option<u128>| {
            key.is_some_and(|key| !is_unique || seen.insert([0, 16, 32, 48, 64].map(|shift| (key >> shift) as u16)))
        };
        let round = DRAWS_PER_ROUND.saturating_mul(part.of.div_ceil(part.last - part.first + 1));
        let mut fruitless = Fruitless::default();
        let mut gave_up = false;
        let mut picked = Picked::default();
        let mut before_round = 0;
        let mut printed = Vec::new();
        let new_worker = || {
            let mut cases = cases.clone();
            let mut scratch = Vec::new();
            move |numbers: Range<u64>, draws: &mut Draws| {
                draws.cases.clear();
                draws.text.clear();
                for number in numbers {
                    let begin = draws.text.len();
                    let (key, cells) = if let Some(format) = format {
                        let Some(made) = Made::case(&mut cases, number)? else { return Ok(Filled::RanOut) };
                        made.write(format, &mut draws.text)?;
                        (key(&made.puzzle, &mut scratch), made.puzzle.cells())
                    } else {
                        let Some(puzzle) = cases.case(number) else { return Ok(Filled::RanOut) };
                        (key(puzzle, &mut scratch), puzzle.cells())
                    };
                    draws.cases.push(Draw { key, cells, text: begin..draws.text.len() });
                }
                Ok(Filled::All)
            }
        };
        let slots = start..if count == 0 { start } else { u64::MAX };
        Scheduler { slots, deadline: None, runs_programs: false, cancel: &AtomicBool::new(false) }.run(
            new_worker,
            |draws| {
                printed.clear();
                let flow = draws.cases.iter().try_for_each(|draw| {
                    let is_picked = is_wanted(draw.key);
                    picked.push(is_picked);
                    if is_picked {
                        printed.extend_from_slice(&draws.text[draw.text.clone()]);
                    }
                    let round_has_ended = is_random && filter.is_empty() && picked.cases.is_multiple_of(round);
                    gave_up = may_find_nothing && count < u64::MAX && !fruitless.goes_on(is_picked, draw.cells);
                    let is_dry = round_has_ended
                        && picked.count - std::mem::replace(&mut before_round, picked.count) < FEWEST_NEW_PER_ROUND;
                    if is_dry || gave_up || picked.count == count {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                });
                take(&printed).map(|()| flow)
            },
        )?;

        let found = units::count(picked.count);
        let missing = if is_random || gave_up { count - picked.count } else { 0 };
        let mut rest = Vec::new();
        if let Some(mut all) = unique_among
            && missing > 0
            && is_random
        {
            ensure!(may_top_up, "--unique asks for {wanted} puzzles, and this shape ran dry after {found}");
            let unseen = (0..).map_while(|case| all.case(case).filter(|_| !interrupt::requested()).cloned());
            let mut fruitless = Fruitless::default();
            let unseen = unseen.map(|puzzle| (is_wanted(key(&puzzle, &mut Vec::new())), puzzle));
            let unseen =
                unseen.take_while(|(is_new, puzzle)| !may_find_nothing || fruitless.goes_on(*is_new, puzzle.cells()));
            let unseen = unseen.filter_map(|(is_new, puzzle)| is_new.then_some(puzzle));
            rest.extend((start.saturating_add(picked.cases)..=u64::MAX).zip(unseen).take(missing as usize));
            interrupt::check()?;
        }
        let total = units::count(picked.count + rest.len() as u64);
        let is_enough = rest.len() as u64 == missing;
        let kind = if is_unique && distinct == Distinct::Plan { "different plans" } else { "puzzles" };
        ensure!(
            !may_find_nothing || is_enough,
            "--cases asks for {wanted} {kind}, and a long search found only {total} that meet these options. There are no \
             more, or they are very rare; other --rows, --cols or --shape may give them"
        );
        ensure!(
            filter.is_empty() || count == 0 || picked.count + missing > 0,
            "no puzzle of these sizes meets these options"
        );
        let parts =
            if part.first == part.last { part.first.to_string() } else { format!("{}..{}", part.first, part.last) };
        ensure!(
            is_enough,
            "--cases asks for {wanted} puzzles, and part {parts}/{} of these options has only {total}",
            part.of
        );
        if missing > 0 {
            progress.remark(&format!("Draws ran dry after {found} puzzles. The rest come from the enumeration, and --start cannot give them back."));
        }
        // With a format, the picked ones are printed already.
        let picked = if format.is_some() { Picked::default() } else { picked };
        let count = picked.count + rest.len() as u64;
        Ok(CaseSelection { cases, count, numbers: Numbers::Picked { start, picked, rest } })
    }
}
