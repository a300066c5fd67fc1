//! A cap on processes and threads. The kernel asks us about each new one, since `RLIMIT_NPROC` does not bind root.

use std::mem::MaybeUninit;

use libc::c_long;
use rustix::fs::RawDir;

use super::proc_files::{number, open, read};

const MOST_PROCESSES: usize = 24;
const MOST_THREADS: usize = 512;
#[cfg(target_arch = "x86_64")]
pub(super) const CALLS: &[c_long] = &[libc::SYS_clone, libc::SYS_fork, libc::SYS_vfork];
#[cfg(not(target_arch = "x86_64"))]
pub(super) const CALLS: &[c_long] = &[libc::SYS_clone];

/// The processes and the threads. These only grow, and are counted afresh when one reaches its cap.
#[derive(Default)]
pub(super) struct Counts([usize; 2]);

impl Counts {
    pub(super) fn refusal(&mut self, call: &libc::seccomp_data) -> Option<i32> {
        let is_thread = c_long::from(call.nr) == libc::SYS_clone
            && call.args[0] & libc::CLONE_THREAD as u64 != 0;
        let (kind, most) = if is_thread {
            (1, MOST_THREADS)
        } else {
            (0, MOST_PROCESSES)
        };
        if self.0[kind] >= most {
            self.0 = [0, 0];
            count_below(std::process::id(), &mut self.0);
        }
        self.0[kind] += 1;
        (self.0[kind] > most).then_some(libc::EAGAIN)
    }
}

/// Adds the processes below one, and the threads of them all.
fn count_below(process: u32, counts: &mut [usize; 2]) {
    let Some(tasks) = open(format_args!("/proc/{process}/task")) else {
        return;
    };
    let mut entries = [MaybeUninit::uninit(); 1024];
    let mut children = [0; 1024];
    let mut tasks = RawDir::new(tasks, &mut entries);
    while let Some(Ok(task)) = tasks.next() {
        let Some(thread) = number(task.file_name().to_bytes()) else {
            continue;
        };
        counts[1] += 1;
        let list = read(
            format_args!("/proc/{process}/task/{thread}/children"),
            &mut children,
        );
        for child in list.split(u8::is_ascii_whitespace).filter_map(number) {
            counts[0] += 1;
            count_below(child, counts);
        }
    }
}
