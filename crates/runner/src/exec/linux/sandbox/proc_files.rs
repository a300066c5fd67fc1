//! Reading /proc without allocating.

use std::ffi::CStr;
use std::fmt;
use std::io::Write;
use std::os::fd::OwnedFd;

use rustix::fs::{Mode, OFlags};

pub(super) fn number(digits: &[u8]) -> Option<u32> {
    str::from_utf8(digits).ok()?.parse().ok()
}

pub(super) fn open(path: fmt::Arguments) -> Option<OwnedFd> {
    let mut bytes = [0; 64];
    bytes.as_mut_slice().write_fmt(path).ok()?;
    rustix::fs::open(
        CStr::from_bytes_until_nul(&bytes).ok()?,
        OFlags::RDONLY | OFlags::CLOEXEC,
        Mode::empty(),
    )
    .ok()
}

/// The start of a file, or nothing if it cannot be read.
pub(super) fn read<'a>(path: fmt::Arguments, room: &'a mut [u8]) -> &'a [u8] {
    let length = open(path)
        .and_then(|file| rustix::io::read(file, &mut *room).ok())
        .unwrap_or(0);
    &room[..length]
}
