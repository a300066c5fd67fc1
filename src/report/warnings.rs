//! A warning as a sentence.

use pipefuzz_runner::program::{Warning, WarningKind};

use super::window::is_drawn_whole;
use super::words;
use crate::files::parse_puzzle;

pub(crate) fn sentence(warning: &Warning) -> String {
    let line = warning.line.map(|line| format!(" at line {line}")).unwrap_or_default();
    // Any input shows how the answer is laid out.
    let input = warning.input.as_ref().filter(|_| warning.kind != WarningKind::AnswerLayout);
    let input = input.map(|text| format!(" Input: {}", self::input(text)));
    format!("Warning{line}: {}{}", warning.message, input.unwrap_or_default())
}

pub(super) fn input(text: &str) -> String {
    let large = parse_puzzle(text.as_bytes(), "").ok().filter(|puzzle| !is_drawn_whole(puzzle));
    large.map_or_else(|| text.trim_end().replace('\n', "/"), |puzzle| format!("a board of {}", words::board(&puzzle)))
}
