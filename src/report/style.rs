//! Color, indentation and tables for a terminal.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};
use pipefuzz_common::outcome::Verdict;
use unicode_width::UnicodeWidthStr;

pub(crate) const BAD: Style = AnsiColor::Red.on_default().bold();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(crate) const STRONG: Style = Style::new().bold();
pub(crate) const FAINT: Style = Style::new().dimmed();

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub(crate) fn painted(verdict: Verdict) -> String {
    paint(if verdict == Verdict::Ok { GOOD } else { BAD }, verdict)
}

pub(crate) fn indented(text: &str) -> String {
    text.lines()
        .map(|line| format!("    {line}"))
        .collect::<Vec<_>>()
        .join("\n")
}

/// The first row is the header. The columns that `is_numeric` picks are aligned right.
pub(crate) fn table(rows: &[Vec<String>], is_numeric: impl Fn(usize) -> bool) -> String {
    let width = |cell: &str| {
        anstream::adapter::strip_str(cell)
            .map(UnicodeWidthStr::width)
            .sum::<usize>()
    };
    let widest = |column: usize| {
        rows.iter()
            .map(|row| width(&row[column]))
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows[0].len()).map(widest).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - width(cell));
            if is_numeric(column) {
                format!("{padding}{cell}")
            } else {
                format!("{cell}{padding}")
            }
        });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    [paint(STRONG, line(&rows[0]))]
        .into_iter()
        .chain(rows[1..].iter().map(line))
        .collect::<Vec<_>>()
        .join("\n")
}
