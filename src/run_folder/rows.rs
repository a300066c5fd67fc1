//! The CSV files that grow during a run. Cases arrive in order, so rows are only ever appended.

use std::fs::{File, OpenOptions};
use std::io::{Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::cannot;
use crate::outcome::Verdict;

pub(super) struct Table {
    pub(super) file: &'static str,
    pub(super) header: &'static [&'static str],
}

pub(super) const DISAGREEMENTS: Table = Table {
    file: "disagreements.csv",
    header: &["case", "solver", "verdict", "expected", "got", "profile", "traits", "puzzle"],
};
pub(super) const CASES: Table = Table { file: "cases.csv", header: &["case", "solver", "verdict", "ns"] };

/// Whether a solver's `nth` failure, counted from 1, gets a row. One row says all about a compile error.
pub(super) fn is_listed(nth: u64, verdict: &str, max_failures: u64) -> bool {
    nth <= max_failures && (nth == 1 || verdict != Verdict::CompileError.name())
}

pub(super) struct Rows {
    path: PathBuf,
    writer: csv::Writer<File>,
    synced: u64,
}

impl Rows {
    /// Keeps the first `length` bytes: what lies beyond was written after the last save, and will be written again.
    pub(super) fn open(folder: &Path, table: &Table, length: u64) -> Result<Rows> {
        let path = folder.join(table.file);
        let failed = || cannot("write", &path);
        let mut file =
            OpenOptions::new().write(true).create(length == 0).truncate(false).open(&path).with_context(failed)?;
        ensure_whole(&file, &path, length)?;
        file.set_len(length).and_then(|()| file.seek(SeekFrom::End(0))).with_context(failed)?;
        let writer = csv::WriterBuilder::new().buffer_capacity(1 << 16).from_writer(file);
        let mut rows = Rows { path, writer, synced: length };
        if length == 0 {
            rows.append(table.header)?;
        }
        Ok(rows)
    }

    pub(super) fn append<F: AsRef<[u8]>>(&mut self, fields: impl IntoIterator<Item = F>) -> Result<()> {
        self.writer.write_record(fields).with_context(|| cannot("write", &self.path))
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

pub(super) fn ensure_whole(file: &File, path: &Path, length: u64) -> Result<()> {
    let found = file.metadata().with_context(|| cannot("read", path))?.len();
    ensure!(found >= length, "{} has lost rows: it holds {found} bytes, and run.json says {length}", path.display());
    Ok(())
}
