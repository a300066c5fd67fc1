//! Making puzzles in bulk, for `generate`.

mod output;
mod pick;

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
use output::Made;
pub(crate) use output::StreamFormat;
pub(crate) use pick::Pick;
use pick::Picked;
use pipefuzz_generator::Puzzle;

use crate::campaign::{Cases, Scheduler};
use crate::files;

const MOST_IN_A_FOLDER: u64 = 10_000_000;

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

    pub(crate) fn write_stream(
        &self,
        format: StreamFormat,
        take: impl FnMut(&[u8]) -> Result<()> + Send,
    ) -> Result<()> {
        self.produce(|_, made, text| made.write(format, text), take)
    }

    /// Returns how many it wrote.
    pub(crate) fn write_folder(&self, out: &Path) -> Result<u64> {
        let wanted = self.count.min(MOST_IN_A_FOLDER + 1);
        let count = match self.numbers {
            Numbers::From(start) => self.cases.count_up_to(start.saturating_add(wanted)).saturating_sub(start),
            Numbers::Picked { .. } => wanted,
        };
        ensure!(
            count <= MOST_IN_A_FOLDER,
            "that is over ten million puzzles, too many for a folder; lower --cases, or use --format jsonl"
        );
        files::build_folder(out, |folder| {
            let write = |slot: u64, made: &Made, _: &mut Vec<u8>| {
                files::write_test(&folder.join(files::test_stem(slot, count) + ".in"), &made.puzzle)
            };
            self.produce(write, |_| Ok(())).map(|()| count)
        })
    }

    /// Renders each confirmed puzzle, given its place in the output, on any thread, and takes the text in order.
    fn produce(
        &self,
        render: impl Fn(u64, &Made, &mut Vec<u8>) -> Result<()> + Sync,
        mut take: impl FnMut(&[u8]) -> Result<()> + Send,
    ) -> Result<()> {
        let new_worker = || {
            let (mut cases, render) = (self.cases.clone(), &render);
            move |slots: Range<u64>, text: &mut Vec<u8>| {
                text.clear();
                for slot in slots {
                    let Some(made) = self.make(&mut cases, slot)? else { return Ok(false) };
                    render(slot, &made, text)?;
                }
                Ok(true)
            }
        };
        let scheduler =
            Scheduler { slots: 0..self.count, deadline: None, one_by_one: false, cancel: &AtomicBool::new(false) };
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
