//! `NN.in` and `NN.out`.

use anyhow::Result;

use super::Package;
use crate::files::test_stem;
use crate::judge::{TestSet, manifest};

pub(super) fn package(set: &TestSet) -> Result<Package> {
    let mut package = Package::default();
    let stems = (0..).map(|index| test_stem(index, set.tests.len() as u64));
    let paths: Vec<String> =
        set.tests.iter().zip(stems).map(|(test, stem)| package.add_test(&stem, "out", &test.puzzle)).collect();
    // oj refuses a folder of tests with any other file in it, but looks into no subfolder.
    package.add(format!("info/{}", manifest::FILE), manifest::manifest(set, &paths)?);
    Ok(package)
}
