//! Everything that depends on the operating system. Running users' programs needs Linux 5.3 or later.

#[cfg(target_os = "linux")]
mod census;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "linux")]
mod raw;

use std::fs::{File, TryLockError};
use std::io;
use std::path::Path;
use std::process::Command;

#[cfg(target_os = "linux")]
pub(crate) use {census::*, linux::*, raw::*};

/// Pipefuzz itself, in a process group of its own so that Ctrl-C reaches it only through us.
pub(crate) fn own_command() -> io::Result<Command> {
    // On Linux this name still works if the binary is replaced during a long campaign.
    let mut command =
        Command::new(if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? });
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(
        std::os::unix::process::CommandExt::arg0(&mut command, "pipefuzz"),
        0,
    );
    Ok(command)
}

pub(crate) fn is_executable(path: &Path) -> bool {
    std::path::absolute(path).is_ok_and(|path| which::which(path).is_ok())
}

pub(crate) fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or_else(|| format!("signal {signal}"), str::to_owned)
}

/// Held for as long as a folder is ours. The system releases it however the process ends.
pub(crate) struct FolderLock {
    _handle: Option<File>,
}

/// `None` if another process holds the lock. Where folders cannot be locked, the work goes on without.
pub(crate) fn lock_folder(path: &Path) -> Option<FolderLock> {
    let handle = File::open(path).ok();
    let is_taken = handle.as_ref().is_some_and(|handle| matches!(handle.try_lock(), Err(TryLockError::WouldBlock)));
    (!is_taken).then_some(FolderLock { _handle: handle })
}

/// Merging keeps a file of each shard open. If the limit cannot be raised, opening one will say so.
pub(crate) fn allow_many_open_files() {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
}
