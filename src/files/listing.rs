//! The files of a folder or an archive, by name. A file is read only when it is asked for.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use pipefuzz_common::escape::{decode, visible};
use pipefuzz_common::units;
use walkdir::WalkDir;
use zip::ZipArchive;

use crate::files::cannot;

/// An archive inside an archive is unpacked to a temporary file of at most this size.
const LARGEST_INNER_ARCHIVE: u64 = 512 << 20;

enum Place {
    File(PathBuf),
    /// The number of an archive, and of an entry in it.
    Archived(usize, usize),
}

#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) names: Vec<String>,
    places: Vec<Place>,
    archives: Vec<ZipArchive<BufReader<File>>>,
    pub(crate) folders: Vec<String>,
    pub(crate) linked_folders: Vec<String>,
}

pub(crate) fn is_archive(name: &str) -> bool {
    name.to_ascii_lowercase().ends_with(".zip")
}

fn shown(name: &[u8]) -> String {
    visible(decode(name).replace('\\', "/").as_bytes(), false)
}

fn is_hidden(name: &str) -> bool {
    name.split('/').any(|part| (part.starts_with('.') && part != "." && part != "..") || part == "__MACOSX")
}

impl Listing {
    pub(crate) fn of(path: &Path) -> Result<Listing> {
        let mut listing = Listing::default();
        if path.is_file() {
            let file = File::open(path).with_context(|| cannot("read", path))?;
            listing
                .add_archive(file, "")
                .with_context(|| format!("{} is not a folder, a zip archive or a .jsonl file", path.display()))?;
            return Ok(listing);
        }
        let name = |file: &Path| shown(file.strip_prefix(path).unwrap_or(file).as_os_str().as_encoded_bytes());
        for entry in
            WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(|entry| !is_hidden(&name(entry.path())))
        {
            let entry = entry.with_context(|| cannot("read", path))?;
            if entry.path().is_file() {
                listing.names.push(name(entry.path()));
                listing.places.push(Place::File(entry.into_path()));
            } else if entry.depth() > 0 && entry.path_is_symlink() {
                listing.linked_folders.push(name(entry.path()));
            } else if entry.file_type().is_dir() {
                listing.folders.push(name(entry.path()));
            }
        }
        Ok(listing)
    }

    fn add_archive(&mut self, file: File, prefix: &str) -> Result<()> {
        let mut archive = ZipArchive::new(BufReader::new(file))?;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            let name = shown(entry.name_raw());
            if entry.is_file() && !is_hidden(&name) {
                self.names.push(format!("{prefix}{name}"));
                self.places.push(Place::Archived(self.archives.len(), index));
            } else if let Some((folder, _)) = name.rsplit_once('/').filter(|(folder, _)| !is_hidden(folder)) {
                self.folders.push(format!("{prefix}{folder}"));
            }
        }
        self.archives.push(archive);
        Ok(())
    }

    /// Lists what a listed archive holds, under its name.
    pub(crate) fn unpack(&mut self, index: usize) -> Result<()> {
        let (name, (copy, _)) = (self.names[index].clone(), self.copy(index, LARGEST_INNER_ARCHIVE)?);
        self.add_archive(copy, &format!("{name}/")).with_context(|| format!("cannot read {name}"))
    }

    /// What a listed archive holds, and the archive's size.
    pub(crate) fn inner(&mut self, index: usize, largest: u64) -> Result<(Listing, u64)> {
        let ((copy, size), mut inner) = (self.copy(index, largest)?, Listing::default());
        inner.add_archive(copy, "").with_context(|| format!("cannot read {}", self.names[index]))?;
        Ok((inner, size))
    }

    fn copy(&mut self, index: usize, largest: u64) -> Result<(File, u64)> {
        let (name, mut copy) =
            (self.names[index].clone(), tempfile::tempfile().context("cannot create a temporary file")?);
        let size = io::copy(&mut self.open(index)?.take(largest + 1), &mut copy)
            .with_context(|| format!("cannot read {name}"))?;
        ensure!(size <= largest, "{name} is over {}; unpack it first", units::bytes(largest));
        Ok((copy, size))
    }

    /// The files that are in no archive.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        (0..self.places.len()).filter_map(|index| self.path(index).map(PathBuf::from)).collect()
    }

    /// `None` for a file in an archive.
    pub(crate) fn path(&self, index: usize) -> Option<&Path> {
        if let Place::File(path) = &self.places[index] { Some(path) } else { None }
    }

    pub(crate) fn open(&mut self, index: usize) -> Result<Box<dyn Read + '_>> {
        let failed = || format!("cannot read {}", self.names[index]);
        Ok(match self.places[index] {
            Place::File(ref path) => Box::new(File::open(path).with_context(failed)?),
            Place::Archived(archive, entry) => Box::new(self.archives[archive].by_index(entry).with_context(failed)?),
        })
    }

    /// The first bytes of a file, or none if it cannot be read.
    pub(crate) fn start_of(&mut self, index: usize, length: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        drop(self.open(index).map(|file| file.take(length).read_to_end(&mut bytes)));
        bytes
    }
}
