//! One puzzle that was made and confirmed, and how it is printed.

use anyhow::Result;
use pipefuzz_common::json::json_line;
use pipefuzz_generator::{Puzzle, Shape, Trait, last_shape, write_text};

use crate::campaign::{Cases, confirm};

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

pub(super) struct Made {
    case: u64,
    pub(super) puzzle: Puzzle,
    shape: Option<Shape>,
}

impl Made {
    /// `None` past the last case.
    pub(super) fn case(cases: &mut Cases, case: u64) -> Result<Option<Made>> {
        let Some(puzzle) = cases.case(case).map(confirm).transpose()? else {
            return Ok(None);
        };
        let shape = if let Cases::Random(generator) = cases {
            Some(last_shape(generator))
        } else {
            None
        };
        Ok(Some(Made {
            case,
            puzzle,
            shape,
        }))
    }

    pub(super) fn without_shape(case: u64, puzzle: &Puzzle) -> Result<Made> {
        Ok(Made {
            case,
            puzzle: confirm(puzzle)?,
            shape: None,
        })
    }

    pub(super) fn write(&self, format: StreamFormat, text: &mut Vec<u8>) -> Result<()> {
        let Made {
            case,
            ref puzzle,
            shape,
        } = *self;
        if matches!(format, StreamFormat::Text) {
            write_text(puzzle.grid(), text);
            return Ok(());
        }
        let details = matches!(format, StreamFormat::DetailedJsonl).then(|| Details {
            rows: puzzle.grid().rows(),
            cols: puzzle.grid().cols(),
            steps: puzzle.steps(),
            shape: shape.map(Shape::name),
            profile: puzzle.profile().name(),
            traits: puzzle.traits().iter().map(Trait::name).collect(),
        });
        let mut input = Vec::new();
        write_text(puzzle.grid(), &mut input);
        let input = String::from_utf8(input)?;
        let answer = puzzle.answer().to_string();
        json_line(
            &JsonCase {
                case,
                input,
                answer,
                details,
            },
            text,
        )?;
        text.push(b'\n');
        Ok(())
    }
}
