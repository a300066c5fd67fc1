//! What compilers and programs may read in the sandbox.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::{BuildOptions, Confinement};
use crate::exec::{Access, Launch};

/// What belongs to a toolchain in the folder above its `bin`. That folder may be someone's home, so the rest is closed.
const TOOLCHAIN_PARTS: [&str; 10] = [
    "bin",
    "lib",
    "lib64",
    "libexec",
    "include",
    "conf",
    "jre",
    "pyvenv.cfg",
    "build.txt",
    "release",
];
/// A Node.js from conda-forge does not start without this. Keys may lie beside it.
const OPENSSL_SETTINGS: &str = "ssl/openssl.cnf";

/// The flags that may have a path joined to them.
const PATH_FLAGS: [&str; 11] = [
    "-I",
    "-L",
    "-B",
    "-Fu",
    "-Fi",
    "-Fl",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-include",
    "@",
];

/// The parts of the installation that an executable belongs to, both where it was found and where its links lead.
pub(super) fn installation(executable: &Path) -> Vec<PathBuf> {
    let places = [executable.to_owned()]
        .into_iter()
        .chain(fs::canonicalize(executable));
    let around = |place: PathBuf| {
        let above = place
            .parent()
            .filter(|folder| folder.ends_with("bin"))
            .and_then(Path::parent);
        // A compiler keeps its system's headers in a folder such as `x86_64-conda-linux-gnu`.
        let is_part = |name: &str| TOOLCHAIN_PARTS.contains(&name) || name.contains("-linux-");
        let entries = above
            .and_then(|above| fs::read_dir(above).ok())
            .into_iter()
            .flatten()
            .flatten();
        let parts = entries.filter(move |entry| is_part(&entry.file_name().to_string_lossy()));
        let settings = above.map(|above| above.join(OPENSSL_SETTINGS));
        parts
            .map(|entry| entry.path())
            .chain(settings)
            .chain([place])
    };
    places.flat_map(around).collect()
}

/// All of a folder that a tool says it is installed in, unless other things are installed there too.
pub(super) fn home(folder: &Path) -> Vec<PathBuf> {
    let is_shared = ["/", "/usr", "/usr/local"]
        .iter()
        .any(|shared| folder == Path::new(shared))
        || std::env::home_dir()
            .is_some_and(|home| home.starts_with(folder) || folder == home.join(".local"));
    if is_shared {
        installation(&folder.join("bin/tool"))
    } else {
        vec![folder.into()]
    }
}

/// The full paths that these words name, alone, after a flag such as `-I`, or in a list such as a class path.
pub(super) fn named_in(words: impl IntoIterator<Item = OsString>) -> Vec<PathBuf> {
    let paths_in = |word: OsString| {
        let text = word.to_string_lossy();
        let value = if text.starts_with('-') {
            text.find('/').map_or("", |slash| &text[slash..])
        } else {
            &text
        };
        let parts: Vec<PathBuf> = value.split(':').map(PathBuf::from).collect();
        parts.into_iter().chain([word.into()])
    };
    // A lone slash is more likely an argument than a wish to open everything.
    words
        .into_iter()
        .flat_map(paths_in)
        .filter(|path| path.is_absolute() && path.parent().is_some())
        .collect()
}

/// The files and folders that the user's flags name, such as `-I.`, `-include lib/all.h` or `-Wl,-rpath,/opt/lib`.
pub(super) fn named_by_flags(words: &[String]) -> Vec<PathBuf> {
    let mut named = Vec::new();
    for part in words.iter().flat_map(|word| word.split([',', '=', ':'])) {
        let value = PATH_FLAGS
            .iter()
            .find_map(|flag| part.strip_prefix(flag))
            .unwrap_or(part);
        named.extend(
            fs::canonicalize(value)
                .ok()
                .filter(|path| path.parent().is_some()),
        );
    }
    named
}

impl BuildOptions {
    pub fn is_confined(&self) -> bool {
        self.confinement != Confinement::Nothing
    }

    /// The options for a command or an executable that the user named.
    pub fn for_users_own(&self) -> BuildOptions {
        let confinement = if self.confinement == Confinement::Everything {
            self.confinement
        } else {
            Confinement::Nothing
        };
        BuildOptions {
            confinement,
            ..self.clone()
        }
    }

    /// The toolchains in use and these paths, if programs are confined.
    fn access(&self, mut read: Vec<PathBuf>, write: Vec<PathBuf>) -> Option<Access> {
        if !self.is_confined() {
            return None;
        }
        read.extend(self.tools.files());
        for folder in
            std::env::split_paths(&std::env::var_os("LD_LIBRARY_PATH").unwrap_or_default())
        {
            if folder.is_absolute() {
                read.extend(home(&folder));
            }
        }
        Some(Access {
            read,
            write,
            reports_refusals: false,
        })
    }

    /// A compiler may also read all that the user's flags name.
    pub(super) fn compiler_access(
        &self,
        mut read: Vec<PathBuf>,
        write: Vec<PathBuf>,
    ) -> Option<Access> {
        read.extend(named_by_flags(&self.tools.users_words()));
        self.access(read, write)
    }

    /// A submitted executable may read only itself. Its author chose its path, so nothing else is derived from that.
    pub fn confined_executable(&self, launch: Launch) -> Launch {
        Launch {
            sandbox: self.access(vec![PathBuf::from(&launch.plain[0])], Vec::new()),
            ..launch
        }
    }

    /// In the sandbox, a program may read what its command line names. Only we and the user may write that line.
    pub fn confined(&self, launch: Launch) -> Launch {
        let mut named = named_in(
            launch
                .plain
                .iter()
                .chain(launch.warm.iter().flatten())
                .cloned(),
        );
        // Of the user's flags, only those that say where its libraries lie matter once it is built.
        let mut flags = self.tools.users_words();
        flags.retain(|word| word.starts_with("-Wl,") || word.contains(".so"));
        let libraries = named_by_flags(&flags);
        named.extend(launch.project_copy.iter().map(|(root, _)| root.clone()));
        let read = [
            named,
            libraries,
            launch.links.clone(),
            installation(Path::new(&launch.plain[0])),
        ]
        .concat();
        Launch {
            sandbox: self.access(read, Vec::new()),
            ..launch
        }
    }
}
