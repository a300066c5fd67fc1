//! Beside release 2825632, which is built from this repository's history, and with the sandbox beside without it.
//!
//! It needs git and the toolchain of each language.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::table::{FULL_BOARDS, fuzz, rate, row, run, run_to_exit};
use crate::{PIPEFUZZ, PROJECT, example};

const COMMIT: &str = "2825632";
const RELEASE: &str = "release 2825632";
const TESTS: u32 = 50;
/// Sources, and how many copies of each make a class. Its languages are mixed as in published solutions, and as there
/// about half are wrong.
const CLASS: [(&str, u32); 16] = [
    ("examples/programs/right/trace.cpp", 6),
    ("examples/task/model.cpp", 5),
    ("src/export/templates/wrong/any_block_opens.cpp", 3),
    ("src/export/templates/wrong/counts_cities.cpp", 3),
    ("src/export/templates/wrong/never_plus.cpp", 3),
    ("examples/programs/wrong/small_array.cpp", 1),
    ("examples/programs/right/Right.java", 5),
    ("examples/programs/wrong/CountsCities.java", 4),
    ("examples/programs/right/neighbors.py", 2),
    ("examples/programs/wrong/first_to_reach_z.py", 1),
    ("examples/programs/wrong/deep_recursion.py", 1),
    ("tests/mistakes/keeps_trial_blocks.py", 1),
    ("tests/mistakes/lacks_a_branch.py", 1),
    ("tests/mistakes/plus_needs_unvisited.py", 1),
    ("tests/mistakes/row_for_column.py", 1),
    ("examples/programs/right/neighbors.js", 1),
];

pub(crate) fn rows() -> Result<()> {
    let released = &build_release()?;
    let built_in = |binary: &str| fuzz(binary, 1_000_000, &FULL_BOARDS);
    row("`fuzz` at 25×25", &|| built_in(PIPEFUZZ), RELEASE, &|| built_in(released), Some(1.4))?;

    run(Command::new("javac").args(["-d", "classes", &example("Right.java")]))?;
    run(Command::new("jar").args(["cfe", "right.jar", "Right", "-C", "classes", "."]))?;
    let programs = [
        (example("trace.cpp"), 15_000, 10.0),
        (example("neighbors.c"), 15_000, 10.0),
        (example("neighbors.py"), 3000, 8.0),
        (example("Right.java"), 6000, 5.0),
        (example("neighbors.kt"), 6000, 5.0),
        ("right.jar".into(), 6000, 5.0),
        (example("neighbors.js"), 3000, 3.0),
    ];
    for (path, cases, goal) in programs {
        let name = format!("`fuzz {}`", path.rsplit('/').next().unwrap_or(&path));
        // Both then run for about as long, so that starting up weighs the same.
        let (ours, old) = (|| fuzz(PIPEFUZZ, cases * goal as u32, &[&path]), || fuzz(released, cases, &[&path]));
        row(&name, &ours, RELEASE, &old, Some(goal))?;
    }

    let programs = write_class()?;
    run(Command::new(PIPEFUZZ).args(["export", "--format", "plain", "--cases", &TESTS.to_string(), "--out", "tests"]))?;
    let class = |binary: &str| {
        rate(programs * TESTS, || run_to_exit(Command::new(binary).args(["fuzz", "class", "--corpus", "tests"]), 1))
    };
    let name = format!("{programs} programs on {TESTS} tests");
    row(&name, &|| class(PIPEFUZZ), RELEASE, &|| class(released), Some(1.0))?;

    for (name, cases) in [("trace.cpp", 100_000), ("neighbors.py", 20_000), ("Right.java", 30_000)] {
        let path = &example(name);
        let (confined, free) = (|| fuzz(PIPEFUZZ, cases, &[path, "--sandbox"]), || fuzz(PIPEFUZZ, cases, &[path]));
        row(&format!("`fuzz {name} --sandbox`"), &confined, "no sandbox", &free, Some(0.85))?;
    }
    Ok(())
}

fn build_release() -> Result<String> {
    let root = format!("{}/{COMMIT}", env!("CARGO_TARGET_TMPDIR"));
    let source = ["--git", &format!("file://{PROJECT}"), "--rev", COMMIT];
    run(Command::new(env!("CARGO")).args(["install", "--locked", "--root", &root, "pipefuzz"]).args(source))?;
    Ok(format!("{root}/bin/pipefuzz"))
}

fn write_class() -> Result<u32> {
    fs::create_dir("class")?;
    for (source, copies) in CLASS {
        let text = fs::read_to_string(Path::new(PROJECT).join(source))?;
        let name = source.rsplit('/').next().unwrap_or(source);
        for copy in 0..copies {
            // Each copy differs, so that none shares another's build.
            fs::write(format!("class/{copy}-{name}"), text.clone() + &"\n".repeat(copy as usize))?;
        }
    }
    Ok(CLASS.iter().map(|(_, copies)| copies).sum())
}
