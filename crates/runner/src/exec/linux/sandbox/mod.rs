//! Confining a program. Landlock holds it to its files and its own processes, and seccomp does the rest.

mod calls;
mod files;
mod listener;
mod proc_files;
mod process_cap;
mod refusals;
mod signals;

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use landlock::{ABI, RulesetCreated};
use refusals::Refusals;

use crate::exec::Access;

pub(in crate::exec) fn ensure_available() -> Result<()> {
    ensure!(
        super::Linux::is_usable(),
        "the portable executor has no sandbox"
    );
    files::version()?;
    // A filter cannot be removed, so a thread that ends at once tries it.
    let trial = std::thread::Builder::new().spawn(|| calls::install(&calls::unseen_calls()))?;
    trial
        .join()
        .map_err(|_| anyhow!("seccomp cannot be tried"))?
        .context("this kernel lacks seccomp filters")
}

pub(super) struct Sandbox {
    landlock: ABI,
    access: Access,
    refusals: Arc<Refusals>,
    /// The rules for the last scratch folder. Making them costs more than starting a small program.
    rules: RefCell<Option<(PathBuf, RulesetCreated)>>,
}

impl Sandbox {
    /// Call it once in a process, on its main thread, which must be the one that starts programs.
    pub(super) fn start(access: Access, is_tool: bool) -> Result<Sandbox> {
        let landlock = files::version()?;
        super::raw::close_inherited_on_exec()?;
        let refusals = Arc::new(Refusals::new(&access));
        let is_listened_to = listener::start(
            landlock,
            access.reports_refusals.then(|| Arc::clone(&refusals)),
        )?;
        // The kernel compiles each filter as it is installed, so we take them on ourselves and programs inherit them.
        for filter in calls::filters(is_tool, landlock, is_listened_to && access.reports_refusals)?
        {
            calls::install(&filter)?;
        }
        Ok(Sandbox {
            landlock,
            access,
            refusals,
            rules: RefCell::default(),
        })
    }

    pub(super) fn take_refusal(&self) -> Option<String> {
        self.refusals.take()
    }

    /// The rules that a program in this scratch folder takes on.
    pub(super) fn rules(&self, scratch: &Path) -> Result<RulesetCreated> {
        let rules = match self.rules.take() {
            Some((folder, rules)) if folder == scratch => rules,
            _ => files::ruleset(self.landlock, &self.access, scratch)?,
        };
        let copy = rules.try_clone()?;
        self.rules.replace(Some((scratch.into(), rules)));
        Ok(copy)
    }
}
