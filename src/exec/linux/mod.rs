//! Limits, waiting and killing, on Linux.

mod process_tree;
mod raw;

use std::fs::File;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, OFlags, fcntl_setfl, memfd_create};
use rustix::io::Errno;
use rustix::process::{self, Pid, PidfdFlags, Resource, Rlimit, Signal, WaitOptions};

pub(super) use self::process_tree::ProcessTree;
pub(super) use self::raw::spawn_host;
use super::HardLimits;

/// How a process ended, and what it used.
pub(crate) struct Usage {
    pub(crate) status: ExitStatus,
    pub(crate) cpu: Duration,
    /// Peak resident bytes.
    pub(crate) memory: u64,
}

impl Usage {
    /// Stands for a case that was killed with its host, and so was never measured.
    pub(crate) fn killed() -> Usage {
        Usage { status: ExitStatus::from_raw(libc::SIGKILL), cpu: Duration::ZERO, memory: 0 }
    }
}

pub(crate) enum Event {
    Ready,
    Tick,
    InputClosed,
}

fn pid(number: u32) -> io::Result<Pid> {
    Pid::from_raw(number as i32).ok_or(io::ErrorKind::InvalidInput.into())
}

/// Adopts orphans, and sets the limits that children inherit, so that they can be started by `posix_spawn`.
///
/// Address space is not limited: the JVM and Node.js reserve far more than they use.
pub(crate) fn become_supervisor(stack: u64, file_size: u64) -> Result<()> {
    process::set_child_subreaper(Some(process::getpid())).context("cannot adopt orphaned processes")?;
    raw::stop_ignoring_children();
    let unbounded = [Resource::As, Resource::Data, Resource::Cpu].map(|resource| (resource, u64::MAX));
    for (resource, wanted) in
        [(Resource::Stack, stack), (Resource::Fsize, file_size), (Resource::Core, 0)].into_iter().chain(unbounded)
    {
        let maximum = process::getrlimit(resource).maximum;
        let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
        process::setrlimit(resource, Rlimit { current, maximum }).context("cannot set a resource limit")?;
    }
    Ok(())
}

pub(super) fn hard_limits() -> HardLimits {
    let [stack, address_space] = [Resource::Stack, Resource::As].map(|resource| process::getrlimit(resource).maximum);
    HardLimits { stack, address_space }
}

pub(crate) fn memory_file(appending: bool) -> Result<File> {
    let file = memfd_create("pipefuzz", MemfdFlags::CLOEXEC).context("cannot create a file in memory")?;
    if appending {
        fcntl_setfl(&file, OFlags::APPEND)?;
    }
    Ok(file.into())
}

/// A descriptor that becomes readable when the child ends.
pub(crate) fn exit_signal(child: u32) -> Result<OwnedFd> {
    process::pidfd_open(pid(child)?, PidfdFlags::empty()).context("cannot watch a process (this needs Linux 5.3)")
}

/// Waits until `descriptor` is readable, our standard input closes, or the time is up.
pub(crate) fn wait_for(descriptor: BorrowedFd, timeout: Duration) -> Result<Event> {
    let stdin = io::stdin();
    let mut watched = [descriptor, stdin.as_fd()].map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
    match poll(&mut watched, Some(&Timespec::try_from(timeout)?)) {
        Ok(_) if !watched[1].revents().is_empty() => Ok(Event::InputClosed),
        Ok(_) if !watched[0].revents().is_empty() => Ok(Event::Ready),
        Ok(_) | Err(Errno::INTR) => Ok(Event::Tick),
        Err(error) => Err(error.into()),
    }
}

/// Ends a child and its process group. A child that has ended already keeps its own status.
pub(crate) fn kill_and_reap(child: u32) -> Result<Usage> {
    kill(child);
    Ok(raw::reap(child)?)
}

fn kill(number: u32) {
    // Either may be gone already, which is what we want.
    if let Ok(pid) = pid(number) {
        let _ = (process::kill_process_group(pid, Signal::KILL), process::kill_process(pid, Signal::KILL));
    }
}

/// Ends every descendant but `spared`, even those that left their process group or session.
pub(crate) fn kill_descendants(spared: Option<u32>) {
    // Having no child is the usual case, and needs no look through /proc.
    while !matches!(process::wait(WaitOptions::NOHANG), Err(Errno::CHILD)) {
        let descendants = ProcessTree::excluding(spared).descendants();
        if descendants.is_empty() {
            return;
        }
        descendants.into_iter().for_each(kill);
        std::thread::sleep(Duration::from_micros(200));
        while let Ok(Some(_)) = process::wait(WaitOptions::NOHANG) {}
    }
}

pub(crate) fn signal_of(status: ExitStatus) -> i32 {
    status.signal().unwrap_or_default()
}

pub(crate) fn wrote_too_much(status: ExitStatus) -> bool {
    status.signal() == Some(libc::SIGXFSZ)
}
