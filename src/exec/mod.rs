//! Running one process under limits. All that depends on the system is here, and it needs Linux 5.3 or later.

mod excerpt;
#[cfg(test)]
pub(crate) mod fake;
mod launch;
#[cfg(target_os = "linux")]
mod linux;
mod protocol;
mod supervised;
#[cfg(target_os = "linux")]
mod supervisor;

use std::sync::atomic::AtomicBool;

use anyhow::Result;
pub(crate) use launch::{Attempt, End, Launch, Limits, Request, Run};
pub(crate) use protocol::SUPERVISOR_COMMAND;
#[cfg(target_os = "linux")]
pub(crate) use supervisor::serve as serve_as_supervisor;

/// Runs one program's cases, one at a time. Dropping it ends every process that it started.
pub(crate) trait Executor: Send {
    /// Gives up with [`Interrupted`](crate::interrupt::Interrupted) once `cancel` is set. After an error, drop it.
    fn run(&mut self, request: &Request, cancel: &AtomicBool) -> Result<Attempt>;
}

/// Makes an executor for each thread that runs a program.
pub(crate) type StartExecutor = Box<dyn Fn(&Launch) -> Result<Box<dyn Executor>> + Send + Sync>;

/// The executor for this system.
pub(crate) fn start(launch: &Launch) -> Result<Box<dyn Executor>> {
    anyhow::ensure!(cfg!(target_os = "linux"), "running programs needs Linux; on Windows, use WSL");
    Ok(Box::new(supervised::Supervised::start(launch)?))
}

/// A thread's stack is as large as the main one by default, and the system refuses to map much more than this.
const LARGEST_STACK: u64 = 1 << 30;

/// What the system lets any process of ours have, if it sets a bound.
#[derive(Clone, Copy, Default)]
pub(crate) struct HardLimits {
    pub(crate) stack: Option<u64>,
    pub(crate) address_space: Option<u64>,
}

impl HardLimits {
    pub(crate) fn get() -> HardLimits {
        #[cfg(target_os = "linux")]
        return linux::hard_limits();
        #[cfg(not(target_os = "linux"))]
        HardLimits::default()
    }

    /// The stack that a program gets: twice its memory, so that runaway recursion meets the memory limit first.
    pub(crate) fn stack_for(self, limits: Limits) -> u64 {
        // Several threads must fit in the address space, each with a stack of this size.
        let bounds = self.stack.into_iter().chain(self.address_space.map(|space| space / 16));
        bounds.fold(limits.memory.saturating_mul(2).min(LARGEST_STACK), u64::min)
    }
}

pub(crate) fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or_else(|| format!("signal {signal}"), str::to_owned)
}

/// Merging keeps a file of each shard open. If the limit cannot be raised, opening one will say so.
pub(crate) fn allow_many_open_files() {
    #[cfg(target_os = "linux")]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        let _ = setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum });
    }
}
