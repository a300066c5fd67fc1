//! What `export` wrote.

use std::path::Path;

use super::{check, mutants};
use crate::check::CheckResult;
use crate::export::Chosen;
use crate::mutation::Mutants;
use crate::selection::TestSet;
use crate::{solvers, units};

pub(crate) fn for_person(chosen: &Chosen, mutated: &[Mutants], out: &Path) -> String {
    let set = &chosen.set;
    let mut lines: Vec<String> = chosen.checks.iter().map(|result| program(set, result)).collect();
    lines.extend(mutated.iter().map(mutants::of_program));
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
    if let Some((failed, wrong)) = chosen.built_in_mutants.as_deref().map(mutants::totals) {
        lines.push(format!(
            "They fail {} of {} built-in mutants.",
            units::fine_percent(failed, wrong),
            units::count(wrong)
        ));
    }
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
