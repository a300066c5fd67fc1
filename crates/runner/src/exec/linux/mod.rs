//! Watching processes on Linux, which lets us adopt orphans and read what each process uses.

mod kernel_limits;
mod process_tree;
mod raw;
mod sandbox;

use std::fs::File;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::Command;
use std::sync::OnceLock;
use std::time::Duration;

use anyhow::{Context, Result};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::Errno;
use rustix::process::{self, PidfdFlags, WaitId, WaitIdOptions, WaitOptions};

use self::process_tree::ProcessTree;
use self::sandbox::Sandbox;
pub(super) use self::sandbox::ensure_available as ensure_sandbox;
use super::Launch;
use super::unix::{self, Sampler, Start, Tracker};

pub(super) struct Linux {
    launch: Launch,
    sandbox: Option<Sandbox>,
}

impl Linux {
    /// It takes Linux 5.3.
    pub(super) fn is_usable() -> bool {
        let is_off = std::env::var_os("PIPEFUZZ_EXECUTOR").is_some_and(|name| name == "portable");
        !is_off && process::pidfd_open(process::getpid(), PidfdFlags::empty()).is_ok()
    }

    pub(super) fn new(launch: &Launch) -> Result<Linux> {
        adopt_orphans().context("cannot adopt orphaned processes")?;
        let sandbox = launch
            .sandbox
            .clone()
            .map(|access| Sandbox::start(access, launch.tool_folder.is_some()));
        kernel_limits::volunteer_for_the_oom_killer();
        Ok(Linux {
            launch: launch.clone(),
            sandbox: sandbox.transpose().context("cannot start the sandbox")?,
        })
    }
}

fn adopt_orphans() -> std::io::Result<()> {
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

/// Makes us adopt what a dead supervisor leaves, and says whether we do. We do not if a shell left us children of its
/// own with `exec`, since their orphans could not be told from ours.
pub(super) fn adopts_for_supervisors() -> bool {
    static ADOPTS: OnceLock<bool> = OnceLock::new();
    *ADOPTS.get_or_init(|| {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let has_no_child = matches!(process::waitid(WaitId::All, options), Err(Errno::CHILD));
        has_no_child && adopt_orphans().is_ok()
    })
}

/// Ends all that a dead supervisor left to us, which is every descendant but the living supervisors and theirs.
pub(super) fn end_orphans(supervisors: &[u32]) {
    loop {
        let orphans = ProcessTree::excluding(supervisors.iter().copied()).descendants();
        if orphans.is_empty() {
            return;
        }
        orphans.iter().copied().for_each(unix::kill);
        std::thread::sleep(Duration::from_micros(200));
        for orphan in orphans
            .into_iter()
            .filter_map(|orphan| unix::pid(orphan).ok())
        {
            let _ = process::waitpid(Some(orphan), WaitOptions::NOHANG);
        }
    }
}

impl Tracker for Linux {
    fn exit_signal(&self, root: u32) -> Result<OwnedFd> {
        process::pidfd_open(unix::pid(root)?, PidfdFlags::empty()).context("cannot watch a process")
    }

    fn sampler(&self, _: u32, spared: &[u32]) -> Sampler {
        let mut tree = ProcessTree::excluding(spared.iter().copied());
        let memory_limit = self.launch.limits.memory;
        Box::new(move || Ok(tree.sample(memory_limit)))
    }

    /// It ends even those that left their process group or session.
    fn end_leftovers(&self, spared: &[u32]) {
        // Having no child is the usual case, and needs no look through /proc.
        while !matches!(process::wait(WaitOptions::NOHANG), Err(Errno::CHILD)) {
            let descendants = ProcessTree::excluding(spared.iter().copied()).descendants();
            if descendants.is_empty() {
                return;
            }
            descendants.into_iter().for_each(unix::kill);
            std::thread::sleep(Duration::from_micros(200));
            while let Ok(Some(_)) = process::wait(WaitOptions::NOHANG) {}
        }
    }

    fn end_all(&self, _: &Path) {
        self.end_leftovers(&[]);
    }

    fn take_refusal(&self) -> Option<String> {
        self.sandbox.as_ref()?.take_refusal()
    }

    fn prepare(&self, command: &mut Command, scratch: &Path, start: Start) -> Result<()> {
        let setup = raw::ChildSetup {
            limits: kernel_limits::of(&self.launch, start),
            // A host must see the orphans of its cases, to tell us of them.
            adopts_orphans: start == Start::Host,
            rules: self
                .sandbox
                .as_ref()
                .map(|sandbox| sandbox.rules(scratch))
                .transpose()?,
        };
        raw::set_up_child(command, setup);
        Ok(())
    }
}

pub(super) fn memory_file() -> Option<File> {
    memfd_create("pipefuzz", MemfdFlags::CLOEXEC)
        .ok()
        .map(File::from)
}
