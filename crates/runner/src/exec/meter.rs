//! Holding a running case to its limits, from samples of what it uses.

use std::time::{Duration, Instant};

use super::{End, Limits};

/// A sample reads a file for each process, so a shorter tick would take a good part of a core.
pub(super) const TICK: Duration = Duration::from_millis(30);
/// Time asleep may exceed the time limit by this much. Time spent waiting for a core counts as neither.
const IDLE_GRACE: Duration = Duration::from_secs(1);
/// The last resort, for a program that is stuck in the kernel: this many times the time allowed asleep.
const WALL_FACTOR: u32 = 60;

/// What all the processes of a case use together.
#[derive(Clone, Copy, Default)]
pub(super) struct Reading {
    pub(super) cpu: Duration,
    pub(super) memory: u64,
    /// Whether any thread is running, or waiting for a core or the disk.
    pub(super) is_busy: bool,
}

/// How a process ended, and what it used.
pub(super) struct Usage {
    pub(super) end: End,
    pub(super) cpu: Duration,
    /// Peak resident bytes.
    pub(super) memory: u64,
}

pub(super) struct Meter {
    limits: Limits,
    idle: Duration,
    wall: Duration,
    last_tick: Instant,
    /// CPU time that belongs to earlier cases. A host's is read at the first tick, which most cases never see.
    earlier_cpu: Option<Duration>,
}

impl Meter {
    pub(super) fn new(limits: Limits, is_warm: bool) -> Meter {
        let earlier_cpu = (!is_warm).then_some(Duration::ZERO);
        Meter {
            limits,
            idle: Duration::ZERO,
            wall: Duration::ZERO,
            last_tick: Instant::now(),
            earlier_cpu,
        }
    }

    /// How long to wait for the next sample. Under a very short limit, whole ticks would be most of what a loop costs.
    #[cfg(unix)]
    pub(super) fn interval(&self) -> Duration {
        (self.limits.time / 2).clamp(TICK / 3, TICK)
    }

    /// The limit that is broken by now, if one is.
    pub(super) fn tick(&mut self, sample: Reading, is_flooded: bool) -> Option<End> {
        // A longer wait means that we were not running either.
        let waited = std::mem::replace(&mut self.last_tick, Instant::now())
            .elapsed()
            .min(3 * TICK);
        self.wall += waited;
        self.idle += if sample.is_busy {
            Duration::ZERO
        } else {
            waited
        };
        let cpu = sample
            .cpu
            .saturating_sub(*self.earlier_cpu.get_or_insert(sample.cpu));
        let idle_limit = self.limits.time + IDLE_GRACE;
        let breaches = [
            (is_flooded, End::Output),
            (sample.memory > self.limits.memory, End::Memory),
            (cpu > self.limits.time, End::CpuTime),
            (
                self.idle > idle_limit || self.wall > idle_limit * WALL_FACTOR,
                End::Idle,
            ),
        ];
        breaches
            .into_iter()
            .find_map(|(is_breached, end)| is_breached.then_some(end))
    }
}

/// Where the state of each thread cannot be read, a program counts as busy while its CPU time keeps growing.
#[derive(Default)]
pub(super) struct Activity {
    cpu: Duration,
    grew_at: Option<Instant>,
}

impl Activity {
    /// `ps` may count in whole seconds.
    const WINDOW: Duration = Duration::from_secs(2);

    pub(super) fn is_recent(&mut self, cpu: Duration) -> bool {
        if std::mem::replace(&mut self.cpu, cpu) < cpu {
            self.grew_at = Some(Instant::now());
        }
        self.grew_at
            .is_some_and(|time| time.elapsed() < Activity::WINDOW)
    }
}
