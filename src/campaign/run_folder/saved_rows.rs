//! Reading back the rows that `run.json` counts, and noticing if someone changed them.
//!
//! A spreadsheet may save other line ends, separators, quotes or a byte-order mark. So each row is measured as we would write it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use csv::StringRecord;

use crate::files::cannot;

pub(super) struct SavedRows {
    path: PathBuf,
    reader: csv::Reader<File>,
    separator: u8,
    pub(super) row: StringRecord,
    length: u64,
    /// How many of those bytes the rows so far take.
    read: u64,
    /// The case of the last row, and the solvers that have a row for it.
    last_case: (u64, Vec<String>),
    /// A finished run has written nothing since its last save.
    is_finished: bool,
}

impl SavedRows {
    pub(super) fn open(
        path: &Path,
        header: &[&str],
        length: u64,
        is_finished: bool,
    ) -> Result<SavedRows> {
        let mut start = Vec::new();
        File::open(path)
            .and_then(|file| file.take(16).read_to_end(&mut start))
            .with_context(|| cannot("read", path))?;
        // The first column's name is short, and what follows it is the separator.
        let separator = start
            .into_iter()
            .find(|byte| b",;\t".contains(byte))
            .unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .from_path(path)
            .with_context(|| cannot("read", path))?;
        let row = reader
            .headers()
            .with_context(|| cannot("read", path))?
            .clone();
        let is_cut = header
            .join(",")
            .starts_with(&row.iter().collect::<Vec<_>>().join(","))
            && row.len() < header.len();
        ensure!(
            !is_cut,
            "{} has lost rows, and part of its header",
            path.display()
        );
        ensure!(
            row.iter().eq(header.iter().copied()),
            "{}, line 1: the header was changed",
            path.display()
        );
        let read = written_length(&row);
        Ok(SavedRows {
            path: path.into(),
            reader,
            separator,
            row,
            length,
            read,
            last_case: (0, Vec::new()),
            is_finished,
        })
    }

    /// Reads the next counted row, and returns its case.
    pub(super) fn advance(&mut self) -> Result<Option<u64>> {
        let path = self.path.display();
        let length = self.length;
        if self.read == length && !self.is_finished {
            return Ok(None);
        }
        if !self
            .reader
            .read_record(&mut self.row)
            .with_context(|| cannot("read", &self.path))?
        {
            let read = self.read;
            ensure!(
                read == length,
                "{path} has lost rows: it holds {read} bytes, and run.json says {length}"
            );
            return Ok(None);
        }
        let line = self.row.position().map_or(0, csv::Position::line);
        let case: u64 = self.row[0]
            .parse()
            .with_context(|| format!("{path}, line {line}: the case is no number"))?;
        let (last, solvers) = &mut self.last_case;
        let is_repeated = case == *last && solvers.iter().any(|solver| *solver == self.row[1]);
        ensure!(
            case >= *last && !is_repeated,
            "{path}, line {line}: the row is repeated or out of order"
        );
        if std::mem::replace(last, case) != case {
            solvers.clear();
        }
        solvers.push(self.row[1].into());
        self.read += written_length(&self.row);
        ensure!(
            self.read <= length,
            "{path}, line {line}: rows were added or changed since the run wrote them"
        );
        Ok(Some(case))
    }

    /// After the last row: whether the file starts with just the bytes that we wrote.
    pub(super) fn is_as_written(&self) -> Result<bool> {
        let size = self
            .reader
            .get_ref()
            .metadata()
            .with_context(|| cannot("read", &self.path))?
            .len();
        let length = if self.is_finished {
            size
        } else {
            self.reader.position().byte()
        };
        Ok(length == self.length && self.separator == b',')
    }
}

fn written_length(row: &StringRecord) -> u64 {
    let field = |text: &str| {
        let quotes = if text.contains([',', '"', '\r', '\n']) {
            2 + text.matches('"').count()
        } else {
            0
        };
        (text.len() + quotes + 1) as u64
    };
    row.iter().map(field).sum()
}
