//! The flags that `check` and `fuzz` share for use in CI.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use pipefuzz_generator::{Profile, Puzzle};

use super::terminal::remark;
use crate::files::{self, Regressions};
use crate::report::junit::{self, TestCase};

#[derive(clap::Args)]
pub(super) struct GateFlags {
    /// Run the puzzles in this folder first, and add each new smallest counterexample to it
    #[arg(long, value_name = "DIR")]
    pub(super) regressions: Option<PathBuf>,
    /// Write a JUnit XML file, with a test case for each program
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
}

pub(super) struct Gate<'a> {
    regressions: Option<Regressions>,
    junit: Option<&'a Path>,
}

impl GateFlags {
    pub(super) fn open(&self, widest: Profile) -> Result<Gate<'_>> {
        if let Some(path) = &self.junit
            && path.exists()
        {
            let is_ours = fs::read(path).is_ok_and(|old| old.is_empty() || junit::is_ours(&old));
            ensure!(
                is_ours,
                "{} exists, and pipefuzz did not write it; choose another --junit",
                path.display()
            );
            // If this run fails, the last one's results must not stand for it.
            fs::remove_file(path)?;
        }
        let regressions = self
            .regressions
            .as_deref()
            .map(|folder| Regressions::open(folder, widest));
        Ok(Gate {
            regressions: regressions.transpose()?,
            junit: self.junit.as_deref(),
        })
    }
}

impl Gate<'_> {
    pub(super) fn regressions(&self) -> &[(String, Puzzle)] {
        self.regressions
            .as_ref()
            .map_or(&[], |regressions| &regressions.puzzles)
    }

    pub(super) fn keep(&mut self, counterexample: &Puzzle) -> Result<()> {
        if let Some(regressions) = &mut self.regressions
            && let Some(file) = regressions.add(counterexample)?
        {
            remark(format!(
                "Added {} to the regressions.",
                files::input_name(&file)
            ));
        }
        Ok(())
    }

    pub(super) fn write_junit(
        &self,
        command: &str,
        cases: impl FnOnce() -> Vec<TestCase>,
    ) -> Result<()> {
        let Some(path) = self.junit else {
            return Ok(());
        };
        let document = junit::document(command, &cases());
        files::create_file(path, |mut file| {
            Ok(std::io::Write::write_all(&mut file, document.as_bytes())?)
        })
    }
}
