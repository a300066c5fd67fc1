//! The `unsafe` for Linux: calls that no safe wrapper offers.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::process::Command;

use landlock::{RulesetCreated, RulesetStatus};
use rustix::process::{self, Resource, Rlimit, Signal};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

/// What a child does to itself before it becomes the program.
pub(super) struct ChildSetup {
    pub(super) limits: Vec<(Resource, Rlimit)>,
    pub(super) adopts_orphans: bool,
    /// With these it also gives up all of root's powers.
    pub(super) rules: Option<RulesetCreated>,
}

pub(super) fn set_up_child(command: &mut Command, mut setup: ChildSetup) {
    let supervisor = process::getpid();
    let set_up = move || {
        for &(resource, limit) in &setup.limits {
            process::setrlimit(resource, limit)?;
        }
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        // The supervisor may have died just before that.
        if process::getppid() != Some(supervisor) {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        if setup.adopts_orphans {
            process::set_child_subreaper(Some(process::getpid()))?;
        }
        if let Some(rules) = setup.rules.take() {
            // Root keeps its user id. No new privileges are allowed, so `exec` gives no power back.
            let none = CapabilitySet::empty();
            set_capabilities(
                None,
                CapabilitySets {
                    effective: none,
                    permitted: none,
                    inheritable: none,
                },
            )?;
            if !rules
                .restrict_self()
                .is_ok_and(|status| status.ruleset == RulesetStatus::FullyEnforced)
            {
                return Err(io::Error::from_raw_os_error(libc::EPERM));
            }
        }
        Ok(())
    };
    // SAFETY: the closure only makes system calls, which are safe between fork and exec. It allocates and locks nothing.
    unsafe { command.pre_exec(set_up) };
}

fn checked(result: libc::c_long) -> io::Result<i32> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result as i32)
    }
}

/// Filters this thread and all that it starts. Returns the descriptor on which the filter asks about calls.
pub(super) fn install_listened_filter(filter: &[libc::sock_filter]) -> io::Result<OwnedFd> {
    let program = libc::sock_fprog {
        len: filter.len() as u16,
        filter: filter.as_ptr().cast_mut(),
    };
    let mode = libc::SECCOMP_SET_MODE_FILTER;
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER;
    // SAFETY: the kernel only reads the program, which outlives the call.
    let listener = checked(unsafe { libc::syscall(libc::SYS_seccomp, mode, flags, &program) })?;
    // SAFETY: the call made this descriptor, and nothing else owns it.
    Ok(unsafe { OwnedFd::from_raw_fd(listener) })
}

/// Waits for a call, and lets it go on unless `refusal` gives an error number for it and the thread that made it.
pub(super) fn answer_call(
    listener: &OwnedFd,
    refusal: impl FnOnce(u32, &libc::seccomp_data) -> Option<i32>,
) -> io::Result<()> {
    // SAFETY: the request is plain integers, and the kernel wants them all zero.
    let mut request: libc::seccomp_notif = unsafe { std::mem::zeroed() };
    checked(
        // SAFETY: this ioctl writes one `seccomp_notif`.
        unsafe {
            libc::ioctl(
                listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_RECV,
                &mut request,
            )
        }
        .into(),
    )?;
    let go_on = (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32);
    let (error, flags) = refusal(request.pid, &request.data).map_or(go_on, |number| (-number, 0));
    let mut response = libc::seccomp_notif_resp {
        id: request.id,
        val: 0,
        error,
        flags,
    };
    // SAFETY: this ioctl reads one `seccomp_notif_resp`.
    checked(
        unsafe {
            libc::ioctl(
                listener.as_raw_fd(),
                libc::SECCOMP_IOCTL_NOTIF_SEND,
                &mut response,
            )
        }
        .into(),
    )
    .map(drop)
}

/// Asks the kernel to switch straight between the caller and the listener, which saves most of the wait.
pub(super) fn wake_on_same_core(listener: &OwnedFd) {
    const SET_FLAGS: libc::Ioctl = 0x4008_2104;
    // SAFETY: this ioctl takes its flags by value.
    unsafe { libc::ioctl(listener.as_raw_fd(), SET_FLAGS, 1 as libc::c_ulong) };
}

/// Keeps the descriptors that our own caller left open from the programs that we start.
pub(super) fn close_inherited_on_exec() -> io::Result<()> {
    // SAFETY: with this flag the call closes nothing in this process.
    checked(unsafe {
        libc::syscall(
            libc::SYS_close_range,
            3,
            u32::MAX,
            libc::CLOSE_RANGE_CLOEXEC,
        )
    })
    .map(drop)
}
