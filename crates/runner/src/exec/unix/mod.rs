//! Limits, waiting and killing, with the calls that every Unix system has.

mod portable;
mod raw;

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions};

pub(super) use self::portable::Portable;
pub(super) use self::raw::spawn_with;
use super::meter::{Reading, Usage};
use super::{End, HardLimits};

/// `ru_maxrss` counts bytes on Apple's systems, and kilobytes elsewhere.
const PEAK_MEMORY_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

pub(super) type Sampler = Box<dyn FnMut() -> Result<Reading>>;

/// How the processes of a case are watched and ended. `root` is the child that we started, and leads a process group.
/// `spared` are hosts that are not part of the case.
pub(super) trait Tracker {
    /// A descriptor that becomes readable when the child ends.
    fn exit_signal(&self, root: u32) -> Result<OwnedFd>;

    fn sampler(&self, root: u32, spared: &[u32]) -> Sampler;

    /// Ends what is left of a case whose root has been reaped.
    fn end_leftovers(&self, _spared: &[u32]) {}

    /// Ends whatever is still alive of all the cases that ran in this scratch folder.
    fn end_all(&self, scratch: &Path);

    /// The first thing of note that the sandbox has refused since the last call.
    fn take_refusal(&self) -> Option<String> {
        None
    }

    /// Adds what this system can do to hold a program before it starts.
    fn prepare(&self, _command: &mut Command, _scratch: &Path, _start: Start) -> Result<()> {
        Ok(())
    }
}

/// What a process is started for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Case,
    /// A case again, with far more room to map memory that it does not touch.
    RoomyCase,
    Host,
}

pub(super) enum Event {
    Ready,
    Tick,
    InputClosed,
}

pub(super) fn usage(status: i32, cpu: Duration, peak_memory: u64) -> Usage {
    let status = ExitStatus::from_raw(status);
    let end = match (status.code(), status.signal().unwrap_or_default()) {
        (Some(code), _) => End::Exit(code),
        (None, libc::SIGXFSZ) => End::Output,
        (None, signal) => End::Signal(signal),
    };
    Usage {
        end,
        cpu,
        memory: peak_memory.saturating_mul(PEAK_MEMORY_UNIT),
    }
}

/// Refuses an id that is no single process of ours. Signalling the group of 1, or the id -1, would reach every process.
pub(super) fn pid(number: u32) -> io::Result<Pid> {
    let single = i32::try_from(number).ok().filter(|&number| number > 1);
    single
        .and_then(Pid::from_raw)
        .ok_or(io::ErrorKind::InvalidInput.into())
}

/// Sets the limits that children inherit.
///
/// Address space is not limited: the JVM and Node.js reserve far more than they use.
pub(super) fn set_inherited_limits(stack: u64, file_size: u64) -> Result<()> {
    raw::stop_ignoring_children();
    let bounded = [
        (Resource::Stack, Some(stack)),
        (Resource::Fsize, Some(file_size)),
        (Resource::Core, Some(0)),
    ];
    let unbounded = [Resource::As, Resource::Data, Resource::Cpu].map(|resource| (resource, None));
    for (resource, wanted) in bounded.into_iter().chain(unbounded) {
        let maximum = process::getrlimit(resource).maximum;
        let current = wanted.into_iter().chain(maximum).min();
        process::setrlimit(resource, Rlimit { current, maximum })
            .context("cannot set a resource limit")?;
    }
    Ok(())
}

pub fn hard_limits() -> HardLimits {
    let hard = |resource| process::getrlimit(resource).maximum;
    HardLimits {
        stack: hard(Resource::Stack),
        address_space: hard(Resource::As),
        file_size: hard(Resource::Fsize),
    }
}

/// Merging keeps a file of each shard open. If the limit cannot be raised, opening one will say so.
pub fn allow_many_open_files() {
    let maximum = process::getrlimit(Resource::Nofile).maximum;
    let _ = process::setrlimit(
        Resource::Nofile,
        Rlimit {
            current: maximum,
            maximum,
        },
    );
}

/// Waits until `descriptor` is readable, our standard input closes, or the time is up.
pub(super) fn wait_for(descriptor: BorrowedFd, timeout: Duration) -> Result<Event> {
    let stdin = io::stdin();
    let mut watched = [descriptor, stdin.as_fd()]
        .map(|descriptor| PollFd::from_borrowed_fd(descriptor, PollFlags::IN));
    match poll(&mut watched, Some(&Timespec::try_from(timeout)?)) {
        Ok(_) if !watched[1].revents().is_empty() => Ok(Event::InputClosed),
        Ok(_) if !watched[0].revents().is_empty() => Ok(Event::Ready),
        Ok(_) | Err(Errno::INTR) => Ok(Event::Tick),
        Err(error) => Err(error.into()),
    }
}

pub(super) fn is_child(number: u32) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    pid(number).is_ok_and(|pid| process::waitid(WaitId::Pid(pid), options).is_ok())
}

/// Ends a child and its process group. A child that has ended already keeps its own status.
pub(super) fn kill_and_reap(child: u32) -> io::Result<Usage> {
    kill(child);
    raw::reap(pid(child)?)
}

/// The only function that sends a signal.
pub(super) fn kill(number: u32) {
    // Either may be gone already, which is what we want.
    if let Ok(pid) = pid(number) {
        let _ = (
            process::kill_process_group(pid, Signal::KILL),
            process::kill_process(pid, Signal::KILL),
        );
    }
}

/// The CPU time that this thread has used.
pub fn thread_time() -> Duration {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.try_into().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_id_that_reaches_init_or_many_processes_can_be_signalled() {
        let is_taken = [0, 1, u32::MAX, 1 << 31, 2].map(|number| super::pid(number).is_ok());
        assert_eq!(is_taken, [false, false, false, false, true]);
    }
}
