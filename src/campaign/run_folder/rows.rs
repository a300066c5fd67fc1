//! The CSV files that grow during a run. Cases arrive in order, so rows are only ever appended.

use std::fs::{File, OpenOptions};
use std::io::{Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pipefuzz_common::outcome::Verdict;

use super::saved_rows::SavedRows;
use crate::files::{self, cannot};

/// A larger board's row has no `puzzle`, unless the user asks. A thousand of the largest would take 4 GB.
pub(crate) const MOST_CELLS_LISTED: usize = 10_000;

pub(super) struct Table {
    pub(super) file: &'static str,
    pub(super) header: &'static [&'static str],
}

pub(super) const DISAGREEMENTS: Table = Table {
    file: "disagreements.csv",
    header: &[
        "case", "solver", "verdict", "expected", "got", "profile", "traits", "puzzle",
    ],
};
const CASES: Table = Table {
    file: "cases.csv",
    header: &["case", "solver", "verdict", "ns", "rows", "cols", "steps"],
};

/// The table of cases in a run of this format. A run keeps the columns that it began with.
pub(super) fn cases_table(format: u64) -> Table {
    let columns = if format == 1 { 4 } else { CASES.header.len() };
    Table {
        header: &CASES.header[..columns],
        ..CASES
    }
}

/// Whether a solver's `nth` failure, counted from 1, gets a row. One row says all about a compile error.
pub(super) fn is_listed(nth: u64, verdict: &str, max_failures: u64) -> bool {
    nth <= max_failures && (nth == 1 || verdict != Verdict::CompileError.name())
}

pub(super) struct Rows {
    path: PathBuf,
    writer: csv::Writer<File>,
    columns: usize,
    synced: u64,
}

impl Rows {
    /// Keeps the first `length` bytes: what lies beyond was written after the last save, and will be written again.
    pub(super) fn open(
        folder: &Path,
        table: &Table,
        length: u64,
        is_finished: bool,
    ) -> Result<Rows> {
        if length > 0 {
            restore(folder, table, length, is_finished)?;
        }
        let path = folder.join(table.file);
        let failed = || cannot("write", &path);
        let mut file = OpenOptions::new()
            .write(true)
            .create(length == 0)
            .truncate(false)
            .open(&path)
            .with_context(failed)?;
        file.set_len(length)
            .and_then(|()| file.seek(SeekFrom::End(0)))
            .with_context(failed)?;
        let writer = csv::WriterBuilder::new()
            .buffer_capacity(1 << 16)
            .from_writer(file);
        let mut rows = Rows {
            path,
            writer,
            columns: table.header.len(),
            synced: length,
        };
        if length == 0 {
            rows.append(table.header)?;
        }
        Ok(rows)
    }

    pub(super) fn append<F: AsRef<[u8]>>(
        &mut self,
        fields: impl IntoIterator<Item = F>,
    ) -> Result<()> {
        self.writer
            .write_record(fields.into_iter().take(self.columns))
            .with_context(|| cannot("write", &self.path))
    }

    /// Puts the rows on the disk, and returns the length of the file.
    pub(super) fn sync(&mut self) -> Result<u64> {
        let failed = || cannot("write", &self.path);
        self.writer.flush().with_context(failed)?;
        let mut file = self.writer.get_ref();
        let length = file.stream_position().with_context(failed)?;
        if std::mem::replace(&mut self.synced, length) != length {
            file.sync_data().with_context(failed)?;
        }
        Ok(length)
    }
}

/// Fails if the counted rows were changed. If they were only saved in another way, it writes them as they were.
fn restore(folder: &Path, table: &Table, length: u64, is_finished: bool) -> Result<()> {
    let path = folder.join(table.file);
    let partial = folder.join(files::partial_name(table.file));
    let open = || SavedRows::open(&path, table.header, length, is_finished);
    let mut saved = open()?;
    while saved.advance()?.is_some() {}
    if saved.is_as_written()? {
        return Ok(());
    }
    let mut saved = open()?;
    let failed = || cannot("write", &path);
    let mut copy = csv::Writer::from_path(&partial).with_context(failed)?;
    copy.write_record(table.header).with_context(failed)?;
    while saved.advance()?.is_some() {
        copy.write_record(&saved.row).with_context(failed)?;
    }
    copy.flush()
        .and_then(|()| copy.get_ref().sync_data())
        .with_context(failed)?;
    files::rename_over(&partial, &path).with_context(failed)
}
