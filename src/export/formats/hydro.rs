//! A problem for Hydro to import.

use anyhow::{Result, bail};

use super::{Format, Plan, megabytes, no_rights, yaml_text};
use crate::export::manifest::manifest;
use crate::export::programs::Submission;
use crate::export::statement::Statements;
use crate::export::{Package, Problem, programs};
use crate::test_data::MANIFEST;

pub(super) struct Hydro;

impl Format for Hydro {
    fn name(&self) -> &'static str {
        "hydro"
    }

    fn about(&self) -> &'static str {
        "A problem for Hydro to import, as a .zip"
    }

    fn check(&self, plan: &Plan) -> Result<Vec<&'static str>> {
        if let Some(subtask) = plan.task.subtasks.iter().find(|subtask| subtask.points == 0) {
            bail!(
                "{}: Hydro takes 0 points for none given, and would hand out some; give {} at least 1",
                subtask.place,
                subtask.name
            );
        }
        Ok(no_rights(plan).collect())
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let (mut package, task) = (Package::default(), problem.task);
        let input = |index: usize| format!("testdata/{}.in", problem.stem(index));
        problem.in_group_order().for_each(|index| {
            package.add_test(&input(index), &format!("testdata/{}.out", problem.stem(index)), problem.puzzle(index))
        });
        let mut config = format!(
            "type: default\ntime: {}ms\nmemory: {}m\nsubtasks:\n",
            task.limits.time.as_millis().max(1),
            megabytes(task)
        );
        // A score of 0 counts as unset, so the samples are in no subtask.
        for (id, group) in (1..).zip(&problem.groups) {
            config += &format!("- id: {id}\n  score: {}\n  type: min\n  cases:\n", group.points.max(1));
            config.extend(
                group
                    .tests
                    .iter()
                    .map(|&index| format!("  - {{input: {0}.in, output: {0}.out}}\n", problem.stem(index))),
            );
        }
        package.add("testdata/config.yaml", config);
        package.add("problem.yaml", format!("title: {}\n", yaml_text(&task.title)));
        for (language, text) in Statements::of(problem, true)?.markdown {
            package.add(format!("problem_{language}.md"), text);
        }
        package.add(MANIFEST, manifest(problem, input)?);
        programs::add_all(&mut package, problem, Submission::folder)?;
        Ok(package.under(&task.name))
    }
}
