//! Confining a program. Landlock holds it to its files and its own processes, and seccomp does the rest.

mod calls;
mod files;
mod listener;
mod proc_files;
mod process_cap;
mod signals;

use std::io;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use landlock::{ABI, RulesetStatus};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};
use seccompiler::BpfProgram;

use crate::exec::{Access, unix};

pub(in crate::exec) fn ensure_available() -> Result<()> {
    ensure!(super::Linux::is_usable(), "the portable executor has no sandbox");
    calls::filters(false, files::version()?).context("there is no filter of system calls for this processor")?;
    listener::ensure_available()
}

pub(super) struct Sandbox {
    landlock: ABI,
    access: Access,
    filters: [BpfProgram; 3],
}

impl Sandbox {
    /// Call it once in a process, on its main thread, which must be the one that starts programs.
    pub(super) fn start(access: Access, is_tool: bool) -> Result<Sandbox> {
        let landlock = files::version()?;
        super::raw::close_inherited_on_exec()?;
        listener::start(landlock)?;
        Ok(Sandbox { landlock, access, filters: calls::filters(is_tool, landlock)? })
    }

    pub(super) fn confine(&self, command: &mut Command, scratch: &Path) -> Result<()> {
        let (mut ruleset, filters) =
            (Some(files::ruleset(self.landlock, &self.access, scratch)?), self.filters.clone());
        unix::before_exec(command, move || {
            // Root keeps its user id and loses its powers. No new privileges are allowed, so `exec` gives none back.
            let none = CapabilitySet::empty();
            set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
            let status = ruleset.take().and_then(|ruleset| ruleset.restrict_self().ok());
            let is_confined = status.is_some_and(|status| status.ruleset == RulesetStatus::FullyEnforced)
                && filters.iter().all(|filter| seccompiler::apply_filter(filter).is_ok());
            if is_confined { Ok(()) } else { Err(io::Error::from_raw_os_error(libc::EPERM)) }
        });
        Ok(())
    }
}
