//! A problem for Hydro to import.

use anyhow::{Result, bail};
use pipefuzz_runner::compile::Standards;

use super::format::{Format, Order, megabytes, no_rights, yaml_text};
use crate::files::test_data::MANIFEST;
use crate::judge::export::manifest::manifest;
use crate::judge::export::problem::SAMPLES;
use crate::judge::export::statement::Statements;
use crate::judge::export::{Package, Problem, programs};
use crate::judge::task::Task;

/// What a judge allows unless its owner has changed it.
const MOST_TESTS: usize = 100;
const MOST_SECONDS: f64 = 60.0;
const MOST_MEGABYTES: u64 = 512;
/// The importer takes no more than this from `std/`.
const MOST_IN_STD: usize = 5;

pub(super) struct Hydro;

impl Format for Hydro {
    fn name(&self) -> &'static str {
        "hydro"
    }

    fn about(&self) -> &'static str {
        "A problem for Hydro to import, as a .zip"
    }

    fn check(&self, order: &Order) -> Result<Vec<String>> {
        if let Some(subtask) = order
            .task
            .subtasks
            .iter()
            .find(|subtask| subtask.points == 0)
        {
            bail!(
                "{}: Hydro takes 0 points for none given, and would hand out some; give {} at least 1",
                subtask.place,
                subtask.name
            );
        }
        let task = order.task;
        let own_samples = order.task.samples.as_ref().map(Vec::len);
        let tests = match task
            .subtasks
            .iter()
            .map(|subtask| subtask.tests + subtask.own_tests.len())
            .sum()
        {
            0 => order.tests.saturating_sub(own_samples.unwrap_or(SAMPLES)),
            tests => tests,
        };
        let seconds = tests as f64 * task.limits.time.as_secs_f64();
        let memory = megabytes(task);
        let excesses = [
            (
                tests > MOST_TESTS,
                format!("{tests} tests"),
                format!("{MOST_TESTS}"),
                "testcases_max",
            ),
            (
                seconds > MOST_SECONDS,
                format!("time limits that add up to {seconds:.1} s"),
                format!("{MOST_SECONDS} s"),
                "total_time_limit",
            ),
            (
                memory > MOST_MEGABYTES,
                format!("a memory limit of {memory} MB"),
                format!("{MOST_MEGABYTES} MB"),
                "memoryMax",
            ),
        ];
        let warning = |(applies, has, most, setting): (bool, String, String, &str)| {
            applies.then(|| {
                format!(
                    "Warning: this has {has}, and Hydro refuses to judge over {most} unless its `{setting}` is raised."
                )
            })
        };
        Ok(no_rights(order)
            .chain(excesses.into_iter().filter_map(warning))
            .collect())
    }

    fn standards(&self) -> Option<Standards> {
        Some(Standards {
            c: "-std=c99",
            cpp: "-std=c++14",
            rust_edition: "2015",
        })
    }

    fn java_class(&self, _task: &Task) -> Option<String> {
        Some("Main".into())
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let mut package = Package::default();
        let task = problem.task;
        let input = |index: usize| format!("testdata/{}.in", problem.stem(index));
        for index in problem.in_group_order() {
            package.add_test(
                &input(index),
                &format!("testdata/{}.out", problem.stem(index)),
                &problem.set.tests[index],
            );
        }
        let mut config = format!(
            "type: default\ntime: {}ms\nmemory: {}m\nsubtasks:\n",
            task.limits.time.as_millis().max(1),
            megabytes(task)
        );
        // A score of 0 counts as unset, so the samples are in no subtask.
        for (id, group) in (1..).zip(&problem.groups) {
            config += &format!(
                "- id: {id}\n  score: {}\n  type: min\n",
                group.points.max(1)
            );
            let included: Vec<usize> = group.includes.iter().map(|at| at + 1).collect();
            if !included.is_empty() {
                config.push_str(&format!("  if: {included:?}\n"));
            }
            config += "  cases:\n";
            config.extend(group.tests.iter().map(|&index| {
                format!(
                    "  - {{input: {0}.in, output: {0}.out}}\n",
                    problem.stem(index)
                )
            }));
        }
        package.add("testdata/config.yaml", config);
        package.add(
            "problem.yaml",
            format!("title: {}\n", yaml_text(&task.title)),
        );
        for (language, text) in Statements::of(problem, true)?.markdown {
            package.add(format!("problem_{language}.md"), text);
        }
        package.add(MANIFEST, manifest(problem, input)?);
        package.add(
            "input_validators/validate.cpp",
            programs::input_validator(task.bounds()),
        );
        let mut in_std = 0;
        for submission in programs::submissions(problem)? {
            // The importer takes what follows the first dot for the language.
            let (stem, extension) = submission
                .file
                .rsplit_once('.')
                .unwrap_or((&submission.file, ""));
            let file = format!(
                "{}.{}",
                stem.replace('.', "-"),
                if extension == "cpp" { "cc" } else { extension }
            );
            // It puts a `//` line before each file of `submissions`, which is no comment in Python.
            in_std += usize::from(extension == "py");
            let folder = match extension {
                "py" if in_std <= MOST_IN_STD => "std".into(),
                "py" => format!("not-imported/{}", submission.folder()),
                _ => format!("submissions/{}", submission.folder()),
            };
            package.add_new(&folder, &file, submission.source);
        }
        Ok(package.under(&task.name))
    }
}
