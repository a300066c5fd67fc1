//! The legacy ICPC problem package, which scores subtasks.

use anyhow::Result;

use super::{Format, Plan, icpc};
use crate::export::{Package, Problem, programs};

pub(super) struct Kattis;

impl Format for Kattis {
    fn name(&self) -> &'static str {
        "kattis"
    }

    fn about(&self) -> &'static str {
        "The legacy package format of Kattis"
    }

    fn check(&self, plan: &Plan) -> Result<Vec<&'static str>> {
        let mut warnings = icpc::check(plan)?;
        warnings.extend(
            plan.task
                .rights
                .license
                .is_none()
                .then_some("No licence is claimed, so `verifyproblem` will warn; --license sets one."),
        );
        Ok(warnings)
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let (mut package, is_scored) = (icpc::legacy(problem)?, problem.has_subtasks());
        programs::add_all(&mut package, problem, |submission| {
            if is_scored && submission.earns_points && !submission.failures.is_empty() {
                "partially_accepted"
            } else {
                submission.folder()
            }
        })?;
        let scoring = if is_scored { "type: scoring\ngrading:\n  show_test_data_groups: true\n" } else { "" };
        package.add("problem.yaml", scoring.to_owned() + &icpc::metadata(problem.task));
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
    add("data/sample", "continue", 0, "first_error", "accept_score: 0\n");
    add("data/secret", "continue", total, "first_error accept_if_any_accepted", "");
    for group in &problem.groups {
        let more = format!(
            "accept_score: {}\ninput_validator_flags: {}\n",
            group.points,
            programs::validator_arguments(group.bounds).join(" ")
        );
        add(&icpc::folder(problem, group), "break", group.points, "min", &more);
    }
}
