//! From what the user named to programs that are ready to run.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{self, Path};

use anyhow::{Context, Result, anyhow, ensure};
use pipefuzz_common::escape::{visible_path, with_slashes};
use pipefuzz_common::interrupt::Cleanup;
use pipefuzz_common::{files, interrupt};

use super::runner::Runner;
use super::{Built, Origin, Program, dialects, hints};
use crate::compile::{
    BuildError, BuildOptions, Executable, Language, NamedFiles, OtherInputs, Source, extensions,
    words,
};
use crate::exec::{self, Launch};

const LARGEST_EXECUTABLE: u64 = 1 << 30;

/// On some file systems every file is marked executable, so its first bytes must agree.
pub fn is_runnable(path: &Path) -> bool {
    let mut start = [0; 4];
    let is_read = File::open(path)
        .and_then(|mut file| file.read_exact(&mut start))
        .is_ok();
    is_read
        && starts_as_an_executable(path, &start)
        && path::absolute(path).is_ok_and(|path| which::which(path).is_ok())
}

/// Whether a file that starts with these bytes is a program for this system.
pub fn starts_as_an_executable(name: &Path, start: &[u8]) -> bool {
    match start {
        [b'M', b'Z', ..] => {
            cfg!(windows)
                && name
                    .extension()
                    .is_some_and(|end| end.eq_ignore_ascii_case("exe"))
        }
        [0x7f, b'E', b'L', b'F', ..] | [b'#', b'!', ..] => cfg!(unix),
        [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => cfg!(target_os = "macos"),
        _ => false,
    }
}

/// A path as a word that cannot be taken for a flag.
fn argument(path: &str) -> String {
    with_slashes(if path.starts_with('-') {
        format!("./{path}")
    } else {
        path.into()
    })
}

fn batched(mut launch: Launch, options: &BuildOptions) -> Launch {
    if options.batch && !options.cold {
        launch.is_batch = true;
        launch.warm = Some(launch.plain.clone());
    }
    launch
}

impl Built {
    pub(super) fn ready(name: &str, launch: Launch) -> Built {
        Built::Ready(Runner::new(name, launch, std::sync::Arc::new(exec::start)).into())
    }
}

impl Program {
    /// A file that could not be read, for this reason.
    pub fn unreadable(name: &str, reason: &str) -> Program {
        Program::new(
            name.into(),
            vec![argument(name)],
            String::new(),
            Built::Unrunnable(reason.into()),
        )
    }

    /// A submission that has nothing to run, for this reason.
    pub fn missing(name: &str, reason: &str) -> Program {
        Program::new(
            name.into(),
            vec![argument(name)],
            String::new(),
            Built::NoProgram(reason.into()),
        )
    }

    /// Builds a text that need not be in any file.
    pub fn from_source(
        source: &Source,
        language: &'static Language,
        options: &BuildOptions,
    ) -> Result<Program> {
        let options = &BuildOptions {
            leases: Default::default(),
            ..options.clone()
        };
        let build = |options: &BuildOptions| {
            let built = language.build(source, options);
            if let Err(BuildError::Rejected(_) | BuildError::OverLimit(_)) = built {
                language.try_sandbox(options)?;
            }
            built
        };
        let named = NamedFiles::of(source, language, options);
        let mut built = if named.can_be_cached() || options.cache.is_some() {
            build(options)
        } else {
            Err(BuildError::NoRoom(anyhow!(
                "not all that {} is built from is known",
                source.name
            )))
        };
        let mut spare_cache = None;
        if let Err(BuildError::NoRoom(error)) = &built
            && let Ok(folder) = tempfile::Builder::new().prefix("pipefuzz-cache-").tempdir()
        {
            log::debug!("building outside the cache: {error:#}");
            built = build(&BuildOptions {
                cache: Some(folder.path().into()),
                ..options.clone()
            });
            spare_cache = Some(folder);
        }
        interrupt::check()?;
        let other_inputs = named.other_inputs(built.as_ref().ok().map(|built| &built.headers[..]));
        let mut origin = Origin {
            source: source.clone(),
            language,
            options: options.clone(),
            hints: Vec::new(),
            warnings: Vec::new(),
            chosen_main: None,
            build_command: None,
            _spare_cache: spare_cache,
        };
        let state = match built {
            Ok(Executable {
                launch,
                warnings,
                chosen_main,
                compiled_text,
                build_command,
                ..
            }) => {
                origin.hints = hints::hints(
                    &source.whole_text(),
                    compiled_text.as_deref(),
                    language.line_comment,
                );
                origin.warnings = warnings;
                origin.chosen_main = chosen_main;
                origin.build_command = build_command;
                Built::ready(&source.name, launch)
            }
            Err(BuildError::Rejected(message) | BuildError::OverLimit(message)) => {
                origin
                    .hints
                    .extend(dialects::hint(source, language, &message));
                match dialects::too_new_for_us(source, language, &message) {
                    Some(reason) => Built::Unrunnable(reason),
                    None => Built::Rejected(message),
                }
            }
            Err(BuildError::Failed(error) | BuildError::NoRoom(error)) => {
                Built::Unrunnable(format!("{error:#}"))
            }
        };
        Ok(Program {
            origin: Some(origin),
            other_inputs,
            ..Program::new(
                source.name.clone(),
                vec![argument(&source.name)],
                source.fingerprint(),
                state,
            )
        })
    }

    /// A source, or an executable that the user named and that is their own.
    pub fn from_file(path: &Path, options: &BuildOptions) -> Result<Program> {
        let Some(language) = Language::of(path) else {
            return Program::from_executable(path, &options.for_users_own(), true);
        };
        let source = Source::read_with_project(path, &visible_path(path), language)?;
        Ok(Program::from_source(&source, language, options)?.found_at(path))
    }

    /// Its name may have escapes, so a command line names it by this path.
    pub fn found_at(self, path: &Path) -> Program {
        Program {
            arguments: vec![argument(&path.to_string_lossy())],
            ..self
        }
    }

    /// An executable that was found in a folder.
    pub fn from_submitted_executable(path: &Path, options: &BuildOptions) -> Result<Program> {
        Program::from_executable(path, options, false)
    }

    /// An executable that was found in an archive.
    pub fn from_archived_executable(
        name: &str,
        bytes: &[u8],
        options: &BuildOptions,
    ) -> Result<Program> {
        let copy = tempfile::Builder::new()
            .prefix("pipefuzz-program-")
            .tempdir()?;
        let path = copy
            .path()
            .join(if cfg!(windows) { "main.exe" } else { "main" });
        files::write(&path, bytes)?;
        #[cfg(unix)]
        fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        let mut program = Program::from_submitted_executable(&path, options)?;
        if let Built::Ready(runner) = &program.state {
            program.state = Built::ready(name, runner.launch.clone());
        }
        Ok(Program {
            name: name.into(),
            arguments: vec![argument(name)],
            _copy: Some((copy, Cleanup::begin())),
            ..program
        })
    }

    fn from_executable(path: &Path, options: &BuildOptions, keeps_home: bool) -> Result<Program> {
        let name = visible_path(path);
        let arguments = vec![argument(&path.to_string_lossy())];
        let bytes = files::read_plain_file(path, LARGEST_EXECUTABLE)?;
        ensure!(
            is_runnable(path),
            "{name} is neither an executable nor a {} file; --command runs anything else",
            extensions()
        );
        let first_line = bytes
            .split(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let state = if first_line.starts_with(b"#!") && first_line.ends_with(b"\r") {
            Built::Unrunnable(
                "its #! line ends in CRLF, so the system cannot find its interpreter; save it with LF line ends".into(),
            )
        } else {
            let launch = Launch {
                keeps_home,
                ..Launch::cold(vec![path::absolute(path)?.into()], options.limits)
            };
            Built::ready(&name, batched(options.confined_executable(launch), options))
        };
        Ok(Program::new(name, arguments, files::digest([bytes]), state))
    }

    /// The command runs in a scratch folder, so each word that names something here becomes a full path. A bare word
    /// such as `run` may be a path or a subcommand, so it stays as it is and gets a link in that folder.
    pub fn from_command(line: &str, name: String, options: &BuildOptions) -> Result<Program> {
        let words = words(line)?;
        let (executable, arguments) = words.split_first().context("--command is empty")?;
        let found = which::which(executable)
            .map_err(|_| anyhow!("--command '{line}': {executable} was not found"))?;
        let mut links = Vec::new();
        let mut own_files = Vec::new();
        // An interpreter from the PATH may differ between machines; the files that the command names may not.
        if executable.contains('/') {
            own_files.push(found.clone());
        }
        let mut resolved = vec![path::absolute(found)?];
        for word in arguments {
            let path = Path::new(word);
            let is_bare = !word.contains(['/', '.']);
            resolved.push(if path.exists() && !is_bare {
                path::absolute(path)?
            } else {
                path.into()
            });
            links.extend(
                (path.exists() && is_bare)
                    .then(|| path::absolute(path))
                    .transpose()?,
            );
            own_files.push(path.into());
        }
        let fingerprint = files::digest(
            own_files
                .iter()
                .filter(|path| path.is_file())
                .filter_map(|path| fs::read(path).ok()),
        );
        let plain = resolved.into_iter().map(OsString::from).collect();
        let launch = Launch {
            inherits_env: true,
            keeps_home: true,
            links,
            ..Launch::cold(plain, options.limits)
        };
        let state = Built::ready(
            &name,
            batched(options.for_users_own().confined(launch), options),
        );
        let program = Program::new(
            name,
            vec!["--command".into(), line.into()],
            fingerprint,
            state,
        );
        Ok(Program {
            other_inputs: OtherInputs::Unknown,
            ..program
        })
    }
}
