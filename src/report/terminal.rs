//! Printing: color that respects `NO_COLOR` and pipes, tables, and the progress bar.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use unicode_width::UnicodeWidthStr;

use crate::campaign::Verdict;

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

/// Prints a result and a newline. A reader that has gone away does not change the exit code.
pub(crate) fn print(text: impl Display) -> Result<()> {
    match anstream::stdout().write_all(format!("{text}\n").as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints to standard error, which is the last place that a failure could be reported.
pub(crate) fn remark(text: impl Display) {
    drop(anstream::stderr().write_all(format!("{text}\n").as_bytes()));
}

pub(crate) fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}")).collect::<Vec<_>>().join("\n")
}

/// The first row is the header. The columns that `is_numeric` picks are aligned right.
pub(crate) fn table(rows: &[Vec<String>], is_numeric: impl Fn(usize) -> bool) -> String {
    let width = |cell: &str| anstream::adapter::strip_str(cell).map(UnicodeWidthStr::width).sum::<usize>();
    let widest = |column: usize| rows.iter().map(|row| width(&row[column])).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(widest).collect();
    let line = |row: &Vec<String>| {
        let padded = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - width(cell));
            if is_numeric(column) { format!("{padding}{cell}") } else { format!("{cell}{padding}") }
        });
        padded.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    [paint(STRONG, line(&rows[0]))].into_iter().chain(rows[1..].iter().map(line)).collect::<Vec<_>>().join("\n")
}

/// A bar on standard error if that is a terminal, which clears itself when dropped.
pub(crate) fn progress_bar(length: Option<u64>, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner());
    let bar = length.map_or_else(ProgressBar::no_length, ProgressBar::new);
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}

pub(crate) fn spinner(message: String) -> ProgressBar {
    progress_bar(None, "{spinner} {wide_msg}").with_message(message)
}
