//! A host: a process that stays up, and runs the program afresh for each case.
//!
//! It reads one byte from descriptor 198 for each case. On descriptor 199 it writes one report when it is ready and
//! one after each case: the wait status, nanoseconds, `ru_maxrss`, and whether the case left something running,
//! each a native 64-bit integer. The hosts' sources are in `compile/hosts`.

use std::io::{PipeReader, PipeWriter, Read, Write, pipe};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Setting, monitor};
use crate::exec::meter::{Meter, Usage};
use crate::exec::{End, Limits, unix};

const COMMAND_DESCRIPTOR: i32 = 198;
const REPORT_DESCRIPTOR: i32 = 199;
const USUAL_MEMORY: u64 = 48 << 20;
const START_TIME: Duration = Duration::from_secs(5);

/// A host has one hash seed and one layout of memory, so it is replaced after this many times what it took to start.
const LIFE_PER_START_TIME: u32 = 100;

pub(super) struct Host {
    pid: u32,
    commands: PipeWriter,
    reports: PipeReader,
    renew_at: Instant,
}

pub(super) enum HostStart {
    Ready(Host),
    /// It did not start, for this reason.
    Failed(String),
}

impl Host {
    pub(super) fn start(setting: &Setting) -> Result<HostStart> {
        let ((their_commands, commands), (reports, their_reports)) = (pipe()?, pipe()?);
        let command =
            setting.command(setting.launch.warm.as_ref().context("this program has no host")?, unix::Start::Host)?;
        let began = Instant::now();
        let pipes = [(their_commands.into(), COMMAND_DESCRIPTOR), (their_reports.into(), REPORT_DESCRIPTOR)];
        let mut host = match unix::spawn_with(command, pipes) {
            Ok(pid) => Host { pid, commands, reports, renew_at: began },
            Err(error) => return Ok(HostStart::Failed(format!("its host did not start ({error})"))),
        };
        let breach = host.wait(setting, Limits { time: START_TIME, ..setting.launch.limits })?;
        if breach.is_none() && host.report().is_some() {
            host.renew_at += began.elapsed() * LIFE_PER_START_TIME;
            return Ok(HostStart::Ready(host));
        }
        let stderr = setting.scratch.stderr_excerpt()?;
        Ok(HostStart::Failed(stderr.lines().last().unwrap_or("its host did not answer").to_owned()))
    }

    pub(super) fn is_reusable(&self) -> bool {
        Instant::now() < self.renew_at
    }

    /// The bytes that it holds, or a guess where the system does not tell cheaply.
    pub(super) fn memory(&self) -> u64 {
        let sizes = std::fs::read_to_string(format!("/proc/{}/statm", self.pid)).unwrap_or_default();
        let pages = sizes.split(' ').nth(1).and_then(|pages| pages.parse::<u64>().ok());
        pages.map_or(USUAL_MEMORY, |pages| pages * rustix::param::page_size() as u64)
    }

    pub(super) fn pid(&self) -> u32 {
        self.pid
    }

    /// The limit that the case broke, if any, and what it used.
    pub(super) fn run(&mut self, setting: &Setting) -> Result<(Option<End>, Usage)> {
        // A host that has died shows as a missing report.
        drop(self.commands.write_all(b"g"));
        let breach = self.wait(setting, setting.launch.limits)?;
        let report = if breach.is_none() { self.report() } else { None };
        // A case that is killed with its host is never measured.
        let killed = Usage { end: End::Signal(libc::SIGKILL), cpu: Duration::ZERO, memory: 0 };
        let (usage, is_clean) = report.unwrap_or((killed, false));
        if !is_clean {
            self.renew_at = Instant::now();
        }
        Ok((breach, usage))
    }

    fn wait(&self, setting: &Setting, limits: Limits) -> Result<Option<End>> {
        let sampler = setting.tracker.sampler(self.pid, None);
        monitor::wait(self.reports.as_fd(), Meter::new(limits, true), sampler, &setting.scratch)
    }

    fn report(&mut self) -> Option<(Usage, bool)> {
        let mut fields = [[0; 8]; 4];
        self.reports.read_exact(fields.as_flattened_mut()).ok()?;
        let [status, nanos, peak_memory, leftovers] = fields.map(u64::from_ne_bytes);
        Some((unix::usage(status as i32, Duration::from_nanos(nanos), peak_memory), leftovers == 0))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        // It may have died and been reaped with the leftovers of a plain run, and then its id is no longer ours.
        if unix::is_child(self.pid) {
            drop(unix::kill_and_reap(self.pid));
        }
    }
}
