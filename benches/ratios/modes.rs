//! A batch program beside one that is spawned for each case. It needs gcc.

use std::process::Command;

use anyhow::Result;

use crate::PROJECT;
use crate::table::{fuzz, row, run};

pub(crate) fn rows() -> Result<()> {
    let source = format!("{PROJECT}/examples/programs/batch.c");
    run(Command::new("gcc").args(["-O2", "-o", "batch", &source]))?;
    let batched = || fuzz(400_000, &["./batch", "--batch"]);
    let spawned = || fuzz(5000, &["./batch"]);
    row(
        "`fuzz ./batch --batch`",
        &batched,
        "no `--batch`",
        &spawned,
        Some(25.0),
    )
}
