//! The only `unsafe` in pipefuzz: calls that no safe wrapper offers.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;

use super::Usage;

/// Waits for a child, and returns what it used.
pub(super) fn reap(pid: u32) -> io::Result<Usage> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which all zeros is a value.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to locals that outlive the call.
    while unsafe { libc::wait4(pid as libc::pid_t, &mut status, 0, &mut usage) } < 0 {
        let error = io::Error::last_os_error();
        if error.kind() != io::ErrorKind::Interrupted {
            return Err(error);
        }
    }
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = duration(usage.ru_utime) + duration(usage.ru_stime);
    Ok(Usage { status: ExitStatus::from_raw(status), cpu, memory: usage.ru_maxrss as u64 * 1024 })
}

/// While SIGCHLD is ignored, as a parent may have left it, the system throws away each child's status.
pub(super) fn stop_ignoring_children() {
    // SAFETY: the default action runs no code of ours.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
}

/// Starts a host with each pipe at its given descriptor. The host adopts its cases' orphans, and so can tell of them.
pub(crate) fn spawn_host(mut command: Command, pipes: [(OwnedFd, i32); 2]) -> io::Result<u32> {
    let moves = pipes.each_ref().map(|(pipe, target)| (pipe.as_raw_fd(), *target));
    let prepare = move || {
        // SAFETY: `pipes` keeps the sources open until the spawn returns, and nothing in the child owns the targets.
        if moves.iter().any(|&(source, target)| unsafe { libc::dup2(source, target) } < 0) {
            return Err(io::Error::last_os_error());
        }
        Ok(rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?)
    };
    // SAFETY: the closure makes only system calls, which are safe between fork and exec.
    unsafe { command.pre_exec(prepare) }.spawn().map(|host| host.id())
}
