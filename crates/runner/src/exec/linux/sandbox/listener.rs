//! The thread that the kernel asks about the calls which a filter cannot judge by itself.

use std::os::fd::OwnedFd;
use std::sync::{Arc, Barrier, OnceLock};
use std::{io, thread};

use anyhow::Result;
use landlock::ABI;
use libc::{BPF_JEQ, c_long, sock_filter};

use super::refusals::{self, Refusals};
use super::{calls, process_cap, signals};
use crate::exec::linux::raw;

/// Watches all that the calling thread starts from now on, and says whether it can.
///
/// It cannot where something else listens already, as on WSL2 with mirrored networking. The other guards hold without it.
pub(super) fn start(landlock: ABI, refusals: Option<Arc<Refusals>>) -> Result<bool> {
    static LISTENER: OnceLock<Option<OwnedFd>> = OnceLock::new();
    static STARTED: Barrier = Barrier::new(2);
    let mut watched = process_cap::CALLS.to_vec();
    if landlock < ABI::V6 {
        watched.extend(signals::CALLS);
    }
    if refusals.is_some() {
        watched.extend(refusals::calls());
    }
    // The thread that answers must be made first, or it would wait for its own answer.
    thread::Builder::new().spawn(move || {
        STARTED.wait();
        if let Some(listener) = LISTENER.wait() {
            answer_for_ever(listener, refusals.as_deref());
        }
    })?;
    STARTED.wait();
    let listener = listen(&watched).ok();
    Ok(LISTENER.get_or_init(|| listener).is_some())
}

fn listen(watched: &[c_long]) -> io::Result<OwnedFd> {
    let mut rules = Vec::new();
    for &call in watched {
        rules.push((BPF_JEQ, call as u32, libc::SECCOMP_RET_USER_NOTIF));
    }
    let mut filter = Vec::new();
    for step in calls::by_number(&rules) {
        filter.push(sock_filter {
            code: step.code,
            jt: step.jt,
            jf: step.jf,
            k: step.k,
        });
    }
    rustix::thread::set_no_new_privs(true)?;
    raw::install_listened_filter(&filter)
}

/// Our own `fork` holds the allocator's locks while it waits for the answer. So only `refusals` may allocate, since it is
/// asked only while one program runs and we start no other.
fn answer_for_ever(listener: &OwnedFd, refusals: Option<&Refusals>) {
    raw::wake_on_same_core(listener);
    let mut counts = process_cap::Counts::default();
    let mut refusal = |caller: u32, call: &libc::seccomp_data| {
        let number = c_long::from(call.nr);
        if signals::CALLS.contains(&number) {
            return signals::refusal(caller, call);
        }
        if !process_cap::CALLS.contains(&number) {
            return refusals?.watch(caller, call);
        }
        let refusal = counts.refusal(call)?;
        if let Some(refusals) = refusals {
            refusals.note("it starts more processes or threads than the sandbox allows".into());
        }
        Some(refusal)
    };
    // The caller may be killed while it waits, and a signal may interrupt us.
    let can_go_on =
        |error: io::Error| matches!(error.raw_os_error(), Some(libc::ENOENT | libc::EINTR));
    while raw::answer_call(listener, &mut refusal)
        .err()
        .is_none_or(can_go_on)
    {}
}
