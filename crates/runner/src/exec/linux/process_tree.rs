//! Our descendants and what they use, read from /proc.

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

use crate::exec::meter::Reading;

/// Remembers which processes are not ours, so that each is read once.
pub(super) struct ProcessTree {
    unrelated: HashSet<u32>,
}

/// The fields of a `stat` file that we need.
struct Stat {
    pid: u32,
    parent: u32,
    is_busy: bool,
    ticks: u64,
    pages: u64,
}

impl ProcessTree {
    /// Leaves out some children and their descendants.
    pub(super) fn excluding(children: impl IntoIterator<Item = u32>) -> ProcessTree {
        ProcessTree {
            unrelated: children.into_iter().collect(),
        }
    }

    pub(super) fn descendants(&mut self) -> Vec<u32> {
        self.members().iter().map(|stat| stat.pid).collect()
    }

    /// The memory is exact only where that decides whether it is over `memory_limit`.
    pub(super) fn sample(&mut self, memory_limit: u64) -> Reading {
        let members = self.members();
        let has_busy_thread = |process: &Stat| {
            let tasks = format!("/proc/{}/task", process.pid);
            numbered(&tasks)
                .filter_map(|thread| stat(&tasks, thread))
                .any(|thread| thread.is_busy)
        };
        let ticks: u64 = members.iter().map(|stat| stat.ticks).sum();
        Reading {
            cpu: Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second()),
            memory: memory(&members, memory_limit),
            is_busy: members
                .iter()
                .any(|process| process.is_busy || has_busy_thread(process)),
        }
    }

    fn members(&mut self) -> Vec<Stat> {
        let unknown = numbered("/proc").filter(|pid| !self.unrelated.contains(pid));
        let mut others: Vec<Stat> = unknown.filter_map(|pid| stat("/proc", pid)).collect();
        let mut members = Vec::new();
        let mut parents = HashSet::from([std::process::id()]);
        loop {
            let children: Vec<Stat> = others
                .extract_if(.., |stat| parents.contains(&stat.parent))
                .collect();
            if children.is_empty() {
                break;
            }
            parents = children.iter().map(|stat| stat.pid).collect();
            members.extend(children);
        }
        // One whose parent vanished during the scan may be an orphan on its way to us.
        let seen: HashSet<u32> = others.iter().map(|stat| stat.pid).chain([0]).collect();
        others.retain(|stat| seen.contains(&stat.parent) || self.unrelated.contains(&stat.parent));
        self.unrelated.extend(others.iter().map(|stat| stat.pid));
        members
    }
}

/// Forked processes share pages, so several are summed by their proportional sizes, which take longer to read.
fn memory(members: &[Stat], limit: u64) -> u64 {
    let proportional = |process: &Stat| {
        let sizes = fs::read_to_string(format!("/proc/{}/smaps_rollup", process.pid)).ok()?;
        sizes
            .split_once("\nPss:")?
            .1
            .split_whitespace()
            .next()?
            .parse::<u64>()
            .ok()
    };
    let resident = |process: &Stat| process.pages * rustix::param::page_size() as u64;
    let sum = members.iter().map(resident).sum();
    if members.len() < 2 || sum <= limit {
        return sum;
    }
    let largest = members.iter().map(resident).max().unwrap_or(0);
    largest.max(1024 * members.iter().filter_map(proportional).sum::<u64>())
}

fn numbered(folder: &str) -> impl Iterator<Item = u32> + use<> {
    fs::read_dir(folder)
        .into_iter()
        .flatten()
        .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

fn stat(folder: &str, pid: u32) -> Option<Stat> {
    let bytes = fs::read(format!("{folder}/{pid}/stat")).ok()?;
    // The name, in brackets, may hold any byte. The third field of proc_pid_stat(5) follows it.
    let after_name = str::from_utf8(bytes.rsplit(|&byte| byte == b')').next()?).ok()?;
    let fields: Vec<&str> = after_name.split_whitespace().collect();
    let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
    Some(Stat {
        pid,
        parent: number(4)? as u32,
        is_busy: matches!(*fields.first()?, "R" | "D"),
        ticks: (14..=17).map(number).sum::<Option<u64>>()?,
        pages: number(24)?,
    })
}
