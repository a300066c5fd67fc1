//! A DMOJ problem: `init.yml` and an archive of tests. The other files are for the person who sets it up.

use std::collections::BTreeMap;

use anyhow::Result;

use super::Format;
use crate::export::contents::{self, Group};
use crate::export::{Package, Rights, manifest};
use crate::files::test_stem;
use crate::selection::TestSet;
use crate::test_data::MANIFEST;

pub(super) struct Dmoj;

impl Format for Dmoj {
    fn name(&self) -> &'static str {
        "dmoj"
    }

    fn about(&self) -> &'static str {
        "init.yml and an archive of tests, for DMOJ"
    }

    fn package(&self, set: &TestSet, _: &Rights) -> Result<Package> {
        let (mut package, mut tests) = (Package::default(), Package::default());
        let mut statement = contents::statement(set.profile);
        let mut batches: BTreeMap<Group, Vec<String>> = BTreeMap::new();
        let mut paths = Vec::new();
        for ((index, test), group) in (0..).zip(&set.tests).zip(contents::groups(set)) {
            let stem = test_stem(index, set.tests.len() as u64);
            paths.push(tests.add_test(&stem, "out", &test.puzzle));
            batches.entry(group).or_default().push(format!("  - {{in: {stem}.in, out: {stem}.out}}\n"));
            if group == Group::Sample {
                let (input, output) = (test.puzzle.grid(), test.puzzle.answer());
                statement +=
                    &format!("\n## Sample input\n\n```\n{input}```\n\n## Sample output\n\n```\n{output}\n```\n");
            }
        }
        let mut init = "archive: cijevi.zip\ntest_cases:\n".to_owned();
        for (group, cases) in batches {
            let (name, points) = match group {
                Group::Sample => ("samples", 0),
                Group::Secret(profile) => (profile.name(), cases.len()),
            };
            init += &format!("- points: {points}  # {name}\n  batched:\n{}", cases.concat());
        }
        package.add("init.yml", init);
        package.add("cijevi.zip", tests.archive()?);
        package.add("statement.md", statement);
        package.add(MANIFEST, manifest::manifest(set, &paths)?);
        package.add("input_validators/validate.cpp", contents::input_validator(set.profile));
        contents::add_solutions(&mut package, set);
        Ok(package)
    }
}
