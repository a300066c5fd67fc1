//! What the kernel holds a program to when its supervisor cannot, because that is stopped, starved or dead.

use rustix::process::{self, Resource, Rlimit};

use crate::exec::Launch;
use crate::exec::unix::Start;

/// The kernel counts what is mapped for writing, touched or not. So there must be room for a runtime's reserves, and for
/// the stacks of some threads.
const SPARE_MEMORY: u64 = 1 << 30;
const SPARE_STACKS: u64 = 8;
const ROOMY_FACTOR: u64 = 16;
const SPARE_SECONDS: u64 = 5;
/// A host adds up the time of many cases.
const HOST_SECONDS: u64 = 600;

pub(super) fn of(launch: &Launch, start: Start) -> Vec<(Resource, Rlimit)> {
    let limits = launch.limits;
    let memory = 2 * limits.memory + SPARE_MEMORY + SPARE_STACKS * limits.stack();
    let memory = if start == Start::RoomyCase {
        ROOMY_FACTOR * memory
    } else {
        memory
    };
    let seconds = 2 * limits.time.as_secs()
        + if start == Start::Host {
            HOST_SECONDS
        } else {
            SPARE_SECONDS
        };
    let bounded = |resource: Resource, most: u64| {
        let most = Some(
            process::getrlimit(resource)
                .maximum
                .map_or(most, |hard| hard.min(most)),
        );
        (
            resource,
            Rlimit {
                current: most,
                maximum: most,
            },
        )
    };
    let mut bounds = vec![bounded(Resource::Cpu, seconds)];
    if !launch.maps_all_memory {
        bounds.push(bounded(Resource::Data, memory));
    }
    bounds
}

/// If the machine does run out of memory, the kernel then ends a program's processes before anyone else's.
pub(super) fn volunteer_for_the_oom_killer() {
    drop(std::fs::write("/proc/self/oom_score_adj", "1000"));
}
