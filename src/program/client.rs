//! Our end of the pipes to one warden.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;

use super::protocol::{Launch, Reply, Request, Run, WARDEN_COMMAND};
use crate::interrupt::{self, Interrupted};
use crate::platform;

pub(super) struct Warden {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Warden {
    pub(super) fn start(launch: &Launch) -> Result<Warden> {
        let mut command = platform::own_command()?;
        let spawn =
            |command: &mut Command| command.arg(WARDEN_COMMAND).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut process = spawn(&mut command).context("cannot start the process that runs programs")?;
        let replies = BufReader::new(process.stdout.take().context("the warden has no output")?);
        let mut warden = Warden { process, replies };
        warden.send(launch)?;
        Ok(warden)
    }

    /// The run, or the reason that the program cannot run warm. After an error, drop the warden to end the case.
    pub(super) fn run(&mut self, request: &Request, cancel: &AtomicBool) -> Result<Result<Run, String>> {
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
                Reply::Done(run) => return Ok(Ok(run)),
                Reply::NoHost(reason) => return Ok(Err(reason)),
                Reply::Error(message) => bail!(message),
            }
        }
    }

    fn send(&mut self, message: &impl Serialize) -> Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        let requests = self.process.stdin.as_mut().context("the warden has no input")?;
        requests.write_all(&line).context("the process that runs the program was killed")
    }
}

impl Drop for Warden {
    /// `wait` closes its input, which makes it kill what it started and remove its scratch folder.
    fn drop(&mut self) {
        drop(self.process.wait());
    }
}
