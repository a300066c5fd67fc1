//! The executor that hands cases to a supervisor process.

use std::io::{self, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, bail};
use pipefuzz_common::interrupt::{self, Interrupted};
use serde::Serialize;
use tempfile::TempDir;

use super::protocol::{self, Reply, SUPERVISOR_COMMAND};
use crate::exec::unix::{Portable, Tracker};
use crate::exec::{Attempt, Executor, Launch, Request, scratch};

const KILLED: &str = "the process that ran it was killed";

/// The supervisors that we have not waited for. Any other child of ours is an orphan of a dead one.
static SUPERVISORS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

struct Supervised {
    process: Child,
    replies: BufReader<ChildStdout>,
    idle_memory: u64,
    /// It holds the scratch folders, so that they go even if the supervisor cannot remove them.
    folder: TempDir,
}

fn supervisors() -> MutexGuard<'static, Vec<u32>> {
    SUPERVISORS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn start(launch: &Launch) -> Result<Box<dyn Executor>> {
    #[cfg(target_os = "linux")]
    crate::exec::linux::adopts_for_supervisors();
    let folder = scratch::temporary_folder()?;
    let mut known = supervisors();
    let spawn = |mut command: Command| {
        command
            .env("TMPDIR", folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
    };
    let mut process = own_command()
        .and_then(spawn)
        .context("cannot start the process that runs programs")?;
    known.push(process.id());
    drop(known);
    let replies = BufReader::new(
        process
            .stdout
            .take()
            .context("the supervisor has no output")?,
    );
    let mut supervisor = Supervised {
        process,
        replies,
        idle_memory: 0,
        folder,
    };
    supervisor.send(launch)?;
    Ok(Box::new(supervisor))
}

impl Supervised {
    fn send(&mut self, message: &impl Serialize) -> Result<()> {
        let requests = self
            .process
            .stdin
            .as_mut()
            .context("the supervisor has no input")?;
        protocol::send(requests, message).context(KILLED)
    }
}

impl Executor for Supervised {
    fn run(&mut self, request: &Request, cancel: &AtomicBool) -> Result<Attempt> {
        self.send(request)?;
        loop {
            let reply = protocol::receive(&mut self.replies);
            // The signal may have reached the program too, and then its result means nothing.
            if interrupt::requested() || cancel.load(Ordering::Relaxed) {
                bail!(Interrupted);
            }
            match postcard::from_bytes(&reply.ok().context(KILLED)?)? {
                Reply::Working => {}
                Reply::Done(attempt, idle_memory) => {
                    self.idle_memory = idle_memory;
                    return Ok(attempt);
                }
                Reply::Error(message) => bail!(message),
            }
        }
    }

    fn idle_memory(&self) -> u64 {
        self.idle_memory
    }
}

impl Drop for Supervised {
    /// `wait` closes its input, which makes it kill what it started and remove its scratch folder.
    fn drop(&mut self) {
        let has_ended_well = self.process.wait().is_ok_and(|status| status.success());
        let mut known = supervisors();
        known.retain(|&id| id != self.process.id());
        if !has_ended_well {
            end_orphans(&known, self.folder.path());
        }
        // A supervisor in the sandbox may not change permissions itself.
        scratch::unlock(self.folder.path());
    }
}

/// Ends what a dead supervisor left. Where we do not adopt those processes, they are known by their scratch folder.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
fn end_orphans(supervisors: &[u32], folder: &Path) {
    #[cfg(target_os = "linux")]
    if crate::exec::linux::adopts_for_supervisors() {
        return crate::exec::linux::end_orphans(supervisors);
    }
    Portable.end_all(folder);
}

/// Pipefuzz itself, in a process group of its own so that Ctrl-C reaches it only through us.
fn own_command() -> io::Result<Command> {
    // On Linux this name still works if the binary is replaced during a long campaign.
    let mut command = Command::new(if cfg!(target_os = "linux") {
        "/proc/self/exe".into()
    } else {
        std::env::current_exe()?
    });
    command
        .arg0("pipefuzz")
        .arg(SUPERVISOR_COMMAND)
        .process_group(0);
    Ok(command)
}
