//! Printing, with color that respects `NO_COLOR` and pipes.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use pipefuzz_common::escape::in_reading_order;

/// Prints a result and a newline. A reader that has gone away does not change the exit code.
pub(super) fn print(text: impl Display) -> Result<()> {
    match anstream::stdout().write_all(in_reading_order(&format!("{text}\n")).as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints to standard error, which is the last place that a failure could be reported.
pub(super) fn remark(text: impl Display) {
    drop(anstream::stderr().write_all(in_reading_order(&format!("{text}\n")).as_bytes()));
}
