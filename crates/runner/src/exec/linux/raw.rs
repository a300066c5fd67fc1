//! The `unsafe` for Linux: calls that no safe wrapper offers.
#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};

fn checked(result: libc::c_long) -> io::Result<i32> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result as i32) }
}

/// Filters this thread and all that it starts. Returns the descriptor on which the filter asks about calls.
pub(super) fn install_listened_filter(filter: &[libc::sock_filter]) -> io::Result<OwnedFd> {
    let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_ptr().cast_mut() };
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
    // SAFETY: this ioctl writes one `seccomp_notif`.
    checked(unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) }.into())?;
    let go_on = (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32);
    let (error, flags) = refusal(request.pid, &request.data).map_or(go_on, |number| (-number, 0));
    let mut response = libc::seccomp_notif_resp { id: request.id, val: 0, error, flags };
    // SAFETY: this ioctl reads one `seccomp_notif_resp`.
    checked(unsafe { libc::ioctl(listener.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) }.into())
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
    checked(unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) }).map(drop)
}
