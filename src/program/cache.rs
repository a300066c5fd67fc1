//! Compiled programs, kept by the digest of what they were made from.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result};

use super::toolchain;
use crate::escape::visible;
use crate::files::{self, cannot};

/// A result, or the compiler's message.
pub(super) type Compiled<T> = Result<T, String>;

const MESSAGE_LINES_KEPT: usize = 30;

/// A folder in which one program is being built.
pub(super) struct Workshop<'a>(&'a Path);

impl Workshop<'_> {
    pub(super) fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        files::write(&path, text).map(|()| path)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Runs a compiler on `copy`. Its message speaks of `original`, the file that the user knows.
    pub(super) fn compile(&self, command: &mut Command, copy: &Path, original: &str) -> Result<Compiled<()>> {
        let output = toolchain::run(command.env("TMPDIR", self.0))?;
        if output.status.success() {
            return Ok(Ok(()));
        }
        let message = visible(&[output.stdout, output.stderr].concat(), true);
        anyhow::ensure!(
            !message.contains("No space left on device"),
            "{}: no space left",
            cannot("compile in", self.0)
        );
        let message = message.replace(&copy.display().to_string(), original);
        Ok(Err(message.trim_end().lines().take(MESSAGE_LINES_KEPT).collect::<Vec<_>>().join("\n")))
    }
}

/// The folder that `build` makes from `ingredients`, building it unless it is there.
///
/// The compiler writes the executable and the folder is then renamed. So no other run sees half of it, and no thread of
/// ours holds it open for writing when it is started.
pub(super) fn built(
    ingredients: &[&str],
    build: impl FnOnce(&Workshop) -> Result<Compiled<()>>,
) -> Result<Compiled<PathBuf>> {
    let root = root()?;
    let folder = root.join(files::digest([env!("CARGO_PKG_VERSION")].iter().chain(ingredients)));
    if folder.is_dir() {
        return Ok(Ok(folder));
    }
    let workshop =
        fs::create_dir_all(&root).and_then(|()| tempfile::Builder::new().prefix("building-").tempdir_in(&root));
    let workshop =
        workshop.with_context(|| format!("{} (PIPEFUZZ_CACHE names another cache)", cannot("write to", &root)))?;
    if let Err(message) = build(&Workshop(workshop.path()))? {
        return Ok(Err(message));
    }
    match fs::rename(&workshop, &folder) {
        // If it is there now, another run built the same thing meanwhile.
        Err(error) if !folder.is_dir() => Err(error).with_context(|| cannot("write", &folder)),
        _ => Ok(Ok(folder)),
    }
}

fn root() -> Result<PathBuf> {
    let named = |variable: &str| env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from);
    let shared = || named("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
    let root = named("PIPEFUZZ_CACHE").or_else(|| Some(shared()?.join("pipefuzz")));
    Ok(path::absolute(root.context("there is no home folder for the cache; set PIPEFUZZ_CACHE")?)?)
}
