//! The folder that a case runs in, and its three standard streams.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use pipefuzz_common::escape::{spaced_tokens, visible};
use pipefuzz_common::files::{cannot, create_folder};
use tempfile::TempDir;
use walkdir::WalkDir;

use super::excerpt::excerpt;
use super::meter::Usage;
use super::{End, Launch, Run, environment};

const LARGEST_OUTPUT: u64 = 1 << 20;
/// Judges ignore standard error, so a right program may print a lot there.
pub(crate) const LARGEST_FILE: u64 = 64 << 20;
const TOKEN_BYTES_KEPT: usize = 120;
/// This much of the start of standard error is read, and as much of its end.
const STDERR_BYTES_READ: u64 = 32 << 10;

pub(super) struct Scratch {
    launch: Launch,
    folder: TempDir,
    /// It holds what the folder's `dev` leads to.
    _devices: TempDir,
    /// The last case left something that could not be removed.
    is_dirty: bool,
    /// Files and not pipes: a program can open them as `/dev/stdin`, and never blocks on them.
    stdin: File,
    stdout: File,
    stderr: File,
}

impl Scratch {
    pub(super) fn new(launch: &Launch) -> Result<Scratch> {
        let stdin = stream(false)?;
        let stdout = stream(true)?;
        let stderr = stream(true)?;
        let devices = temporary_folder()?;
        let mut launch = launch.clone();
        // Programs written for Baekjoon open `dev/stdin` with no slash before it.
        if cfg!(unix) && launch.tool_folder.is_none() {
            let dev = devices.path().join("dev");
            create_folder(&dev)?;
            link_into(&dev, Path::new("/dev/stdin"));
            launch.links.push(dev);
        }
        Ok(Scratch {
            folder: new_folder(&launch.links)?,
            launch,
            _devices: devices,
            is_dirty: false,
            stdin,
            stdout,
            stderr,
        })
    }

    #[cfg(unix)]
    pub(super) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Whether the next case gets a new folder.
    #[cfg(unix)]
    pub(super) fn is_dirty(&self) -> bool {
        self.is_dirty
    }

    /// Leaves nothing of the last case.
    pub(super) fn reset(&mut self, input: &str) -> Result<()> {
        self.stdin.rewind()?;
        self.stdin.write_all(input.as_bytes())?;
        for (mut stream, length) in [
            (&self.stdin, input.len()),
            (&self.stdout, 0),
            (&self.stderr, 0),
        ] {
            stream.set_len(length as u64)?;
            stream.rewind()?;
        }
        if std::mem::take(&mut self.is_dirty) {
            unlock(self.folder.path());
            self.folder = new_folder(&self.launch.links)?;
        }
        Ok(())
    }

    pub(super) fn command(&self, words: &[OsString], hash_seed: Option<u32>) -> Result<Command> {
        let mut command = Command::new(&words[0]);
        let folder = self.folder.path();
        command
            .args(&words[1..])
            .current_dir(self.launch.tool_folder.as_deref().unwrap_or(folder));
        environment::set(&mut command, &self.launch, folder);
        if let Some(seed) = hash_seed {
            command.env("PYTHONHASHSEED", seed.to_string());
        }
        let stdout = if self.launch.tool_folder.is_some() {
            &self.stderr
        } else {
            &self.stdout
        };
        command
            .stdin(self.stdin.try_clone()?)
            .stdout(stdout.try_clone()?)
            .stderr(self.stderr.try_clone()?);
        Ok(command)
    }

    pub(super) fn is_flooded(&self) -> Result<bool> {
        Ok(self.stdout.metadata()?.len() > LARGEST_OUTPUT
            || self.stderr.metadata()?.len() >= LARGEST_FILE)
    }

    /// `breach` is the limit for which the program was stopped, if it was.
    pub(super) fn collect(&mut self, breach: Option<End>, usage: Usage) -> Result<Run> {
        Ok(self
            .collect_batch(Vec::new(), breach, usage)?
            .swap_remove(0))
    }

    /// As `collect`, after `earlier` cases that ended well. Each comes with the length that standard output then had.
    pub(super) fn collect_batch(
        &mut self,
        earlier: Vec<(Usage, u64)>,
        breach: Option<End>,
        last: Usage,
    ) -> Result<Vec<Run>> {
        let output = read(&self.stdout, 0, LARGEST_OUTPUT + 1)?;
        let mut runs = Vec::with_capacity(earlier.len() + 1);
        let mut start = 0;
        for (usage, printed) in earlier {
            let end = (printed as usize).clamp(start, output.len());
            runs.push(run_that_printed(
                &output[std::mem::replace(&mut start, end)..end],
                usage,
            ));
        }
        // Most runtimes ignore the signal for a file that is too large, so the files themselves must tell.
        let largest_file = empty(self.folder.path(), &self.launch.links);
        self.is_dirty = largest_file.is_err();
        let largest_file = largest_file.unwrap_or(0).max(self.stderr.metadata()?.len());
        let is_flooded = output.len() as u64 > LARGEST_OUTPUT || largest_file >= LARGEST_FILE;
        let end = if is_flooded {
            End::Output
        } else {
            breach.unwrap_or(last.end)
        };
        let stderr = self.stderr_excerpt()?;
        let mut lines = Vec::new();
        if self.launch.is_batch {
            lines.extend(output.split(|&byte| byte == b'\n').map(shown_tokens));
            lines.retain(|line| !line.is_empty());
        }
        runs.push(Run {
            end,
            lines,
            stderr,
            largest_file,
            ..run_that_printed(&output[start..], last)
        });
        Ok(runs)
    }

    pub(super) fn stderr_excerpt(&self) -> Result<String> {
        let length = self.stderr.metadata()?.len();
        if length == 0 {
            return Ok(String::new());
        }
        let read = |offset: u64, most: u64| {
            read(&self.stderr, offset, most).map(|bytes| visible(&bytes, true))
        };
        if self.launch.tool_folder.is_some() {
            return Ok(read(0, LARGEST_OUTPUT)?);
        }
        let text = if length <= 2 * STDERR_BYTES_READ {
            read(0, length)?
        } else {
            read(0, STDERR_BYTES_READ)? + "\n" + &read(length - STDERR_BYTES_READ, length)?
        };
        let project = self.launch.project_copy.as_ref().map(|(root, _)| root);
        let own = project.or(self.launch.source_copy.as_ref());
        Ok(excerpt(&text, own.and_then(|path| path.to_str())))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        unlock(self.folder.path());
    }
}

fn shown_tokens(output: &[u8]) -> String {
    let tokens = spaced_tokens(output, TOKEN_BYTES_KEPT);
    let mut shown = visible(&tokens[..tokens.len().min(TOKEN_BYTES_KEPT)], false);
    if tokens.len() > TOKEN_BYTES_KEPT {
        shown.push_str("...");
    }
    shown
}

fn run_that_printed(output: &[u8], usage: Usage) -> Run {
    let mut last: Vec<&[u8]> = output
        .rsplit(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
        .take(3)
        .collect();
    last.reverse();
    let last = last.join(&b' ');
    Run {
        end: usage.end,
        cpu: usage.cpu,
        memory: usage.memory,
        tokens: shown_tokens(output),
        lines: Vec::new(),
        last_tokens: visible(&last[last.len().saturating_sub(TOKEN_BYTES_KEPT)..], false),
        is_one_line: !output.trim_ascii().contains(&b'\n'),
        stderr: String::new(),
        largest_file: 0,
        refusal: None,
    }
}

/// A file with no name, in memory if the system has such files.
fn stream(is_output: bool) -> Result<File> {
    #[cfg(target_os = "linux")]
    let in_memory = super::linux::memory_file();
    #[cfg(not(target_os = "linux"))]
    let in_memory = None;
    let file = in_memory.map_or_else(tempfile::tempfile, Ok);
    let file = file.with_context(|| cannot("create a file in", &std::env::temp_dir()))?;
    // A program may write to `/dev/stdout` by that name as well.
    if is_output {
        #[cfg(unix)]
        rustix::fs::fcntl_setfl(&file, rustix::fs::OFlags::APPEND)?;
    }
    Ok(file)
}

fn read(mut file: &File, offset: u64, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; file.metadata()?.len().saturating_sub(offset).min(most) as usize];
    if !bytes.is_empty() {
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(&mut bytes)?;
    }
    Ok(bytes)
}

pub(super) fn temporary_folder() -> Result<TempDir> {
    let folder = tempfile::Builder::new().prefix("pipefuzz-").tempdir();
    folder.with_context(|| cannot("create a folder in", &std::env::temp_dir()))
}

fn new_folder(links: &[PathBuf]) -> Result<TempDir> {
    let folder = temporary_folder()?;
    for target in links {
        link_into(folder.path(), target);
    }
    Ok(folder)
}

/// Of two links with one name the first wins. A file system that has no links still runs most programs.
fn link_into(folder: &Path, target: &Path) {
    let Some(name) = target.file_name() else {
        return;
    };
    #[cfg(unix)]
    drop(std::os::unix::fs::symlink(target, folder.join(name)));
    #[cfg(windows)]
    drop(std::os::windows::fs::symlink_dir(target, folder.join(name)));
}

/// Removes all but our links, and returns the size of the largest file that was there.
fn empty(folder: &Path, links: &[PathBuf]) -> io::Result<u64> {
    let mut largest = 0;
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let kind = entry.file_type()?;
        if kind.is_symlink()
            && links
                .iter()
                .any(|link| link.file_name() == Some(&entry.file_name()))
        {
            continue;
        }
        let files = WalkDir::new(entry.path())
            .follow_root_links(false)
            .into_iter()
            .flatten();
        largest = files
            .filter_map(|file| file.metadata().ok())
            .map(|file| file.len())
            .fold(largest, u64::max);
        if kind.is_dir() {
            fs::remove_dir_all(entry.path())
        } else {
            fs::remove_file(entry.path())
        }?;
    }
    Ok(largest)
}

/// A program may have left folders that forbid their own removal.
pub(super) fn unlock(folder: &Path) {
    #[cfg(unix)]
    drop(fs::set_permissions(
        folder,
        std::os::unix::fs::PermissionsExt::from_mode(0o700),
    ));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
        unlock(&entry.path());
    }
}
