//! Finding the programs that the user named.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::build::{Language, extensions};
use crate::files;

#[derive(Clone)]
pub(crate) enum ProgramSpec {
    /// A source, an executable, or a folder of them.
    Path(PathBuf),
    Command(String),
}

impl ProgramSpec {
    /// The programs in a folder, or else itself.
    pub(crate) fn expanded(self) -> Result<Vec<ProgramSpec>> {
        match self {
            ProgramSpec::Path(folder) if folder.is_dir() => programs_in(&folder),
            single => Ok(vec![single]),
        }
    }
}

fn programs_in(folder: &Path) -> Result<Vec<ProgramSpec>> {
    let is_program = |path: &PathBuf| Language::of(path).is_some() || is_runnable(path);
    let programs: Vec<ProgramSpec> =
        files::files_under(folder)?.into_iter().filter(is_program).map(ProgramSpec::Path).collect();
    ensure!(!programs.is_empty(), "{} holds no executable and no {} file", folder.display(), extensions());
    Ok(programs)
}

/// On some file systems every file is marked executable, so its first bytes must agree.
pub(super) fn is_runnable(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_read && matches!(&start, b"\x7fELF" | [b'#', b'!', ..]) && files::is_executable(path)
}
