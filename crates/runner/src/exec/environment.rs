//! The variables that a program, a host or a compiler starts with.
//!
//! Runtimes read hundreds of variables that change what a program does, so we list the few that may pass.

use std::env;
use std::path::Path;
use std::process::Command;

use super::Launch;

/// Each only says where a tool is installed, or which of several installed ones to start.
const PLACES: &str = "PATH HOME LD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH DEVELOPER_DIR SDKROOT JAVA_HOME VIRTUAL_ENV \
    CONDA_PREFIX CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN PYENV_ROOT PYENV_VERSION ASDF_DIR ASDF_DATA_DIR VOLTA_HOME";
const WINDOWS_PLACES: &str = "SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA PROGRAMDATA PROGRAMFILES LIB";
/// What a program in the sandbox has for `PATH`, after the folder that it was started from.
const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

pub(super) fn set(command: &mut Command, launch: &Launch, scratch: &Path) {
    if let Some(access) = &launch.sandbox {
        let beside = Path::new(command.get_program()).parent().unwrap_or(scratch);
        let mut path = format!("{}:{SYSTEM_PATH}", beside.display());
        // One tool may start another, as rustc starts a linker.
        for folder in access.read.iter().filter(|folder| folder.ends_with("bin")) {
            path += &format!(":{}", folder.display());
        }
        command.env_clear().env("PATH", path).env("HOME", scratch);
        command.envs(env::var_os("LD_LIBRARY_PATH").map(|folders| ("LD_LIBRARY_PATH", folders)));
    } else if launch.inherits_env {
        // Loading these certificates can triple the time that Node.js takes to start.
        command.env_remove("NODE_EXTRA_CA_CERTS");
        // A judge draws a new hash seed for each run, and so must we.
        command.env_remove("PYTHONHASHSEED");
    } else {
        keep_only_places(command);
    }
    if !launch.keeps_home {
        command.env(if cfg!(windows) { "USERPROFILE" } else { "HOME" }, scratch);
    }
    let temporary: &[&str] = if cfg!(windows) {
        &["TMP", "TEMP"]
    } else {
        &["TMPDIR"]
    };
    command
        .envs(temporary.iter().map(|name| (name, scratch)))
        .env("LC_ALL", "C.UTF-8");
    command.envs(launch.env.iter().cloned());
}

pub(super) fn keep_only_places(command: &mut Command) -> &mut Command {
    let of_this_system = if cfg!(windows) { WINDOWS_PLACES } else { "" };
    let names = PLACES.split(' ').chain(of_this_system.split_whitespace());
    command
        .env_clear()
        .envs(names.filter_map(|name| Some((name, env::var_os(name)?))))
}
