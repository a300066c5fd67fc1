//! What compilers and programs may read in the sandbox.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::BuildOptions;
use crate::exec::{Access, Launch};

/// What belongs to a toolchain in the folder above its `bin`. That folder may be someone's home, so the rest is closed.
const TOOLCHAIN_PARTS: [&str; 10] =
    ["bin", "lib", "lib64", "libexec", "include", "conf", "jre", "pyvenv.cfg", "build.txt", "release"];
/// A Node.js from conda-forge does not start without this. Keys may lie beside it.
const OPENSSL_SETTINGS: &str = "ssl/openssl.cnf";

/// The parts of the installation that an executable belongs to, both where it was found and where its links lead.
pub(super) fn installation(executable: &Path) -> Vec<PathBuf> {
    let places = [executable.to_owned()].into_iter().chain(fs::canonicalize(executable));
    let around = |place: PathBuf| {
        let above = place.parent().filter(|folder| folder.ends_with("bin")).and_then(Path::parent);
        // A compiler keeps its system's headers in a folder such as `x86_64-conda-linux-gnu`.
        let is_part = |name: &str| TOOLCHAIN_PARTS.contains(&name) || name.contains("-linux-");
        let entries = above.and_then(|above| fs::read_dir(above).ok()).into_iter().flatten().flatten();
        let parts = entries.filter(move |entry| is_part(&entry.file_name().to_string_lossy()));
        let settings = above.map(|above| above.join(OPENSSL_SETTINGS));
        parts.map(|entry| entry.path()).chain(settings).chain([place])
    };
    places.flat_map(around).collect()
}

/// All of a folder that a tool says it is installed in, unless other things are installed there too.
pub(super) fn home(folder: &Path) -> Vec<PathBuf> {
    let is_shared = ["/", "/usr", "/usr/local"].iter().any(|shared| folder == Path::new(shared))
        || std::env::home_dir().is_some_and(|home| home.starts_with(folder) || folder == home.join(".local"));
    if is_shared { installation(&folder.join("bin/tool")) } else { vec![folder.into()] }
}

/// The full paths that these words name, alone, after a flag such as `-I`, or in a list such as a class path.
pub(super) fn named_in(words: impl IntoIterator<Item = OsString>) -> Vec<PathBuf> {
    let paths_in = |word: OsString| {
        let text = word.to_string_lossy();
        let value = if text.starts_with('-') { text.find('/').map_or("", |slash| &text[slash..]) } else { &text };
        let parts: Vec<PathBuf> = value.split(':').map(PathBuf::from).collect();
        parts.into_iter().chain([word.into()])
    };
    // A lone slash is more likely an argument than a wish to open everything.
    words.into_iter().flat_map(paths_in).filter(|path| path.is_absolute() && path.parent().is_some()).collect()
}

impl BuildOptions {
    /// The toolchains in use and these paths, if the user asked for the sandbox.
    pub(super) fn access(&self, read: Vec<PathBuf>, write: Vec<PathBuf>) -> Option<Access> {
        self.sandbox.then(|| Access { read: [self.tools.files(), read].concat(), write })
    }

    /// A submitted executable may read only itself. Its author chose its path, so nothing else is derived from that.
    pub fn confined_executable(&self, launch: Launch) -> Launch {
        Launch { sandbox: self.access(vec![PathBuf::from(&launch.plain[0])], Vec::new()), ..launch }
    }

    /// In the sandbox, a program may read what its command line names. Only we and the user may write that line.
    pub fn confined(&self, launch: Launch) -> Launch {
        let named = named_in(launch.plain.iter().chain(launch.warm.iter().flatten()).cloned());
        let links = launch.links.iter().filter(|link| *link != Path::new("/dev")).cloned().collect();
        let read = [named, links, installation(Path::new(&launch.plain[0]))].concat();
        Launch { sandbox: self.access(read, Vec::new()), ..launch }
    }
}
