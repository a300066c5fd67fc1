//! A DMOJ problem: `init.yml` and an archive of tests. The other files are for the person who sets it up.

use anyhow::Result;

use super::{Format, megabytes};
use crate::export::manifest::manifest;
use crate::export::programs::Submission;
use crate::export::statement::Statements;
use crate::export::{Package, Problem, programs};
use crate::test_data::MANIFEST;

pub(super) struct Dmoj;

impl Format for Dmoj {
    fn name(&self) -> &'static str {
        "dmoj"
    }

    fn about(&self) -> &'static str {
        "init.yml and an archive of tests, for DMOJ"
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let (mut package, mut tests, task) = (Package::default(), Package::default(), problem.task);
        let input = |index: usize| problem.stem(index) + ".in";
        problem
            .in_group_order()
            .for_each(|index| tests.add_test(&input(index), &(problem.stem(index) + ".out"), problem.puzzle(index)));
        let mut batches: Vec<(&str, usize, &[usize])> = Vec::new();
        for group in &problem.groups {
            batches.push((
                &group.name,
                if problem.has_subtasks() { group.points as usize } else { group.tests.len() },
                &group.tests,
            ));
        }
        batches.extend((!problem.samples.is_empty()).then_some(("samples", 0, &problem.samples[..])));
        // Failing a batch of no points skips all that follow it.
        batches.sort_by_key(|&(_, points, _)| points == 0);
        let (archive, time, memory) = (format!("{}.zip", task.name), task.limits.time.as_secs_f64(), megabytes(task));
        let mut init =
            format!("# Set the limits on the site: {time} s and {memory} MB.\narchive: {archive}\ntest_cases:\n");
        for (name, points, tests) in batches {
            init += &format!("- points: {points}  # {name}\n  batched:\n");
            init.extend(tests.iter().map(|&index| format!("  - {{in: {0}.in, out: {0}.out}}\n", problem.stem(index))));
        }
        package.add("init.yml", init);
        package.add_archive(&archive, tests);
        for (language, text) in Statements::of(problem, true)?.markdown {
            package
                .add(if language == "en" { "statement.md".into() } else { format!("statement.{language}.md") }, text);
        }
        package.add(MANIFEST, manifest(problem, input)?);
        programs::add_all(&mut package, problem, Submission::folder)?;
        Ok(package)
    }
}
