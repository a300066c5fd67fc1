//! From what the user named to programs that are ready to run.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

use super::discover::is_runnable;
use super::runner::Runner;
use super::{Built, Program, ProgramSpec, hints};
use crate::build::{BuildError, BuildOptions, Language, Source, extensions, words};
use crate::escape::{visible, visible_path};
use crate::exec::{self, Launch};
use crate::files::{self, cannot};

/// Builds single programs in parallel, keeping the order. A program that does not compile is returned too.
pub(crate) fn prepare(specs: &[ProgramSpec], options: &BuildOptions) -> Result<Vec<Program>> {
    let prepare_one = |spec: &ProgramSpec| match spec {
        ProgramSpec::Path(path) => Program::from_file(path, options),
        ProgramSpec::Command(line) => Program::from_command(line, options),
    };
    specs.par_iter().map(prepare_one).collect()
}

impl Built {
    pub(super) fn ready(name: &str, launch: Launch) -> Built {
        Built::Ready(Runner::new(name, launch, Box::new(exec::start)).into())
    }
}

impl Program {
    /// Builds a text that need not be in any file.
    pub(crate) fn from_source(source: &Source, language: &Language, options: &BuildOptions) -> Result<Program> {
        let state = match language.build(source, options) {
            Ok(launch) => Built::ready(&source.name, launch),
            Err(BuildError::Rejected(message)) => Built::Rejected(message),
            Err(BuildError::Failed(error)) => return Err(error.context(format!("cannot build {}", source.name))),
        };
        let program = Program::new(source.name.clone(), Vec::new(), files::digest([&source.text]), state);
        Ok(Program { hints: hints::hints(&source.text, language.line_comment), ..program })
    }

    fn from_file(path: &Path, options: &BuildOptions) -> Result<Program> {
        let (name, given) = (visible_path(path), path.to_string_lossy());
        let arguments = vec![if given.starts_with('-') { format!("./{given}") } else { given.into() }];
        if let Some(language) = Language::of(path) {
            return Ok(Program { arguments, ..Program::from_source(&Source::read(path, &name)?, language, options)? });
        }
        let bytes = fs::read(path).with_context(|| cannot("read", path))?;
        ensure!(
            is_runnable(path),
            "{name} is neither an executable nor a {} file; --command runs anything else",
            extensions()
        );
        let state = Built::ready(&name, Launch::cold(vec![path::absolute(path)?.into()], options.limits));
        Ok(Program::new(name, arguments, files::digest([bytes]), state))
    }

    /// The command runs in a scratch folder, so each word that names something here becomes a full path.
    fn from_command(line: &str, options: &BuildOptions) -> Result<Program> {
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
        let name = visible(line.as_bytes(), false);
        let state = Built::ready(&name, Launch::cold(plain, options.limits));
        Ok(Program::new(name, vec!["--command".into(), line.into()], fingerprint, state))
    }
}
