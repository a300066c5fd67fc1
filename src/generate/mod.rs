//! Making puzzles in bulk, for `generate`.

mod distinct;

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
pub(crate) use distinct::distinct;
use pipefuzz_generator::Puzzle;
use pipefuzz_generator::internal::write_text;

use crate::campaign::{Cases, Scheduler, confirm};
use crate::escape::json_line;
use crate::files;

const MOST_IN_A_FOLDER: u64 = 10_000_000;

#[derive(Clone, Copy)]
pub(crate) enum StreamFormat {
    Text,
    Jsonl,
}

#[derive(serde::Serialize)]
struct JsonCase {
    case: u64,
    input: String,
    answer: String,
}

/// The puzzles to make.
pub(crate) struct CaseSelection {
    cases: Cases,
    count: u64,
    numbers: Numbers,
}

enum Numbers {
    From(u64),
    /// Chosen cases, and then puzzles that are no case of the seed, numbered on from the last.
    Picked(Vec<u64>, Vec<(u64, Puzzle)>),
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
        let render = |_, case: u64, puzzle: &Puzzle, text: &mut Vec<u8>| {
            match format {
                StreamFormat::Text => write_text(puzzle.grid(), text),
                StreamFormat::Jsonl => {
                    json_line(
                        &JsonCase { case, input: puzzle.grid().to_string(), answer: puzzle.answer().to_string() },
                        text,
                    )?;
                    text.push(b'\n');
                }
            }
            Ok(())
        };
        self.produce(render, take)
    }

    /// Returns how many it wrote.
    pub(crate) fn write_folder(&self, out: &Path) -> Result<u64> {
        let wanted = self.count.min(MOST_IN_A_FOLDER + 1);
        let count = match self.numbers {
            Numbers::From(start) => self.cases.count_up_to(start.saturating_add(wanted)).saturating_sub(start),
            Numbers::Picked(..) => wanted,
        };
        ensure!(
            count <= MOST_IN_A_FOLDER,
            "that is over ten million puzzles, too many for a folder; lower --cases, or use --format jsonl"
        );
        files::build_folder(out, |folder| {
            let write = |slot: u64, _, puzzle: &Puzzle, _: &mut Vec<u8>| {
                files::write_test(&folder.join(files::test_stem(slot, count) + ".in"), puzzle)
            };
            self.produce(write, |_| Ok(())).map(|()| count)
        })
    }

    /// Renders each confirmed puzzle, with its slot and case number, on any thread, and takes the text in order.
    fn produce(
        &self,
        render: impl Fn(u64, u64, &Puzzle, &mut Vec<u8>) -> Result<()> + Sync,
        mut take: impl FnMut(&[u8]) -> Result<()> + Send,
    ) -> Result<()> {
        let new_worker = || {
            let (mut cases, render) = (self.cases.clone(), &render);
            move |slots: Range<u64>, text: &mut Vec<u8>| {
                text.clear();
                for slot in slots {
                    let Some((case, puzzle)) = self.case(&mut cases, slot) else { return Ok(false) };
                    render(slot, case, &confirm(puzzle)?, text)?;
                }
                Ok(true)
            }
        };
        let scheduler =
            Scheduler { slots: 0..self.count, deadline: None, one_by_one: false, cancel: &AtomicBool::new(false) };
        scheduler.run(new_worker, |text| take(text).map(ControlFlow::Continue)).map(drop)
    }

    fn case<'a>(&'a self, cases: &'a mut Cases, slot: u64) -> Option<(u64, &'a Puzzle)> {
        let number = match &self.numbers {
            Numbers::From(start) => start.checked_add(slot)?,
            Numbers::Picked(picked, _) if slot < picked.len() as u64 => picked[slot as usize],
            Numbers::Picked(picked, rest) => {
                return rest.get(slot as usize - picked.len()).map(|(number, puzzle)| (*number, puzzle));
            }
        };
        cases.case(number).map(|puzzle| (number, puzzle))
    }
}
