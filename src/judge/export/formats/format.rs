//! What every format offers, and what several of them share.

use anyhow::Result;
use pipefuzz_runner::compile::Standards;

use crate::judge::export::package::Package;
use crate::judge::export::problem::Problem;
use crate::judge::task::Task;

/// What is known before any test is chosen.
pub(crate) struct Order<'a> {
    pub(crate) task: &'a Task,
    pub(crate) tests: usize,
    /// The name of the folder or archive, without its extension.
    pub(crate) out_name: &'a str,
}

pub(crate) trait Format: Sync {
    /// The name that `--format` takes.
    fn name(&self) -> &'static str;

    /// One line for `--help`.
    fn about(&self) -> &'static str;

    /// Fails on what the judge would refuse, and returns what the user should be told of the rest.
    fn check(&self, order: &Order) -> Result<Vec<String>> {
        Ok(no_rights(order).collect())
    }

    /// How the judge builds solutions. `None` if the package holds none.
    fn standards(&self) -> Option<Standards>;

    /// Whether the judge typesets the statement with LaTeX.
    fn takes_latex(&self) -> bool {
        false
    }

    /// The name that the judge gives a Java file, if it does not keep the file's own.
    fn java_class(&self, _task: &Task) -> Option<String> {
        None
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>>;
}

pub(super) fn no_rights(order: &Order) -> impl Iterator<Item = String> {
    let has_rights = order.task.rights.license.is_some() || order.task.rights.owner.is_some();
    has_rights
        .then(|| "This format records no licence or rights owner.".into())
        .into_iter()
}

pub(super) fn no_points(order: &Order) -> impl Iterator<Item = String> {
    (!order.task.subtasks.is_empty())
        .then(|| "This format has no points, so the subtasks' points are dropped.".into())
        .into_iter()
}

/// A JSON string is a YAML string too, whatever it holds.
pub(super) fn yaml_text(text: &str) -> String {
    serde_json::json!(text).to_string()
}

/// Judges count memory in whole megabytes.
pub(super) fn megabytes(task: &Task) -> u64 {
    task.limits.memory.div_ceil(1 << 20)
}

/// Each subtask's points for CMS, with a pattern for the names of the tests that it needs. `number` counts from 0.
pub(super) fn cms_subtasks(
    problem: &Problem,
    number: impl Fn(usize) -> usize,
) -> serde_json::Value {
    let groups = problem.groups.iter().map(|group| {
        (
            group.points,
            [problem.included(group), group.tests.clone()].concat(),
        )
    });
    let all = [(0, problem.samples.clone())]
        .into_iter()
        .chain(groups)
        .filter(|(_, tests)| !tests.is_empty());
    let names = |tests: Vec<usize>| {
        tests
            .into_iter()
            .map(|index| format!("{:03}", number(index)))
            .collect::<Vec<_>>()
    };
    all.map(|(points, tests)| {
        serde_json::json!([points, format!("^({})$", names(tests).join("|"))])
    })
    .collect()
}
