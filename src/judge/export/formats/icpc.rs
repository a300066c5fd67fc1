//! What the formats of the ICPC problem package share.

use anyhow::{Result, ensure};
use uuid::Uuid;

use super::format::{Order, megabytes, yaml_text};
use crate::files::test_data::MANIFEST;
use crate::judge::export::manifest::manifest;
use crate::judge::export::problem::Group;
use crate::judge::export::statement::Statements;
use crate::judge::export::{Package, Problem, programs};
use crate::judge::task::{License, Task};

/// DOMjudge takes this many megabytes of the limit for the JVM and its stack, and leaves the rest as the heap.
pub(super) const DOMJUDGE_JVM: u64 = 128;

pub(super) fn check(order: &Order) -> Result<Vec<String>> {
    let count = order.tests;
    let rights = &order.task.rights;
    let name = order.out_name;
    ensure!(
        count >= 2,
        "a package needs a sample and a secret test; raise --cases"
    );
    let is_owned_and_free = rights.license == Some(License::PublicDomain) && rights.owner.is_some();
    ensure!(
        !is_owned_and_free,
        "a package in the public domain has no --rights-owner"
    );
    let needs_owner = rights
        .license
        .is_some_and(|license| !matches!(license, License::Unknown | License::PublicDomain));
    // With no owner, judges take the task's source for one, and COCI gave no such licence.
    ensure!(
        !needs_owner
            || rights
                .owner
                .as_ref()
                .is_some_and(|owner| !owner.trim().is_empty()),
        "--license needs --rights-owner, or `rights_owner` in the task file, to say who gives that licence"
    );
    let mut warnings = Vec::new();
    if !name
        .bytes()
        .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
    {
        warnings
            .push("Judges want a package's name to be lower-case letters and digits: rename it to cijevi, say.".into());
    }
    Ok(warnings)
}

/// Judges run groups in the order of their names.
pub(super) fn folder(problem: &Problem, group: &Group) -> String {
    format!(
        "data/secret/{:0width$}-{}",
        group.number,
        group.name,
        width = problem.groups.len().to_string().len()
    )
}

pub(super) fn tests<'a>(problem: &'a Problem) -> Result<Package<'a>> {
    let stem = |index: usize| {
        format!(
            "{}/{}",
            problem
                .group_of(index)
                .map_or("data/sample".into(), |group| folder(problem, group)),
            problem.stem(index)
        )
    };
    let mut package = Package::default();
    for index in problem.in_group_order() {
        package.add_test(
            &(stem(index) + ".in"),
            &(stem(index) + ".ans"),
            &problem.set.tests[index],
        );
    }
    package.add(MANIFEST, manifest(problem, |index| stem(index) + ".in")?);
    Ok(package)
}

/// The lines of `problem.yaml` that every version has. The last opens `limits`, and `memory` is in megabytes.
pub(super) fn metadata(task: &Task, memory: u64) -> String {
    let license = task.rights.license.unwrap_or(License::Unknown).name();
    let owner = task
        .rights
        .owner
        .as_ref()
        .map(|owner| format!("rights_owner: {}\n", yaml_text(owner)))
        .unwrap_or_default();
    // A judge knows a problem again by its id, so a new export of the same task must keep it.
    let uuid = Uuid::new_v5(
        &Uuid::NAMESPACE_OID,
        format!("pipefuzz/{}", task.name).as_bytes(),
    );
    let title = yaml_text(&task.title);
    format!(
        "name: {title}\nuuid: {uuid}\nsource: COCI 2008/09\nlicense: {license}\n{owner}limits:\n  memory: {memory}\n"
    )
}

/// What Kattis and DOMjudge both take, apart from `problem.yaml` and the programs.
pub(super) fn legacy<'a>(problem: &'a Problem) -> Result<Package<'a>> {
    let mut package = tests(problem)?;
    let statements = Statements::of(problem, false)?;
    for language in statements.markdown.keys() {
        package.add(
            format!("problem_statement/problem.{language}.tex"),
            statements.latex(language),
        );
    }
    package.add(
        "domjudge-problem.ini",
        format!("timelimit = {}\n", problem.task.limits.time.as_secs_f64()),
    );
    Ok(package)
}

/// DOMjudge reads these formats too.
pub(super) fn not_for_domjudge(order: &Order) -> Option<String> {
    (megabytes(order.task) <= DOMJUDGE_JVM).then(|| {
        "For DOMjudge use --format domjudge: this memory limit would leave Java no heap there."
            .into()
    })
}

/// The `testdata.yaml` of each folder. The flags are for the grader of the samples, and of all the subtasks together.
pub(super) fn add_scoring(
    package: &mut Package,
    problem: &Problem,
    sample_flags: &str,
    secret_flags: &str,
) {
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
        sample_flags,
        "accept_score: 0\n",
    );
    add("data/secret", "continue", total, secret_flags, "");
    for group in &problem.groups {
        let arguments = programs::validator_arguments(group.bounds).join(" ");
        let more = format!(
            "accept_score: {}\ninput_validator_flags: {arguments}\n",
            group.points
        );
        add(&folder(problem, group), "break", group.points, "min", &more);
    }
}

/// A test that a subtask takes from one that it includes.
pub(super) struct IncludedTest {
    pub(super) index: usize,
    /// Its path there, and in the subtask that it comes from, with no extension.
    pub(super) stem: String,
    pub(super) own_stem: String,
}

pub(super) fn included_tests(problem: &Problem) -> Vec<IncludedTest> {
    let mut included = Vec::new();
    for group in &problem.groups {
        for from in group.includes.iter().map(|&at| &problem.groups[at]) {
            for &index in &from.tests {
                let stem = |group| format!("{}/{}", folder(problem, group), problem.stem(index));
                included.push(IncludedTest {
                    index,
                    stem: stem(group),
                    own_stem: stem(from),
                });
            }
        }
    }
    included
}
