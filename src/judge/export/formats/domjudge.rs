//! The legacy ICPC problem package, with a statement that DOMjudge imports.

use anyhow::Result;
use pipefuzz_runner::compile::Standards;

use super::icpc::{self, DOMJUDGE_JVM};
use super::{Format, Plan, megabytes, no_points};
use crate::judge::export::programs::Submission;
use crate::judge::export::statement::Statements;
use crate::judge::export::{Package, Problem, programs};

pub(super) struct Domjudge;

impl Format for Domjudge {
    fn name(&self) -> &'static str {
        "domjudge"
    }

    fn about(&self) -> &'static str {
        "A package for DOMjudge to import, as a .zip"
    }

    fn check(&self, plan: &Plan) -> Result<Vec<String>> {
        let memory = megabytes(plan.task);
        let raised = format!(
            "The package's memory limit is {} MB, as DOMjudge keeps {DOMJUDGE_JVM} MB of it for the JVM. That leaves Java a heap of {memory} MB, and other languages may use it all.",
            memory + DOMJUDGE_JVM
        );
        Ok(icpc::check(plan)?.into_iter().chain(no_points(plan)).chain([raised]).collect())
    }

    fn standards(&self) -> Option<Standards> {
        Some(Standards { c: "-std=gnu17", cpp: "-std=gnu++17", rust_edition: "2015" })
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let mut package = icpc::legacy(problem)?;
        let statements = Statements::of(problem, true)?;
        programs::add_all(&mut package, problem, Submission::folder)?;
        package.add("problem.yaml", icpc::metadata(problem.task, megabytes(problem.task) + DOMJUDGE_JVM));
        match statements.own_pdf() {
            Some(pdf) => package.add("problem.pdf", pdf),
            None => package.add("problem.html", statements.html()),
        }
        Ok(package)
    }
}
