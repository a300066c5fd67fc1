//! From what the user named to programs that are ready to run.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use rayon::prelude::*;

use super::languages::{EXTENSIONS, Language};
use super::protocol::{Launch, Limits};
use super::runner::Runner;
use super::source::Source;
use super::toolchain::{Toolchains, words};
use super::{Program, hints};
use crate::escape::{visible, visible_path};
use crate::files::{self, cannot};
use crate::platform;

#[derive(Clone)]
pub(crate) enum Wanted {
    /// A source, an executable, or a folder of them.
    Path(PathBuf),
    Command(String),
}

impl Wanted {
    /// The programs in a folder, or else itself.
    pub(crate) fn expanded(self) -> Result<Vec<Wanted>> {
        match self {
            Wanted::Path(folder) if folder.is_dir() => programs_in(&folder),
            single => Ok(vec![single]),
        }
    }
}

/// Compiles single programs in parallel, keeping the order. A program that does not compile is returned too.
pub(crate) fn prepare(wanted: &[Wanted], tools: &Toolchains, limits: Limits, cold: bool) -> Result<Vec<Program>> {
    ensure!(wanted.is_empty() || cfg!(target_os = "linux"), "running programs needs Linux; on Windows, use WSL");
    let preparer = Preparer { tools, limits, cold };
    let prepare_one = |entry: &Wanted| match entry {
        Wanted::Path(path) => preparer.file(path),
        Wanted::Command(line) => preparer.command(line),
    };
    wanted.par_iter().map(prepare_one).collect()
}

fn programs_in(folder: &Path) -> Result<Vec<Wanted>> {
    let is_program = |path: &PathBuf| Language::of(path).is_some() || is_runnable(path);
    let programs: Vec<Wanted> = files::files_under(folder)?.into_iter().filter(is_program).map(Wanted::Path).collect();
    ensure!(!programs.is_empty(), "{} holds no executable and no {EXTENSIONS} file", folder.display());
    Ok(programs)
}

/// On some file systems every file is marked executable, so its first bytes must agree.
fn is_runnable(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_read = File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_read && matches!(&start, b"\x7fELF" | [b'#', b'!', ..]) && platform::is_executable(path)
}

struct Preparer<'a> {
    tools: &'a Toolchains,
    limits: Limits,
    cold: bool,
}

impl Preparer<'_> {
    fn file(&self, path: &Path) -> Result<Program> {
        let name = visible_path(path);
        let given = path.to_string_lossy();
        let arguments = vec![if given.starts_with('-') { format!("./{given}") } else { given.into() }];
        let Some(language) = Language::of(path) else {
            let bytes = fs::read(path).with_context(|| cannot("read", path))?;
            if !is_runnable(path) {
                bail!("{name} is neither an executable nor a {EXTENSIONS} file; --command runs anything else");
            }
            return Ok(self.plain(name, arguments, files::digest([bytes]), vec![path::absolute(path)?.into()]));
        };
        let source = Source::read(path, &name)?;
        let launch =
            language.build(&source, self.tools, self.limits).with_context(|| format!("cannot build {name}"))?;
        let runner =
            launch.map(|launch| Runner::new(&name, Launch { warm: launch.warm.filter(|_| !self.cold), ..launch }));
        let hints = hints::hints(&source.text, language.line_comment());
        Ok(Program { name, arguments, fingerprint: files::digest([&source.text]), hints, runner })
    }

    /// The command runs in a scratch folder, so each word that names something here becomes a full path.
    fn command(&self, line: &str) -> Result<Program> {
        let words = words(line)?;
        let (executable, arguments) = words.split_first().context("--command is empty")?;
        let found = which::which(executable).map_err(|_| anyhow!("--command '{line}': {executable} was not found"))?;
        let mut resolved = vec![path::absolute(found)?];
        for word in arguments.iter().map(Path::new) {
            resolved.push(if word.exists() { path::absolute(word)? } else { word.into() });
        }
        // An interpreter from the PATH may differ between machines; the files that the command names may not.
        let own_files = resolved.iter().skip(usize::from(!executable.contains('/'))).filter(|path| path.is_file());
        let fingerprint = files::digest(own_files.filter_map(|path| fs::read(path).ok()));
        let plain = resolved.into_iter().map(OsString::from).collect();
        Ok(self.plain(visible(line.as_bytes(), false), vec!["--command".into(), line.into()], fingerprint, plain))
    }

    fn plain(&self, name: String, arguments: Vec<String>, fingerprint: String, plain: Vec<OsString>) -> Program {
        let runner = Ok(Runner::new(&name, Launch { plain, warm: None, limits: self.limits }));
        Program { name, arguments, fingerprint, hints: Vec::new(), runner }
    }
}
