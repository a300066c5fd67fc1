//! Finding the real tool behind a version manager's shim, or behind a script of the user's.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pipefuzz_common::files::read_plain_file;

use super::toolchain;

/// The executables that stand in for many tools, and tell by their own name which one was meant.
const PROXIES: [&str; 3] = ["rustup", "volta-shim", "mise"];
const LARGEST_SCRIPT: u64 = 64 << 10;

pub(super) fn is_shim(tool: &Path) -> bool {
    let target = fs::canonicalize(tool).unwrap_or_default();
    // An older rustup makes hard links.
    let is_rustups = tool.ends_with("rustc") && tool.with_file_name("rustup").is_file();
    let is_proxy = PROXIES.iter().any(|proxy| target.ends_with(proxy));
    is_rustups
        || is_proxy
        || tool
            .parent()
            .is_some_and(|folder| folder.ends_with("shims"))
}

/// Asks the manager that keeps its shims in a folder such as `.asdf/shims`.
pub(super) fn ask_manager(shim: &Path) -> Option<PathBuf> {
    let root = shim
        .parent()
        .filter(|folder| folder.ends_with("shims"))?
        .parent()?;
    let name = root.file_name()?.to_str()?.trim_start_matches('.');
    let manager = which::which(root.join("bin").join(name))
        .or_else(|_| which::which(name))
        .ok()?;
    let answer = toolchain::run(
        Command::new(manager).arg("which").arg(shim.file_name()?),
        None,
    )
    .ok()?;
    let real = PathBuf::from(answer.message.lines().last()?);
    (answer.succeeded && real.is_absolute() && real.is_file()).then_some(real)
}

/// The tool's file, from an output that has that file or the folder of its installation after `label`.
pub(super) fn printed_place(output: &str, label: &str, shim: &Path) -> Option<PathBuf> {
    let mut place = PathBuf::from(
        output
            .lines()
            .find_map(|line| line.trim().strip_prefix(label))?,
    );
    if place.is_dir() {
        place = place.join("bin").join(shim.file_name()?);
    }
    (place.is_absolute() && place.is_file()).then_some(place)
}

/// The text of a tool that is a script, or else nothing.
pub(super) fn script_text(tool: &Path) -> String {
    let bytes = read_plain_file(tool, LARGEST_SCRIPT).unwrap_or_default();
    if bytes.starts_with(b"#!") {
        String::from_utf8_lossy(&bytes).into_owned()
    } else {
        String::new()
    }
}

/// The executables that a wrapper script names by their full paths.
pub(super) fn started_by(tool: &Path) -> Vec<PathBuf> {
    let mut started = Vec::new();
    for word in script_text(tool)
        .split(|symbol: char| symbol.is_whitespace() || "\"'=!;()".contains(symbol))
    {
        if word.starts_with('/') && which::which(word).is_ok() {
            started.push(word.into());
        }
    }
    started
}
