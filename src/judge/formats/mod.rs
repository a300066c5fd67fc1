//! A test set as the files that a judge takes.

mod contents;
mod dmoj;
mod icpc;
mod package;
mod plain;

use anyhow::{Result, ensure};
use clap::ValueEnum;
pub(crate) use package::Package;

use super::TestSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// NN.in and NN.out, for Baekjoon Stack, oj and most scripts
    Plain,
    /// The legacy package format of Kattis and DOMjudge
    Kattis,
    /// Package format 2025-09, for BAPCtools
    Bapctools,
    /// init.yml and an archive of tests, for DMOJ
    Dmoj,
}

/// The licences that the package formats know, under their names there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum License {
    #[value(name = "unknown")]
    Unknown,
    #[value(name = "public domain", alias = "public-domain")]
    PublicDomain,
    Cc0,
    #[value(name = "cc by", alias = "cc-by")]
    CcBy,
    #[value(name = "cc by-sa", alias = "cc-by-sa")]
    CcBySa,
    Educational,
    Permission,
}

#[derive(Default, clap::Args)]
pub(crate) struct Rights {
    /// The licence to record in a kattis or bapctools package. Without it, none is claimed
    #[arg(long, ignore_case = true)]
    license: Option<License>,
    /// Who holds the rights to a kattis or bapctools package
    #[arg(long, value_name = "NAME")]
    rights_owner: Option<String>,
}

impl Format {
    fn is_icpc(self) -> bool {
        matches!(self, Format::Kattis | Format::Bapctools)
    }

    /// Fails on options that the judge would refuse, and returns what the user should be told of the others.
    pub(crate) fn vet(self, count: usize, rights: &Rights, name: &str) -> Result<Vec<&'static str>> {
        let has_rights = rights.license.is_some() || rights.rights_owner.is_some();
        if !self.is_icpc() {
            return Ok(has_rights.then_some("This format records no licence or rights owner.").into_iter().collect());
        }
        ensure!(count >= 2, "a package needs a sample and a secret test; raise --cases");
        let is_owned_and_free = rights.license == Some(License::PublicDomain) && rights.rights_owner.is_some();
        ensure!(!is_owned_and_free, "a package in the public domain has no --rights-owner");
        let is_short_name = name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
        let needs_owner =
            rights.license.is_some_and(|license| !matches!(license, License::Unknown | License::PublicDomain));
        let warnings = [
            (
                needs_owner && rights.rights_owner.is_none(),
                "With no --rights-owner, judges take the task's source, COCI, for the owner.",
            ),
            (
                !is_short_name,
                "Judges want a package's name to be lower-case letters and digits: rename it to cijevi, say.",
            ),
            (
                self == Format::Kattis && rights.license.is_none(),
                "No licence is claimed, so `verifyproblem` will warn; --license sets one.",
            ),
        ];
        Ok(warnings.into_iter().filter_map(|(applies, warning)| applies.then_some(warning)).collect())
    }

    pub(crate) fn package(self, set: &TestSet, rights: &Rights) -> Result<Package> {
        match self {
            Format::Plain => plain::package(set),
            Format::Kattis | Format::Bapctools => icpc::package(set, self, rights),
            Format::Dmoj => dmoj::package(set),
        }
    }
}
