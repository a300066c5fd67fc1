//! `NN.in` and `NN.out`.

use anyhow::Result;
use pipefuzz_runner::compile::Standards;

use super::format::{Format, Order, no_points, no_rights};
use crate::files::test_data::MANIFEST;
use crate::judge::export::manifest::manifest;
use crate::judge::export::{Package, Problem};

pub(crate) struct Plain;

impl Format for Plain {
    fn name(&self) -> &'static str {
        "plain"
    }

    fn about(&self) -> &'static str {
        "NN.in and NN.out, for oj and most scripts"
    }

    fn check(&self, order: &Order) -> Result<Vec<String>> {
        Ok(no_rights(order).chain(no_points(order)).collect())
    }

    fn standards(&self) -> Option<Standards> {
        None
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let mut package = Package::default();
        let input = |index: usize| problem.stem(index) + ".in";
        for index in problem.in_group_order() {
            package.add_test(
                &input(index),
                &(problem.stem(index) + ".out"),
                &problem.set.tests[index],
            );
        }
        // oj refuses a folder of tests with any other file in it, but looks into no subfolder.
        package.add(format!("info/{MANIFEST}"), manifest(problem, input)?);
        Ok(package)
    }
}
