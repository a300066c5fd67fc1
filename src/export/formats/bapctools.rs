//! The ICPC problem package of format 2025-09.

use anyhow::Result;

use super::{Format, icpc};
use crate::export::{Package, Rights, contents};
use crate::selection::TestSet;

pub(super) struct Bapctools;

impl Format for Bapctools {
    fn name(&self) -> &'static str {
        "bapctools"
    }

    fn about(&self) -> &'static str {
        "Package format 2025-09, for BAPCtools"
    }

    fn check_options(&self, tests: usize, rights: &Rights, name: &str) -> Result<Vec<&'static str>> {
        icpc::check_options(tests, rights, name)
    }

    fn package(&self, set: &TestSet, rights: &Rights) -> Result<Package> {
        let mut package = icpc::tests_and_programs(set)?;
        package.add("statement/problem.en.tex", contents::statement_in_latex(set.profile));
        package.add("solution/solution.en.tex", include_str!("../templates/solution.tex"));
        package.add("answer_validators/validate.cpp", contents::ANSWER_VALIDATOR);
        icpc::add_metadata(&mut package, rights, "problem_format_version: 2025-09\n", "  time_limit: 1.0\n");
        Ok(package)
    }
}
