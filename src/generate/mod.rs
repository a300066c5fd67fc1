//! Making puzzles in bulk, for `generate`.

mod filter;
mod key;
mod output;
mod pick;

use std::ops::{ControlFlow, Range};
use std::sync::atomic::AtomicBool;

use anyhow::Result;
pub(crate) use filter::Filter;
pub(crate) use key::Distinct;
use output::Made;
pub(crate) use output::StreamFormat;
use pick::Picked;
pub(crate) use pick::{Part, Pick};
use pipefuzz_generator::Puzzle;

use crate::campaign::{Cases, Filled, Scheduler};

/// Takes each piece of the output in turn.
type Print<'a> = &'a mut (dyn FnMut(&[u8]) -> Result<()> + Send);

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
        CaseSelection { cases, count, numbers: Numbers::From(start) }
    }

    pub(crate) fn write_stream(&self, format: StreamFormat, take: Print) -> Result<()> {
        self.produce(|_, made, text| made.write(format, text), take)
    }

    /// How many puzzles there are, counting no further than `limit`.
    pub(crate) fn count_up_to(&self, limit: u64) -> u64 {
        let wanted = self.count.min(limit);
        match self.numbers {
            Numbers::From(start) => self.cases.count_up_to(start.saturating_add(wanted)).saturating_sub(start),
            Numbers::Picked { .. } => wanted,
        }
    }

    /// Gives `take` each puzzle with its place in the output, on any thread.
    pub(crate) fn for_each(&self, take: &(dyn Fn(u64, &Puzzle) -> Result<()> + Sync)) -> Result<()> {
        self.produce(|slot, made, _| take(slot, &made.puzzle), &mut |_| Ok(()))
    }

    /// Renders each confirmed puzzle, given its place in the output, on any thread, and takes the text in order.
    fn produce(&self, render: impl Fn(u64, &Made, &mut Vec<u8>) -> Result<()> + Sync, take: Print) -> Result<()> {
        let new_worker = || {
            let mut cases = self.cases.clone();
            let render = &render;
            move |slots: Range<u64>, text: &mut Vec<u8>| {
                text.clear();
                for slot in slots {
                    let Some(made) = self.make(&mut cases, slot)? else { return Ok(Filled::RanOut) };
                    render(slot, &made, text)?;
                }
                Ok(Filled::All)
            }
        };
        let scheduler =
            Scheduler { slots: 0..self.count, deadline: None, runs_programs: false, cancel: &AtomicBool::new(false) };
        scheduler.run(new_worker, |text| take(text).map(ControlFlow::Continue)).map(drop)
    }

    fn make(&self, cases: &mut Cases, slot: u64) -> Result<Option<Made>> {
        let case = match &self.numbers {
            Numbers::From(start) => start.checked_add(slot),
            Numbers::Picked { start, picked, .. } if slot < picked.count => Some(start + picked.position(slot)),
            Numbers::Picked { picked, rest, .. } => {
                let (case, puzzle) = &rest[(slot - picked.count) as usize];
                return Made::without_shape(*case, puzzle).map(Some);
            }
        };
        case.map_or(Ok(None), |case| Made::case(cases, case))
    }
}
