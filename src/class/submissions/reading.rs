//! Reading a folder or an archive into a tree.
//!
//! Sources are read into memory and nothing is unpacked to disk, so no name in an archive can reach a file.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pipefuzz_common::escape::visible_path;
use pipefuzz_common::text::decode_by_guess;
use pipefuzz_common::{interrupt, units};
use pipefuzz_runner::compile::{Language, Source, is_part_name};
use pipefuzz_runner::program::{is_runnable, starts_as_an_executable};

use super::read_budget::{MOST_READ, MOST_READ_OF_ONE, ReadBudget};
use super::tool_output::{is_never_own_work, prune};
use super::tree::{Content, Folder, GRADESCOPE_METADATA, Node, file_name};
use crate::files::{Listing, SAVED_CHECK, is_archive};

const ARCHIVES_DEEP: usize = 3;
const FOLDERS_DEEP: usize = 64;
/// Programs in these languages can be run only with `--command`.
const OTHER_LANGUAGES: &str = "pl rb php hs lua ts swift scala dart jl ml fs vb nim zig ex exs erl clj lisp scm rkt f90 r tcl awk ipynb";
const UNREAD_ARCHIVES: [&str; 11] = [
    "rar", "7z", "gz", "bz2", "xz", "zst", "tbz2", "txz", "egg", "alz", "zipx",
];
/// A receipt names its student, and pasted code shows what it is, within this many bytes.
const TEXT_BYTES: u64 = 8 << 10;
/// Gradescope's list holds the results of every earlier attempt too.
const LARGEST_METADATA: u64 = 64 << 20;

/// A larger header or manifest is not read, and neither is any once all of them together are past the next limit.
const LARGEST_PART: u64 = 1 << 20;
const MOST_READ_OF_PARTS: u64 = 256 << 20;

pub(super) fn read(root: &Path) -> Result<Folder> {
    let name = visible_path(root);
    let mut budget = MOST_READ;
    let mut folder = folder_of(
        Listing::of(root)?,
        name.trim_end_matches('/'),
        1,
        &mut budget,
        &mut MOST_READ_OF_PARTS.clone(),
    )?;
    prune(&mut folder);
    Ok(folder)
}

fn folder_of(
    mut listing: Listing,
    prefix: &str,
    depth: usize,
    budget: &mut ReadBudget,
    room_for_parts: &mut u64,
) -> Result<Folder> {
    let most = if depth == 1 {
        MOST_READ
    } else {
        MOST_READ_OF_ONE
    };
    let names = listing.names.clone();
    // The stated sizes are enough to refuse it, before anything is unpacked.
    let mut expected = *budget;
    for (index, name) in names.iter().enumerate() {
        if let Some(language) = Language::of(Path::new(name))
            && !is_never_own_work(name)
        {
            let size = listing.stated_size(index);
            expected.take(
                language,
                if size > language.largest_file() {
                    0
                } else {
                    size
                },
                most,
                prefix,
            )?;
        }
    }
    let mut root = Folder::new();
    for name in &listing.folders {
        insert(&mut root, prefix, name, Content::Folder(Folder::new()));
    }
    for (name, _) in &listing.links {
        insert(&mut root, prefix, name, Content::Link);
    }
    for (index, name) in names.iter().enumerate() {
        interrupt::check()?;
        let whole = format!("{prefix}/{name}");
        let extension = name
            .rsplit_once('.')
            .map(|(_, extension)| extension.to_lowercase())
            .unwrap_or_default();
        let content = if is_never_own_work(name) {
            Content::Other
        } else if is_archive(name) {
            let mut own = MOST_READ_OF_ONE;
            let opened =
                inner_archive(&mut listing, index, &whole, depth, &mut own, room_for_parts);
            budget.take_inner(own, most, prefix)?;
            opened.map_or_else(
                |error| Content::Closed(format!("{error:#}")),
                Content::Folder,
            )
        } else if file_name(name) == GRADESCOPE_METADATA {
            read_text(&mut listing, index, LARGEST_METADATA, room_for_parts)
        } else if is_part_name(name) {
            read_part(&mut listing, index, room_for_parts)
        } else if let Some(language) = Language::of(Path::new(name)) {
            let path = listing.path(index).map(PathBuf::from);
            let is_too_large = listing.stated_size(index) > language.largest_file();
            let bytes = if is_too_large {
                Ok(Vec::new())
            } else {
                read_within(&mut listing, index, language.largest_file())
            };
            let length = bytes.as_ref().map_or(0, |bytes| bytes.len() as u64);
            budget.take(language, length, most, prefix)?;
            match bytes {
                Ok(bytes) if !is_too_large && length <= language.largest_file() => {
                    Content::Source {
                        source: Source::from_bytes(&bytes, &whole, language),
                        language,
                        path,
                    }
                }
                Ok(_) => Content::Unreadable(format!(
                    "it is larger than {}",
                    units::bytes(language.largest_file())
                )),
                Err(error) if path.is_some() => {
                    Content::Unreadable(format!("it cannot be read: {}", error.root_cause()))
                }
                Err(error) => Content::Closed(format!(
                    "the zip is damaged or locked, so {} cannot be read ({})",
                    file_name(name),
                    error.root_cause()
                )),
            }
        } else if UNREAD_ARCHIVES.contains(&extension.as_str()) {
            Content::Closed(format!(
                "{} is an archive that pipefuzz does not read; unpack it first",
                file_name(name)
            ))
        } else if extension == "txt" || extension == "html" {
            read_text(&mut listing, index, TEXT_BYTES, room_for_parts)
        } else if listing.is_marked_executable(index)
            && starts_as_an_executable(Path::new(name), &listing.start_of(index, 4))
        {
            read_executable(&mut listing, index, budget)
        } else if let Some(path) = listing.path(index).filter(|path| is_runnable(path)) {
            Content::Executable(path.into())
        } else if OTHER_LANGUAGES.split(' ').any(|other| other == extension)
            && !name.ends_with(".d.ts")
            && listing.stated_size(index) > 0
        {
            Content::Unreadable(format!(
                "pipefuzz does not know how to run a .{extension} file; give it with --command"
            ))
        } else {
            Content::Other
        };
        insert(&mut root, prefix, name, content);
    }
    for name in &listing.repeated {
        let why = format!(
            "the archive has two members called {}, and only the last was read",
            file_name(name)
        );
        insert(&mut root, prefix, name, Content::Closed(why));
    }
    for name in listing.hidden.iter() {
        note_hidden(&mut root, name);
    }
    Ok(root)
}

/// A hidden file can show that its folder is a repository, or holds our own results.
fn note_hidden(folder: &mut Folder, name: &str) {
    let Some((first, rest)) = name.trim_start_matches("./").split_once('/') else {
        return;
    };
    if rest == SAVED_CHECK {
        folder.remove(first);
    } else if let Some(Node {
        content: Content::Folder(inner),
        is_repository,
        ..
    }) = folder.get_mut(first)
    {
        *is_repository |= [".git", ".github"].contains(&rest);
        note_hidden(inner, rest);
    }
}

fn inner_archive(
    listing: &mut Listing,
    index: usize,
    name: &str,
    depth: usize,
    budget: &mut ReadBudget,
    room_for_parts: &mut u64,
) -> Result<Folder> {
    ensure!(
        depth <= ARCHIVES_DEEP,
        "it lies inside more than {ARCHIVES_DEEP} archives"
    );
    let (inner, size) = listing.inner(index, budget.archives)?;
    budget.archives -= size;
    folder_of(inner, name, depth + 1, budget, room_for_parts)
}

fn read_text(listing: &mut Listing, index: usize, most: u64, room: &mut u64) -> Content {
    let bytes = listing.start_of(index, most.min(*room));
    *room -= bytes.len() as u64;
    // A cut in the middle of a letter must not make UTF-8 look like another encoding.
    let is_cut = bytes.len() as u64 == most;
    let end = bytes.iter().rposition(u8::is_ascii).filter(|_| is_cut);
    Content::Text(decode_by_guess(&bytes[..end.unwrap_or(bytes.len())]))
}

/// Executables count with the jars.
fn read_executable(listing: &mut Listing, index: usize, budget: &mut ReadBudget) -> Content {
    match read_within(listing, index, budget.jars) {
        Ok(bytes) if bytes.len() as u64 <= budget.jars => {
            budget.jars -= bytes.len() as u64;
            Content::ArchivedExecutable(bytes.into())
        }
        Ok(_) => {
            budget.jars = 0;
            Content::Closed(format!(
                "{} is too large to be run from an archive",
                file_name(&listing.names[index])
            ))
        }
        Err(error) => Content::Closed(format!(
            "{} cannot be read ({})",
            file_name(&listing.names[index]),
            error.root_cause()
        )),
    }
}

fn read_part(listing: &mut Listing, index: usize, room: &mut u64) -> Content {
    let largest = LARGEST_PART.min(*room);
    // A link could pass off any file of the teacher's as a header, which a compiler's message would then quote.
    if listing.stated_size(index) > largest || listing.path(index).is_some_and(Path::is_symlink) {
        return Content::Other;
    }
    let bytes = read_within(listing, index, largest).unwrap_or_default();
    *room = room.saturating_sub(bytes.len() as u64);
    if bytes.len() as u64 == listing.stated_size(index) {
        Content::Part(bytes)
    } else {
        Content::Other
    }
}

fn read_within(listing: &mut Listing, index: usize, largest: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    listing
        .open(index)?
        .take(largest + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Of two files with one name, which an archive may have, the later gets a mark.
fn insert(mut folder: &mut Folder, prefix: &str, name: &str, content: Content) {
    let mut parts: Vec<&str> = name
        .splitn(FOLDERS_DEEP, '/')
        .filter(|part| !["", "."].contains(part))
        .collect();
    let mut path = prefix.to_owned();
    let last = parts.pop();
    for part in parts {
        path = format!("{path}/{part}");
        let is_file = |key: &str| {
            folder
                .get(key)
                .is_some_and(|node| !matches!(node.content, Content::Folder(_)))
        };
        let key = if is_file(part) {
            format!("{part}/")
        } else {
            part.into()
        };
        let node = folder
            .entry(key)
            .or_insert_with(|| Node::new(path.clone(), Content::Folder(Folder::new())));
        let Content::Folder(inner) = &mut node.content else {
            return;
        };
        folder = inner;
    }
    let Some(mut key) = last.map(String::from) else {
        return;
    };
    let is_mere_folder = matches!(&content, Content::Folder(inner) if inner.is_empty());
    while folder.contains_key(&key) && !is_mere_folder {
        key.push('~');
    }
    let name = format!("{path}/{key}");
    let mut content = content;
    if let Content::Source { source, .. } = &mut content {
        source.name.clone_from(&name);
    }
    folder.entry(key).or_insert(Node::new(name, content));
}
