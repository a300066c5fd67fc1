//! A command that is ended, with all that it started, on every way out.

use std::io;
use std::process::{Child, Command};

pub(crate) struct ProcessGroup(Child);

impl ProcessGroup {
    pub(crate) fn start(command: &mut Command) -> io::Result<ProcessGroup> {
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.spawn().map(ProcessGroup)
    }

    pub(crate) fn is_running(&mut self) -> io::Result<bool> {
        Ok(self.0.try_wait()?.is_none())
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // The group of 1 would be every process.
        if cfg!(unix) && self.0.id() > 1 {
            drop(
                Command::new("bash")
                    .args(["-c", &format!("kill -KILL -- -{}", self.0.id())])
                    .status(),
            );
        }
        drop(self.0.kill().and_then(|()| self.0.wait()));
    }
}
