//! The legacy ICPC problem package, with a statement that DOMjudge imports.

use anyhow::Result;

use super::{Format, Plan, icpc, no_points};
use crate::export::programs::Submission;
use crate::export::statement::Statements;
use crate::export::{Package, Problem, programs};

pub(super) struct Domjudge;

impl Format for Domjudge {
    fn name(&self) -> &'static str {
        "domjudge"
    }

    fn about(&self) -> &'static str {
        "A package for DOMjudge to import, as a .zip"
    }

    fn check(&self, plan: &Plan) -> Result<Vec<&'static str>> {
        Ok(icpc::check(plan)?.into_iter().chain(no_points(plan)).collect())
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let (mut package, statements) = (icpc::legacy(problem)?, Statements::of(problem, true)?);
        programs::add_all(&mut package, problem, Submission::folder)?;
        package.add("problem.yaml", icpc::metadata(problem.task));
        match statements.own_pdf() {
            Some(pdf) => package.add("problem.pdf", pdf),
            None => package.add("problem.html", statements.html()),
        }
        Ok(package)
    }
}
