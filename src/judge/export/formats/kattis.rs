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
            add_scoring(&mut package, problem);
        }
        Ok(package)
    }
}

fn add_scoring(package: &mut Package, problem: &Problem) {
    let mut add = |folder: &str, on_reject: &str, most: u32, grader: &str, more: &str| {
        package.add(
            format!("{folder}/testdata.yaml"),
            format!("on_reject: {on_reject}\nrange: 0 {most}\ngrader_flags: {grader}\n{more}"),
        );
    };
    let total = problem.groups.iter().map(|group| group.points).sum();
    add("data", "continue", total, "ignore_sample", "");
    add(
        "data/sample",
        "continue",
        0,
        "first_error",
        "accept_score: 0\n",
    );
    add(
        "data/secret",
        "continue",
        total,
        "first_error accept_if_any_accepted",
        "",
    );
    for group in &problem.groups {
        let more = format!(
            "accept_score: {}\ninput_validator_flags: {}\n",
            group.points,
            programs::validator_arguments(group.bounds).join(" ")
        );
        add(
            &icpc::folder(problem, group),
            "break",
            group.points,
            "min",
            &more,
        );
    }
    for group in &problem.groups {
        for (from, index) in group
            .includes
            .iter()
            .map(|&at| &problem.groups[at])
            .flat_map(|from| from.tests.iter().map(move |&index| (from, index)))
        {
            for end in ["in", "ans"] {
                let [link, target] = [group, from].map(|group| {
                    format!(
                        "{}/{}.{end}",
                        icpc::folder(problem, group),
                        problem.stem(index)
                    )
                });
                package.add_link(link, target);
            }
        }
    }
}
