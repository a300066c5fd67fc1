//! The `pipefuzz` command, tested as its users run it. Tests that need another toolchain are ignored by default.
#![cfg(target_os = "linux")]

mod audit;
mod batch;
mod bench;
mod cache;
mod check;
mod class;
mod data_sets;
mod docs;
mod explanations;
mod export;
mod fuzz;
mod gate;
mod generate;
mod gradebook;
mod hosts;
mod inputs;
mod layouts;
mod limits;
mod loops;
mod mutants;
mod other_machines;
mod packages;
#[path = "../../benches/ratios/process_group.rs"]
mod process_group;
mod programs;
mod projects;
mod report;
mod resume;
mod safety;
mod sandbox;
mod set_up;
mod shards;
mod sheets;
mod shortcuts;
mod stopping;
mod stored;
mod subtasks;
mod task;
mod trust;
mod workspace;
