//! The executors that wait for their program's next case. Each holds processes, descriptors and memory, so few may wait.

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

const MEMORY_PER_THREAD: u64 = 512 << 20;
const MOST_MEMORY: u64 = 8 << 30;

/// How many of the oldest must end, given the memory of each. The newest always stays.
fn too_many(sizes: &[u64], threads: usize) -> usize {
    let room = (PROGRAMS_KEPT_WARM * threads).min(MOST_WAITING);
    let budget = (MEMORY_PER_THREAD * threads as u64).min(MOST_MEMORY);
    let mut held = 0;
    let fitting = sizes.iter().rev().take(room).take_while(|&&size| {
        held += size;
        held <= budget
    });
    sizes.len() - fitting.count().max(1)
}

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

    /// If there is no room, those that have waited longest end.
    pub(super) fn put(&self, executor: Box<dyn Executor>) {
        let mut all = waiting();
        let threads = rayon::current_num_threads();
        all.push_back((self.0, executor));
        let sizes: Vec<u64> = all
            .iter()
            .map(|(_, executor)| executor.idle_memory())
            .collect();
        let oldest: Vec<_> = all.drain(..too_many(&sizes, threads)).collect();
        // Ending them takes a while, and the other threads need not wait for that.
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

#[cfg(test)]
mod tests {
    use super::too_many;

    #[test]
    fn idle_hosts_share_a_count_and_a_memory_budget() {
        assert_eq!(
            [too_many(&[1 << 20; 8], 1), too_many(&[1 << 20; 10], 1)],
            [0, 2]
        );
        assert_eq!(
            [too_many(&[200 << 20; 5], 1), too_many(&[200 << 20; 5], 2)],
            [3, 0]
        );
        assert_eq!(too_many(&[1, 4 << 30], 1), 1);
    }
}
