//! What `export` wrote.

use std::path::Path;

use super::check;
use crate::check::CheckResult;
use crate::selection::TestSet;
use crate::{solvers, units};

pub(crate) fn for_person(set: &TestSet, to_kill: &[CheckResult], out: &Path) -> String {
    let mut lines: Vec<String> = to_kill.iter().map(|result| program(set, result)).collect();
    let tests = units::counted(set.tests.len() as u64, &format!("{} test", set.profile));
    lines.push(format!("Wrote {tests} to {}.", out.display()));
    let kills: Vec<usize> = solvers::wrong_on(set.profile).map(|solver| set.kills(solver.name)).collect();
    let killed = || kills.iter().copied().filter(|&tests| tests > 0);
    lines.push(format!(
        "They cover {} situations, and fail {} of {} faulty solvers, each on at least {}.",
        set.features_covered(),
        killed().count(),
        kills.len(),
        units::counted(killed().min().unwrap_or(0) as u64, "test")
    ));
    lines.join("\n")
}

fn program(set: &TestSet, result: &CheckResult) -> String {
    match set.program_kills.iter().find(|(name, _)| *name == result.name) {
        None => check::for_person(result),
        Some((name, failed)) if failed.is_empty() => {
            format!("{name}: found no test that it fails, in {}.", check::coverage(&result.covered, set.profile))
        }
        Some((name, failed)) => format!("{name}: fails {}.", units::counted(failed.len() as u64, "test")),
    }
}
