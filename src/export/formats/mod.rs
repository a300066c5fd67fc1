//! A test set as the files that a judge takes. A format is a file here and an entry in [`ALL`].

mod bapctools;
mod dmoj;
mod icpc;
mod kattis;
mod plain;

use anyhow::Result;
pub(crate) use plain::Plain;

use super::{Package, Rights};
use crate::selection::TestSet;

pub(crate) static ALL: &[&dyn Format] = &[&Plain, &kattis::Kattis, &bapctools::Bapctools, &dmoj::Dmoj];

pub(crate) trait Format: Sync {
    /// The name that `--format` takes.
    fn name(&self) -> &'static str;

    /// One line for `--help`.
    fn about(&self) -> &'static str;

    /// Fails on options that the judge would refuse, and returns what the user should be told of the others.
    fn check_options(&self, _tests: usize, rights: &Rights, _name: &str) -> Result<Vec<&'static str>> {
        let has_rights = rights.license.is_some() || rights.owner.is_some();
        Ok(has_rights.then_some("This format records no licence or rights owner.").into_iter().collect())
    }

    fn package(&self, set: &TestSet, rights: &Rights) -> Result<Package>;
}
