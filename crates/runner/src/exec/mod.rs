//! Running one process under limits. All that depends on the system is here.

mod batch;
mod environment;
mod excerpt;
#[cfg(any(test, feature = "fake"))]
pub mod fake;
mod launch;
#[cfg(target_os = "linux")]
mod linux;
mod meter;
mod scratch;
#[cfg(unix)]
mod supervisor;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::Result;
pub use batch::MOST_IN_A_BATCH;
pub use launch::{Access, Attempt, End, Launch, Limits, Request, Run, Way};
pub(crate) use scratch::LARGEST_FILE;
#[cfg(unix)]
use supervisor::start as start_spawner;
#[cfg(windows)]
use windows::start as start_spawner;
#[cfg(windows)]
pub use windows::{allow_many_open_files, hard_limits, serve_if_helper, thread_time};
#[cfg(unix)]
pub use {
    supervisor::serve_if_helper,
    unix::{allow_many_open_files, hard_limits, thread_time},
};

/// Runs one program's cases, one after another. Dropping it ends every process that it started.
pub trait Executor: Send {
    /// Gives up with [`Interrupted`](pipefuzz_common::interrupt::Interrupted) once `cancel` is set. After an error, drop it.
    fn run(&mut self, request: &Request, cancel: &AtomicBool) -> Result<Attempt>;

    /// The bytes that its host holds between cases.
    fn idle_memory(&self) -> u64 {
        0
    }
}

/// Makes an executor for each thread that runs a program.
pub type StartExecutor = Arc<dyn Fn(&Launch) -> Result<Box<dyn Executor>> + Send + Sync>;

pub fn start(launch: &Launch) -> Result<Box<dyn Executor>> {
    let spawner = start_spawner(launch)?;
    if launch.is_batch {
        return Ok(Box::new(batch::Batched::new(spawner, launch.limits)));
    }
    Ok(spawner)
}

/// Why a program is skipped, given the sign that the sandbox refused it something.
pub fn stopped_by_the_sandbox(sign: &str) -> String {
    format!("the sandbox stopped it ({sign}). If you trust it, check it with --no-sandbox.")
}

/// Fails, and says what is missing, unless this system can keep programs from files and the network.
pub fn ensure_sandbox() -> Result<()> {
    #[cfg(target_os = "linux")]
    return linux::ensure_sandbox();
    #[cfg(not(target_os = "linux"))]
    anyhow::bail!(
        "it needs Linux, and this system is {}",
        std::env::consts::OS
    )
}

/// A thread's stack is as large as the main one by default, and the system refuses to map much more than this.
const LARGEST_STACK: u64 = if cfg!(target_os = "macos") {
    512 << 20
} else {
    1 << 30
};

impl Limits {
    /// The stack that a program should get: twice its memory, so that runaway recursion meets the memory limit first.
    pub fn stack(self) -> u64 {
        self.memory.saturating_mul(2).min(LARGEST_STACK)
    }
}

/// What the system lets any process of ours have, if it sets a bound.
#[derive(Clone, Copy, Default)]
pub struct HardLimits {
    pub stack: Option<u64>,
    pub address_space: Option<u64>,
    pub file_size: Option<u64>,
}

impl HardLimits {
    /// The stack that a program gets, unless it was linked with one of its own.
    pub fn stack_for(self, limits: Limits) -> u64 {
        // Several threads must fit in the address space, each with a stack of this size.
        let bounds = self
            .stack
            .into_iter()
            .chain(self.address_space.map(|space| space / 16));
        bounds.fold(limits.stack(), u64::min)
    }
}

pub fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal)
        .map_or_else(|| format!("signal {signal}"), str::to_owned)
}
