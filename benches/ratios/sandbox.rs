//! Confined programs beside unconfined ones.
//!
//! It needs g++, python3 and a JDK.

use anyhow::Result;

use crate::example;
use crate::table::{fuzz, row};

pub(crate) fn rows() -> Result<()> {
    for (name, cases) in [
        ("trace.cpp", 100_000),
        ("neighbors.py", 20_000),
        ("Right.java", 30_000),
    ] {
        let path = &example(name);
        let confined = || fuzz(cases, &[path]);
        let unconfined = || fuzz(cases, &[path, "--no-sandbox"]);
        row(
            &format!("`fuzz {name}`"),
            &confined,
            "`--no-sandbox`",
            &unconfined,
            Some(0.85),
        )?;
    }
    let path = &example("trace.cpp");
    let confined = || fuzz(5000, &[path, "--cold"]);
    let unconfined = || fuzz(5000, &[path, "--cold", "--no-sandbox"]);
    row(
        "`fuzz trace.cpp --cold`",
        &confined,
        "`--no-sandbox`",
        &unconfined,
        Some(0.71),
    )
}
