//! The thread that the kernel asks about the calls which a filter cannot judge by itself.

use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::{Barrier, OnceLock};
use std::{io, thread};

use anyhow::{Result, bail, ensure};
use landlock::ABI;
use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};

use super::{process_cap, signals};
use crate::exec::linux::raw;

/// Calls of the x32 interface have this bit, and would otherwise pass every filter under their other numbers.
const X32_CALLS: u32 = 0x4000_0000;

pub(super) fn ensure_available() -> Result<()> {
    const LOST: &str = "so the number of their processes cannot be capped";
    ensure!(Path::new("/proc/thread-self/children").exists(), "this kernel lacks CONFIG_PROC_CHILDREN, {LOST}");
    // A filter cannot be removed, so a thread that ends at once tries it.
    match thread::Builder::new().spawn(|| listen(&[]))?.join() {
        Ok(Ok(_)) => Ok(()),
        Ok(Err(error)) if error.raw_os_error() == Some(libc::EBUSY) => {
            bail!("something else here already listens to seccomp, as WSL2 does with `networkingMode=mirrored`, {LOST}")
        }
        _ => bail!("this kernel lacks seccomp with notifications, {LOST}"),
    }
}

/// Watches all that the calling thread starts from now on.
pub(super) fn start(landlock: ABI) -> Result<()> {
    static LISTENER: OnceLock<OwnedFd> = OnceLock::new();
    static STARTED: Barrier = Barrier::new(2);
    // The thread that answers must be made first, or it would wait for its own answer.
    thread::Builder::new().spawn(|| {
        STARTED.wait();
        answer_for_ever(LISTENER.wait());
    })?;
    STARTED.wait();
    let listener = listen(&[process_cap::CALLS, if landlock < ABI::V6 { signals::CALLS } else { &[] }].concat())?;
    LISTENER.get_or_init(|| listener);
    Ok(())
}

fn listen(calls: &[c_long]) -> io::Result<OwnedFd> {
    let instruction =
        |code: u32, k: u32, skipped_if_false: u8| sock_filter { code: code as u16, jt: 0, jf: skipped_if_false, k };
    let rule = |test: u32, call: u32, action: u32| {
        [instruction(BPF_JMP | test | BPF_K, call, 1), instruction(BPF_RET | BPF_K, action, 0)]
    };
    let unknown = libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32;
    let mut filter = vec![instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0)];
    filter.extend(rule(BPF_JGE, X32_CALLS, unknown));
    // A filter cannot read the flags of `clone3`. Libraries go back to `clone` without it.
    filter.extend(rule(BPF_JEQ, libc::SYS_clone3 as u32, unknown));
    filter.extend(calls.iter().flat_map(|&call| rule(BPF_JEQ, call as u32, libc::SECCOMP_RET_USER_NOTIF)));
    filter.push(instruction(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW, 0));
    rustix::thread::set_no_new_privs(true)?;
    raw::install_listened_filter(&filter)
}

/// Nothing here may allocate: our own `fork` holds the allocator's locks while it waits for the answer.
fn answer_for_ever(listener: &OwnedFd) {
    raw::wake_on_same_core(listener);
    let mut counts = process_cap::Counts::default();
    let mut refusal = |caller: u32, call: &libc::seccomp_data| match signals::CALLS.contains(&call.nr.into()) {
        true => signals::refusal(caller, call),
        false => counts.refusal(call),
    };
    // The caller may be killed while it waits, and a signal may interrupt us.
    let can_go_on = |error: io::Error| matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINTR));
    while raw::answer_call(listener, &mut refusal).err().is_none_or(can_go_on) {}
}
