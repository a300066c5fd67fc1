//! How much of a class's files is read.

use anyhow::{Result, ensure};
use pipefuzz_common::units;
use pipefuzz_runner::compile::{Form, Language};

/// A small archive can hold far more than any memory, so reading stops at these: in all, and for one inner archive.
pub(super) const MOST_READ: ReadBudget = ReadBudget {
    sources: 64 << 20,
    jars: 512 << 20,
    archives: 1 << 30,
};
pub(super) const MOST_READ_OF_ONE: ReadBudget = ReadBudget {
    sources: 16 << 20,
    jars: 128 << 20,
    archives: 128 << 20,
};

/// How many more bytes may be read.
#[derive(Clone, Copy)]
pub(super) struct ReadBudget {
    sources: u64,
    pub(super) jars: u64,
    pub(super) archives: u64,
}

impl ReadBudget {
    /// Counts a source or a jar. `most` is the budget that `whole` began with.
    pub(super) fn take(
        &mut self,
        language: &Language,
        size: u64,
        most: ReadBudget,
        whole: &str,
    ) -> Result<()> {
        let (left, most, what) = match language.form {
            Form::Binary => (&mut self.jars, most.jars, "jars"),
            _ => (&mut self.sources, most.sources, "sources"),
        };
        ensure!(
            size <= *left,
            "{whole} holds more than {} of {what}",
            units::bytes(most)
        );
        *left -= size;
        Ok(())
    }

    /// Counts what was read of an inner archive, which has `left` of its own budget.
    pub(super) fn take_inner(
        &mut self,
        left: ReadBudget,
        most: ReadBudget,
        whole: &str,
    ) -> Result<()> {
        let kinds = [
            (
                &mut self.sources,
                MOST_READ_OF_ONE.sources - left.sources,
                most.sources,
                "sources",
            ),
            (
                &mut self.jars,
                MOST_READ_OF_ONE.jars - left.jars,
                most.jars,
                "jars",
            ),
            (
                &mut self.archives,
                MOST_READ_OF_ONE.archives - left.archives,
                most.archives,
                "archives",
            ),
        ];
        for (own, size, most, what) in kinds {
            ensure!(
                size <= *own,
                "{whole} holds more than {} of {what}",
                units::bytes(most)
            );
            *own -= size;
        }
        Ok(())
    }
}
