//! A Polygon package, which other judges read too.

use anyhow::Result;
use maud::html;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_runner::compile::Standards;

use super::format::{Format, cms_subtasks};
use crate::files::test_data::MANIFEST;
use crate::judge::export::manifest::manifest;
use crate::judge::export::statement::Statements;
use crate::judge::export::{Package, Problem, programs};

pub(super) struct Polygon;

impl Format for Polygon {
    fn name(&self) -> &'static str {
        "polygon"
    }

    fn about(&self) -> &'static str {
        "problem.xml and numbered tests, as Polygon packs them"
    }

    fn standards(&self) -> Option<Standards> {
        Some(Standards {
            c: "-std=gnu11",
            cpp: "-std=gnu++17",
            rust_edition: "2021",
        })
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>> {
        let mut package = Package::default();
        let task = problem.task;
        let statements = Statements::of(problem, true)?;
        let count = problem.set.tests.len();
        let language = if statements.main_language == "ko" {
            "korean"
        } else {
            "english"
        };
        let input = |index: usize| format!("tests/{:02}", index + 1);
        for index in 0..count {
            package.add_test(
                &input(index),
                &(input(index) + ".a"),
                &problem.set.tests[index],
            );
        }
        let statement = format!("statements/.pdf/{language}/problem.pdf");
        package.add(&statement, statements.pdf()?);
        let latex = format!("statements/{language}/problem.tex");
        let sections = statements.sections(problem);
        package.add(&latex, sections.as_latex());
        package.add(
            format!("statements/{language}/problem-properties.json"),
            serde_json::to_string(&sections)?,
        );
        // Without this, CMS gives each test the same points.
        let scoring = serde_json::json!({"tests": {"score_type": "GroupMin", "score_type_parameters": cms_subtasks(problem, |index| index)}});
        package.add("files/cms_conf.py", format!("datasets = {scoring}\n"));
        for (language, text) in statements.markdown.iter() {
            package.add(format!("statements/statement.{language}.md"), text.as_str());
        }
        package.add("files/check.cpp", include_str!("../templates/checker.cpp"));
        package.add(
            "files/validate.cpp",
            programs::input_validator(task.bounds()),
        );
        package.add(MANIFEST, manifest(problem, input)?);
        let mut solutions: Vec<(&str, String)> = Vec::new();
        for submission in programs::submissions(problem)? {
            let tag = match submission.failures.first() {
                None if solutions.iter().all(|&(tag, _)| tag != "main") => "main",
                None => "accepted",
                Some(Verdict::WrongAnswer) => "wrong-answer",
                Some(Verdict::TimeLimit) => "time-limit-exceeded",
                Some(_) => "rejected",
            };
            solutions.push((
                tag,
                package.add_new("solutions", &submission.file, submission.source),
            ));
        }
        // A group's points are the sum of its tests' points, so its first test carries them.
        let points = |index: usize| {
            problem
                .group_of(index)
                .filter(|group| group.tests[0] == index)
                .map_or(0, |group| group.points)
        };
        // VNOJ skips all that follows a failed group of no points, so those come last.
        let mut groups: Vec<_> = problem.groups.iter().collect();
        groups.sort_by_key(|group| group.points == 0);
        let xml = html! {
            problem revision="1" short-name=(task.name) {
                names { name language=(language) value=(task.title) {} }
                statements { statement language=(language) path=(statement) type="application/pdf" {}
                    statement charset="UTF-8" language=(language) path=(latex) type="application/x-tex" {} }
                judging input-file="" output-file="" { testset name="tests" {
                    time-limit { (task.limits.time.as_millis().max(1)) }
                    memory-limit { (task.limits.memory) }
                    test-count { (count) }
                    input-path-pattern { "tests/%02d" }
                    answer-path-pattern { "tests/%02d.a" }
                    tests { @for index in 0..count {
                        @let group = problem.group_of(index).map(|group| group.number);
                        test method="manual" sample=[group.is_none().then_some("true")] group=(group.unwrap_or(0)) points=(points(index)) {}
                    } }
                    groups {
                        @for group in groups {
                            group name=(group.number) points=(group.points) points-policy="complete-group" feedback-policy="icpc" {
                                @if !group.includes.is_empty() {
                                    dependencies { @for &at in &group.includes { dependency group=(problem.groups[at].number) {} } }
                                }
                            }
                        }
                        @if !problem.samples.is_empty() { group name="0" points="0" points-policy="complete-group" feedback-policy="icpc" {} }
                    }
                } }
                assets {
                    checker name="std::wcmp.cpp" type="testlib" { source path="files/check.cpp" type="cpp.g++17" {} }
                    solutions { @for (tag, path) in &solutions { solution tag=(tag) { source path=(path) type=(source_type(path)) {} } } }
                }
            }
        };
        package.add(
            "problem.xml",
            format!(
                "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n{}\n",
                xml.into_string().replace("><", ">\n<")
            ),
        );
        Ok(package)
    }
}

fn source_type(path: &str) -> &'static str {
    match path.rsplit('.').next().unwrap_or_default() {
        "c" => "c.gcc",
        "py" => "python.3",
        "java" => "java11",
        "js" => "js",
        "rs" => "rust",
        "kt" => "kotlin",
        "go" => "go",
        "pas" => "pas.fpc",
        "cs" => "csharp.mono",
        _ => "cpp.g++17",
    }
}
