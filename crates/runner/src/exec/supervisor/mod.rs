//! The supervisor: a small copy of pipefuzz that runs one program's cases, one at a time.
//!
//! A child's peak memory starts from that of its parent, so the parent must be small. The supervisor also
//! cleans up when its input closes, which happens even if pipefuzz is killed outright.

mod client;
mod host;
mod monitor;
mod protocol;

use std::io::{self, BufRead, Write};
use std::os::fd::AsFd;
use std::os::unix::process::CommandExt;
use std::process::Command;

use anyhow::{Result, ensure};
pub use client::start;
use host::{Host, HostStart};
use pipefuzz_common::interrupt;
use protocol::{Reply, SUPERVISOR_COMMAND};

use super::meter::Meter;
use super::scratch::{self, Scratch};
use super::unix::{self, Portable, Start, Tracker};
use super::{Attempt, End, Launch, Request, Run};

/// Does the work of a supervisor, if this process was started as one.
pub fn serve_if_helper() -> Option<Result<()>> {
    std::env::args_os().nth(1).is_some_and(|first| first == SUPERVISOR_COMMAND).then(serve)
}

fn serve() -> Result<()> {
    // A scheduler may signal every process of a job. Pipefuzz then closes our input, and we leave in good order.
    interrupt::only_set_flag()?;
    let mut lines = io::stdin().lock().lines();
    let Some(first) = lines.next() else { return Ok(()) };
    let launch: Launch = serde_json::from_str(&first?)?;
    let mut supervisor = Supervisor::new(launch);
    for line in lines {
        let request = serde_json::from_str(&line?)?;
        let reply = match &mut supervisor {
            Ok(supervisor) => match supervisor.run(&request) {
                Ok(attempt) => Reply::Done(attempt, supervisor.host.as_ref().map_or(0, Host::memory)),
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
    let mut line = serde_json::to_vec(reply)?;
    line.push(b'\n');
    Ok(io::stdout().write_all(&line)?)
}

fn tracker(launch: &Launch) -> Result<Box<dyn Tracker>> {
    #[cfg(target_os = "linux")]
    if super::linux::Linux::is_usable() {
        return Ok(Box::new(super::linux::Linux::new(launch)?));
    }
    ensure!(launch.sandbox.is_none(), "the portable executor has no sandbox");
    Ok(Box::new(Portable))
}

/// All that running a case takes, with or without a host.
struct Setting {
    launch: Launch,
    scratch: Scratch,
    tracker: Box<dyn Tracker>,
}

impl Setting {
    fn command(&self, words: &[std::ffi::OsString], start: Start) -> Result<Command> {
        let mut command = self.scratch.command(words)?;
        self.tracker.prepare(command.process_group(0), self.scratch.path(), start)?;
        Ok(command)
    }
}

struct Supervisor {
    setting: Setting,
    host: Option<Host>,
}

impl Supervisor {
    fn new(launch: Launch) -> Result<Supervisor> {
        unix::set_inherited_limits(unix::hard_limits().stack_for(launch.limits), scratch::LARGEST_FILE)?;
        let setting = Setting { scratch: Scratch::new(&launch)?, tracker: tracker(&launch)?, launch };
        Ok(Supervisor { setting, host: None })
    }

    fn run(&mut self, request: &Request) -> Result<Attempt> {
        if self.setting.scratch.is_dirty() {
            self.end_all();
        }
        self.setting.scratch.reset(&request.input)?;
        if request.warm {
            return self.run_warm();
        }
        let attempt = self.spawn(Start::Case)?;
        // A judge counts only memory that is touched, so the kernel's limit on what is mapped must fail nobody.
        if !matches!(&attempt, Attempt::Ran(run) if self.may_have_lacked_room(run)) {
            return Ok(attempt);
        }
        self.setting.scratch.reset(&request.input)?;
        self.spawn(Start::RoomyCase)
    }

    fn may_have_lacked_room(&self, run: &Run) -> bool {
        let has_died = run.end == End::Signal(libc::SIGSEGV)
            || (matches!(run.end, End::Exit(1..) | End::Signal(_)) && run.speaks_of_a_refusal());
        cfg!(target_os = "linux") && has_died && run.memory <= self.setting.launch.limits.memory
    }

    fn spawn(&mut self, start: Start) -> Result<Attempt> {
        let child = match self.setting.command(&self.setting.launch.plain, start)?.spawn() {
            Ok(child) => child.id(),
            Err(error) => return Ok(Attempt::NotStarted(error.to_string())),
        };
        let (Setting { launch, scratch, tracker }, spared) = (&mut self.setting, self.host.as_ref().map(Host::pid));
        let breach = tracker.exit_signal(child).and_then(|done| {
            monitor::wait(done.as_fd(), Meter::new(launch.limits, false), tracker.sampler(child, spared), scratch)
        });
        let usage = unix::kill_and_reap(child)?;
        tracker.end_leftovers(spared);
        scratch.collect(breach?, usage).map(Attempt::Ran)
    }

    fn run_warm(&mut self) -> Result<Attempt> {
        let mut host = match self.host.take() {
            Some(host) => host,
            None => match Host::start(&self.setting)? {
                HostStart::Ready(host) => host,
                HostStart::Failed(reason) => {
                    self.setting.tracker.end_leftovers(None);
                    return Ok(Attempt::NoHost(reason));
                }
            },
        };
        let (breach, usage) = host.run(&self.setting)?;
        self.host = Some(host).filter(Host::is_reusable);
        if self.host.is_none() {
            self.setting.tracker.end_leftovers(None);
        }
        self.setting.scratch.collect(breach, usage).map(Attempt::Ran)
    }

    fn end_all(&mut self) {
        self.host = None;
        self.setting.tracker.end_all(self.setting.scratch.path());
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        self.end_all();
    }
}
