//! A host: a process that stays up, and runs the program afresh for each case.
//!
//! It reads one byte from descriptor 198 for each case. On descriptor 199 it writes one report when it is ready and
//! one after each case: the wait status, nanoseconds, peak kilobytes, and whether the case left something running,
//! each a native 64-bit integer. The hosts' sources are in `src/build/hosts`.

use std::io::{PipeReader, PipeWriter, Read, Write, pipe};
use std::os::fd::AsFd;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::monitor::Monitor;
use super::scratch::Scratch;
use crate::exec::linux::{self, Usage};
use crate::exec::{Launch, Limits, Run};

const COMMAND_DESCRIPTOR: i32 = 198;
const REPORT_DESCRIPTOR: i32 = 199;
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
    pub(super) fn start(launch: &Launch, scratch: &Scratch) -> Result<HostStart> {
        let ((their_commands, commands), (reports, their_reports)) = (pipe()?, pipe()?);
        let command = scratch.command(launch.warm.as_ref().context("this program has no host")?)?;
        let began = Instant::now();
        let pipes = [(their_commands.into(), COMMAND_DESCRIPTOR), (their_reports.into(), REPORT_DESCRIPTOR)];
        let mut host = match linux::spawn_host(command, pipes) {
            Ok(pid) => Host { pid, commands, reports, renew_at: began },
            Err(error) => return Ok(HostStart::Failed(format!("its host did not start ({error})"))),
        };
        let breach =
            Monitor::warm(scratch, Limits { time: START_TIME, ..launch.limits }).until(host.reports.as_fd())?;
        if breach.is_none() && host.report().is_some() {
            host.renew_at += began.elapsed() * LIFE_PER_START_TIME;
            return Ok(HostStart::Ready(host));
        }
        let stderr = scratch.stderr_excerpt()?;
        Ok(HostStart::Failed(stderr.lines().last().unwrap_or("its host did not answer").to_owned()))
    }

    pub(super) fn is_due_for_renewal(&self) -> bool {
        Instant::now() >= self.renew_at
    }

    pub(super) fn pid(&self) -> u32 {
        self.pid
    }

    /// The run, and whether the host can take another case.
    pub(super) fn run(&mut self, scratch: &mut Scratch, limits: Limits) -> Result<(Run, bool)> {
        // A host that has died shows as a missing report.
        drop(self.commands.write_all(b"g"));
        let breach = Monitor::warm(scratch, limits).until(self.reports.as_fd())?;
        let report = if breach.is_none() { self.report() } else { None };
        let (usage, is_reusable) = report.unwrap_or((Usage::killed(), false));
        if !is_reusable {
            linux::kill_descendants(None);
        }
        Ok((scratch.collect(breach, usage)?, is_reusable))
    }

    fn report(&mut self) -> Option<(Usage, bool)> {
        let mut fields = [[0; 8]; 4];
        self.reports.read_exact(fields.as_flattened_mut()).ok()?;
        let [status, nanos, kilobytes, leftovers] = fields.map(u64::from_ne_bytes);
        let (status, cpu) = (ExitStatus::from_raw(status as i32), Duration::from_nanos(nanos));
        Some((Usage { status, cpu, memory: kilobytes.saturating_mul(1024) }, leftovers == 0))
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        linux::kill_descendants(None);
    }
}
