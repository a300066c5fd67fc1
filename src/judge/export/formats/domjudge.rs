//! The legacy ICPC problem package, with a statement that DOMjudge imports.

use anyhow::Result;
use pipefuzz_runner::compile::Standards;

use super::format::{Format, Order, megabytes};
use super::icpc::{self, DOMJUDGE_JVM};
use crate::judge::export::programs::PackagedSolution;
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

    fn check(&self, order: &Order) -> Result<Vec<String>> {
        let memory = megabytes(order.task);
        let raised = format!(
            "The package's memory limit is {} MB, as DOMjudge keeps {DOMJUDGE_JVM} MB of it for the JVM. That leaves Java a heap of {memory} MB, and other languages may use it all.",
            memory + DOMJUDGE_JVM
        );
        Ok(icpc::check(order)?.into_iter().chain([raised]).collect())
    }

    fn standards(&self) -> Option<Standards> {
        Some(Standards {
            c: "-std=gnu17",
            cpp: "-std=gnu++17",
            rust_edition: "2015",
        })
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let mut package = icpc::legacy(problem)?;
        let statements = Statements::of(problem, true)?;
        programs::add_all(&mut package, problem, PackagedSolution::folder)?;
        let mut metadata = icpc::metadata(problem.task, megabytes(problem.task) + DOMJUDGE_JVM);
        if problem.has_subtasks() {
            metadata.insert_str(0, "type: scoring\n");
            // Its importer knows only the flags that say how to add up.
            icpc::add_scoring(&mut package, problem, "sum", "sum");
            // It would take a link's text for the test.
            for included in icpc::included_tests(problem) {
                let [input, answer] = ["in", "ans"].map(|end| format!("{}.{end}", included.stem));
                package.add_test(&input, &answer, &problem.set.tests[included.index]);
            }
        }
        package.add("problem.yaml", metadata);
        match statements.own_pdf() {
            Some(pdf) => package.add("problem.pdf", pdf),
            None => package.add("problem.html", statements.html()),
        }
        Ok(package)
    }
}
