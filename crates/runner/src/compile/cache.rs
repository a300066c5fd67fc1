//! Compiled programs, kept by the digest of what they were made from.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::{fs, io};

use anyhow::anyhow;
use pipefuzz_common::files::{self, cannot};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::cache_size::{CONTENTS_FILE, Cache};
use super::inputs::content_digest;
use super::project::COPIES;
use super::toolchain::{self, Tool};
use super::{BuildError, BuildOptions, BuildResult, Source, access};
use crate::exec;

/// Raise it with any change to how programs are built, so that older builds are not reused.
const RECIPE: &str = "5";
/// After a failed compilation, a disk that cannot take this many more bytes is held to be the cause.
const ROOM_NEEDED: usize = 4 << 20;

static BUILDING: Mutex<BTreeMap<PathBuf, Arc<Mutex<()>>>> = Mutex::new(BTreeMap::new());

/// A folder in which one program is being built.
pub(super) struct BuildDir<'a> {
    path: &'a Path,
    /// The folder that holds the finished builds.
    root: &'a Path,
    cache: Option<&'a Arc<Cache>>,
    options: &'a BuildOptions,
    /// The files from elsewhere that went into it.
    inputs: RefCell<Vec<PathBuf>>,
    /// The folders that its compiler shares with other builds.
    shared: RefCell<Vec<PathBuf>>,
    /// What else its compiler may read.
    readable: RefCell<Vec<PathBuf>>,
    /// What the user calls the folder of the project that is being built.
    shown_root: RefCell<String>,
}

/// The digest of each file that a build holds or was made from. If one has changed, the build is made again.
#[derive(PartialEq, Serialize, Deserialize)]
struct Contents {
    own: BTreeMap<String, String>,
    inputs: BTreeMap<PathBuf, String>,
}

fn own_digests(folder: &Path) -> BTreeMap<String, String> {
    let mut digests = BTreeMap::new();
    for entry in WalkDir::new(folder).min_depth(1).into_iter().flatten() {
        let name = entry
            .path()
            .strip_prefix(folder)
            .unwrap_or(entry.path())
            .to_string_lossy();
        if name != CONTENTS_FILE {
            digests.insert(
                name.into_owned(),
                content_digest(entry.path()).unwrap_or_default(),
            );
        }
    }
    digests
}

/// A class's programs share hundreds of the system's headers, so each is read once.
fn input_digest(path: &Path) -> String {
    static READ: Mutex<BTreeMap<PathBuf, String>> = Mutex::new(BTreeMap::new());
    let mut read = READ.lock().unwrap_or_else(PoisonError::into_inner);
    read.entry(path.into())
        .or_insert_with(|| content_digest(path).unwrap_or_default())
        .clone()
}

fn read_contents(folder: &Path) -> Option<Contents> {
    serde_json::from_slice(&fs::read(folder.join(CONTENTS_FILE)).ok()?).ok()
}

/// The files from elsewhere that went into a finished build.
pub(super) fn inputs_of(folder: &Path) -> Vec<PathBuf> {
    read_contents(folder)
        .map(|contents| contents.inputs.into_keys().collect())
        .unwrap_or_default()
}

impl BuildDir<'_> {
    pub(super) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> BuildResult<PathBuf> {
        let path = self.path(name);
        files::create_folder(path.parent().unwrap_or(self.path)).map_err(BuildError::NoRoom)?;
        files::write(&path, contents).map_err(BuildError::NoRoom)?;
        Ok(path)
    }

    /// Copies a program, with `text` for its main file. Returns the name of that copy.
    pub(super) fn write_source(
        &self,
        source: &Source,
        usual: &str,
        text: impl AsRef<[u8]>,
    ) -> BuildResult<String> {
        for part in source.project.iter().flat_map(|project| &project.parts) {
            self.write(&part.copy_name(), &part.bytes)?;
        }
        self.shown_root.replace(source.shown_root());
        let name = source.copy_name(usual);
        self.write(&name, text)?;
        Ok(name)
    }

    pub(super) fn is_confined(&self) -> bool {
        self.options.is_confined()
    }

    pub(super) fn let_compiler_read(&self, path: PathBuf) {
        self.readable.borrow_mut().push(path);
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// MinGW cannot open a path with letters outside the system's code page, such as a user's name in Hangul.
    fn is_hard_to_name(&self) -> bool {
        cfg!(windows) && !self.path.as_os_str().is_ascii()
    }

    /// Starts a tool so that it can open what [`argument`](Self::argument) names.
    pub(super) fn command(&self, tool: &Tool) -> Command {
        let mut command = tool.command();
        if self.is_hard_to_name() {
            command
                .current_dir(self.path)
                .envs([("TMP", "."), ("TEMP", ".")]);
        }
        command
    }

    pub(super) fn argument(&self, name: &str) -> PathBuf {
        if self.is_hard_to_name() {
            name.into()
        } else {
            self.path(name)
        }
    }

    /// A folder beside all builds, for a compiler's own cache.
    pub(super) fn shared_folder(&self, name: &str) -> BuildResult<PathBuf> {
        let entry = files::digest([name]);
        if let Some(cache) = self.cache {
            cache
                .lease(&entry, &self.options.leases)
                .map_err(|error| no_room(error, self.root))?;
        }
        let folder = self.root.join(entry);
        files::create_folder(&folder).map_err(BuildError::NoRoom)?;
        files::write(&folder.join(CONTENTS_FILE), "").map_err(BuildError::NoRoom)?;
        self.shared.borrow_mut().push(folder.clone());
        Ok(folder)
    }

    pub(super) fn depend_on(&self, file: &Path) {
        // A precompiled header of ours follows from the ingredients, and may leave the cache.
        let is_ours = |file: &PathBuf| {
            file.starts_with(self.path)
                || self
                    .readable
                    .borrow()
                    .iter()
                    .any(|folder| file.starts_with(folder))
        };
        self.inputs
            .borrow_mut()
            .extend(path::absolute(file).ok().filter(|file| !is_ours(file)));
    }

    /// Runs a compiler on `copy`, and returns its message. An error speaks of `original`, the file that the user knows.
    pub(super) fn compile(
        &self,
        command: &mut Command,
        copy: &Path,
        original: &str,
    ) -> BuildResult<String> {
        let mut named = access::named_in(command.get_args().map(Into::into));
        named.extend(self.readable.borrow().iter().cloned());
        let access = self.options.compiler_access(
            named,
            [&[self.path.into()], &self.shared.borrow()[..]].concat(),
        );
        let ran = toolchain::run(
            command.env(
                "TMPDIR",
                if self.is_hard_to_name() {
                    Path::new(".")
                } else {
                    self.path
                },
            ),
            access,
        )?;
        if ran.succeeded {
            return Ok(ran.message);
        }
        if ran.message.contains("No space left on device")
            || fs::write(self.path("room"), vec![1; ROOM_NEEDED]).is_err()
        {
            return Err(BuildError::NoRoom(anyhow!(
                "{}: no space left",
                cannot("compile in", self.path)
            )));
        }
        drop(fs::remove_file(self.path("room")));
        let message = ran
            .message
            .replace(&copy.display().to_string(), original)
            .replace(
                &self.path(COPIES).join("").display().to_string(),
                &self.shown_root.borrow(),
            )
            .trim_end()
            .to_owned();
        if self.options.is_confined()
            && let Some(line) = refused_file(&message)
        {
            return Err(anyhow!(exec::stopped_by_the_sandbox(line)).into());
        }
        Err(if ran.met_a_limit {
            BuildError::OverLimit(message)
        } else {
            BuildError::Rejected(message)
        })
    }

    fn write_contents(&self) -> BuildResult<()> {
        let mut contents = Contents {
            own: own_digests(self.path),
            inputs: BTreeMap::new(),
        };
        for path in self.inputs.take() {
            contents.inputs.insert(path.clone(), input_digest(&path));
        }
        self.write(
            CONTENTS_FILE,
            serde_json::to_string(&contents).map_err(anyhow::Error::from)?,
        )
        .map(drop)
    }
}

/// The line in which a compiler says that it may not open a file. It indents the lines that it quotes from the source.
fn refused_file(message: &str) -> Option<&str> {
    message
        .lines()
        .find(|line| !line.starts_with(' ') && line.to_lowercase().contains(": permission denied"))
}

fn is_current(folder: &Path) -> bool {
    let Some(contents) = read_contents(folder) else {
        return false;
    };
    contents.own == own_digests(folder)
        && contents
            .inputs
            .iter()
            .all(|(path, digest)| input_digest(path) == *digest)
}

fn no_room(error: io::Error, root: &Path) -> BuildError {
    BuildError::NoRoom(anyhow!(error).context(cannot("write to", root)))
}

/// The folder that `build` makes from `ingredients`, building it unless it is there, whole and up to date.
///
/// The compiler writes the executable and the folder is then renamed. So no other run sees half of it, and no thread of
/// ours holds it open for writing when it is started.
pub(super) fn built<T>(
    options: &BuildOptions,
    ingredients: &[&str],
    build: impl FnOnce(&BuildDir) -> BuildResult<T>,
) -> BuildResult<PathBuf> {
    let (root, cache) = match &options.cache {
        Some(folder) => (folder.clone(), None),
        None => {
            let cache = Cache::open(options.cache_size).map_err(BuildError::NoRoom)?;
            (cache.root.clone(), Some(cache))
        }
    };
    // A build from outside the sandbox may hold files that this one must not read.
    let confinement = if options.is_confined() { "sandbox" } else { "" };
    let entry = files::digest(
        [env!("CARGO_PKG_VERSION"), RECIPE, confinement]
            .iter()
            .chain(ingredients),
    );
    if let Some(cache) = &cache {
        cache
            .lease(&entry, &options.leases)
            .map_err(|error| no_room(error, &root))?;
    }
    let folder = root.join(entry);
    // Many programs need the same host, and it is built only once.
    let turn = Arc::clone(
        BUILDING
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(folder.clone())
            .or_default(),
    );
    let _turn = turn.lock();
    if is_current(&folder) {
        return Ok(folder);
    }
    let work = cache.as_ref().map_or(&*root, |cache| cache.work_folder());
    let staging = tempfile::Builder::new()
        .prefix("building-")
        .tempdir_in(work)
        .map_err(|error| no_room(error, &root))?;
    let dir = BuildDir {
        path: staging.path(),
        root: &root,
        cache: cache.as_ref(),
        options,
        inputs: RefCell::default(),
        shared: RefCell::default(),
        readable: RefCell::default(),
        shown_root: RefCell::default(),
    };
    build(&dir)?;
    dir.write_contents()?;
    // If a current one is there now, another run built the same thing meanwhile.
    if folder.exists() && !is_current(&folder) {
        drop(fs::remove_dir_all(&folder));
    }
    if let Err(error) = fs::rename(&staging, &folder)
        && !is_current(&folder)
    {
        return Err(no_room(error, &root));
    }
    if let Some(cache) = &cache {
        // A compiler's own cache has grown by an amount that nobody knows.
        cache.add(dir.shared.borrow().is_empty().then_some(&folder));
    }
    Ok(folder)
}
