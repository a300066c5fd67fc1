//! The legacy ICPC problem package, which scores subtasks.

use anyhow::Result;
use pipefuzz_runner::compile::Standards;

use super::format::{Format, Order, megabytes};
use super::icpc;
use crate::judge::export::{Package, Problem, programs};

pub(super) struct Kattis;

impl Format for Kattis {
    fn name(&self) -> &'static str {
        "kattis"
    }

    fn about(&self) -> &'static str {
        "The legacy package format of Kattis"
    }

    fn check(&self, order: &Order) -> Result<Vec<String>> {
        let mut warnings = icpc::check(order)?;
        if order.task.rights.license.is_none() {
            warnings.push(
                "No licence is claimed, so `verifyproblem` will warn; --license sets one.".into(),
            );
        }
        warnings.extend(icpc::not_for_domjudge(order));
        Ok(warnings)
    }

    fn takes_latex(&self) -> bool {
        true
    }

    fn standards(&self) -> Option<Standards> {
        Some(Standards {
            c: "-std=gnu17",
            cpp: "-std=gnu++2b",
            rust_edition: "2021",
        })
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let mut package = icpc::legacy(problem)?;
        let is_scored = problem.has_subtasks();
        programs::add_all(&mut package, problem, |submission| {
            if is_scored && submission.earns_points && !submission.failures.is_empty() {
                "partially_accepted"
            } else {
                submission.folder()
            }
        })?;
        let scoring = if is_scored {
            "type: scoring\ngrading:\n  show_test_data_groups: true\n"
        } else {
            ""
        };
        package.add(
            "problem.yaml",
            scoring.to_owned() + &icpc::metadata(problem.task, megabytes(problem.task)),
        );
        if is_scored {
            icpc::add_scoring(
                &mut package,
                problem,
                "first_error",
                "first_error accept_if_any_accepted",
            );
            for included in icpc::included_tests(problem) {
                for end in ["in", "ans"] {
                    package.add_link(
                        format!("{}.{end}", included.stem),
                        format!("{}.{end}", included.own_stem),
                    );
                }
            }
        }
        Ok(package)
    }
}
