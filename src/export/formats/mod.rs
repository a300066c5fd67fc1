//! A problem as the files that a judge takes. A format is a file here and an entry in [`ALL`].

mod bapctools;
mod cms;
mod dmoj;
mod domjudge;
mod hydro;
mod icpc;
mod kattis;
mod plain;
mod polygon;

use anyhow::Result;
pub(crate) use plain::Plain;

use super::{Package, Problem};
use crate::task::Task;

pub(crate) static ALL: &[&dyn Format] = &[
    &Plain,
    &kattis::Kattis,
    &bapctools::Bapctools,
    &dmoj::Dmoj,
    &cms::Cms,
    &polygon::Polygon,
    &hydro::Hydro,
    &domjudge::Domjudge,
];

/// What is known before any test is chosen.
pub(crate) struct Plan<'a> {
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
    fn check(&self, plan: &Plan) -> Result<Vec<&'static str>> {
        Ok(no_rights(plan).collect())
    }

    fn package<'a>(&self, problem: &'a Problem) -> Result<Package<'a>>;
}

fn no_rights(plan: &Plan) -> impl Iterator<Item = &'static str> {
    let has_rights = plan.task.rights.license.is_some() || plan.task.rights.owner.is_some();
    has_rights.then_some("This format records no licence or rights owner.").into_iter()
}

fn no_points(plan: &Plan) -> impl Iterator<Item = &'static str> {
    (!plan.task.subtasks.is_empty())
        .then_some("This format has no points, so the subtasks' points are dropped.")
        .into_iter()
}

/// A JSON string is a YAML string too, whatever it holds.
fn yaml_text(text: &str) -> String {
    serde_json::json!(text).to_string()
}

/// Judges count memory in whole megabytes.
fn megabytes(task: &Task) -> u64 {
    task.limits.memory.div_ceil(1 << 20)
}
