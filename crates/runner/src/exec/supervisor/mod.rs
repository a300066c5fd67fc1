//! The supervisor: a small copy of pipefuzz that runs one program's cases, one after another.
//!
//! A child's peak memory starts from that of its parent, so the parent must be small. The supervisor also
//! cleans up when its input closes, which happens even if pipefuzz is killed outright.

mod client;
mod host;
mod monitor;
mod protocol;

use std::io;
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
pub(super) use client::start;
use host::{Host, HostStart, Served};
use pipefuzz_common::interrupt;
use protocol::{Reply, SUPERVISOR_COMMAND};

use super::meter::Meter;
use super::scratch::{self, Scratch};
use super::unix::{self, Portable, Start, Tracker};
use super::{Attempt, End, Launch, Request, Run, Way};

/// After this long, the rest of a request is left for the caller to ask for again, or to drop.
const REQUEST_TIME: Duration = Duration::from_millis(50);
/// A precompiled header alone can take 150 MB.
const LARGEST_FILE_OF_A_TOOL: u64 = 256 << 20;

/// Does the work of a supervisor, if this process was started as one.
pub fn serve_if_helper() -> Option<Result<()>> {
    std::env::args_os()
        .nth(1)
        .is_some_and(|first| first == SUPERVISOR_COMMAND)
        .then(|| {
            let served = serve();
            // Pipefuzz made this folder for us, and cannot remove it if it was killed.
            drop(std::fs::remove_dir(std::env::temp_dir()));
            served
        })
}

fn serve() -> Result<()> {
    // A scheduler may signal every process of a job. Pipefuzz then closes our input, and we leave in good order.
    interrupt::only_set_flag()?;
    let Ok(launch) = protocol::receive(io::stdin()) else {
        return Ok(());
    };
    let mut supervisor = Supervisor::new(postcard::from_bytes(&launch)?);
    while let Ok(request) = protocol::receive(io::stdin()) {
        let request = postcard::from_bytes(&request)?;
        let reply = match &mut supervisor {
            Ok(supervisor) => match supervisor.run(&request) {
                Ok(attempt) => {
                    Reply::Done(attempt, supervisor.hosts.iter().map(Host::memory).sum())
                }
                Err(error) => Reply::Error(format!("{error:#}")),
            },
            Err(error) => Reply::Error(format!("{error:#}")),
        };
        if send(&reply).is_err() {
            break;
        }
    }
    Ok(())
}

fn send(reply: &Reply) -> Result<()> {
    protocol::send(io::stdout(), reply)
}

fn tracker(launch: &Launch) -> Result<Box<dyn Tracker>> {
    #[cfg(target_os = "linux")]
    if super::linux::Linux::is_usable() {
        return Ok(Box::new(super::linux::Linux::new(launch)?));
    }
    ensure!(
        launch.sandbox.is_none(),
        "the portable executor has no sandbox"
    );
    Ok(Box::new(Portable))
}

/// All that running a case takes, with or without a host.
struct Setting {
    launch: Launch,
    scratch: Scratch,
    tracker: Box<dyn Tracker>,
}

impl Setting {
    fn command(
        &self,
        words: &[std::ffi::OsString],
        start: Start,
        hash_seed: Option<u32>,
    ) -> Result<Command> {
        let mut command = self.scratch.command(words, hash_seed)?;
        self.tracker
            .prepare(command.process_group(0), self.scratch.path(), start)?;
        Ok(command)
    }
}

struct Supervisor {
    setting: Setting,
    /// The waiting hosts, one for each hash seed.
    hosts: Vec<Host>,
    /// The seed of the last request, which the hosts follow.
    seed: u64,
    /// This many of the next warm cases are not batched, since a batch that held them was lost.
    unbatched: usize,
}

impl Supervisor {
    fn new(launch: Launch) -> Result<Supervisor> {
        let is_tool = launch.tool_folder.is_some();
        let largest_file = if is_tool {
            LARGEST_FILE_OF_A_TOOL
        } else {
            scratch::LARGEST_FILE
        };
        unix::set_inherited_limits(unix::hard_limits().stack_for(launch.limits), largest_file)?;
        let setting = Setting {
            scratch: Scratch::new(&launch)?,
            tracker: tracker(&launch)?,
            launch,
        };
        Ok(Supervisor {
            setting,
            hosts: Vec::new(),
            seed: 0,
            unbatched: 0,
        })
    }

    fn run(&mut self, request: &Request) -> Result<Attempt> {
        if request.way != Way::Spawned {
            return self.run_warm(request);
        }
        let attempt = self.spawn(request, Start::Case)?;
        // A judge counts only memory that is touched, so the kernel's limit on what is mapped must fail nobody.
        match &attempt {
            Attempt::Ran(runs) if self.may_have_lacked_room(&runs[0]) => {
                self.spawn(request, Start::RoomyCase)
            }
            _ => Ok(attempt),
        }
    }

    fn reset(&mut self, input: &str) -> Result<()> {
        if self.setting.scratch.is_dirty() {
            self.end_all();
        }
        self.setting.scratch.reset(input)
    }

    fn may_have_lacked_room(&self, run: &Run) -> bool {
        let has_died = run.end == End::Signal(libc::SIGSEGV)
            || (matches!(run.end, End::Exit(1..) | End::Signal(_)) && run.speaks_of_a_refusal());
        cfg!(target_os = "linux") && has_died && run.memory <= self.setting.launch.limits.memory
    }

    fn waiting_hosts(&self) -> Vec<u32> {
        self.hosts.iter().map(Host::pid).collect()
    }

    fn spawn(&mut self, request: &Request, start: Start) -> Result<Attempt> {
        let input = request.inputs[0];
        self.reset(input)?;
        let hash_seed = request.hash_seed(input, &self.setting.launch);
        let child = match self
            .setting
            .command(&self.setting.launch.plain, start, hash_seed)?
            .spawn()
        {
            Ok(child) => child.id(),
            Err(error) => return Ok(Attempt::NotStarted(error.to_string())),
        };
        let spared = &self.waiting_hosts();
        let Setting {
            launch,
            scratch,
            tracker,
        } = &mut self.setting;
        let breach = tracker.exit_signal(child).and_then(|done| {
            monitor::wait(
                done.as_fd(),
                Meter::new(launch.limits, false),
                tracker.sampler(child, spared),
                scratch,
            )
        });
        let usage = unix::kill_and_reap(child)?;
        tracker.end_leftovers(spared);
        let run = scratch.collect(breach?, usage)?;
        Ok(Attempt::Ran(vec![Run {
            refusal: tracker.take_refusal(),
            ..run
        }]))
    }

    fn run_warm(&mut self, request: &Request) -> Result<Attempt> {
        let Request {
            ref inputs,
            way,
            seed,
        } = *request;
        self.hosts
            .retain(|host| host.way == way && seed == self.seed);
        self.seed = seed;
        let mut runs = Vec::new();
        let mut first_done = None::<Instant>;
        while let Some((input, following)) = inputs[runs.len()..].split_first()
            && first_done.is_none_or(|time| time.elapsed() < REQUEST_TIME)
        {
            self.reset(input)?;
            let hash_seed = request.hash_seed(input, &self.setting.launch);
            let kept = self
                .hosts
                .iter()
                .position(|host| host.hash_seed == hash_seed);
            let kept = kept.map(|at| self.hosts.swap_remove(at));
            let others = &self.waiting_hosts();
            let started = match kept {
                Some(host) => HostStart::Ready(host),
                None => Host::start(&self.setting, way, hash_seed, others)?,
            };
            let mut host = match started {
                HostStart::Ready(host) => host,
                HostStart::Failed(reason) => {
                    self.setting.tracker.end_leftovers(others);
                    return Ok(Attempt::NoHost(reason));
                }
            };
            // The next input mostly has another hash seed, and so another host.
            let is_batched = self.unbatched == 0 && hash_seed.is_none();
            let served = host.run(
                &self.setting,
                if is_batched { following } else { &[] },
                others,
            )?;
            self.unbatched = self.unbatched.saturating_sub(1);
            if host.is_reusable() {
                self.hosts.push(host);
            } else {
                drop(host);
                self.setting.tracker.end_leftovers(others);
            }
            match served {
                Served::Ran {
                    earlier,
                    breach,
                    last,
                } => {
                    runs.extend(self.setting.scratch.collect_batch(earlier, breach, last)?);
                    first_done.get_or_insert_with(Instant::now);
                }
                Served::Unsuited => {
                    return Ok(Attempt::NoHost(
                        "it does something that its host cannot imitate".into(),
                    ));
                }
                Served::Lost => self.unbatched = following.len() + 1,
            }
            // A case that met a limit took long, and the caller may want no more like it.
            if runs
                .last()
                .is_some_and(|run: &Run| !matches!(run.end, End::Exit(_) | End::Signal(_)))
            {
                break;
            }
        }
        Ok(Attempt::Ran(runs))
    }

    fn end_all(&mut self) {
        self.hosts.clear();
        self.setting.tracker.end_all(self.setting.scratch.path());
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.end_all();
    }
}
