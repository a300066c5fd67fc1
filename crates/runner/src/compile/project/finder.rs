//! The files around programs. Each is read and looked at once, however many programs ask.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{self, Component, Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use pipefuzz_common::files::read_plain_file;

use super::Gathering;
use crate::compile::source::clean_text;
use crate::compile::{Form, Language, Source};

const LARGEST_PART: u64 = 8 << 20;

/// A tree of files, named by full paths.
pub trait Files {
    /// The names in a folder, each with whether it is a folder.
    fn list(&self, folder: &Path) -> Vec<(String, bool)>;
    /// `None` if it cannot be read.
    fn read(&self, file: &Path) -> Option<Vec<u8>>;
}

struct Disk;

impl Files for Disk {
    fn list(&self, folder: &Path) -> Vec<(String, bool)> {
        let mut names = Vec::new();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            if let Ok(name) = entry.file_name().into_string()
                && !name.starts_with('.')
            {
                names.push((name, entry.file_type().is_ok_and(|kind| kind.is_dir())));
            }
        }
        names
    }

    fn read(&self, file: &Path) -> Option<Vec<u8>> {
        // A link may lead to a shared source, but must not make a secret look like one.
        if fs::canonicalize(file).ok()?.extension() != file.extension() {
            return None;
        }
        read_plain_file(file, LARGEST_PART).ok()
    }
}

#[derive(Default)]
pub(super) struct FolderEntries {
    pub(super) files: BTreeSet<String>,
    pub(super) folders: BTreeSet<String>,
}

/// The sources of one language in a folder.
#[derive(Default)]
pub(super) struct FolderSources {
    pub(super) helpers: Vec<PathBuf>,
    pub(super) programs: Vec<PathBuf>,
}

pub struct Finder<'a> {
    pub(super) files: &'a dyn Files,
    entries: RefCell<HashMap<PathBuf, Rc<FolderEntries>>>,
    sources: RefCell<HashMap<(PathBuf, &'static str), Rc<FolderSources>>>,
    texts: RefCell<HashMap<PathBuf, Option<Arc<str>>>>,
}

impl<'a> Finder<'a> {
    pub fn new(files: &'a dyn Files) -> Finder<'a> {
        Finder {
            files,
            entries: RefCell::default(),
            sources: RefCell::default(),
            texts: RefCell::default(),
        }
    }

    /// The source at `path`, with the files that it uses.
    pub fn with_project(
        &self,
        mut source: Source,
        path: &Path,
        language: &'static Language,
    ) -> Source {
        let is_helper =
            matches!(language.form, Form::StartsAt(_)) && !language.is_whole_program(&source.text);
        if !is_helper {
            let mut gathering = Gathering::new(self, language, path, &source.text);
            (language.gather)(&mut gathering);
            source.project = gathering.finish().map(Arc::new);
        }
        source
    }

    pub(super) fn entries(&self, folder: &Path) -> Rc<FolderEntries> {
        let mut known = self.entries.borrow_mut();
        let entries = known.entry(folder.into()).or_insert_with(|| {
            let mut entries = FolderEntries::default();
            for (name, is_folder) in self.files.list(folder) {
                if is_folder {
                    entries.folders.insert(name);
                } else {
                    entries.files.insert(name);
                }
            }
            Rc::new(entries)
        });
        Rc::clone(entries)
    }

    pub(super) fn has(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        file.parent()
            .is_some_and(|folder| self.entries(folder).files.contains(&*name))
    }

    pub(super) fn text(&self, file: &Path) -> Option<Arc<str>> {
        let mut known = self.texts.borrow_mut();
        let read = || Some(clean_text(&self.files.read(file)?).into());
        known.entry(file.into()).or_insert_with(read).clone()
    }

    pub(super) fn sources(&self, folder: &Path, language: &'static Language) -> Rc<FolderSources> {
        let mut known = self.sources.borrow_mut();
        let key = (folder.to_owned(), language.extensions[0]);
        let sources = known.entry(key).or_insert_with(|| {
            let mut sources = FolderSources::default();
            for name in &self.entries(folder).files {
                let file = folder.join(name);
                if !super::has_extension(&file, language.extensions) {
                    continue;
                }
                match self.text(&file) {
                    Some(text) if language.is_whole_program(&text) => sources.programs.push(file),
                    Some(_) => sources.helpers.push(file),
                    None => {}
                }
            }
            Rc::new(sources)
        });
        Rc::clone(sources)
    }
}

/// A full path with no `.` or `..` in it. No link is followed.
pub(in crate::compile) fn normal(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            _ => normal.push(part),
        }
    }
    normal
}

impl Source {
    /// A file that the user named, with what it uses beside it.
    pub fn read_with_project(
        path: &Path,
        name: &str,
        language: &'static Language,
    ) -> anyhow::Result<Source> {
        let source = Source::read(path, name, language)?;
        Ok(Finder::new(&Disk).with_project(source, &normal(&path::absolute(path)?), language))
    }
}
