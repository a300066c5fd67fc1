//! The files of a folder or an archive, by name. A file is read only when it is asked for.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pipefuzz_common::escape::visible;
use pipefuzz_common::text::decode_by_guess;
use walkdir::WalkDir;

use super::archive::{Archive, MemberKind, copy_of};
use crate::files::cannot;

/// An archive inside an archive is unpacked to a temporary file of at most this size.
const LARGEST_INNER_ARCHIVE: u64 = 512 << 20;
const MOST_LINKS_FOLLOWED: usize = 8;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Location {
    File(PathBuf),
    /// The number of an archive, and of a member of it.
    Archived(usize, usize),
}

#[derive(Default)]
pub(crate) struct Listing {
    pub(crate) names: Vec<String>,
    places: Vec<Location>,
    archives: Vec<Archive>,
    pub(crate) folders: Vec<String>,
    /// The links that lead to no file, and whether each leads to a folder that is listed anyway.
    pub(crate) links: Vec<(String, bool)>,
    /// Files and folders whose names start with a dot. What is in them is not listed.
    pub(crate) hidden: Vec<String>,
    /// The names that an archive gives to more than one member. Only the last is listed.
    pub(crate) repeated: Vec<String>,
}

fn shown(name: &[u8]) -> String {
    visible(decode_by_guess(name).replace('\\', "/").as_bytes(), false)
}

/// The name up to its first hidden part, if it has one.
fn hidden_start(name: &str) -> Option<String> {
    let parts: Vec<&str> = name.split('/').collect();
    let is_hidden =
        |part: &&str| (part.starts_with('.') && ![".", ".."].contains(part)) || *part == "__MACOSX";
    Some(parts[..=parts.iter().position(is_hidden)?].join("/"))
}

/// Where a link in an archive leads. A target that starts with a slash is taken from the archive's top.
fn resolved(link: &str, target: &str) -> Option<String> {
    let start = if target.starts_with('/') {
        String::new()
    } else {
        format!("{link}/..")
    };
    let mut parts = Vec::new();
    for part in start.split('/').chain(target.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

impl Listing {
    pub(crate) fn of(path: &Path) -> Result<Listing> {
        let mut listing = Listing::default();
        if path.is_file() {
            let file = File::open(path).with_context(|| cannot("read", path))?;
            listing
                .add_archive(file, &path.to_string_lossy(), "", LARGEST_INNER_ARCHIVE)
                .with_context(|| {
                    format!(
                        "{} is not a folder, a zip archive or a .jsonl file",
                        path.display()
                    )
                })?;
            return Ok(listing);
        }
        let name = |file: &Path| {
            shown(
                file.strip_prefix(path)
                    .unwrap_or(file)
                    .as_os_str()
                    .as_encoded_bytes(),
            )
        };
        let mut hidden = Vec::new();
        let root = fs::canonicalize(path).with_context(|| cannot("read", path))?;
        let is_shown = |entry: &walkdir::DirEntry| {
            hidden_start(&name(entry.path()))
                .map(|it| hidden.push(it))
                .is_none()
        };
        for entry in WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .filter_entry(is_shown)
        {
            let entry = entry.with_context(|| cannot("read", path))?;
            if entry.path().is_file() {
                listing.names.push(name(entry.path()));
                listing.places.push(Location::File(entry.into_path()));
            } else if entry.depth() > 0 && entry.path_is_symlink() {
                let is_inside =
                    fs::canonicalize(entry.path()).is_ok_and(|target| target.starts_with(&root));
                listing.links.push((name(entry.path()), is_inside));
            } else if entry.file_type().is_dir() {
                listing.folders.push(name(entry.path()));
            }
        }
        Ok(Listing { hidden, ..listing })
    }

    fn add_archive(&mut self, file: File, name: &str, prefix: &str, largest: u64) -> Result<()> {
        let (archive, members) = Archive::read(file, name, largest)?;
        let members: Vec<(String, MemberKind)> = members
            .into_iter()
            .map(|it| (shown(&it.name), it.kind))
            .collect();
        let by_name: HashMap<&str, &MemberKind> = members
            .iter()
            .map(|(name, kind)| (name.trim_start_matches("./"), kind))
            .collect();
        for (name, kind) in &members {
            let mut end = name.clone();
            let mut kind = Some(kind);
            for _ in 0..MOST_LINKS_FOLLOWED {
                let Some(MemberKind::Link(target)) = kind else {
                    break;
                };
                end = resolved(&end, &shown(target)).unwrap_or("..".into());
                kind = by_name.get(&*end).copied();
            }
            let whole = format!("{prefix}{name}");
            match (hidden_start(name), kind) {
                (Some(start), _) => {
                    self.folders.extend(
                        start
                            .rsplit_once('/')
                            .map(|(folder, _)| format!("{prefix}{folder}")),
                    );
                    self.hidden.push(format!("{prefix}{start}"));
                }
                (_, Some(&MemberKind::File(member))) => {
                    self.names.push(whole);
                    self.places
                        .push(Location::Archived(self.archives.len(), member));
                }
                (_, Some(MemberKind::Hidden)) => self.repeated.push(whole),
                (_, Some(MemberKind::Folder)) if end == *name => self.folders.push(whole),
                _ => self.links.push((
                    whole,
                    by_name
                        .keys()
                        .any(|name| name.starts_with(&format!("{end}/"))),
                )),
            }
        }
        self.hidden.dedup();
        self.archives.push(archive);
        Ok(())
    }

    /// Lists what a listed archive holds, under its name.
    pub(crate) fn unpack(&mut self, index: usize) -> Result<()> {
        let name = self.names[index].clone();
        let copy = copy_of(self.open(index)?, LARGEST_INNER_ARCHIVE);
        copy.and_then(|(copy, _)| {
            self.add_archive(copy, &name, &format!("{name}/"), LARGEST_INNER_ARCHIVE)
        })
        .with_context(|| format!("cannot read {name}"))
    }

    /// What a listed archive holds, and the archive's size.
    pub(crate) fn inner(&mut self, index: usize, largest: u64) -> Result<(Listing, u64)> {
        let name = self.names[index].clone();
        let mut inner = Listing::default();
        let size = copy_of(self.open(index)?, largest)
            .and_then(|(copy, size)| inner.add_archive(copy, &name, "", largest).map(|()| size))
            .with_context(|| format!("cannot read {name}"))?;
        Ok((inner, size))
    }

    /// The files that are in no archive.
    pub(crate) fn paths(&self) -> Vec<PathBuf> {
        (0..self.places.len())
            .filter_map(|index| self.path(index).map(PathBuf::from))
            .collect()
    }

    /// `None` for a file in an archive.
    pub(crate) fn path(&self, index: usize) -> Option<&Path> {
        if let Location::File(path) = &self.places[index] {
            Some(path)
        } else {
            None
        }
    }

    /// Where its bytes are. A link and its target have the same place.
    pub(crate) fn real_place(&self, index: usize) -> Location {
        let real = self
            .path(index)
            .and_then(|path| fs::canonicalize(path).ok());
        real.map_or_else(|| self.places[index].clone(), Location::File)
    }

    pub(crate) fn open(&mut self, index: usize) -> Result<Box<dyn Read + '_>> {
        let failed = || format!("cannot read {}", self.names[index]);
        Ok(match self.places[index] {
            Location::File(ref path) => Box::new(File::open(path).with_context(failed)?),
            Location::Archived(archive, member) => {
                self.archives[archive].open(member).with_context(failed)?
            }
        })
    }

    /// Whether it is in an archive, and would be an executable file once that is unpacked.
    pub(crate) fn is_marked_executable(&mut self, index: usize) -> bool {
        match self.places[index] {
            Location::File(_) => false,
            Location::Archived(archive, member) => {
                cfg!(windows) || self.archives[archive].mode(member) & 0o100 != 0
            }
        }
    }

    /// An archive may state a size that is not true.
    pub(crate) fn stated_size(&mut self, index: usize) -> u64 {
        match self.places[index] {
            Location::File(ref path) => fs::metadata(path).map_or(0, |file| file.len()),
            Location::Archived(archive, member) => self.archives[archive].size(member),
        }
    }

    /// The first bytes of a file, or none if it cannot be read.
    pub(crate) fn start_of(&mut self, index: usize, length: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        drop(
            self.open(index)
                .map(|file| file.take(length).read_to_end(&mut bytes)),
        );
        bytes
    }
}
