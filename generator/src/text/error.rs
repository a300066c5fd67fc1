//! Why some bytes are no grid.

use std::fmt;

/// The reason that some bytes are no grid. `Display` gives the line, the column and the cause.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {cause}")]
pub struct ReadError {
    pub(super) line: usize,
    pub(super) column: usize,
    pub(super) cause: ReadErrorKind,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum ReadErrorKind {
    /// Harmless to a person, and fatal to some program on a judge.
    #[error("{0}, which a judge's input must not have")]
    Blemish(&'static str),
    #[error("byte 0x{0:02X} is not UTF-8; save the file as plain ASCII")]
    NotUtf8(u8),
    #[error("the input is empty; expected the header `R C`")]
    Empty,
    #[error("unexpected {0} in the header; expected two numbers, `R C`")]
    InHeader(Described),
    #[error("the header ends early; expected two numbers, `R C`")]
    ShortHeader,
    #[error("the number of {0} must be from 1 to {1}")]
    SideOutOfRange(&'static str, usize),
    #[error("unexpected {0}; a cell is one of . M Z | - + 1 2 3 4")]
    InRow(Described),
    #[error("this row has {found} cells, and the header says {expected}")]
    RowLength { found: usize, expected: usize },
    #[error("the input ends after {found} of {expected} rows")]
    TooFewRows { found: usize, expected: usize },
    #[error("unexpected {0} after the last row; the header says {1} rows")]
    AfterLastRow(Described, usize),
    #[error("{0} appears twice, first at row {1}, column {2}")]
    CityTwice(char, usize, usize),
    #[error("the grid has no {0}")]
    NoCity(char),
}

/// A character, shown so that it can be told from its look-alikes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Described(pub(super) char);

impl fmt::Display for Described {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let hint = match self.0 {
            '\u{2013}' => ", an en dash: write -",
            '\u{2014}' => ", an em dash: write - or --",
            '\u{2010}'..='\u{2015}' | '\u{2212}' | '\u{ff0d}' => ", a typographic dash: write -",
            '\u{2026}' => ", an ellipsis: write ...",
            'l' | 'I' | '\u{a6}' | '\u{2502}' | '\u{3163}' | '\u{ff5c}' => ", which looks like |",
            _ => "",
        };
        write!(
            f,
            "character '{}' (U+{:04X}{hint})",
            self.0.escape_debug(),
            u32::from(self.0)
        )
    }
}
