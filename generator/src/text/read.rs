//! Reading a grid, either as people save it or exactly as a judge needs it.

use super::decode::decode;
use super::error::{Described, ReadError, ReadErrorKind};
use crate::grid::MAX_SIDE;
use crate::layout::code;
use crate::{Block, Grid};

impl Grid {
    /// Reads an input as people save it: in UTF-8 or UTF-16, with any line ends, stray white space, and `m` and `z`
    /// in either case. A side may be up to 2000.
    pub fn read(bytes: &[u8]) -> Result<Grid, ReadError> {
        read(bytes, false, MAX_SIDE)
    }
}

/// Reads an input that is byte for byte what a judge would give.
pub fn read_exact(bytes: &[u8], max_side: usize) -> Result<Grid, ReadError> {
    read(bytes, true, max_side.min(MAX_SIDE))
}

fn read(bytes: &[u8], exact: bool, max_side: usize) -> Result<Grid, ReadError> {
    let (text, encoding) = decode(bytes)?;
    let mut reader = Reader {
        rest: &text,
        line: 0,
        exact,
    };
    if let Some(encoding) = encoding {
        reader.blemish(1, encoding)?;
    }
    let header = reader
        .next_line()?
        .ok_or(reader.error(1, ReadErrorKind::Empty))?;
    let (rows, cols) = reader.header(header, max_side)?;
    let mut grid = Grid::blank(rows, cols);
    for row in 1..=rows {
        let Some(line) = reader.next_line()? else {
            reader.line += 1;
            return Err(reader.error(
                1,
                ReadErrorKind::TooFewRows {
                    found: row - 1,
                    expected: rows,
                },
            ));
        };
        reader.row(line, row, &mut grid)?;
    }
    let last_row = reader.line;
    if let Some((column, symbol)) = reader
        .next_line()?
        .and_then(|line| columns(line).find(|&(_, s)| !is_space(s)))
    {
        return Err(reader.error(column, ReadErrorKind::AfterLastRow(Described(symbol), rows)));
    }
    match [('M', grid.m), ('Z', grid.z)]
        .into_iter()
        .find(|&(_, index)| index == 0)
    {
        Some((city, _)) => Err(ReadError {
            line: last_row,
            column: cols,
            cause: ReadErrorKind::NoCity(city),
        }),
        None => Ok(grid),
    }
}

fn is_space(symbol: char) -> bool {
    matches!(symbol, ' ' | '\t' | '\u{a0}' | '\u{202f}') || is_zero_width(symbol)
}

fn is_zero_width(symbol: char) -> bool {
    matches!(symbol, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}')
}

fn columns(line: &str) -> impl Iterator<Item = (usize, char)> {
    (1..).zip(line.chars())
}

struct Reader<'a> {
    rest: &'a str,
    line: usize,
    exact: bool,
}

impl<'a> Reader<'a> {
    fn error(&self, column: usize, cause: ReadErrorKind) -> ReadError {
        ReadError {
            line: self.line.max(1),
            column,
            cause,
        }
    }

    fn blemish(&self, column: usize, what: &'static str) -> Result<(), ReadError> {
        if self.exact {
            Err(self.error(column, ReadErrorKind::Blemish(what)))
        } else {
            Ok(())
        }
    }

    /// The next line that is not blank.
    fn next_line(&mut self) -> Result<Option<&'a str>, ReadError> {
        while !self.rest.is_empty() {
            let length = self
                .rest
                .bytes()
                .position(|byte| byte == b'\n' || byte == b'\r');
            let (line, end) = self.rest.split_at(length.unwrap_or(self.rest.len()));
            let (end_length, blemish) = match end.as_bytes() {
                [b'\n', ..] => (1, None),
                [b'\r', b'\n', ..] => (2, Some("a CRLF line end (a carriage return)")),
                [] => (0, Some("a last line with no final newline")),
                _ => (1, Some("a carriage return")),
            };
            self.line += 1;
            self.rest = &end[end_length..];
            if line.chars().all(is_space) {
                self.blemish(1, "a blank line")?;
                continue;
            }
            if let Some(blemish) = blemish {
                self.blemish(line.chars().count() + 1, blemish)?;
            }
            return Ok(Some(line));
        }
        Ok(None)
    }

    fn stray_space(&self, line: &str, column: usize, symbol: char) -> Result<(), ReadError> {
        if !self.exact {
            return Ok(());
        }
        let what = match symbol {
            '\t' => "a tab",
            ' ' if column == 1 => "indentation (a leading space)",
            ' ' if line.chars().skip(column).all(is_space) => "a trailing space",
            ' ' => "an extra space",
            _ if is_zero_width(symbol) => "a zero-width space",
            _ => "a no-break space",
        };
        self.blemish(column, what)
    }

    fn header(&self, line: &str, max_side: usize) -> Result<(usize, usize), ReadError> {
        // Each number, with the column that it starts in.
        let mut numbers: Vec<(usize, usize)> = Vec::new();
        let mut in_number = false;
        for (column, symbol) in columns(line) {
            let count = numbers.len();
            match (symbol.to_digit(10), numbers.last_mut()) {
                (Some(digit), Some((start, value))) if in_number => {
                    if *value == 0 {
                        self.blemish(*start, "a leading zero")?;
                    }
                    *value = value.saturating_mul(10).saturating_add(digit as usize);
                }
                (Some(digit), _) if count < 2 => numbers.push((column, digit as usize)),
                _ if symbol == ' ' && in_number && count == 1 => {}
                _ if is_zero_width(symbol) => {
                    self.stray_space(line, column, symbol)?;
                    continue;
                }
                _ if is_space(symbol) => self.stray_space(line, column, symbol)?,
                _ => return Err(self.error(column, ReadErrorKind::InHeader(Described(symbol)))),
            }
            in_number = symbol.is_ascii_digit();
        }
        let [rows, cols] = numbers[..] else {
            return Err(self.error(line.chars().count() + 1, ReadErrorKind::ShortHeader));
        };
        for (name, (column, value)) in [("rows", rows), ("columns", cols)] {
            if !(1..=max_side).contains(&value) {
                return Err(self.error(column, ReadErrorKind::SideOutOfRange(name, max_side)));
            }
        }
        Ok((rows.1, cols.1))
    }

    fn row(&self, line: &str, row: usize, grid: &mut Grid) -> Result<(), ReadError> {
        let mut found = 0;
        let mut first_wrong_column = None;
        for (column, symbol) in columns(line) {
            if is_space(symbol) {
                self.stray_space(line, column, symbol)?;
                continue;
            }
            let cell = self.cell(column, symbol)?;
            found += 1;
            if found > grid.cols() {
                first_wrong_column.get_or_insert(column);
                continue;
            }
            let index = grid.index(row, found);
            grid.cells[index] = cell;
            let city = match cell {
                code::M => &mut grid.m,
                code::Z => &mut grid.z,
                _ => continue,
            };
            if let first @ 1.. = std::mem::replace(city, index) {
                let (row, col) = grid.place(first);
                return Err(self.error(
                    column,
                    ReadErrorKind::CityTwice(symbol.to_ascii_uppercase(), row, col),
                ));
            }
        }
        if found == grid.cols() {
            return Ok(());
        }
        let column =
            first_wrong_column.unwrap_or(line.trim_end_matches(is_space).chars().count() + 1);
        Err(self.error(
            column,
            ReadErrorKind::RowLength {
                found,
                expected: grid.cols(),
            },
        ))
    }

    fn cell(&self, column: usize, symbol: char) -> Result<u8, ReadError> {
        match symbol {
            '.' => Ok(code::EMPTY),
            'M' => Ok(code::M),
            'Z' => Ok(code::Z),
            'm' => self.blemish(column, "a lower-case m").map(|()| code::M),
            'z' => self.blemish(column, "a lower-case z").map(|()| code::Z),
            _ => match Block::ALL
                .into_iter()
                .find(|block| block.symbol() == symbol)
            {
                Some(block) => Ok(code::of(block)),
                None => Err(self.error(column, ReadErrorKind::InRow(Described(symbol)))),
            },
        }
    }
}
