//! The executors that wait for their program's next case. Each holds processes and descriptors, so few may wait.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::exec::Executor;

type Waiting = VecDeque<(u64, Box<dyn Executor>)>;

static WAITING: Mutex<Waiting> = Mutex::new(VecDeque::new());

/// This many programs can take turns on every thread and stay warm.
pub const PROGRAMS_KEPT_WARM: usize = 8;
/// Each takes two descriptors, and the usual limit is 1,024, or 256 on a Mac.
const MOST_WAITING: usize = if cfg!(target_os = "macos") { 80 } else { 256 };

fn waiting() -> MutexGuard<'static, Waiting> {
    WAITING.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One program's share of the pool.
pub(super) struct IdleExecutors(u64);

impl IdleExecutors {
    pub(super) fn new() -> IdleExecutors {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        IdleExecutors(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    pub(super) fn take(&self) -> Option<Box<dyn Executor>> {
        let mut all = waiting();
        let newest = all.iter().rposition(|(owner, _)| *owner == self.0)?;
        all.remove(newest).map(|(_, executor)| executor)
    }

    /// If there is no room, the one that has waited longest ends.
    pub(super) fn put(&self, executor: Box<dyn Executor>) {
        let (mut all, room) = (waiting(), (PROGRAMS_KEPT_WARM * rayon::current_num_threads()).min(MOST_WAITING));
        all.push_back((self.0, executor));
        let oldest = if all.len() > room { all.pop_front() } else { None };
        // Ending it takes a while, and the other threads need not wait for that.
        drop(all);
        drop(oldest);
    }

    pub(super) fn clear(&self) {
        while self.take().is_some() {}
    }
}

impl Drop for IdleExecutors {
    fn drop(&mut self) {
        self.clear();
    }
}
