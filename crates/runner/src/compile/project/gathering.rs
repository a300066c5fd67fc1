//! The files that have been found to belong to one program.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pipefuzz_common::escape::visible_path;
use pipefuzz_common::units;

use super::finder::normal;
use super::{Finder, Part, Project, Role, folder_of};
use crate::compile::Language;

const MOST_FILES: usize = 2000;
const MOST_BYTES: usize = 64 << 20;

pub(in crate::compile) struct Gathering<'a> {
    pub(super) finder: &'a Finder<'a>,
    pub(super) language: &'static Language,
    pub(super) main: PathBuf,
    /// The folder within which a source may name another. It also holds all that is taken.
    pub(super) root: PathBuf,
    /// The main file comes first.
    code: Vec<(PathBuf, Arc<str>, Role)>,
    data: Vec<(PathBuf, Vec<u8>)>,
    taken: HashSet<PathBuf>,
    bytes: usize,
    fault: Option<String>,
}

impl<'a> Gathering<'a> {
    pub(super) fn new(
        finder: &'a Finder,
        language: &'static Language,
        main: &Path,
        text: &str,
    ) -> Gathering<'a> {
        Gathering {
            finder,
            language,
            main: main.into(),
            root: folder_of(main).into(),
            code: vec![(main.into(), text.into(), Role::Unit)],
            data: Vec::new(),
            taken: HashSet::from([main.into()]),
            bytes: 0,
            fault: None,
        }
    }

    /// The sources so far, in the order in which they were found.
    pub(super) fn source(&self, index: usize) -> Option<(PathBuf, Arc<str>)> {
        let (path, text, _) = self.code.get(index)?;
        Some((path.clone(), Arc::clone(text)))
    }

    pub(super) fn has_taken(&self, file: &Path) -> bool {
        self.taken.contains(file)
    }

    /// A program in `src` may use what lies beside that folder.
    pub(super) fn widen_past_src(&mut self) {
        if self.root.ends_with("src") {
            self.root.pop();
        }
    }

    /// Makes the root hold this folder too.
    pub(super) fn widen_to(&mut self, folder: &Path) {
        while !folder.starts_with(&self.root) && self.root.pop() {}
    }

    /// False if there is no such file within the root.
    pub(super) fn take(&mut self, file: &Path, role: Role) -> bool {
        let file = normal(file);
        if !file.starts_with(&self.root) || !self.finder.has(&file) {
            return false;
        }
        if self.fault.is_some() || !self.taken.insert(file.clone()) {
            return true;
        }
        let size = if role == Role::Data {
            self.take_data(&file)
        } else {
            self.take_code(&file, role)
        };
        self.bytes += size.unwrap_or(0);
        if size.is_none() {
            let name = visible_path(file.strip_prefix(&self.root).unwrap_or(&file));
            self.fault = Some(format!(
                "it uses {name}, which could not be read; name its main file, outside any archive"
            ));
        } else if self.taken.len() > MOST_FILES || self.bytes > MOST_BYTES {
            self.fault = Some(format!(
                "it has more than {} or {}; build it yourself, and name the executable",
                units::counted(MOST_FILES as u64, "file"),
                units::bytes(MOST_BYTES as u64)
            ));
        }
        true
    }

    fn take_code(&mut self, file: &Path, role: Role) -> Option<usize> {
        let text = self.finder.text(file)?;
        let size = text.len();
        self.code.push((file.into(), text, role));
        Some(size)
    }

    fn take_data(&mut self, file: &Path) -> Option<usize> {
        let bytes = self.finder.files.read(file)?;
        let size = bytes.len();
        self.data.push((file.into(), bytes));
        Some(size)
    }

    /// The folder and those below it, but for any that `enters` refuses by its name.
    pub(super) fn folders_below(&self, top: &Path, enters: impl Fn(&str) -> bool) -> Vec<PathBuf> {
        let mut folders = vec![top.to_owned()];
        let mut next = 0;
        while let Some(folder) = folders.get(next).cloned()
            && folders.len() < MOST_FILES
        {
            for name in &self.finder.entries(&folder).folders {
                if enters(name) {
                    folders.push(folder.join(name));
                }
            }
            next += 1;
        }
        folders
    }

    /// `None` if the main file stands alone.
    pub(super) fn finish(self) -> Option<Project> {
        if self.taken.len() == 1 {
            return None;
        }
        let root = self.root.clone();
        let mut fault = self.fault.clone();
        // The sandbox opens each path of a list on a command line, and such a name would pass for a list.
        let passes_for_a_list = |file: &PathBuf| {
            file.strip_prefix(&root)
                .is_ok_and(|path| path.to_string_lossy().contains(':'))
        };
        if self.taken.iter().any(passes_for_a_list) {
            fault = Some("one of its files or folders has a colon in its name; rename it".into());
        }
        let relative = |file: &Path| {
            let names = file.strip_prefix(&self.root).unwrap_or(file).iter();
            let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
            names.join("/")
        };
        let mut parts = Vec::new();
        for (file, text, role) in &self.code[1..] {
            parts.push(Part {
                path: relative(file),
                bytes: text.as_bytes().into(),
                role: *role,
            });
        }
        for (file, bytes) in &self.data {
            parts.push(Part {
                path: relative(file),
                bytes: bytes.as_slice().into(),
                role: Role::Data,
            });
        }
        parts.sort_by(|one, other| one.path.cmp(&other.path));
        Some(Project {
            main: relative(&self.main),
            root,
            parts,
            fault,
        })
    }
}
