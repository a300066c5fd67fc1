//! A warning as a sentence.

use pipefuzz_generator::Puzzle;

use super::window::is_drawn_whole;
use super::words;
use crate::escape::one_line;
use crate::outcome::{Warning, WarningKind};

pub(crate) fn sentence(warning: &Warning) -> String {
    let line = warning.line.map(|line| format!(" at line {line}")).unwrap_or_default();
    // Any input shows how the answer is laid out.
    let input = warning.input.as_ref().filter(|_| warning.kind != WarningKind::AnswerLayout);
    let input = input.map(|puzzle| format!(" Input: {}", self::input(puzzle)));
    format!("Warning{line}: {}{}", warning.message, input.unwrap_or_default())
}

pub(super) fn input(puzzle: &Puzzle) -> String {
    if is_drawn_whole(puzzle) { one_line(puzzle) } else { format!("a board of {}", words::board(puzzle)) }
}
