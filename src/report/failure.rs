//! One failure, shown in a terminal.

use super::drawing::compare;
use super::style::{BAD, GOOD, indented, paint};
use super::window::is_drawn_whole;
use crate::campaign::Failure;

/// The input comes unindented, so that it can be pasted.
pub(super) fn shown(failure: &Failure) -> String {
    let puzzle = &failure.puzzle;
    let evidence = &failure.evidence;
    let input = if is_drawn_whole(puzzle) {
        puzzle.grid().to_string()
    } else {
        "(a large board, drawn in part)\n".into()
    };
    let got = if evidence.got.is_empty() {
        "(nothing)"
    } else {
        &evidence.got
    };
    let mut lines = vec![
        input,
        indented(&compare(failure)),
        String::new(),
        format!("expected  {}", paint(GOOD, puzzle.answer())),
        format!("got       {}", paint(BAD, got)),
    ];
    if !evidence.ending.is_empty() {
        lines.push(format!("It {}.", evidence.ending));
    }
    if !evidence.stderr.is_empty() {
        lines.push(format!(
            "From its standard error:\n{}",
            indented(&evidence.stderr)
        ));
    }
    lines.join("\n")
}
