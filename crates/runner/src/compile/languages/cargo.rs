//! A Cargo project, built offline.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, anyhow};
use pipefuzz_common::files;
use toml::Table;

use super::{first_that_compiles, native, optional};
use crate::compile::cache::BuildDir;
use crate::compile::project::cargo::{MANIFEST, binary};
use crate::compile::project::{COPIES, Part, Project};
use crate::compile::toolchain::Tool;
use crate::compile::{BuildError, BuildResult, Source};
use crate::exec;

/// What Cargo has downloaded. Its home also holds the user's keys, so a confined build gets another.
const DOWNLOADS: [&str; 3] = ["registry/index", "registry/cache", "git/db"];
/// Cargo says one of these if a dependency is not on this machine.
const NOT_DOWNLOADED: [&str; 3] = ["--offline", "offline mode", "no matching package"];
const NEEDS_OTHER_RUST: [&str; 3] = [
    "requires rustc",
    "is not supported by the following",
    "requires the Cargo feature",
];

/// The binary of a package that the main file is.
pub(super) struct Target {
    /// Its path in the project.
    manifest: String,
    /// The manifest as a workspace of its own, if it is in none. Cargo would look for one in the folders above our copy.
    closed_manifest: Option<String>,
    flags: [String; 2],
}

impl Target {
    pub(super) fn of(project: &Project) -> Option<Target> {
        let main = Path::new(&project.main);
        for package in main.ancestors().skip(1) {
            let is_manifest = |path: &str| Path::new(path) == package.join(MANIFEST);
            if let Some(part) = project.parts.iter().find(|part| is_manifest(&part.path)) {
                let table = parsed(part);
                let is_above = |other: &&Part| {
                    let folder = other.path.strip_suffix(MANIFEST);
                    folder.is_some_and(|folder| part.path.starts_with(folder))
                };
                let has_workspace = project
                    .parts
                    .iter()
                    .filter(is_above)
                    .any(|other| parsed(other).contains_key("workspace"));
                return Some(Target {
                    closed_manifest: (!has_workspace)
                        .then(|| format!("{}\n[workspace]\n", part.text())),
                    manifest: part.path.clone(),
                    flags: binary(&table, main.strip_prefix(package).ok()?)?,
                });
            }
        }
        None
    }

    /// Leaves the program, and one with the host if any of `warm_flags` work.
    pub(super) fn build(
        &self,
        dir: &BuildDir,
        source: &Source,
        rustc: &Tool,
        stack: Option<&str>,
        warm_flags: &[Vec<String>],
    ) -> BuildResult<()> {
        let copy = dir.path(&dir.write_source(source, "main.rs", &source.text)?);
        if let Some(text) = &self.closed_manifest {
            dir.write(&format!("{COPIES}/{}", self.manifest), text)?;
        }
        let home = own_home(dir)?;
        let compile = |flags: &[String], executable: &str| {
            let mut command = self.command(dir, rustc, &home)?;
            command
                .args(&rustc.words[1..])
                .args(["-Awarnings", "-Cstrip=debuginfo"])
                .args(stack)
                .args(flags);
            dir.compile(&mut command, &copy, &source.name)?;
            self.keep_executable(dir, executable)
        };
        compile(&[], &native::plain()).map_err(|error| self.blame(error, source))?;
        optional(first_that_compiles(warm_flags, |flags| {
            compile(flags, native::WARM)
        }))?;
        for made in ["target", "cargo-home"] {
            drop(fs::remove_dir_all(dir.path(made)));
        }
        Ok(())
    }

    fn command(&self, dir: &BuildDir, rustc: &Tool, home: &Path) -> BuildResult<Command> {
        let compiler = Path::new(&rustc.words[0]);
        let cargo =
            which::which(compiler.with_file_name("cargo")).or_else(|_| which::which("cargo"));
        let mut command =
            Command::new(cargo.context("cargo was not found; install it (with rustup, say)")?);
        // Cargo takes settings from every folder above the one that it runs in.
        command.current_dir(home.ancestors().last().unwrap_or(home));
        command.env("CARGO_HOME", home).env("RUSTC", compiler);
        command.args(["rustc", "--release", "--offline", "--quiet", "--jobs", "4"]);
        command
            .arg("--manifest-path")
            .arg(dir.path(COPIES).join(&self.manifest));
        command.arg("--target-dir").arg(dir.path("target"));
        command.arg(self.flags.join("=")).arg("--");
        Ok(command)
    }

    fn keep_executable(&self, dir: &BuildDir, name: &str) -> BuildResult<()> {
        let [kind, own_name] = &self.flags;
        let folder = if kind == "--example" {
            "target/release/examples"
        } else {
            "target/release"
        };
        let built = dir
            .path(folder)
            .join(format!("{own_name}{}", env::consts::EXE_SUFFIX));
        // A build script could leave a link there, to a file that it may not read itself.
        let is_own =
            |real: PathBuf| fs::canonicalize(dir.path("")).is_ok_and(|own| real.starts_with(own));
        if built.is_symlink() || !fs::canonicalize(&built).is_ok_and(is_own) {
            return Err(anyhow!("Cargo left no executable called {own_name}").into());
        }
        Ok(fs::rename(&built, dir.path(name)).with_context(|| files::cannot("keep", &built))?)
    }

    /// A project is not at fault for what this machine lacks.
    fn blame(&self, error: BuildError, source: &Source) -> BuildError {
        let manifest = source.shown_root() + &self.manifest;
        let says = |message: &str, signs: &[&str]| {
            !message.contains("could not compile")
                && signs.iter().any(|sign| message.contains(sign))
        };
        let first_line = |message: &str| message.lines().next().unwrap_or_default().to_owned();
        match error {
            BuildError::Rejected(message) if says(&message, &NOT_DOWNLOADED) => anyhow!(
                "a dependency is not on this machine ({}). Get it with `cargo fetch --manifest-path {}`.",
                first_line(&message),
                shell_words::quote(&manifest)
            )
            .into(),
            BuildError::Rejected(message) if says(&message, &NEEDS_OTHER_RUST) => {
                anyhow!("it needs another version of Rust; name one with --rustc.\n{message}").into()
            }
            BuildError::Rejected(message) if message.contains("Permission denied (os error") => {
    anyhow!(exec::stopped_by_the_sandbox(&first_line(&message))).into()
}
BuildError::OverLimit(message) => {
                anyhow!("{} Build it yourself, and name the executable.", first_line(&message)).into()
            }
            other => other,
        }
    }
}

fn parsed(manifest: &Part) -> Table {
    manifest.text().parse().unwrap_or_default()
}

fn own_home(dir: &BuildDir) -> BuildResult<PathBuf> {
    let usual = env::home_dir().unwrap_or_default().join(".cargo");
    let users = env::var_os("CARGO_HOME").map_or(usual, PathBuf::from);
    if !dir.is_confined() {
        return Ok(users);
    }
    dir.write("cargo-home/config.toml", sources_in(&users).to_string())?;
    for name in DOWNLOADS.iter().filter(|name| users.join(name).exists()) {
        let link = dir.path("cargo-home").join(name);
        files::create_folder(link.parent().unwrap_or(&link)).map_err(BuildError::NoRoom)?;
        #[cfg(unix)]
        std::os::unix::fs::symlink(users.join(name), &link)
            .with_context(|| files::cannot("write", &link))?;
        dir.let_compiler_read(users.join(name));
    }
    Ok(dir.path("cargo-home"))
}

/// The settings that say where crates come from, since Cargo names its downloads after that. None has a password.
fn sources_in(home: &Path) -> Table {
    let text = fs::read_to_string(home.join("config.toml")).unwrap_or_default();
    let mut settings: Table = text.parse().unwrap_or_default();
    settings.retain(|key, _| key == "source" || key == "registries");
    for (_, sources) in settings.iter_mut() {
        for (_, source) in sources.as_table_mut().into_iter().flatten() {
            if let Some(source) = source.as_table_mut() {
                source.retain(|key, value| {
                    ["replace-with", "registry", "index"].contains(&key)
                        && value.as_str().is_some_and(|value| !value.contains('@'))
                });
            }
        }
    }
    settings
}
