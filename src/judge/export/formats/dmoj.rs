//! A DMOJ problem: `init.yml` and an archive of tests. The other files are for the person who sets it up.

use anyhow::Result;
use pipefuzz_runner::compile::Standards;

use super::format::{Format, megabytes};
use crate::files::test_data::MANIFEST;
use crate::judge::export::manifest::manifest;
use crate::judge::export::programs::PackagedSolution;
use crate::judge::export::statement::Statements;
use crate::judge::export::{Package, Problem, programs};

pub(super) struct Dmoj;

impl Format for Dmoj {
    fn name(&self) -> &'static str {
        "dmoj"
    }

    fn about(&self) -> &'static str {
        "init.yml and an archive of tests, for DMOJ"
    }

    fn standards(&self) -> Option<Standards> {
        Some(Standards {
            c: "-std=c11",
            cpp: "-std=c++17",
            rust_edition: "2021",
        })
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let mut package = Package::default();
        let mut tests = Package::default();
        let task = problem.task;
        let input = |index: usize| problem.stem(index) + ".in";
        for index in problem.in_group_order() {
            tests.add_test(
                &input(index),
                &(problem.stem(index) + ".out"),
                &problem.set.tests[index],
            );
        }
        let mut batches: Vec<(&str, usize, &[usize], &[usize])> = Vec::new();
        for group in &problem.groups {
            let points = if problem.has_subtasks() {
                group.points as usize
            } else {
                group.tests.len()
            };
            batches.push((&group.name, points, &group.tests, &group.includes));
        }
        if !problem.samples.is_empty() {
            batches.push(("samples", 0, &problem.samples[..], &[][..]));
        }
        // Failing a batch of no points skips all that follow it.
        batches.sort_by_key(|&(_, points, ..)| points == 0);
        let archive = format!("{}.zip", task.name);
        let time = task.limits.time.as_secs_f64();
        let memory = megabytes(task);
        let mut init = format!(
            "# Set the limits on the site: {time} s and {memory} MB.\narchive: {archive}\ntest_cases:\n"
        );
        for (position, &(name, points, own, includes)) in batches.iter().enumerate() {
            let mut earlier = Vec::new();
            let mut tests = Vec::<usize>::new();
            for included in includes.iter().map(|&at| &problem.groups[at]) {
                // A batch can depend only on earlier ones, so it repeats the tests of a later one.
                match batches[..position]
                    .iter()
                    .position(|batch| batch.2 == included.tests)
                {
                    Some(at) => earlier.push(at + 1),
                    None => tests.extend(&included.tests),
                }
            }
            init += &format!("- points: {points}  # {name}\n");
            if !earlier.is_empty() {
                init.push_str(&format!("  dependencies: {earlier:?}\n"));
            }
            init += "  batched:\n";
            init.extend(
                tests.iter().chain(own).map(|&index| {
                    format!("  - {{in: {0}.in, out: {0}.out}}\n", problem.stem(index))
                }),
            );
        }
        package.add("init.yml", init);
        package.add_archive(&archive, tests);
        for (language, text) in Statements::of(problem, true)?.markdown {
            package.add(
                if language == "en" {
                    "statement.md".into()
                } else {
                    format!("statement.{language}.md")
                },
                text,
            );
        }
        package.add(MANIFEST, manifest(problem, input)?);
        programs::add_all(&mut package, problem, PackagedSolution::folder)?;
        Ok(package)
    }
}
