//! Compiled programs, kept by the digest of what they were made from.

use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, anyhow};
use etcetera::BaseStrategy;

use super::{BuildError, BuildOptions, BuildResult, toolchain};
use crate::escape::visible;
use crate::files::{self, cannot};

/// A folder in which one program is being built.
pub(super) struct BuildDir<'a>(&'a Path);

impl BuildDir<'_> {
    pub(super) fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.0.join(name);
        files::write(&path, text).map(|()| path)
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.0.join(name)
    }

    /// Runs a compiler on `copy`. Its message speaks of `original`, the file that the user knows.
    pub(super) fn compile(&self, command: &mut Command, copy: &Path, original: &str) -> BuildResult<()> {
        let output = toolchain::run(command.env("TMPDIR", self.0))?;
        if output.status.success() {
            return Ok(());
        }
        let message = visible(&[output.stdout, output.stderr].concat(), true);
        if message.contains("No space left on device") {
            return Err(anyhow!("{}: no space left", cannot("compile in", self.0)).into());
        }
        let message = message.replace(&copy.display().to_string(), original);
        Err(BuildError::Rejected(message.trim_end().into()))
    }
}

/// The folder that `build` makes from `ingredients`, building it unless it is there.
///
/// The compiler writes the executable and the folder is then renamed. So no other run sees half of it, and no thread of
/// ours holds it open for writing when it is started.
pub(super) fn built(
    options: &BuildOptions,
    ingredients: &[&str],
    build: impl FnOnce(&BuildDir) -> BuildResult<()>,
) -> BuildResult<PathBuf> {
    let root = options.cache.clone().map_or_else(root, Ok)?;
    let folder = root.join(files::digest([env!("CARGO_PKG_VERSION")].iter().chain(ingredients)));
    if folder.is_dir() {
        return Ok(folder);
    }
    let dir = fs::create_dir_all(&root).and_then(|()| tempfile::Builder::new().prefix("building-").tempdir_in(&root));
    let dir = dir.with_context(|| format!("{} (PIPEFUZZ_CACHE names another cache)", cannot("write to", &root)))?;
    build(&BuildDir(dir.path()))?;
    match fs::rename(&dir, &folder) {
        // If it is there now, another run built the same thing meanwhile.
        Err(error) if !folder.is_dir() => Err(anyhow!(error).context(cannot("write", &folder)).into()),
        _ => Ok(folder),
    }
}

fn root() -> Result<PathBuf> {
    let named = env::var_os("PIPEFUZZ_CACHE").filter(|value| !value.is_empty()).map(PathBuf::from);
    let root = named.or_else(|| Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("pipefuzz")));
    Ok(path::absolute(root.context("there is no home folder for the cache; set PIPEFUZZ_CACHE")?)?)
}
