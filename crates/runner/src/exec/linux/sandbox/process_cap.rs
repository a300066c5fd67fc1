//! A cap on processes and threads. The kernel asks us about each new one, since `RLIMIT_NPROC` does not bind root.

use std::ffi::CStr;
use std::io::Write;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::{Barrier, OnceLock};
use std::{fmt, fs, thread};

use anyhow::{Result, ensure};
use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long, sock_filter};
use rustix::fs::{Mode, OFlags, RawDir};

use crate::exec::linux::raw;

const MOST_PROCESSES: usize = 24;
const MOST_THREADS: usize = 512;
/// Calls of the x32 interface have this bit, and would otherwise pass every filter under their other numbers.
const X32_CALLS: u32 = 0x4000_0000;
#[cfg(target_arch = "x86_64")]
const FORKS: &[c_long] = &[libc::SYS_clone, libc::SYS_fork, libc::SYS_vfork];
#[cfg(not(target_arch = "x86_64"))]
const FORKS: &[c_long] = &[libc::SYS_clone];

pub(super) fn ensure_available() -> Result<()> {
    let actions = fs::read_to_string("/proc/sys/kernel/seccomp/actions_avail").unwrap_or_default();
    ensure!(actions.contains("user_notif"), "this kernel lacks seccomp with notifications");
    ensure!(Path::new("/proc/thread-self/children").exists(), "this kernel lacks CONFIG_PROC_CHILDREN");
    Ok(())
}

/// Caps all that the calling thread starts from now on.
pub(super) fn start() -> Result<()> {
    static LISTENER: OnceLock<OwnedFd> = OnceLock::new();
    static STARTED: Barrier = Barrier::new(2);
    // The thread that answers must be made first, or it would wait for its own answer.
    thread::Builder::new().spawn(|| {
        STARTED.wait();
        answer_for_ever(LISTENER.wait());
    })?;
    STARTED.wait();
    rustix::thread::set_no_new_privs(true)?;
    let listener = raw::install_listened_filter(&filter())?;
    LISTENER.get_or_init(|| listener);
    Ok(())
}

fn filter() -> Vec<sock_filter> {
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
    filter.extend(FORKS.iter().flat_map(|&call| rule(BPF_JEQ, call as u32, libc::SECCOMP_RET_USER_NOTIF)));
    filter.push(instruction(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW, 0));
    filter
}

/// Nothing here may allocate: our own `fork` holds the allocator's locks while it waits for the answer.
fn answer_for_ever(listener: &OwnedFd) {
    raw::wake_on_same_core(listener);
    // These only grow, and are counted afresh when one reaches its cap.
    let mut counts = [0, 0];
    let mut refusal = |call: &libc::seccomp_data| {
        let is_thread = c_long::from(call.nr) == libc::SYS_clone && call.args[0] & libc::CLONE_THREAD as u64 != 0;
        let (kind, most) = if is_thread { (1, MOST_THREADS) } else { (0, MOST_PROCESSES) };
        if counts[kind] >= most {
            counts = [0, 0];
            count_below(std::process::id(), &mut counts);
        }
        counts[kind] += 1;
        (counts[kind] > most).then_some(libc::EAGAIN)
    };
    // The caller may be killed while it waits, and a signal may interrupt us.
    let can_go_on = |error: std::io::Error| matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINTR));
    while raw::answer_call(listener, &mut refusal).err().is_none_or(can_go_on) {}
}

/// Adds the processes below one, and the threads of them all.
fn count_below(process: u32, counts: &mut [usize; 2]) {
    let Some(tasks) = open(format_args!("/proc/{process}/task")) else { return };
    let (mut entries, mut children) = ([MaybeUninit::uninit(); 1024], [0; 1024]);
    let mut tasks = RawDir::new(tasks, &mut entries);
    while let Some(Ok(task)) = tasks.next() {
        let Some(thread) = number(task.file_name().to_bytes()) else { continue };
        counts[1] += 1;
        let list = open(format_args!("/proc/{process}/task/{thread}/children"));
        let length = list.and_then(|list| rustix::io::read(list, &mut children).ok()).unwrap_or(0);
        for child in children[..length].split(u8::is_ascii_whitespace).filter_map(number) {
            counts[0] += 1;
            count_below(child, counts);
        }
    }
}

fn number(digits: &[u8]) -> Option<u32> {
    str::from_utf8(digits).ok()?.parse().ok()
}

fn open(path: fmt::Arguments) -> Option<OwnedFd> {
    let mut bytes = [0; 64];
    bytes.as_mut_slice().write_fmt(path).ok()?;
    rustix::fs::open(CStr::from_bytes_until_nul(&bytes).ok()?, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty()).ok()
}
