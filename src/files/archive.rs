//! The members of a zip or a tar archive. Nothing is unpacked under a member's name.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use anyhow::{Result, ensure};
use flate2::read::MultiGzDecoder;
use pipefuzz_common::units;
use zip::ZipArchive;

const COMPRESSED_TARS: [&str; 2] = [".tar.gz", ".tgz"];
const LONGEST_LINK: u64 = 4096;

pub(super) enum Archive {
    Zip(ZipArchive<BufReader<File>>),
    /// It is not compressed, and each member has its start, its length and its mode here.
    Tar(File, Vec<(u64, u64, u32)>),
}

pub(super) struct Member {
    pub(super) name: Vec<u8>,
    pub(super) kind: MemberKind,
}

pub(super) enum MemberKind {
    /// It has this number in its archive.
    File(usize),
    Folder,
    Link(Vec<u8>),
    /// A later member has the same name, and hides it.
    Hidden,
}

/// The end of a name that marks an archive which we read.
pub(crate) fn archive_extension(name: &str) -> Option<&'static str> {
    [".zip", ".tar"]
        .into_iter()
        .chain(COMPRESSED_TARS)
        .find(|end| name.to_ascii_lowercase().ends_with(end))
}

pub(crate) fn is_archive(name: &str) -> bool {
    archive_extension(name).is_some()
}

/// A temporary copy of at most `largest` bytes, and its size.
pub(super) fn copy_of(source: impl Read, largest: u64) -> Result<(File, u64)> {
    let mut copy = tempfile::tempfile()?;
    let size = io::copy(&mut source.take(largest + 1), &mut copy)?;
    ensure!(
        size <= largest,
        "it is over {}; unpack it first",
        units::bytes(largest)
    );
    copy.rewind()?;
    Ok((copy, size))
}

impl Archive {
    /// `largest` bounds a tar archive once it is no longer compressed.
    pub(super) fn read(file: File, name: &str, largest: u64) -> Result<(Archive, Vec<Member>)> {
        match archive_extension(name) {
            Some(".tar") => Archive::tar(file),
            Some(end) if COMPRESSED_TARS.contains(&end) => {
                Archive::tar(copy_of(MultiGzDecoder::new(file), largest)?.0)
            }
            _ => Archive::zip(file),
        }
    }

    fn zip(file: File) -> Result<(Archive, Vec<Member>)> {
        let mut archive = ZipArchive::new(BufReader::new(file.try_clone()?))?;
        let mut members = hidden_in_zip(&file, archive.central_directory_start())?;
        for index in 0..archive.len() {
            let entry = archive.by_index_raw(index)?;
            let name = entry.name_raw().to_vec();
            let is_link = entry.is_symlink();
            let is_file = entry.is_file();
            drop(entry);
            let mut kind = if is_file {
                MemberKind::File(index)
            } else {
                MemberKind::Folder
            };
            if is_link {
                let mut target = Vec::new();
                drop(
                    archive
                        .by_index(index)
                        .map(|link| link.take(LONGEST_LINK).read_to_end(&mut target)),
                );
                kind = MemberKind::Link(target);
            }
            members.push(Member { name, kind });
        }
        Ok((Archive::Zip(archive), members))
    }

    fn tar(file: File) -> Result<(Archive, Vec<Member>)> {
        let mut members = Vec::<Member>::new();
        let mut spans = Vec::new();
        for entry in tar::Archive::new(&file).entries_with_seek()? {
            let entry = entry?;
            let kind = match entry.header().entry_type() {
                tar::EntryType::Regular => MemberKind::File(spans.len()),
                tar::EntryType::Directory => MemberKind::Folder,
                tar::EntryType::Symlink => {
                    MemberKind::Link(entry.link_name_bytes().unwrap_or_default().into())
                }
                // A hard link names its target from the archive's top.
                tar::EntryType::Link => {
                    MemberKind::Link([b"/", &*entry.link_name_bytes().unwrap_or_default()].concat())
                }
                _ => continue,
            };
            spans.push((
                entry.raw_file_position(),
                entry.size(),
                entry.header().mode().unwrap_or(0),
            ));
            members.push(Member {
                name: entry.path_bytes().into(),
                kind,
            });
        }
        let mut later = HashSet::new();
        for member in members
            .iter_mut()
            .rev()
            .filter(|member| matches!(member.kind, MemberKind::File(_)))
        {
            if !later.insert(member.name.clone()) {
                member.kind = MemberKind::Hidden;
            }
        }
        let length = file.metadata()?.len();
        ensure!(
            spans
                .last()
                .is_none_or(|&(start, size, _)| start.saturating_add(size) <= length),
            "its end is missing"
        );
        Ok((Archive::Tar(file, spans), members))
    }

    /// The size that the archive states for a member once it is unpacked.
    pub(super) fn size(&mut self, member: usize) -> u64 {
        match self {
            Archive::Zip(archive) => archive.by_index_raw(member).map_or(0, |entry| entry.size()),
            Archive::Tar(_, spans) => spans[member].1,
        }
    }

    /// A member's permissions as Unix has them, or 0 if the archive has none.
    pub(super) fn mode(&mut self, member: usize) -> u32 {
        match self {
            Archive::Zip(archive) => archive
                .by_index_raw(member)
                .ok()
                .and_then(|entry| entry.unix_mode())
                .unwrap_or(0),
            Archive::Tar(_, spans) => spans[member].2,
        }
    }

    pub(super) fn open(&mut self, member: usize) -> Result<Box<dyn Read + '_>> {
        Ok(match self {
            Archive::Zip(archive) => Box::new(archive.by_index(member)?),
            Archive::Tar(file, spans) => {
                file.seek(SeekFrom::Start(spans[member].0))?;
                Box::new(file.take(spans[member].1))
            }
        })
    }
}

/// The library keeps only the last member of each name, so the others are looked up in the zip's directory.
fn hidden_in_zip(file: &File, directory: u64) -> Result<Vec<Member>> {
    let mut reader = BufReader::new(file);
    let mut header = [0; 46];
    let mut seen = HashSet::new();
    let mut hidden = Vec::new();
    reader.seek(SeekFrom::Start(directory))?;
    while reader.read_exact(&mut header).is_ok() && header.starts_with(b"PK\x01\x02") {
        let [name, extra, comment] =
            [28, 30, 32].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        let mut name = vec![0; name.into()];
        reader.read_exact(&mut name)?;
        reader.seek_relative(i64::from(extra) + i64::from(comment))?;
        if !name.ends_with(b"/") && !seen.insert(name.clone()) {
            hidden.push(Member {
                name,
                kind: MemberKind::Hidden,
            });
        }
    }
    Ok(hidden)
}
