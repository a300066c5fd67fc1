//! From what the user named to programs that are ready to run.

use std::ffi::OsString;
use std::fs;
use std::path::{self, Path};

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;

use super::discover::is_runnable;
use super::runner::Runner;
use super::{Built, Origin, Program, ProgramSpec, hints};
use crate::build::{BuildError, BuildOptions, Executable, Language, Source, extensions, words};
use crate::escape::{visible, visible_path, with_slashes};
use crate::exec::{self, Launch};
use crate::{files, interrupt};

const LARGEST_EXECUTABLE: u64 = 1 << 30;

/// Builds single programs in parallel, keeping the order. A program that does not compile is returned too.
pub(crate) fn prepare(specs: &[ProgramSpec], options: &BuildOptions) -> Result<Vec<Program>> {
    let unbuilt = |name: &str, state: Built| Ok(Program::new(name.into(), vec![argument(name)], String::new(), state));
    let prepare_one = |spec: &ProgramSpec| match spec {
        ProgramSpec::Path(path) => Program::from_file(path, options),
        ProgramSpec::Command(line) => Program::from_command(line, options),
        ProgramSpec::Archived { source, language, siblings } => {
            let program = Program::with_siblings(source, language, options, siblings.clone())?;
            Ok(Program { arguments: vec![argument(&source.name)], ..program })
        }
        ProgramSpec::Unreadable { name, reason } => unbuilt(name, Built::Unrunnable(reason.clone())),
        ProgramSpec::NoProgram { name, reason } => unbuilt(name, Built::NoProgram(reason.clone())),
    };
    specs.par_iter().with_max_len(1).map(prepare_one).collect()
}

/// A path as a word that cannot be taken for a flag.
fn argument(path: &str) -> String {
    with_slashes(if path.starts_with('-') { format!("./{path}") } else { path.into() })
}

impl Built {
    pub(super) fn ready(name: &str, launch: Launch, siblings: Vec<String>) -> Built {
        Built::Ready(Runner::new(name, launch, Box::new(exec::start), siblings).into())
    }
}

impl Program {
    /// Builds a text that need not be in any file.
    pub(crate) fn from_source(source: &Source, language: &'static Language, options: &BuildOptions) -> Result<Program> {
        Program::with_siblings(source, language, options, Vec::new())
    }

    fn with_siblings(
        source: &Source,
        language: &'static Language,
        options: &BuildOptions,
        siblings: Vec<String>,
    ) -> Result<Program> {
        let build = |options: &BuildOptions| {
            language.try_sandbox(options)?;
            language.build(source, options)
        };
        let (mut built, mut spare_cache) = (build(options), None);
        if let Err(BuildError::NoRoom(error)) = &built
            && let Ok(folder) = tempfile::Builder::new().prefix("pipefuzz-cache-").tempdir()
        {
            log::debug!("building outside the cache: {error:#}");
            built = build(&BuildOptions { cache: Some(folder.path().into()), ..options.clone() });
            spare_cache = Some(folder);
        }
        interrupt::check()?;
        let (state, hints, warnings) = match built {
            Ok(Executable { launch, warnings, compiled_text }) => {
                let hints = hints::hints(&source.text, compiled_text.as_deref(), language.line_comment);
                (Built::ready(&source.name, launch, siblings), hints, warnings)
            }
            Err(BuildError::Rejected(message)) => {
                let hints = hints::missing_sibling(&message, &siblings).into_iter().collect();
                (Built::Rejected(message), hints, Vec::new())
            }
            Err(BuildError::Failed(error) | BuildError::NoRoom(error)) => {
                (Built::Unrunnable(format!("{error:#}")), Vec::new(), Vec::new())
            }
        };
        let origin = Origin {
            source: source.clone(),
            language,
            options: options.clone(),
            hints,
            warnings,
            _spare_cache: spare_cache,
        };
        Ok(Program {
            origin: Some(origin),
            ..Program::new(source.name.clone(), Vec::new(), source.fingerprint(), state)
        })
    }

    fn from_file(path: &Path, options: &BuildOptions) -> Result<Program> {
        let (name, arguments) = (visible_path(path), vec![argument(&path.to_string_lossy())]);
        if let Some(language) = Language::of(path) {
            let program = Program::with_siblings(
                &Source::read(path, &name, language)?,
                language,
                options,
                hints::siblings(path),
            )?;
            return Ok(Program { arguments, ..program });
        }
        let bytes = files::read_plain_file(path, LARGEST_EXECUTABLE)?;
        ensure!(
            is_runnable(path),
            "{name} is neither an executable nor a {} file; --command runs anything else",
            extensions()
        );
        let first_line = bytes.split(|&byte| byte == b'\n').next().unwrap_or_default();
        let state = if first_line.starts_with(b"#!") && first_line.ends_with(b"\r") {
            Built::Unrunnable(
                "its #! line ends in CRLF, so the system cannot find its interpreter; save it with LF line ends".into(),
            )
        } else {
            Built::ready(
                &name,
                options.confined(Launch::cold(vec![path::absolute(path)?.into()], options.limits)),
                Vec::new(),
            )
        };
        Ok(Program::new(name, arguments, files::digest([bytes]), state))
    }

    /// The command runs in a scratch folder, so each word that names something here becomes a full path. A bare word
    /// such as `run` may be a path or a subcommand, so it stays as it is and gets a link in that folder.
    fn from_command(line: &str, options: &BuildOptions) -> Result<Program> {
        let words = words(line)?;
        let (executable, arguments) = words.split_first().context("--command is empty")?;
        let found = which::which(executable).map_err(|_| anyhow!("--command '{line}': {executable} was not found"))?;
        let (mut links, mut own_files) = (Vec::new(), Vec::new());
        // An interpreter from the PATH may differ between machines; the files that the command names may not.
        own_files.extend(executable.contains('/').then(|| found.clone()));
        let mut resolved = vec![path::absolute(found)?];
        for word in arguments {
            let path = Path::new(word);
            let is_bare = !word.contains(['/', '.']);
            resolved.push(if path.exists() && !is_bare { path::absolute(path)? } else { path.into() });
            links.extend((path.exists() && is_bare).then(|| path::absolute(path)).transpose()?);
            own_files.push(path.into());
        }
        let fingerprint =
            files::digest(own_files.iter().filter(|path| path.is_file()).filter_map(|path| fs::read(path).ok()));
        let plain = resolved.into_iter().map(OsString::from).collect();
        let name = visible(line.as_bytes(), false);
        let mut launch = Launch::cold(plain, options.limits);
        launch.links.splice(..0, links);
        let state = Built::ready(&name, options.confined(launch), Vec::new());
        Ok(Program::new(name, vec!["--command".into(), line.into()], fingerprint, state))
    }
}
