//! A task for the `italy_yaml` loader of CMS.

use anyhow::{Result, bail};
use pipefuzz_runner::compile::Standards;

use super::format::{Format, Order, cms_subtasks, megabytes, no_rights, yaml_text};
use crate::files::test_data::MANIFEST;
use crate::judge::export::manifest::manifest;
use crate::judge::export::programs::PackagedSolution;
use crate::judge::export::statement::Statements;
use crate::judge::export::{Package, Problem, programs};
use crate::judge::task::Task;

pub(super) struct Cms;

impl Format for Cms {
    fn name(&self) -> &'static str {
        "cms"
    }

    fn about(&self) -> &'static str {
        "task.yaml, gen/GEN and a PDF statement, for CMS"
    }

    fn check(&self, order: &Order) -> Result<Vec<String>> {
        let total: u32 = order
            .task
            .subtasks
            .iter()
            .map(|subtask| subtask.points)
            .sum();
        if let Some(last) = order.task.subtasks.last()
            && total != 100
        {
            bail!(
                "{}: CMS needs points that add up to 100, and these add up to {total}",
                last.place
            );
        }
        Ok(no_rights(order).collect())
    }

    fn standards(&self) -> Option<Standards> {
        Some(Standards {
            c: "-std=gnu11",
            cpp: "-std=gnu++20",
            rust_edition: "2015",
        })
    }

    fn java_class(&self, task: &Task) -> Option<String> {
        Some(task.name.clone())
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let mut package = Package::default();
        let task = problem.task;
        let statements = Statements::of(problem, true)?;
        // A subtask is a run of consecutive tests, counted from 0.
        let order: Vec<usize> = problem.in_group_order().collect();
        let number = |index: usize| {
            order
                .iter()
                .position(|&each| each == index)
                .unwrap_or_default()
        };
        let input = |index: usize| format!("input/input{}.txt", number(index));
        for &index in order.iter() {
            package.add_test(
                &input(index),
                &format!("output/output{}.txt", number(index)),
                &problem.set.tests[index],
            );
        }
        let mut script = String::new();
        for (points, tests) in [(0, &problem.samples)]
            .into_iter()
            .chain(
                problem
                    .groups
                    .iter()
                    .map(|group| (group.points, &group.tests)),
            )
            .filter(|(_, tests)| !tests.is_empty())
        {
            script += &format!("#ST: {points}\n");
            script.extend(
                tests
                    .iter()
                    .map(|&index| format!("#COPY: {}\n", input(index))),
            );
        }
        package.add("gen/GEN", script);
        // The loader refuses a title that is the name.
        let title = if task.title == task.name {
            format!("{} (task)", task.title)
        } else {
            task.title.clone()
        };
        let mut settings = vec![
            ("name", yaml_text(&task.name)),
            ("title", yaml_text(&title)),
            ("time_limit", task.limits.time.as_secs_f64().to_string()),
            ("memory_limit", megabytes(task).to_string()),
            ("infile", yaml_text("")),
            ("outfile", yaml_text("")),
            ("primary_language", yaml_text(&statements.main_language)),
            ("token_mode", "disabled".into()),
            ("score_mode", "max_subtask".into()),
            ("public_testcases", "all".into()),
            ("n_input", order.len().to_string()),
        ];
        // gen/GEN cannot put a test into two subtasks, and these take its place.
        if problem
            .groups
            .iter()
            .any(|group| !group.includes.is_empty())
        {
            settings.push(("score_type", "GroupMin".into()));
            settings.push((
                "score_type_parameters",
                cms_subtasks(problem, number).to_string(),
            ));
        }
        package.add(
            "task.yaml",
            settings
                .iter()
                .map(|(key, value)| format!("{key}: {value}\n"))
                .collect::<String>(),
        );
        package.add("statement/statement.pdf", statements.pdf()?);
        package.add(MANIFEST, manifest(problem, input)?);
        programs::add_all(&mut package, problem, PackagedSolution::folder)?;
        Ok(package)
    }
}
