//! How a set of tests fares against mutants.

use pipefuzz_common::escape::visible;
use pipefuzz_common::units;
use pipefuzz_selection::KindScore;

use super::style::{STRONG, indented, paint, table};
use crate::files::one_line;
use crate::mutation::{Change, Fate, Mutants};

const CODE_CHARACTERS_SHOWN: usize = 70;

pub(crate) fn change(file: &str, change: &Change) -> String {
    let shown = |code: &str| {
        let code = visible(code.split_whitespace().collect::<Vec<_>>().join(" ").as_bytes(), false);
        let rest = if code.chars().count() > CODE_CHARACTERS_SHOWN { "..." } else { "" };
        format!("`{code:.CODE_CHARACTERS_SHOWN$}{rest}`")
    };
    let after = if [";", "pass"].contains(&change.after.as_str()) {
        "is left out".into()
    } else {
        format!("becomes {}", shown(&change.after))
    };
    format!("{file}:{}: {} {after}", change.line, shown(&change.before))
}

pub(super) fn of_program(mutants: &Mutants) -> String {
    let count = |is_fate: fn(&Fate) -> bool| mutants.all.iter().filter(|mutant| is_fate(&mutant.fate)).count() as u64;
    let mut lines = vec![format!(
        "{}: the tests catch {} of {}; {} survive, and {} seem to be right.",
        paint(STRONG, &mutants.name),
        count(|fate| matches!(fate, Fate::Caught(_))),
        units::counted(mutants.all.len() as u64, "mutant"),
        mutants.survivors().count(),
        count(|fate| matches!(fate, Fate::ProbablyEquivalent)),
    )];
    for (mutant, failure) in mutants.survivors() {
        let (input, expected) = (one_line(&failure.puzzle), failure.puzzle.answer());
        let shown_by = format!("{} on {input} (the answer is {expected})", failure.verdict);
        lines.push(indented(&format!("{}\n{}", change(&mutants.name, &mutant.change), indented(&shown_by))));
    }
    lines.join("\n")
}

/// The wrong built-in mutants that a set catches, and how many there are.
pub(super) fn totals(scores: &[KindScore]) -> (u64, u64) {
    scores.iter().fold((0, 0), |(failed, wrong), score| (failed + score.failed, wrong + score.wrong))
}

pub(super) fn built_in(scores: &[KindScore]) -> String {
    let mut rows = vec![["change", "caught", "of", "share"].map(String::from).to_vec()];
    for &KindScore { kind, failed, wrong } in scores {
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
    format!("{}\n{}", paint(STRONG, title), indented(&table(&rows, |column| column > 0)))
}
