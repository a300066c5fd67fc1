//! The supervisor: a small copy of pipefuzz that runs one program's cases, one at a time.
//!
//! A child's peak memory starts from that of its parent, so the parent must be small. The supervisor also adopts whatever
//! the program orphans, and cleans up when its input closes, which happens even if pipefuzz is killed outright.

mod host;
mod monitor;
mod scratch;

use std::io::{self, BufRead, Write};
use std::os::fd::AsFd;

use anyhow::Result;
use host::{Host, HostStart};
use monitor::Monitor;
use scratch::Scratch;

use super::protocol::Reply;
use super::{Attempt, HardLimits, Launch, Request, linux};
use crate::interrupt;

pub(crate) fn serve() -> Result<()> {
    // A scheduler may signal every process of a job. Pipefuzz then closes our input, and we leave in good order.
    interrupt::only_set_flag()?;
    let mut lines = io::stdin().lock().lines();
    let Some(first) = lines.next() else { return Ok(()) };
    let launch: Launch = serde_json::from_str(&first?)?;
    let mut supervisor = Supervisor::new(launch);
    for line in lines {
        let request = serde_json::from_str(&line?)?;
        let reply = match &mut supervisor {
            Ok(supervisor) => {
                supervisor.run(&request).map_or_else(|error| Reply::Error(format!("{error:#}")), Reply::Done)
            }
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

struct Supervisor {
    launch: Launch,
    scratch: Scratch,
    host: Option<Host>,
}

impl Supervisor {
    fn new(launch: Launch) -> Result<Supervisor> {
        linux::become_supervisor(HardLimits::get().stack_for(launch.limits), scratch::LARGEST_FILE)?;
        Ok(Supervisor { scratch: Scratch::new(&launch)?, launch, host: None })
    }

    fn run(&mut self, request: &Request) -> Result<Attempt> {
        if self.scratch.reset(&request.input)? {
            self.host = None;
        }
        if request.warm { self.run_warm() } else { self.spawn() }
    }

    fn spawn(&mut self) -> Result<Attempt> {
        let child = match self.scratch.command(&self.launch.plain)?.spawn() {
            Ok(child) => child.id(),
            Err(error) => return Ok(Attempt::NotStarted(error.to_string())),
        };
        let spared = self.host.as_ref().map(Host::pid);
        let breach =
            Monitor::plain(&self.scratch, self.launch.limits, spared).until(linux::exit_signal(child)?.as_fd())?;
        let usage = linux::kill_and_reap(child)?;
        linux::kill_descendants(spared);
        self.scratch.collect(breach, usage).map(Attempt::Ran)
    }

    fn run_warm(&mut self) -> Result<Attempt> {
        let mut host = match self.host.take() {
            Some(host) => host,
            None => match Host::start(&self.launch, &self.scratch)? {
                HostStart::Ready(host) => host,
                HostStart::Failed(reason) => return Ok(Attempt::NoHost(reason)),
            },
        };
        let (run, is_reusable) = host.run(&mut self.scratch, self.launch.limits)?;
        self.host = (is_reusable && !host.is_due_for_renewal()).then_some(host);
        Ok(Attempt::Ran(run))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        linux::kill_descendants(None);
    }
}
