//! `NN.in` and `NN.out`.

use anyhow::Result;

use super::Format;
use crate::export::{Package, Rights, manifest};
use crate::files::test_stem;
use crate::selection::TestSet;
use crate::test_data::MANIFEST;

pub(crate) struct Plain;

impl Format for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    fn about(&self) -> &'static str {
        "NN.in and NN.out, for Baekjoon Stack, oj and most scripts"
    }

    fn package(&self, set: &TestSet, _: &Rights) -> Result<Package> {
        let mut package = Package::default();
        let stems = (0..).map(|index| test_stem(index, set.tests.len() as u64));
        let paths: Vec<String> =
            set.tests.iter().zip(stems).map(|(test, stem)| package.add_test(&stem, "out", &test.puzzle)).collect();
        // oj refuses a folder of tests with any other file in it, but looks into no subfolder.
        package.add(format!("info/{}", MANIFEST), manifest::manifest(set, &paths)?);
        Ok(package)
    }
}
