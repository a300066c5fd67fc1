//! How a set of tests fares against mutants.

use pipefuzz_common::units;

use super::style::{STRONG, indented, paint, table};
use crate::files::one_line;
use crate::judge::KindScore;
use crate::judge::mutation::{Fate, Mutants};

pub(super) fn of_program(mutants: &Mutants) -> String {
    let count = |is_fate: fn(&Fate) -> bool| {
        mutants
            .all
            .iter()
            .filter(|mutant| is_fate(&mutant.fate))
            .count() as u64
    };
    let mut lines = vec![format!(
        "{}: the tests catch {} of {}; {} survive, and {} seem to be right.",
        paint(STRONG, &mutants.name),
        count(|fate| matches!(fate, Fate::Caught(_))),
        units::counted(mutants.all.len() as u64, "mutant"),
        mutants.survivors().count(),
        count(|fate| matches!(fate, Fate::ProbablyEquivalent)),
    )];
    for (mutant, failure) in mutants.survivors() {
        let input = one_line(&failure.puzzle);
        let expected = failure.puzzle.answer();
        let shown_by = format!("{} on {input} (the answer is {expected})", failure.verdict);
        lines.push(indented(&format!(
            "{}\n{}",
            mutant.change.in_file(&mutants.name),
            indented(&shown_by)
        )));
    }
    lines.join("\n")
}

/// The wrong built-in mutants that a set catches, and how many there are.
pub(super) fn totals(scores: &[KindScore]) -> (u64, u64) {
    scores.iter().fold((0, 0), |(failed, wrong), score| {
        (failed + score.failed, wrong + score.wrong)
    })
}

pub(super) fn built_in(scores: &[KindScore]) -> String {
    let mut rows = vec![
        ["change", "caught", "of", "share"]
            .map(String::from)
            .to_vec(),
    ];
    for &KindScore {
        kind,
        failed,
        wrong,
    } in scores
    {
        rows.push(vec![
            kind.to_string(),
            units::count(failed),
            units::count(wrong),
            units::fine_percent(failed, wrong),
        ]);
    }
    let (failed, wrong) = totals(scores);
    let title = format!(
        "Built-in mutants: the tests catch {} of {} ({})",
        units::count(failed),
        units::count(wrong),
        units::fine_percent(failed, wrong)
    );
    format!(
        "{}\n{}",
        paint(STRONG, title),
        indented(&table(&rows, |column| column > 0))
    )
}
