//! The folder that a case runs in, and its three standard streams.

use std::ffi::OsString;
use std::fs::{self, File, Permissions};
use std::io::Seek;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::escape::{spaced_tokens, visible};
use crate::exec::linux::{self, Usage};
use crate::exec::{End, Launch, Run};
use crate::files::cannot;

const LARGEST_OUTPUT: u64 = 1 << 20;
/// Judges ignore standard error, so a right program may print a lot there.
pub(super) const LARGEST_FILE: u64 = 64 << 20;
const TOKEN_BYTES_KEPT: usize = 120;
const STDERR_BYTES_KEPT: u64 = 1500;

pub(super) struct Scratch {
    folder: TempDir,
    /// Files and not pipes: a program can open them as `/dev/stdin`, and never blocks on them.
    stdin: File,
    stdout: File,
    stderr: File,
}

impl Scratch {
    pub(super) fn new() -> Result<Scratch> {
        let (stdin, stdout, stderr) =
            (linux::memory_file(false)?, linux::memory_file(true)?, linux::memory_file(true)?);
        Ok(Scratch { folder: new_folder()?, stdin, stdout, stderr })
    }

    /// Leaves nothing of the last case. True if that took a new folder.
    pub(super) fn reset(&mut self, input: &str) -> Result<bool> {
        self.stdin.write_all_at(input.as_bytes(), 0)?;
        self.stdin.set_len(input.len() as u64)?;
        for mut stream in [&self.stdin, &self.stdout, &self.stderr] {
            stream.rewind()?;
        }
        self.stdout.set_len(0)?;
        self.stderr.set_len(0)?;
        if empty(self.folder.path()).is_ok() {
            return Ok(false);
        }
        unlock(self.folder.path());
        self.folder = new_folder()?;
        Ok(true)
    }

    pub(super) fn command(&self, words: &[OsString], launch: &Launch) -> Result<Command> {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).current_dir(&self.folder).process_group(0);
        command.env("TMPDIR", self.folder.path()).env("LC_ALL", "C.UTF-8");
        // Loading these certificates can triple the time that Node.js takes to start.
        command.env_remove("NODE_EXTRA_CA_CERTS");
        command.envs(launch.env.iter().cloned());
        command.stdin(self.stdin.try_clone()?).stdout(self.stdout.try_clone()?).stderr(self.stderr.try_clone()?);
        Ok(command)
    }

    pub(super) fn is_flooded(&self) -> Result<bool> {
        Ok(self.stdout.metadata()?.len() > LARGEST_OUTPUT || self.stderr.metadata()?.len() >= LARGEST_FILE)
    }

    /// `breach` is the limit for which the program was stopped, if it was.
    pub(super) fn collect(&self, breach: Option<End>, usage: Usage) -> Result<Run> {
        let mut output = vec![0; self.stdout.metadata()?.len().min(LARGEST_OUTPUT) as usize];
        self.stdout.read_exact_at(&mut output, 0)?;
        let tokens = spaced_tokens(&output, TOKEN_BYTES_KEPT);
        let mut shown = visible(&tokens[..tokens.len().min(TOKEN_BYTES_KEPT)], false);
        if tokens.len() > TOKEN_BYTES_KEPT {
            shown.push_str("...");
        }
        let end = match (breach, usage.status.code()) {
            _ if self.is_flooded()? || linux::wrote_too_much(usage.status) => End::Output,
            (Some(breach), _) => breach,
            (None, Some(code)) => End::Exit(code),
            (None, None) => End::Signal(linux::signal_of(usage.status)),
        };
        Ok(Run { end, cpu: usage.cpu, memory: usage.memory, tokens: shown, stderr: self.stderr_excerpt()? })
    }

    /// The end of standard error. Java names its exception first and may list a thousand frames, so the start is kept too.
    pub(super) fn stderr_excerpt(&self) -> Result<String> {
        let length = self.stderr.metadata()?.len();
        let lines_from = |offset: u64| -> Result<Vec<String>> {
            let mut bytes = vec![0; (length - offset).min(STDERR_BYTES_KEPT) as usize];
            self.stderr.read_exact_at(&mut bytes, offset)?;
            Ok(visible(&bytes, true).trim_end().lines().map(str::to_owned).collect())
        };
        let offset = length.saturating_sub(STDERR_BYTES_KEPT);
        let mut lines = lines_from(offset)?;
        let cut = lines.len().saturating_sub(8).max(usize::from(offset > 0 && lines.len() > 1));
        if cut > 0 {
            lines.splice(..cut, lines_from(0)?.into_iter().take(1).chain(["...".to_owned()]));
        }
        Ok(lines.join("\n"))
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        unlock(self.folder.path());
    }
}

fn new_folder() -> Result<TempDir> {
    tempfile::Builder::new()
        .prefix("pipefuzz-")
        .tempdir()
        .with_context(|| cannot("create a folder in", &std::env::temp_dir()))
}

fn empty(folder: &Path) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_type()?.is_dir() { fs::remove_dir_all(entry.path()) } else { fs::remove_file(entry.path()) }?;
    }
    Ok(())
}

/// A program may have left folders that forbid their own removal.
fn unlock(folder: &Path) {
    drop(fs::set_permissions(folder, Permissions::from_mode(0o700)));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())).for_each(|entry| unlock(&entry.path()));
}
