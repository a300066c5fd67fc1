//! The `pipefuzz` command, tested as its users run it. Tests that need another toolchain are ignored by default.
#![cfg(target_os = "linux")]

mod audit;
mod check;
mod docs;
mod export;
mod fuzz;
mod generate;
mod inputs;
mod mutants;
mod programs;
mod released;
mod report;
mod resume;
mod shards;
mod workspace;
