//! Holding a running case to its limits.

use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::scratch::Scratch;
use crate::exec::linux::{self, Event, ProcessTree};
use crate::exec::protocol::Reply;
use crate::exec::{End, Limits};
use crate::interrupt::Interrupted;

const TICK: Duration = Duration::from_millis(10);
/// Time asleep may exceed the time limit by this much. Time spent waiting for a core counts as neither.
const IDLE_GRACE: Duration = Duration::from_secs(1);
/// The last resort, for a program that is stuck in the kernel: this many times the time allowed asleep.
const WALL_FACTOR: u32 = 60;

pub(super) struct Monitor<'a> {
    scratch: &'a Scratch,
    limits: Limits,
    tree: ProcessTree,
    /// CPU time that belongs to earlier cases. A host's is read at the first tick, which most cases never see.
    earlier_cpu: Option<Duration>,
}

impl<'a> Monitor<'a> {
    /// Watches all our descendants but the idle host.
    pub(super) fn plain(scratch: &'a Scratch, limits: Limits, host: Option<u32>) -> Self {
        Monitor { scratch, limits, tree: ProcessTree::excluding(host), earlier_cpu: Some(Duration::ZERO) }
    }

    pub(super) fn warm(scratch: &'a Scratch, limits: Limits) -> Self {
        Monitor { scratch, limits, tree: ProcessTree::excluding(None), earlier_cpu: None }
    }

    /// Waits until `done` can be read, or a limit is broken.
    pub(super) fn until(mut self, done: BorrowedFd) -> Result<Option<End>> {
        let idle_limit = self.limits.time + IDLE_GRACE;
        let (mut idle, mut wall) = (Duration::ZERO, Duration::ZERO);
        loop {
            let before = Instant::now();
            match linux::wait_for(done, TICK)? {
                Event::Ready => return Ok(None),
                Event::InputClosed => bail!(Interrupted),
                Event::Tick => super::send(&Reply::Working)?,
            }
            let sample = self.tree.sample();
            // A longer wait means that we were not running either.
            let waited = before.elapsed().min(3 * TICK);
            wall += waited;
            idle += if sample.is_busy { Duration::ZERO } else { waited };
            let cpu = sample.cpu.saturating_sub(*self.earlier_cpu.get_or_insert(sample.cpu));
            let breaches = [
                (self.scratch.is_flooded()?, End::Output),
                (sample.memory > self.limits.memory, End::Memory),
                (cpu > self.limits.time, End::CpuTime),
                (idle > idle_limit || wall > idle_limit * WALL_FACTOR, End::Idle),
            ];
            if let Some((_, end)) = breaches.into_iter().find(|&(is_breached, _)| is_breached) {
                return Ok(Some(end));
            }
        }
    }
}
