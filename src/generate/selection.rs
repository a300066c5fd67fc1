//! Which puzzles to make, and making them on all threads.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;

use anyhow::Result;
use pipefuzz_generator::Puzzle;

use super::output::{Made, StreamFormat};
use crate::campaign::{Cases, Filled, Pace, Scheduler};

/// The puzzles to make.
pub(crate) struct CaseSelection {
    cases: Cases,
    count: u64,
    numbers: Numbers,
}

enum Numbers {
    From(u64),
    /// Chosen cases, and then puzzles that are no case of the seed, numbered on from the last.
    Picked {
        start: u64,
        picked: Picked,
        rest: Vec<(u64, Puzzle)>,
    },
}

impl CaseSelection {
    pub(crate) fn consecutive(cases: Cases, start: u64, count: u64) -> CaseSelection {
        CaseSelection {
            cases,
            count,
            numbers: Numbers::From(start),
        }
    }

    pub(super) fn picked(
        cases: Cases,
        start: u64,
        picked: Picked,
        rest: Vec<(u64, Puzzle)>,
    ) -> CaseSelection {
        CaseSelection {
            cases,
            count: picked.count + rest.len() as u64,
            numbers: Numbers::Picked {
                start,
                picked,
                rest,
            },
        }
    }

    pub(crate) fn write_stream(
        &self,
        format: StreamFormat,
        mut take: impl FnMut(&[u8]) -> Result<()> + Send,
    ) -> Result<()> {
        take(format.header().as_bytes())?;
        self.produce(|_, made, text| made.write(format, text), take)
    }

    /// How many puzzles there are, counting no further than `limit`.
    pub(crate) fn count_up_to(&self, limit: u64) -> u64 {
        let wanted = self.count.min(limit);
        match self.numbers {
            Numbers::From(start) => self
                .cases
                .count_up_to(start.saturating_add(wanted))
                .saturating_sub(start),
            Numbers::Picked { .. } => wanted,
        }
    }

    /// Gives `take` each puzzle with its place in the output, on any thread.
    pub(crate) fn for_each(&self, take: impl Fn(u64, &Puzzle) -> Result<()> + Sync) -> Result<()> {
        self.produce(|slot, made, _| take(slot, &made.puzzle), |_: &[u8]| Ok(()))
    }

    /// Renders each confirmed puzzle, given its place in the output, on any thread, and takes the results in order.
    pub(super) fn produce<T: Send>(
        &self,
        render: impl Fn(u64, &Made, &mut Vec<T>) -> Result<()> + Sync,
        mut take: impl FnMut(&[T]) -> Result<()> + Send,
    ) -> Result<()> {
        let new_worker = || {
            let mut cases = self.cases.clone();
            let render = &render;
            move |slots: Range<u64>, text: &mut Vec<T>| {
                text.clear();
                for slot in slots {
                    let Some(made) = self.make(&mut cases, slot)? else {
                        return Ok(Filled::RanOut);
                    };
                    render(slot, &made, text)?;
                }
                Ok(Filled::All)
            }
        };
        let scheduler = Scheduler {
            slots: 0..self.count,
            deadline: None,
            pace: Pace::Solvers,
            cancel: &AtomicBool::new(false),
        };
        scheduler
            .run(new_worker, |text| take(text).map(ControlFlow::Continue))
            .map(drop)
    }

    fn make(&self, cases: &mut Cases, slot: u64) -> Result<Option<Made>> {
        let case = match &self.numbers {
            Numbers::From(start) => start.checked_add(slot),
            Numbers::Picked { start, picked, .. } if slot < picked.count => {
                Some(start + picked.position(slot))
            }
            Numbers::Picked { picked, rest, .. } => {
                let (case, puzzle) = &rest[(slot - picked.count) as usize];
                return Made::without_shape(*case, puzzle).map(Some);
            }
        };
        case.map_or(Ok(None), |case| Made::case(cases, case))
    }
}

/// A bit for each case from the first on, with the number of bits that are set before each word.
#[derive(Default)]
pub(super) struct Picked {
    words: Vec<(u64, u64)>,
    pub(super) cases: u64,
    pub(super) count: u64,
}

impl Picked {
    pub(super) fn push(&mut self, is_picked: bool) {
        if self.cases.is_multiple_of(64) {
            self.words.push((self.count, 0));
        }
        self.words[(self.cases / 64) as usize].1 |= u64::from(is_picked) << (self.cases % 64);
        self.cases += 1;
        self.count += u64::from(is_picked);
    }

    /// The position of the `nth` picked case, which must exist.
    fn position(&self, nth: u64) -> u64 {
        let index = self.words.partition_point(|&(before, _)| before <= nth) - 1;
        let (before, mut word) = self.words[index];
        for _ in before..nth {
            // This clears the lowest bit that is set.
            word &= word - 1;
        }
        index as u64 * 64 + u64::from(word.trailing_zeros())
    }
}
