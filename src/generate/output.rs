//! One puzzle that was made and confirmed, and how it is printed.

use std::io::{self, Write};

use anyhow::Result;
use pipefuzz_common::json::json_line;
use pipefuzz_generator::{Puzzle, Shape, Trait, last_shape, write_text};

use crate::campaign::{Cases, confirm};
use crate::puzzles::crossings;

#[derive(Clone, Copy)]
pub(crate) enum StreamFormat {
    Text,
    Jsonl { has_details: bool },
    Csv { has_details: bool },
}

impl StreamFormat {
    pub(super) fn header(self) -> &'static str {
        match self {
            StreamFormat::Csv { has_details: false } => "case,input,answer\n",
            StreamFormat::Csv { has_details: true } => {
                "case,input,answer,rows,cols,steps,shape,profile,traits,crossings\n"
            }
            _ => "",
        }
    }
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
    crossings: usize,
}

pub(super) struct Made {
    case: u64,
    pub(super) puzzle: Puzzle,
    pub(super) shape: Option<Shape>,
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
        let (StreamFormat::Jsonl { has_details } | StreamFormat::Csv { has_details }) = format
        else {
            write_text(puzzle.grid(), text);
            return Ok(());
        };
        let details = has_details.then(|| Details {
            rows: puzzle.grid().rows(),
            cols: puzzle.grid().cols(),
            steps: puzzle.steps(),
            shape: shape.map(Shape::name),
            profile: puzzle.profile().name(),
            traits: puzzle.traits().iter().map(Trait::name).collect(),
            crossings: crossings(puzzle),
        });
        let mut input = Vec::new();
        write_text(puzzle.grid(), &mut input);
        let input = String::from_utf8(input)?;
        let answer = puzzle.answer().to_string();
        let fields = JsonCase {
            case,
            input,
            answer,
            details,
        };
        if matches!(format, StreamFormat::Csv { .. }) {
            fields.write_row(text)?;
        } else {
            json_line(&fields, text)?;
        }
        text.push(b'\n');
        Ok(())
    }
}

impl JsonCase {
    /// No field can hold a quote or a comma, and only the input has line ends.
    fn write_row(&self, text: &mut Vec<u8>) -> io::Result<()> {
        write!(text, "{},\"{}\",{}", self.case, self.input, self.answer)?;
        if let Some(Details {
            rows,
            cols,
            steps,
            shape,
            profile,
            traits,
            crossings,
        }) = &self.details
        {
            let shape = shape.unwrap_or_default();
            write!(
                text,
                ",{rows},{cols},{steps},{shape},{profile},{},{crossings}",
                traits.join(" ")
            )?;
        }
        Ok(())
    }
}
