//! The usual mistakes in how an answer is written, read off the wrong answers.

use pipefuzz_common::outcome::Verdict;

use crate::campaign::Failure;

/// A mistake is named if it explains the counterexample and this share of the other failures.
const PERCENT_EXPLAINED: usize = 90;

pub(super) fn mistake(shown: &Failure, others: &[Failure]) -> Option<&'static str> {
    let explains_others = |hint: &&str| {
        100 * others.iter().filter(|other| mistakes(other).contains(hint)).count() >= PERCENT_EXPLAINED * others.len()
    };
    mistakes(shown).into_iter().find(explains_others)
}

/// Every mistake that would give this output.
fn mistakes(failure: &Failure) -> Vec<&'static str> {
    let (answer, evidence) = (failure.puzzle.answer(), &failure.evidence);
    let (row, col, block, got) = (answer.row, answer.col, answer.block, evidence.got.as_str());
    let is = |row: usize, col: usize| got == format!("{row} {col} {block}");
    let has_other_block = got.strip_prefix(&format!("{row} {col} ")).is_some_and(|rest| rest.chars().count() == 1);
    let all = [
        (is(row - 1, col - 1), "It counts rows and columns from 0. The answer counts them from 1."),
        (is(row - 1, col), "It counts rows from 0. The answer counts them from 1."),
        (is(row, col - 1), "It counts columns from 0. The answer counts them from 1."),
        (is(col, row), "It prints the column first. The row comes first."),
        (
            evidence.last_tokens.ends_with(&answer.to_string()),
            "It prints something before the right answer, such as a prompt or debugging output.",
        ),
        (
            got.starts_with(&format!("{answer} ")),
            "It prints something after the right answer, such as a second answer.",
        ),
        (has_other_block, "It finds the right cell, and names the wrong block."),
    ];
    all.into_iter().filter(|&(fits, _)| fits && failure.verdict == Verdict::WrongAnswer).map(|(_, hint)| hint).collect()
}
