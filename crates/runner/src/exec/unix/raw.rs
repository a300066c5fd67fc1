//! The `unsafe` for Unix: calls that no safe wrapper offers.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;

use rustix::process::Pid;

use crate::exec::meter::Usage;

/// Waits for a child, and returns what it used.
pub(super) fn reap(pid: Pid) -> io::Result<Usage> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which all zeros is a value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to locals that outlive the call.
    while unsafe { libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = duration(usage.ru_utime) + duration(usage.ru_stime);
    Ok(super::usage(status, cpu, usage.ru_maxrss as u64))
}

/// While SIGCHLD is ignored, as a parent may have left it, the system throws away each child's status.
pub(super) fn stop_ignoring_children() {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// Starts a process with each pipe at its given descriptor.
pub(in crate::exec) fn spawn_with(
    mut command: Command,
    pipes: [(OwnedFd, i32); 2],
) -> io::Result<u32> {
    let moves = pipes
        .each_ref()
        .map(|(pipe, target)| (pipe.as_raw_fd(), *target));
    let move_pipes = move || {
        // SAFETY: `pipes` keeps the sources open until the spawn returns, and nothing in the child owns the targets.
        let has_failed = moves
            .iter()
            .any(|&(source, target)| unsafe { libc::dup2(source, target) } < 0);
        if has_failed {
            Err(io::Error::last_os_error())
        } else {
            Ok(())
        }
    };
    // SAFETY: the closure only makes system calls, which are safe between fork and exec.
    unsafe { command.pre_exec(move_pipes) };
    command.spawn().map(|child| child.id())
}
