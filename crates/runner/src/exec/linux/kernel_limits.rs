//! What the kernel holds a program to when its supervisor cannot, because that is stopped, starved or dead.

use std::io;
use std::process::Command;

use rustix::process::{self, Resource, Rlimit, Signal};

use crate::exec::Launch;
use crate::exec::unix::{self, Start};

/// The kernel counts what is mapped for writing, touched or not. So there must be room for a runtime's reserves, and for
/// the stacks of some threads.
const SPARE_MEMORY: u64 = 1 << 30;
const SPARE_STACKS: u64 = 8;
const ROOMY_FACTOR: u64 = 16;
const SPARE_SECONDS: u64 = 5;
/// A host adds up the time of many cases.
const HOST_SECONDS: u64 = 600;

pub(super) fn apply(command: &mut Command, launch: &Launch, start: Start) {
    let limits = launch.limits;
    let memory = 2 * limits.memory + SPARE_MEMORY + SPARE_STACKS * limits.stack();
    let memory = if start == Start::RoomyCase { ROOMY_FACTOR * memory } else { memory };
    let seconds = 2 * limits.time.as_secs() + if start == Start::Host { HOST_SECONDS } else { SPARE_SECONDS };
    let bounded = |resource: Resource, most: u64| {
        let most = Some(process::getrlimit(resource).maximum.map_or(most, |hard| hard.min(most)));
        (resource, Rlimit { current: most, maximum: most })
    };
    let bounds =
        [Some(bounded(Resource::Cpu, seconds)), (!launch.maps_all_memory).then(|| bounded(Resource::Data, memory))];
    let supervisor = process::getpid();
    unix::before_exec(command, move || {
        for &(resource, limit) in bounds.iter().flatten() {
            process::setrlimit(resource, limit)?;
        }
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        // The supervisor may have died just before that.
        if process::getppid() == Some(supervisor) { Ok(()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
    });
}

/// If the machine does run out of memory, the kernel then ends a program's processes before anyone else's.
pub(super) fn volunteer_for_the_oom_killer() {
    drop(std::fs::write("/proc/self/oom_score_adj", "1000"));
}
