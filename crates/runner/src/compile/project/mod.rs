//! Programs of several files: finding what a main file uses beside it.
//!
//! The files are read before anything is built, and the compiler gets copies. So a project is confined and cached as a
//! single file is, and one from an archive needs no unpacking.

pub(super) mod by_name;
pub(super) mod c_family;
pub(super) mod cargo;
mod finder;
mod gathering;
pub(super) mod go;
pub(super) mod imports;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use finder::{Files, Finder};
pub(super) use gathering::Gathering;

use super::Language;

/// The folder of a build that holds the copies.
pub(super) const COPIES: &str = "project";

/// What a program has beside its main file.
pub struct Project {
    /// The folder that holds all its files, as [`Files`] names it.
    pub root: PathBuf,
    /// The path of the main file in that folder.
    pub main: String,
    pub parts: Vec<Part>,
    /// Why it cannot be built here, if some of its files could not be taken.
    pub(super) fault: Option<String>,
}

pub struct Part {
    /// Its path in the project's folder, with `/` between the names.
    pub path: String,
    /// A source is in UTF-8 with LF line ends.
    pub(super) bytes: Arc<[u8]>,
    pub(super) role: Role,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// The compiler or the host is told of it.
    Unit,
    /// Another file names it, and the compiler finds it by that.
    Included,
    /// It says how to build, or holds data.
    Data,
}

impl Project {
    pub(super) fn units(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|part| part.role == Role::Unit)
    }

    /// The paths of its other files that hold code.
    pub fn code_files(&self) -> impl Iterator<Item = &str> {
        let code = self.parts.iter().filter(|part| part.role != Role::Data);
        code.map(|part| part.path.as_str())
    }

    /// What to put before the path of a part, so that it reads as `main_name` does.
    pub(super) fn shown_root(&self, main_name: &str) -> String {
        if let Some(root) = main_name.strip_suffix(&self.main)
            && (root.is_empty() || root.ends_with('/'))
        {
            return root.into();
        }
        let folder = &main_name[..main_name.rfind('/').map_or(0, |slash| slash + 1)];
        folder.to_owned() + &"../".repeat(self.main.matches('/').count())
    }

    /// A part that has a `main` too, which no linker accepts.
    pub(super) fn second_main(&self, language: &Language) -> Option<&Part> {
        self.units()
            .find(|part| language.is_whole_program(part.text()))
    }
}

impl Part {
    pub(super) fn text(&self) -> &str {
        str::from_utf8(&self.bytes).unwrap_or_default()
    }

    /// Its path in a build.
    pub(super) fn copy_name(&self) -> String {
        format!("{COPIES}/{}", self.path)
    }
}

/// Whether a file of this name may belong to a program, and is never one itself.
pub fn is_part_name(name: &str) -> bool {
    let path = Path::new(name);
    let is_named = |names: &[&str]| names.iter().any(|name| path.ends_with(name));
    is_named(&["__init__.py", "build.rs", "go.mod", "go.sum", "modules.txt"])
        || c_family::is_header(path)
        || has_extension(path, &["toml", "lock", "json", "md"])
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|other| own.eq_ignore_ascii_case(other))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

#[cfg(test)]
mod tests;
