//! The files of a package, held in memory until they are written all at once.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use pipefuzz_generator::Puzzle;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipWriter};

use crate::files;

#[derive(Default)]
pub(crate) struct Package(BTreeMap<String, Vec<u8>>);

impl Package {
    pub(super) fn add(&mut self, path: impl Into<String>, contents: impl Into<Vec<u8>>) {
        self.0.insert(path.into(), contents.into());
    }

    /// Returns the input's path.
    pub(super) fn add_test(&mut self, stem: &str, answer_extension: &str, puzzle: &Puzzle) -> String {
        let input = format!("{stem}.in");
        self.add(&input, puzzle.grid().to_string());
        self.add(format!("{stem}.{answer_extension}"), format!("{}\n", puzzle.answer()));
        input
    }

    pub(super) fn digest(&self) -> String {
        files::digest(self.0.iter().flat_map(|(path, contents)| [path.as_bytes(), contents]))
    }

    /// The same files always give the same bytes: they are sorted, and carry no time.
    pub(super) fn archive(&self) -> Result<Vec<u8>> {
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (path, contents) in &self.0 {
            archive.start_file(path, options.last_modified_time(DateTime::default()).unix_permissions(0o644))?;
            archive.write_all(contents)?;
        }
        Ok(archive.finish()?.into_inner())
    }

    fn is_archive(out: &Path) -> bool {
        out.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    }

    /// So that a taken name is refused before the long work.
    pub(crate) fn ensure_room(out: &Path) -> Result<()> {
        if Package::is_archive(out) { files::ensure_absent(out) } else { files::ensure_vacant(out) }
    }

    pub(crate) fn write(&self, out: &Path) -> Result<()> {
        if Package::is_archive(out) {
            return files::create_file(out, &self.archive()?);
        }
        files::build_folder(out, |folder| {
            self.0.iter().try_for_each(|(path, contents)| {
                let path = folder.join(path);
                files::create_folder(path.parent().unwrap_or(folder))?;
                files::write(&path, contents)
            })
        })
    }
}
