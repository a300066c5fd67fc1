//! Compiled programs, kept by the digest of what they were made from.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result, anyhow};
use etcetera::BaseStrategy;
use pipefuzz_common::files::{self, cannot};
use serde::{Deserialize, Serialize};
use walkdir::WalkDir;

use super::toolchain::{self, Tool};
use super::{BuildError, BuildOptions, BuildResult, access};
use crate::exec;

/// Raise it with any change to how programs are built, so that older builds are not reused.
const RECIPE: &str = "4";
const CONTENTS_FILE: &str = "contents.json";
/// After a failed compilation, a disk that cannot take this many more bytes is held to be the cause.
const ROOM_NEEDED: usize = 4 << 20;

static BUILDING: Mutex<BTreeMap<PathBuf, Arc<Mutex<()>>>> = Mutex::new(BTreeMap::new());

/// A folder in which one program is being built.
pub(super) struct BuildDir<'a> {
    path: &'a Path,
    options: &'a BuildOptions,
    /// The files from elsewhere that went into it.
    inputs: RefCell<Vec<PathBuf>>,
    /// The folders that its compiler shares with other builds.
    shared: RefCell<Vec<PathBuf>>,
}

/// A file that a build holds or was made from. If it is gone or has changed, the build is made again.
#[derive(PartialEq, Serialize, Deserialize)]
struct Stamp {
    /// It is relative if it lies in the build.
    path: PathBuf,
    size: u64,
    /// A copied cache has other times, so only files from elsewhere have one here.
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(folder: &Path, path: &Path) -> Option<Stamp> {
        let file = fs::metadata(folder.join(path)).ok()?;
        Some(Stamp {
            path: path.into(),
            size: file.len(),
            modified: file.modified().ok().filter(|_| path.is_absolute()),
        })
    }
}

impl BuildDir<'_> {
    pub(super) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> BuildResult<PathBuf> {
        let path = self.path(name);
        files::write(&path, contents).map(|()| path).map_err(BuildError::NoRoom)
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
            command.current_dir(self.path).envs([("TMP", "."), ("TEMP", ".")]);
        }
        command
    }

    pub(super) fn argument(&self, name: &str) -> PathBuf {
        if self.is_hard_to_name() { name.into() } else { self.path(name) }
    }

    /// A folder beside all builds, for a compiler's own cache.
    pub(super) fn shared_folder(&self, name: &str) -> BuildResult<PathBuf> {
        let folder = self.path.with_file_name(name);
        files::create_folder(&folder).map_err(BuildError::NoRoom)?;
        self.shared.borrow_mut().push(folder.clone());
        Ok(folder)
    }

    pub(super) fn depend_on(&self, file: &Path) {
        self.inputs.borrow_mut().extend(path::absolute(file).ok().filter(|file| !file.starts_with(self.path)));
    }

    /// Runs a compiler on `copy`, and returns its message. An error speaks of `original`, the file that the user knows.
    pub(super) fn compile(&self, command: &mut Command, copy: &Path, original: &str) -> BuildResult<String> {
        let named = access::named_in(command.get_args().map(Into::into));
        let access = self.options.compiler_access(named, [&[self.path.into()], &self.shared.borrow()[..]].concat());
        let ran = toolchain::run(
            command.env("TMPDIR", if self.is_hard_to_name() { Path::new(".") } else { self.path }),
            access,
        )?;
        if ran.succeeded {
            return Ok(ran.message);
        }
        if ran.message.contains("No space left on device")
            || fs::write(self.path("room"), vec![1; ROOM_NEEDED]).is_err()
        {
            return Err(BuildError::NoRoom(anyhow!("{}: no space left", cannot("compile in", self.path))));
        }
        drop(fs::remove_file(self.path("room")));
        let message = ran.message.replace(&copy.display().to_string(), original).trim_end().to_owned();
        if self.options.is_confined()
            && let Some(line) = refused_file(&message)
        {
            return Err(anyhow!(exec::stopped_by_the_sandbox(line)).into());
        }
        Err(if ran.met_a_limit { BuildError::OverLimit(message) } else { BuildError::Rejected(message) })
    }

    fn write_contents(&self) -> BuildResult<()> {
        let own = WalkDir::new(self.path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let own = own.filter_map(|entry| Some(entry.path().strip_prefix(self.path).ok()?.to_owned()));
        let paths = own.chain(self.inputs.take()).filter(|path| path.to_str().is_some());
        let stamps: Vec<Stamp> = paths.filter_map(|path| Stamp::of(self.path, &path)).collect();
        self.write(CONTENTS_FILE, serde_json::to_string(&stamps).map_err(anyhow::Error::from)?).map(drop)
    }
}

/// The line in which a compiler says that it may not open a file. It indents the lines that it quotes from the source.
fn refused_file(message: &str) -> Option<&str> {
    message.lines().find(|line| !line.starts_with(' ') && line.to_lowercase().contains(": permission denied"))
}

fn is_current(folder: &Path) -> bool {
    let stamps =
        fs::read(folder.join(CONTENTS_FILE)).ok().and_then(|bytes| serde_json::from_slice::<Vec<Stamp>>(&bytes).ok());
    stamps.is_some_and(|stamps| stamps.iter().all(|stamp| Stamp::of(folder, &stamp.path).as_ref() == Some(stamp)))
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
    let root = options.cache.clone().map_or_else(root, Ok).map_err(BuildError::NoRoom)?;
    // A build from outside the sandbox may hold files that this one must not read.
    let confinement = if options.is_confined() { "sandbox" } else { "" };
    let folder = root.join(files::digest([env!("CARGO_PKG_VERSION"), RECIPE, confinement].iter().chain(ingredients)));
    // Many programs need the same host, and it is built only once.
    let turn = Arc::clone(BUILDING.lock().unwrap_or_else(PoisonError::into_inner).entry(folder.clone()).or_default());
    let _turn = turn.lock();
    if is_current(&folder) {
        return Ok(folder);
    }
    let no_room = |error: std::io::Error| BuildError::NoRoom(anyhow!(error).context(cannot("write to", &root)));
    let staging = fs::create_dir_all(&root)
        .and_then(|()| tempfile::Builder::new().prefix("building-").tempdir_in(&root))
        .map_err(no_room)?;
    let dir = BuildDir { path: staging.path(), options, inputs: RefCell::default(), shared: RefCell::default() };
    build(&dir)?;
    dir.write_contents()?;
    // If a current one is there now, another run built the same thing meanwhile.
    if folder.exists() && !is_current(&folder) {
        drop(fs::remove_dir_all(&folder));
    }
    match fs::rename(&staging, &folder) {
        Err(error) if !is_current(&folder) => Err(no_room(error)),
        _ => Ok(folder),
    }
}

fn root() -> Result<PathBuf> {
    let named = env::var_os("PIPEFUZZ_CACHE").filter(|value| !value.is_empty()).map(PathBuf::from);
    let root = named.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("pipefuzz")));
    Ok(path::absolute(root.context("there is no home folder for the cache; set PIPEFUZZ_CACHE")?)?)
}
