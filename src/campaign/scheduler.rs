//! Doing numbered work on all threads, and taking the results in order.
//!
//! What has been taken is always an unbroken run from the first slot. That is why results do not depend on the number
//! of threads, and why one number records the progress of a run.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_common::interrupt;
use pipefuzz_runner::exec::MOST_IN_A_BATCH;

/// Long enough that the lock is rarely met, short enough that a stop is prompt.
const BATCH_TIME: Duration = Duration::from_millis(2);
/// A program's cases go to another process, and each trip there takes as long as many cases.
const PROGRAM_BATCH_TIME: Duration = Duration::from_millis(16);
const LARGEST_BATCH: u64 = 512;
/// A batch program is started for each batch, and a JVM takes a tenth of a second for that.
const TIME_PER_START: Duration = Duration::from_millis(400);
/// Each program is started anew for a stretch, so stretches are long. Progress is saved only between them.
const STRETCH_TIME: Duration = Duration::from_secs(20);
const FIRST_STRETCH: u64 = 64;
const LONGEST_STRETCH: u64 = 4096;

/// What kind of work the batches are, which decides how large they grow.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pace {
    Solvers,
    Programs,
    /// Some of the programs are started once for each batch.
    Starts,
    /// One worker takes a long stretch at a time, and spreads it over the threads by itself.
    Stretches,
}

/// How far a worker came with its slots.
pub(crate) enum Filled {
    All,
    /// It did those before this one, at least one, and then had taken too long.
    UpTo(u64),
    /// There is no more work, so it may have done fewer.
    RanOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Finished,
    OutOfTime,
    /// The taker asked for it.
    Stopped,
}

pub(crate) struct Scheduler<'a> {
    pub(crate) slots: Range<u64>,
    pub(crate) deadline: Option<Instant>,
    pub(crate) pace: Pace,
    /// Set once no result is wanted any more, so that slow work can be dropped.
    pub(crate) cancel: &'a AtomicBool,
}

struct Done<B> {
    end: u64,
    batch: B,
    filled: Result<Filled>,
}

struct Queue<B, T> {
    handed_out: u64,
    taken: u64,
    waiting: BTreeMap<u64, Done<B>>,
    spare: Vec<B>,
    take: T,
    ending: Option<Result<Ending>>,
}

impl Scheduler<'_> {
    /// Each thread makes a worker, which fills a batch from some slots.
    /// Batches are reused, so the worker clears it first.
    pub(crate) fn run<B, W, T>(&self, new_worker: impl Fn() -> W + Sync, take: T) -> Result<Ending>
    where
        B: Default + Send,
        W: FnMut(Range<u64>, &mut B) -> Result<Filled>,
        T: FnMut(&B) -> Result<ControlFlow<()>> + Send,
    {
        let start = self.slots.start;
        let waiting = BTreeMap::new();
        let spare = Vec::new();
        let queue = Mutex::new(Queue {
            handed_out: start,
            taken: start,
            waiting,
            spare,
            take,
            ending: None,
        });
        let room = Condvar::new();
        if self.pace == Pace::Stretches || self.slots.end.saturating_sub(start) <= 1 {
            self.work(&queue, &room, 1, new_worker());
        } else {
            let window =
                rayon::current_num_threads() * if self.pace == Pace::Programs { 64 } else { 4 };
            rayon::broadcast(|_| self.work(&queue, &room, window, new_worker()));
        }
        let queue = queue.into_inner().unwrap_or_else(PoisonError::into_inner);
        match queue.ending {
            Some(ending) => ending,
            None if queue.taken >= self.slots.end => Ok(Ending::Finished),
            None => interrupt::check().map(|()| Ending::OutOfTime),
        }
    }

    fn work<B, W, T>(
        &self,
        queue: &Mutex<Queue<B, T>>,
        room: &Condvar,
        window: usize,
        mut worker: W,
    ) where
        B: Default,
        W: FnMut(Range<u64>, &mut B) -> Result<Filled>,
        T: FnMut(&B) -> Result<ControlFlow<()>>,
    {
        let _unblock_others = CancelOnPanic(self.cancel);
        let lock =
            || -> MutexGuard<Queue<B, T>> { queue.lock().unwrap_or_else(PoisonError::into_inner) };
        let workers = if self.pace == Pace::Stretches {
            1
        } else {
            rayon::current_num_threads() as u64
        };
        let mut size = self.smallest_batch();
        // What a worker leaves undone stays with its thread.
        let mut own = 0..0;
        let mut state = lock();
        while (!own.is_empty() || state.handed_out < self.slots.end) && !self.should_stop() {
            if own.is_empty() && state.waiting.len() >= window {
                state = room
                    .wait_timeout(state, Duration::from_millis(50))
                    .unwrap_or_else(PoisonError::into_inner)
                    .0;
                continue;
            }
            if own.is_empty() {
                // Towards the end the batches shrink, so that all threads finish together.
                let share = (self.slots.end - state.handed_out).div_ceil(workers);
                own = state.handed_out..state.handed_out + size.min(share);
                state.handed_out = own.end;
            }
            let slots = own.start..own.end.min(own.start.saturating_add(size));
            let mut batch = state.spare.pop().unwrap_or_default();
            drop(state);

            let began = Instant::now();
            let filled = worker(slots.clone(), &mut batch);
            own.start = if let Ok(Filled::UpTo(end)) = filled {
                end
            } else {
                slots.end
            };
            let done = own.start - slots.start;
            size = self.next_size(size, done, began.elapsed());

            state = lock();
            let was_full = state.waiting.len() >= window;
            state.waiting.insert(
                slots.start,
                Done {
                    end: own.start,
                    batch,
                    filled,
                },
            );
            state.take_what_is_ready();
            if state.ending.is_some() {
                self.cancel.store(true, Ordering::Relaxed);
            }
            if was_full {
                room.notify_all();
            }
        }
    }

    fn smallest_batch(&self) -> u64 {
        if self.pace == Pace::Starts || (self.pace == Pace::Stretches && self.deadline.is_none()) {
            FIRST_STRETCH
        } else {
            1
        }
    }

    /// The size of a worker's next batch, after it did `done` slots of a batch of `size` in this time.
    fn next_size(&self, size: u64, done: u64, took: Duration) -> u64 {
        if self.pace == Pace::Stretches {
            let left = self.deadline.map_or(Duration::MAX, |end| {
                end.saturating_duration_since(Instant::now())
            });
            let affordable = STRETCH_TIME.min(left).div_duration_f64(took) * done as f64;
            return (affordable as u64)
                .min(8 * size)
                .clamp(self.smallest_batch(), LONGEST_STRETCH);
        }
        if self.pace == Pace::Starts {
            let size = if took < TIME_PER_START {
                done * 4
            } else {
                done * 3 / 4
            };
            return size.clamp(FIRST_STRETCH, MOST_IN_A_BATCH as u64);
        }
        let batch_time = if self.pace == Pace::Programs {
            PROGRAM_BATCH_TIME
        } else {
            BATCH_TIME
        };
        let size = if took < batch_time {
            size * 2
        } else {
            done * 3 / 4
        };
        size.clamp(1, LARGEST_BATCH)
    }

    fn should_stop(&self) -> bool {
        let out_of_time = self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline);
        out_of_time || self.cancel.load(Ordering::Relaxed) || interrupt::requested()
    }
}

impl<B, T: FnMut(&B) -> Result<ControlFlow<()>>> Queue<B, T> {
    fn take_what_is_ready(&mut self) {
        while self.ending.is_none()
            && let Some(Done { end, batch, filled }) = self.waiting.remove(&self.taken)
        {
            self.ending = match filled.and_then(|filled| Ok((filled, (self.take)(&batch)?))) {
                Ok((_, ControlFlow::Break(()))) => Some(Ok(Ending::Stopped)),
                Ok((Filled::RanOut, _)) => Some(Ok(Ending::Finished)),
                Ok(_) => None,
                Err(error) => Some(Err(error)),
            };
            self.taken = end;
            self.spare.push(batch);
        }
    }
}

/// The other threads would wait for ever for the batch of a thread that panicked.
struct CancelOnPanic<'a>(&'a AtomicBool);

impl Drop for CancelOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use anyhow::bail;

    use super::*;

    /// Work that runs out at slot `supply`, and a taker that stops once it has seen slot `enough`.
    fn taken(slots: Range<u64>, one_by_one: bool, supply: u64, enough: u64) -> (Vec<u64>, Ending) {
        let scheduler = Scheduler {
            slots,
            deadline: None,
            pace: Pace::Solvers,
            cancel: &AtomicBool::new(false),
        };
        let worker = |slots: Range<u64>, batch: &mut Vec<u64>| {
            assert!(slots.end - slots.start <= LARGEST_BATCH);
            let end = if one_by_one {
                slots.start + 1
            } else {
                slots.end
            };
            *batch = (slots.start..end.min(supply)).collect();
            Ok(if end <= supply {
                Filled::UpTo(end)
            } else {
                Filled::RanOut
            })
        };
        let mut all = Vec::new();
        let ending = scheduler.run(
            || worker,
            |batch| {
                all.extend(batch);
                Ok(if batch.contains(&enough) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                })
            },
        );
        (all, ending.unwrap())
    }

    #[test]
    fn each_slot_is_taken_once_and_in_order() {
        for (slots, one_by_one) in [
            (3..3, false),
            (3..4, false),
            (3..20_000, false),
            (3..2000, true),
        ] {
            assert_eq!(
                taken(slots.clone(), one_by_one, u64::MAX, u64::MAX),
                (slots.collect(), Ending::Finished)
            );
        }
    }

    #[test]
    fn it_ends_when_the_work_runs_out_or_the_taker_has_enough() {
        assert_eq!(
            taken(0..u64::MAX, false, 5000, u64::MAX),
            ((0..5000).collect(), Ending::Finished)
        );
        assert_eq!(
            taken(0..u64::MAX, true, u64::MAX, 70),
            ((0..=70).collect(), Ending::Stopped)
        );
    }

    #[test]
    fn every_thread_gets_a_worker_unless_there_is_one_slot() {
        let workers = |slots| {
            let made = Mutex::new(0);
            let scheduler = Scheduler {
                slots,
                deadline: None,
                pace: Pace::Programs,
                cancel: &AtomicBool::new(false),
            };
            let new_worker = || {
                *made.lock().unwrap() += 1;
                |_, _: &mut ()| Ok(Filled::All)
            };
            scheduler
                .run(new_worker, |_| Ok(ControlFlow::Continue(())))
                .unwrap();
            made.into_inner().unwrap()
        };
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(3)
            .build()
            .unwrap();
        assert_eq!(pool.install(|| [workers(0..1), workers(0..2)]), [1, 3]);
    }

    #[test]
    fn a_past_deadline_starts_nothing_and_an_error_comes_back() {
        let run = |deadline| {
            let scheduler = Scheduler {
                slots: 0..9,
                deadline,
                pace: Pace::Programs,
                cancel: &AtomicBool::new(false),
            };
            scheduler.run(
                || |_, _: &mut ()| bail!("broken"),
                |_| Ok(ControlFlow::Continue(())),
            )
        };
        assert_eq!(run(Some(Instant::now())).unwrap(), Ending::OutOfTime);
        assert_eq!(run(None).unwrap_err().to_string(), "broken");
    }

    #[test]
    fn a_panic_in_one_worker_frees_the_others() {
        let scheduler = Scheduler {
            slots: 0..u64::MAX,
            deadline: None,
            pace: Pace::Programs,
            cancel: &AtomicBool::new(false),
        };
        let worker = |slots: Range<u64>, _: &mut ()| {
            if slots.contains(&5) {
                panic!("on purpose")
            } else {
                Ok(Filled::All)
            }
        };
        assert!(std::panic::catch_unwind(|| scheduler.run(|| worker, |_| Ok(ControlFlow::Continue(())))).is_err());
    }
}
