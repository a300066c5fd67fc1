//! A host: a process that stays up, and runs the program for each case. The hosts' sources are in `compile/hosts`.
//!
//! With `PIPEFUZZ_REUSE` set it runs the program in place, or exits if it cannot. It writes reports to descriptor 199,
//! each of five native 64-bit integers: the wait status, nanoseconds, `ru_maxrss`, its [`HostState`], and the length of
//! standard output. The first report says that it is ready, and has the status 1 if it takes batches.
//!
//! It reads commands from descriptor 198: a length, as such an integer, and that many bytes of inputs that each end in
//! NUL. It runs the case that is in standard input, and may go on to these, putting each there itself. It stops after a
//! case that does not exit with 0, and writes the reports of all its cases together.
//!
//! With `PIPEFUZZ_LOOP_MICROSECONDS` set it may stop a case that seems to loop, and report it as killed by `SIGPROF`.

use std::io::{BufReader, PipeReader, PipeWriter, Read, Write, pipe};
use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::{Setting, monitor};
use crate::exec::meter::{Meter, Usage};
use crate::exec::{End, Limits, Way, unix};

const COMMAND_DESCRIPTOR: i32 = 198;
const REPORT_DESCRIPTOR: i32 = 199;
const REUSE: &str = "PIPEFUZZ_REUSE";
const LOOP_TIME: &str = "PIPEFUZZ_LOOP_MICROSECONDS";
const USUAL_MEMORY: u64 = 48 << 20;
const START_TIME: Duration = Duration::from_secs(5);

/// A host has one layout of memory, so it is replaced after this many times what it took to start.
const LIFE_PER_START_TIME: u32 = 100;

/// A pipe takes this much without waiting for its reader, and the hosts have room for no more.
const BATCH_BYTES: usize = 16 << 10;
const BATCH_CASES: usize = 256;
/// A batch that takes this long is given up. Its cases then run one at a time, each under the program's own limits.
const BATCH_TIME: Duration = Duration::from_millis(200);

pub(super) struct Host {
    pub(super) way: Way,
    pub(super) hash_seed: Option<u32>,
    pid: u32,
    commands: PipeWriter,
    reports: BufReader<PipeReader>,
    takes_batches: bool,
    renew_at: Instant,
}

/// What a host can do after a case.
#[derive(Clone, Copy, PartialEq, Eq)]
enum HostState {
    Waiting,
    /// The case left something running, or the host has grown.
    Spent,
    /// The case did something that the host cannot undo or allow.
    Unsuited,
    /// Another report follows.
    GoingOn,
}

struct Report {
    usage: Usage,
    state: HostState,
    printed: u64,
}

pub(super) enum Served {
    /// `earlier` are the cases before the last, each with the length that standard output had after it.
    Ran {
        earlier: Vec<(Usage, u64)>,
        breach: Option<End>,
        last: Usage,
    },
    Unsuited,
    /// One case of the batch stopped the host, and we cannot tell which.
    Lost,
}

pub(super) enum HostStart {
    Ready(Host),
    /// It did not start, for this reason.
    Failed(String),
}

impl Host {
    /// `others` are the hosts that run already.
    pub(super) fn start(
        setting: &Setting,
        way: Way,
        hash_seed: Option<u32>,
        others: &[u32],
    ) -> Result<HostStart> {
        let (their_commands, commands) = pipe()?;
        let (reports, their_reports) = pipe()?;
        let words = setting
            .launch
            .warm
            .as_ref()
            .context("this program has no host")?;
        let mut command = setting.command(words, unix::Start::Host, hash_seed)?;
        command
            .env_remove(REUSE)
            .envs((way == Way::InPlace).then_some((REUSE, "1")));
        command.env_remove(LOOP_TIME);
        if let Some(time) = setting.launch.loop_time {
            command.env(LOOP_TIME, time.as_micros().to_string());
        }
        let began = Instant::now();
        let pipes = [
            (their_commands.into(), COMMAND_DESCRIPTOR),
            (their_reports.into(), REPORT_DESCRIPTOR),
        ];
        let mut host = match unix::spawn_with(command, pipes) {
            Ok(pid) => Host {
                way,
                hash_seed,
                pid,
                commands,
                reports: BufReader::new(reports),
                takes_batches: false,
                renew_at: began,
            },
            Err(error) => {
                return Ok(HostStart::Failed(format!(
                    "its host did not start ({error})"
                )));
            }
        };
        let breach = host.wait(
            setting,
            Limits {
                time: START_TIME,
                ..setting.launch.limits
            },
            others,
        )?;
        if breach.is_none()
            && let Some(ready) = host.report()
        {
            host.takes_batches = ready.usage.end != End::Exit(0);
            host.renew_at += began.elapsed() * LIFE_PER_START_TIME;
            return Ok(HostStart::Ready(host));
        }
        let stderr = setting.scratch.stderr_excerpt()?;
        Ok(HostStart::Failed(
            stderr
                .lines()
                .last()
                .unwrap_or("its host did not answer")
                .to_owned(),
        ))
    }

    pub(super) fn is_reusable(&self) -> bool {
        Instant::now() < self.renew_at
    }

    /// The bytes that it holds, or a guess where the system does not tell cheaply.
    pub(super) fn memory(&self) -> u64 {
        let sizes =
            std::fs::read_to_string(format!("/proc/{}/statm", self.pid)).unwrap_or_default();
        let pages = sizes
            .split(' ')
            .nth(1)
            .and_then(|pages| pages.parse::<u64>().ok());
        pages.map_or(USUAL_MEMORY, |pages| {
            pages * rustix::param::page_size() as u64
        })
    }

    pub(super) fn pid(&self) -> u32 {
        self.pid
    }

    /// Runs the case that is in standard input, and perhaps some that follow it.
    pub(super) fn run(
        &mut self,
        setting: &Setting,
        following: &[&str],
        others: &[u32],
    ) -> Result<Served> {
        let mut command = vec![0; 8];
        for input in following.iter().take(if self.takes_batches {
            BATCH_CASES - 1
        } else {
            0
        }) {
            if command.len() + input.len() >= BATCH_BYTES || input.contains('\0') {
                break;
            }
            command.extend_from_slice(input.as_bytes());
            command.push(0);
        }
        let length = command.len() as u64 - 8;
        let limits = setting.launch.limits;
        command[..8].copy_from_slice(&length.to_ne_bytes());
        // A host that has died shows as a missing report.
        drop(self.commands.write_all(&command));
        let breach = self.wait(
            setting,
            if length > 0 {
                Limits {
                    time: BATCH_TIME,
                    ..limits
                }
            } else {
                limits
            },
            others,
        )?;
        let mut earlier = Vec::new();
        while let Some(Report {
            usage,
            state,
            printed,
        }) = breach.is_none().then(|| self.report()).flatten()
        {
            let is_stopped =
                setting.launch.loop_time.is_some() && usage.end == End::Signal(libc::SIGPROF);
            match state {
                HostState::GoingOn if length > 0 && earlier.len() < following.len() => {
                    earlier.push((usage, printed));
                    continue;
                }
                HostState::Waiting => {}
                _ => self.renew_at = Instant::now(),
            }
            return Ok(if state == HostState::Unsuited {
                Served::Unsuited
            } else {
                Served::Ran {
                    earlier,
                    breach: is_stopped.then_some(End::CpuTime),
                    last: usage,
                }
            });
        }
        self.renew_at = Instant::now();
        // A case that is killed with its host is never measured.
        let last = Usage {
            end: End::Signal(libc::SIGKILL),
            cpu: Duration::ZERO,
            memory: 0,
        };
        Ok(if length > 0 {
            Served::Lost
        } else {
            Served::Ran {
                earlier,
                breach,
                last,
            }
        })
    }

    fn wait(&self, setting: &Setting, limits: Limits, others: &[u32]) -> Result<Option<End>> {
        let sampler = setting.tracker.sampler(self.pid, others);
        monitor::wait(
            self.reports.get_ref().as_fd(),
            Meter::new(limits, true),
            sampler,
            &setting.scratch,
        )
    }

    fn report(&mut self) -> Option<Report> {
        let mut fields = [[0; 8]; 5];
        self.reports.read_exact(fields.as_flattened_mut()).ok()?;
        let [status, nanos, peak_memory, state, printed] = fields.map(u64::from_ne_bytes);
        let state = *[
            HostState::Waiting,
            HostState::Spent,
            HostState::Unsuited,
            HostState::GoingOn,
        ]
        .get(state as usize)?;
        Some(Report {
            usage: unix::usage(status as i32, Duration::from_nanos(nanos), peak_memory),
            state,
            printed,
        })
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
