//! The ICPC problem package of format 2025-09.

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_runner::compile::Standards;

use super::format::{Format, Order, megabytes, no_points};
use super::icpc;
use crate::judge::export::statement::Statements;
use crate::judge::export::{Package, Problem, programs};

pub(super) struct Bapctools;

impl Format for Bapctools {
    fn name(&self) -> &'static str {
        "bapctools"
    }

    fn about(&self) -> &'static str {
        "Package format 2025-09, for BAPCtools"
    }

    fn check(&self, order: &Order) -> Result<Vec<String>> {
        Ok(icpc::check(order)?
            .into_iter()
            .chain(no_points(order))
            .chain(icpc::not_for_domjudge(order))
            .collect())
    }

    fn takes_latex(&self) -> bool {
        true
    }

    fn standards(&self) -> Option<Standards> {
        Some(Standards {
            c: "-std=gnu11",
            cpp: "-std=gnu++2b",
            rust_edition: "2018",
        })
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let mut package = icpc::tests(problem)?;
        let statements = Statements::of(problem, false)?;
        // This format holds a solution to its folder's verdict on every test, and `rejected` allows any.
        programs::add_all(&mut package, problem, |submission| {
            let is_mixed = submission.failures.iter().any(|&verdict| {
                verdict != submission.failures[0] || verdict == Verdict::OutputLimit
            });
            if is_mixed {
                "rejected"
            } else {
                submission.folder()
            }
        })?;
        package.add("statement/problem.en.tex", statements.latex("en"));
        // BAPCtools has no words of its own for most languages, so the other statements ride along as Markdown.
        for (language, text) in statements
            .markdown
            .iter()
            .filter(|(language, _)| *language != "en")
        {
            package.add(
                format!("attachments/statement.{language}.md"),
                text.as_str(),
            );
        }
        package.add(
            "solution/solution.en.tex",
            include_str!("../templates/solution.tex"),
        );
        package.add("answer_validators/validate.cpp", programs::ANSWER_VALIDATOR);
        for group in problem.subtasks() {
            let arguments = serde_json::json!(programs::validator_arguments(group.bounds));
            package.add(
                icpc::folder(problem, group) + "/test_group.yaml",
                format!("input_validator_args: {arguments}\n"),
            );
        }
        let metadata = icpc::metadata(problem.task, megabytes(problem.task));
        let time = problem.task.limits.time.as_secs_f64();
        // The limit must be a multiple of the resolution, which is a second unless given.
        let resolution = if time.fract() == 0.0 {
            String::new()
        } else {
            format!("  time_resolution: {time:?}\n")
        };
        package.add(
            "problem.yaml",
            format!(
                "problem_format_version: 2025-09\n{metadata}  time_limit: {time:?}\n{resolution}"
            ),
        );
        Ok(package)
    }
}
