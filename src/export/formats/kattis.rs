//! The legacy ICPC problem package.

use anyhow::Result;

use super::{Format, icpc};
use crate::export::{Package, Rights, contents};
use crate::selection::TestSet;

pub(super) struct Kattis;

impl Format for Kattis {
    fn name(&self) -> &'static str {
        "kattis"
    }

    fn about(&self) -> &'static str {
        "The legacy package format of Kattis and DOMjudge"
    }

    fn check_options(&self, tests: usize, rights: &Rights, name: &str) -> Result<Vec<&'static str>> {
        let mut warnings = icpc::check_options(tests, rights, name)?;
        warnings.extend(
            rights
                .license
                .is_none()
                .then_some("No licence is claimed, so `verifyproblem` will warn; --license sets one."),
        );
        Ok(warnings)
    }

    fn package(&self, set: &TestSet, rights: &Rights) -> Result<Package> {
        let mut package = icpc::tests_and_programs(set)?;
        package.add("problem_statement/problem.en.tex", contents::statement_in_latex(set.profile));
        package.add("domjudge-problem.ini", "timelimit = 1\n");
        icpc::add_metadata(&mut package, rights, "", "");
        Ok(package)
    }
}
