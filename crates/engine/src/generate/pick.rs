//! Picking the cases that repeat no puzzle, or that lie in one part. Whatever can be refused is settled before
//! anything is printed, so a refusal leaves no output.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use pipefuzz_common::progress::Progress;
use pipefuzz_common::{interrupt, units};
use pipefuzz_generator::Puzzle;
use pipefuzz_generator::internal::{Enumerator, write_text};
use xxhash_rust::xxh3::xxh3_128;

use super::{CaseSelection, Made, Numbers, Print, StreamFormat};
use crate::campaign::{Cases, Filled, Scheduler};

/// Random drawing stops when a round of this many draws finds fewer new puzzles than the next constant, over all parts.
const DRAWS_PER_ROUND: u64 = 200_000;
const FEWEST_NEW_PER_ROUND: u64 = 200;
/// The most puzzles that the enumeration may hold when all of one part of it is asked for.
const MOST_ENUMERATED: u64 = 200_000_000;
/// Room for this many fingerprints is taken at once, since growing would hold two tables for a moment.
const MOST_RESERVED: u64 = 20_000_000;

pub struct Pick {
    pub start: u64,
    pub count: u64,
    /// The number of the part, and how many parts there are.
    pub part: (u64, u64),
    /// To repeat no puzzle: all the puzzles that the options admit.
    pub unique_among: Option<Enumerator>,
    /// When draws run dry, the rest may come from the enumeration.
    pub may_top_up: bool,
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

/// A batch of cases in their order: the hash of each, and where what would be printed for it lies in `text`.
#[derive(Default)]
struct Draws {
    cases: Vec<(u128, Range<usize>)>,
    text: Vec<u8>,
}

/// It decides a puzzle's part, so it must be the same in every release.
fn hash(puzzle: &Puzzle, text: &mut Vec<u8>) -> u128 {
    text.clear();
    write_text(puzzle.grid(), text);
    xxh3_128(text)
}

impl Pick {
    pub fn from(self, cases: Cases, progress: &dyn Progress) -> Result<CaseSelection> {
        self.draw(cases, progress, None, &mut |_| Ok(()))
    }

    pub fn write_stream(self, cases: Cases, progress: &dyn Progress, format: StreamFormat, take: Print) -> Result<()> {
        // If running dry is no refusal, puzzles are printed as they are drawn, and so are made only once.
        let at_once = (self.may_top_up && self.part.1 == 1).then_some(format);
        self.draw(cases, progress, at_once, take)?.write_stream(format, take)
    }

    /// With a format, it prints each puzzle that it picks. It returns those that are still to be written.
    fn draw(
        self,
        cases: Cases,
        progress: &dyn Progress,
        format: Option<StreamFormat>,
        take: Print,
    ) -> Result<CaseSelection> {
        let Pick { start, count, part: (part, parts), mut unique_among, may_top_up } = self;
        let (is_random, is_unique, wanted) =
            (matches!(cases, Cases::Random(_)), unique_among.is_some(), units::count(count));
        if let Some(existing) = unique_among.as_mut().map(|all| all.count_up_to(count)) {
            ensure!(
                existing == count,
                "--unique asks for {wanted} puzzles, and these options admit only {}",
                units::count(existing)
            );
        }
        let is_endless = !is_random && count > MOST_ENUMERATED && cases.count_up_to(MOST_ENUMERATED) == MOST_ENUMERATED;
        ensure!(!is_endless, "these sizes have too many puzzles to split all of them into parts; give --cases");

        // Eighty bits stand for a puzzle. Among ten million, two share them one time in twenty billion.
        let mut seen: HashSet<[u16; 5]> =
            HashSet::with_capacity(if is_unique { count.min(MOST_RESERVED) as usize } else { 0 });
        let mut is_wanted = |hash: u128| {
            (hash >> 64) as u64 % parts == part
                && (!is_unique || seen.insert([0, 16, 32, 48, 64].map(|shift| (hash >> shift) as u16)))
        };
        let (mut picked, mut before_round, mut printed) = (Picked::default(), 0, Vec::new());
        let new_worker = || {
            let (mut cases, mut scratch) = (cases.clone(), Vec::new());
            move |numbers: Range<u64>, draws: &mut Draws| {
                draws.cases.clear();
                draws.text.clear();
                for number in numbers {
                    let begin = draws.text.len();
                    let hash = if let Some(format) = format {
                        let Some(made) = Made::case(&mut cases, number)? else { return Ok(Filled::RanOut) };
                        made.write(format, &mut draws.text)?;
                        hash(&made.puzzle, &mut scratch)
                    } else {
                        let Some(puzzle) = cases.case(number) else { return Ok(Filled::RanOut) };
                        hash(puzzle, &mut scratch)
                    };
                    draws.cases.push((hash, begin..draws.text.len()));
                }
                Ok(Filled::All)
            }
        };
        let slots = start..if count == 0 { start } else { u64::MAX };
        Scheduler { slots, deadline: None, runs_programs: false, cancel: &AtomicBool::new(false) }.run(
            new_worker,
            |draws| {
                printed.clear();
                let flow = draws.cases.iter().try_for_each(|(hash, place)| {
                    let is_picked = is_wanted(*hash);
                    picked.push(is_picked);
                    if is_picked {
                        printed.extend_from_slice(&draws.text[place.clone()]);
                    }
                    let round_has_ended =
                        is_random && picked.cases.is_multiple_of(DRAWS_PER_ROUND.saturating_mul(parts));
                    let is_dry = round_has_ended
                        && picked.count - std::mem::replace(&mut before_round, picked.count) < FEWEST_NEW_PER_ROUND;
                    if is_dry || picked.count == count { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
                });
                take(&printed).map(|()| flow)
            },
        )?;

        let (found, missing, mut rest) =
            (units::count(picked.count), if is_random { count - picked.count } else { 0 }, Vec::new());
        if let Some(mut all) = unique_among.filter(|_| missing > 0) {
            ensure!(may_top_up, "--unique asks for {wanted} puzzles, and this shape ran dry after {found}");
            let unseen = (0..).map_while(|case| all.case(case).filter(|_| !interrupt::requested()).cloned());
            let unseen = unseen.filter(|puzzle| is_wanted(hash(puzzle, &mut Vec::new())));
            rest.extend((start.saturating_add(picked.cases)..=u64::MAX).zip(unseen).take(missing as usize));
            interrupt::check()?;
        }
        ensure!(
            rest.len() as u64 == missing,
            "--cases asks for {wanted} puzzles, and part {part}/{parts} of these options has only {}",
            units::count(picked.count + rest.len() as u64)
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
