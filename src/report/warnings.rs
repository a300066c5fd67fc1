//! A warning as a sentence.

use pipefuzz_runner::program::{Warning, WarningKind};

use super::window::is_drawn_whole;
use super::words;
use crate::check::at_line;
use crate::files::parse_puzzle;

pub(crate) fn sentence(warning: &Warning) -> String {
    message(warning)
        + &telling_input(warning)
            .map(|text| format!(" Input: {}", input(text)))
            .unwrap_or_default()
}

pub(super) fn message(warning: &Warning) -> String {
    let line = at_line(warning.line, warning.file.as_deref());
    format!("Warning{line}: {}", warning.message)
}

/// Any input shows how the answer is laid out, so that one tells nothing.
pub(super) fn telling_input(warning: &Warning) -> Option<&str> {
    if warning.kind == WarningKind::AnswerLayout {
        None
    } else {
        warning.input.as_deref()
    }
}

pub(super) fn input(text: &str) -> String {
    let large = parse_puzzle(text.as_bytes(), "")
        .ok()
        .filter(|puzzle| !is_drawn_whole(puzzle));
    large.map_or_else(
        || text.trim_end().replace('\n', "/"),
        |puzzle| format!("a board of {}", words::board(&puzzle)),
    )
}
