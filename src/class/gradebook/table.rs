//! A CSV file whose cells can be changed while every other byte stays as it was.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, ensure};
use csv_core::{ReadFieldResult, ReaderBuilder};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use pipefuzz_common::text::likeliest_encoding;

pub(super) const SEPARATORS: [u8; 3] = *b",;\t";

pub(super) struct Cell {
    /// Without quotes, and without the spaces around it.
    pub(super) text: String,
    span: Range<usize>,
}

pub(super) struct Table {
    byte_order_mark: Vec<u8>,
    encoding: &'static Encoding,
    /// The file after its mark. UTF-16 is held as UTF-8, so that a separator is always one byte.
    bytes: Vec<u8>,
    pub(super) separator: u8,
    pub(super) rows: Vec<Vec<Cell>>,
}

fn is_utf_16(encoding: &'static Encoding) -> bool {
    [UTF_16LE, UTF_16BE].contains(&encoding)
}

impl Table {
    pub(super) fn read(file: &[u8], separator: u8) -> Result<Table> {
        let (encoding, mark) =
            Encoding::for_bom(file).unwrap_or_else(|| (likeliest_encoding(file), 0));
        let mut table = Table {
            byte_order_mark: file[..mark].into(),
            encoding,
            bytes: file[mark..].into(),
            separator,
            rows: Vec::new(),
        };
        if is_utf_16(encoding) {
            let (text, is_malformed) = encoding.decode_without_bom_handling(&file[mark..]);
            ensure!(!is_malformed, "it is damaged, as it is not valid UTF-16");
            table.bytes = text.as_bytes().into();
        }
        table.split();
        Ok(table)
    }

    fn split(&mut self) {
        let encoding = if is_utf_16(self.encoding) {
            UTF_8
        } else {
            self.encoding
        };
        let mut reader = ReaderBuilder::new().delimiter(self.separator).build();
        let mut field = vec![0; self.bytes.len() + 1];
        let mut row = Vec::new();
        let mut start = 0;
        let mut end = 0;
        let mut length = 0;
        loop {
            let (result, read, written) =
                reader.read_field(&self.bytes[end..], &mut field[length..]);
            end += read;
            length += written;
            match result {
                ReadFieldResult::End => return,
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end } => {
                    let text = encoding.decode_without_bom_handling(&field[..length]).0;
                    // Unless the file has ended, the last byte read is a separator or a line end.
                    row.push(Cell {
                        text: text.trim().into(),
                        span: start..end - read.min(1),
                    });
                    if record_end {
                        self.rows.push(std::mem::take(&mut row));
                    }
                    start = end;
                    length = 0;
                }
            }
        }
    }

    /// It is empty past the end of a row.
    pub(super) fn text(&self, row: usize, column: usize) -> &str {
        self.rows[row].get(column).map_or("", |cell| &cell.text)
    }

    /// The file with these numbers in one column, by row. That column is not the first.
    pub(super) fn with_numbers(&self, column: usize, numbers: &BTreeMap<usize, String>) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut copied = 0;
        for (&row, number) in numbers {
            let cells = &self.rows[row];
            // A spreadsheet may have left out the empty cells at the end of a row.
            let end = cells[cells.len() - 1].span.end;
            let span = cells.get(column).map_or(end..end, |cell| cell.span.clone());
            bytes.extend(&self.bytes[copied..span.start]);
            bytes.extend(vec![
                self.separator;
                (column + 1).saturating_sub(cells.len())
            ]);
            let was_quoted = self.bytes[span.clone()].starts_with(b"\"");
            let quote = if was_quoted || number.as_bytes().contains(&self.separator) {
                "\""
            } else {
                ""
            };
            bytes.extend(format!("{quote}{number}{quote}").bytes());
            copied = span.end;
        }
        bytes.extend(&self.bytes[copied..]);
        if is_utf_16(self.encoding) {
            let ordered = if self.encoding == UTF_16LE {
                u16::to_le_bytes
            } else {
                u16::to_be_bytes
            };
            bytes = String::from_utf8_lossy(&bytes)
                .encode_utf16()
                .flat_map(ordered)
                .collect();
        }
        [&self.byte_order_mark[..], &bytes].concat()
    }
}
