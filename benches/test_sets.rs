//! How many faulty solvers pass 50 tests chosen by coverage alone, and 50 random ones: `cargo bench --bench test_sets`.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use pipefuzz::{Grid, Solver, builtin, validate};

const PIPEFUZZ: &str = env!("CARGO_BIN_EXE_pipefuzz");
const SEEDS: u32 = 30;

fn main() -> Result<()> {
    // A faulty solver may panic, and that is a failure like any other.
    std::panic::set_hook(Box::new(|_| {}));
    println!(
        "| Profile | Tests | Sets that fail every faulty solver | Survivors, mean | Survivors, most |\n| --- | --- | --- | --- | --- |"
    );
    let listing = String::from_utf8(Command::new(PIPEFUZZ).arg("solvers").output()?.stdout)?;
    let mut faulty: Vec<&str> = Vec::new();
    for profile in ["strict", "statement", "loose"] {
        let is_wrong = |line: &&str| line.contains(&format!("wrong from {profile}"));
        faulty.extend(listing.lines().filter(is_wrong).filter_map(|line| line.split(' ').next()));
        for (name, command) in
            [("coverage alone", &["export", "--format", "plain", "--coverage-only"][..]), ("random", &["generate"])]
        {
            let counts = (1..=SEEDS).map(|seed| {
                let (folder, seed) = (tempfile::tempdir()?, seed.to_string());
                let flags = ["--cases", "50", "--profile", profile, "--seed", &seed, "--out"];
                ensure!(Command::new(PIPEFUZZ).args(command).args(flags).arg(folder.path()).output()?.status.success());
                survivors(folder.path(), &faulty)
            });
            let counts = counts.collect::<Result<Vec<u32>>>()?;
            let perfect = counts.iter().filter(|&&count| count == 0).count();
            let (mean, most) =
                (f64::from(counts.iter().sum::<u32>()) / f64::from(SEEDS), counts.iter().max().unwrap_or(&0));
            println!("| `{profile}` | {name} | {perfect} of {SEEDS} | {mean:.1} | {most} of {} |", faulty.len());
        }
    }
    Ok(())
}

fn survivors(folder: &Path, faulty: &[&str]) -> Result<u32> {
    let read = |number: u32| Ok(validate(Grid::read(&fs::read(folder.join(format!("{number:02}.in")))?)?)?);
    let puzzles = (1..=50).map(read).collect::<Result<Vec<_>>>()?;
    let mut count = 0;
    for name in faulty {
        let solver = builtin(name).context("a listed solver")?;
        let passes = || puzzles.iter().all(|puzzle| solver.solve(puzzle.grid()) == Some(puzzle.answer()));
        count += u32::from(std::panic::catch_unwind(std::panic::AssertUnwindSafe(passes)).unwrap_or(false));
    }
    Ok(count)
}
