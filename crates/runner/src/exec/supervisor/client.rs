//! The executor that hands each case to a supervisor process.

use std::io::{self, BufRead, BufReader, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use pipefuzz_common::interrupt::{self, Interrupted};
use serde::Serialize;

use super::protocol::{Reply, SUPERVISOR_COMMAND};
use crate::exec::{Attempt, Executor, Launch, Request};

struct Supervised {
    process: Child,
    replies: BufReader<ChildStdout>,
}

pub fn start(launch: &Launch) -> Result<Box<dyn Executor>> {
    let spawn = |mut command: Command| command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut process = own_command().and_then(spawn).context("cannot start the process that runs programs")?;
    let replies = BufReader::new(process.stdout.take().context("the supervisor has no output")?);
    let mut supervisor = Supervised { process, replies };
    supervisor.send(launch)?;
    Ok(Box::new(supervisor))
}

impl Supervised {
    fn send(&mut self, message: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        let requests = self.process.stdin.as_mut().context("the supervisor has no input")?;
        requests.write_all(&line).context("the process that runs the program was killed")
    }
}

impl Executor for Supervised {
    fn run(&mut self, request: &Request, cancel: &AtomicBool) -> Result<Attempt> {
        self.send(request)?;
        loop {
            let mut line = String::new();
            let length = self.replies.read_line(&mut line);
            // The signal may have reached the program too, and then its result means nothing.
            if interrupt::requested() || cancel.load(Ordering::Relaxed) {
                bail!(Interrupted);
            }
            ensure!(length? > 0, "the process that runs the program was killed");
            match serde_json::from_str(&line)? {
                Reply::Working => {}
                Reply::Done(attempt) => return Ok(attempt),
                Reply::Error(message) => bail!(message),
            }
        }
    }
}

impl Drop for Supervised {
    /// `wait` closes its input, which makes it kill what it started and remove its scratch folder.
    fn drop(&mut self) {
        drop(self.process.wait());
    }
}

/// Pipefuzz itself, in a process group of its own so that Ctrl-C reaches it only through us.
fn own_command() -> io::Result<Command> {
    // On Linux this name still works if the binary is replaced during a long campaign.
    let mut command =
        Command::new(if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? });
    command.arg0("pipefuzz").arg(SUPERVISOR_COMMAND).process_group(0);
    Ok(command)
}
