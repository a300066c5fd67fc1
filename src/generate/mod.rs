//! Making puzzles in bulk, for `generate`.

mod pick;

use std::ops::{ControlFlow, Range};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use anyhow::{Result, ensure};
pub(crate) use pick::Pick;
use pick::Picked;
use pipefuzz_generator::internal::{last_shape, write_text};
use pipefuzz_generator::{Puzzle, Shape, Trait};

use crate::campaign::{Cases, Scheduler, confirm};
use crate::escape::json_line;
use crate::files;

const MOST_IN_A_FOLDER: u64 = 10_000_000;

#[derive(Clone, Copy)]
pub(crate) enum StreamFormat {
    Text,
    Jsonl,
    DetailedJsonl,
}

#[derive(serde::Serialize)]
struct JsonCase {
    case: u64,
    input: String,
    answer: String,
    #[serde(flatten)]
    details: Option<Details>,
}

#[derive(serde::Serialize)]
struct Details {
    rows: usize,
    cols: usize,
    steps: usize,
    /// A puzzle from the enumeration has none.
    shape: Option<&'static str>,
    profile: &'static str,
    traits: Vec<&'static str>,
}

/// A puzzle that was made, with its place in the output and its case number.
struct Made {
    slot: u64,
    case: u64,
    puzzle: Puzzle,
    shape: Option<Shape>,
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
        let render = |&Made { case, ref puzzle, shape, .. }: &Made, text: &mut Vec<u8>| {
            match format {
                StreamFormat::Text => write_text(puzzle.grid(), text),
                StreamFormat::Jsonl | StreamFormat::DetailedJsonl => {
                    let details = matches!(format, StreamFormat::DetailedJsonl).then(|| Details {
                        rows: puzzle.grid().rows(),
                        cols: puzzle.grid().cols(),
                        steps: puzzle.steps(),
                        shape: shape.map(Shape::name),
                        profile: puzzle.profile().name(),
                        traits: puzzle.traits().iter().map(Trait::name).collect(),
                    });
                    json_line(
                        &JsonCase {
                            case,
                            input: puzzle.grid().to_string(),
                            answer: puzzle.answer().to_string(),
                            details,
                        },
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
            Numbers::Picked { .. } => wanted,
        };
        ensure!(
            count <= MOST_IN_A_FOLDER,
            "that is over ten million puzzles, too many for a folder; lower --cases, or use --format jsonl"
        );
        files::build_folder(out, |folder| {
            let write = |&Made { slot, ref puzzle, .. }: &Made, _: &mut Vec<u8>| {
                files::write_test(&folder.join(files::test_stem(slot, count) + ".in"), puzzle)
            };
            self.produce(write, |_| Ok(())).map(|()| count)
        })
    }

    /// Renders each confirmed puzzle on any thread, and takes the text in order.
    fn produce(
        &self,
        render: impl Fn(&Made, &mut Vec<u8>) -> Result<()> + Sync,
        mut take: impl FnMut(&[u8]) -> Result<()> + Send,
    ) -> Result<()> {
        let new_worker = || {
            let (mut cases, render) = (self.cases.clone(), &render);
            move |slots: Range<u64>, text: &mut Vec<u8>| {
                text.clear();
                for slot in slots {
                    let Some(made) = self.make(&mut cases, slot)? else { return Ok(false) };
                    render(&made, text)?;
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
                return Ok(Some(Made { slot, case: *case, puzzle: confirm(puzzle)?, shape: None }));
            }
        };
        let Some((case, puzzle)) = case.and_then(|case| Some((case, cases.case(case)?))) else { return Ok(None) };
        let puzzle = confirm(puzzle)?;
        let shape = if let Cases::Random(generator) = cases { Some(last_shape(generator)) } else { None };
        Ok(Some(Made { slot, case, puzzle, shape }))
    }
}
