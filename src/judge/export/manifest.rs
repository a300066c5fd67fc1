//! `manifest.csv`: why each test is in its set.

use anyhow::Result;
use pipefuzz_common::escape::csv_text;

use super::Problem;
use crate::judge::{Goal, GoalCounts};

/// `path` gives each test's input in the package.
pub(super) fn manifest(problem: &Problem, path: impl Fn(usize) -> String) -> Result<Vec<u8>> {
    let set = &problem.set;
    let counts = GoalCounts::by(&set.tests);
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record([
        "test",
        "rows",
        "cols",
        "steps",
        "profile",
        "traits",
        "origin",
        "alone_covers",
        "alone_kills",
        "subtask",
    ])?;
    for (index, test) in set.tests.iter().enumerate() {
        let mut covers = Vec::new();
        let mut kills = Vec::new();
        for &goal in test.goals.iter().filter(|&&goal| counts.times(goal) == 1) {
            match goal {
                Goal::Cover(feature) => covers.push(feature.to_string()),
                Goal::Catch(solver) => kills.push(solver.to_owned()),
            }
        }
        kills.extend(
            set.caught_programs
                .iter()
                .filter(|(_, failed)| *failed == [index])
                .map(|(name, _)| name.clone()),
        );
        let outline = test.outline;
        let texts =
            [&test.origin, &covers.join("; "), &kills.join("; ")].map(|text| csv_text(text));
        table.serialize((
            path(index),
            outline.rows,
            outline.cols,
            outline.steps,
            outline.profile.name(),
            outline.traits.to_string(),
            texts,
            problem
                .subtasks()
                .iter()
                .find(|group| group.tests.contains(&index))
                .map(|group| &group.name),
        ))?;
    }
    Ok(table.into_inner()?)
}
