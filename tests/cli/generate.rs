//! `generate`.

use std::collections::HashSet;

use crate::workspace::Workspace;

#[test]
fn output_is_the_same_for_any_jobs_and_start_gives_a_case_back() {
    let workspace = Workspace::new();
    let all = workspace.run("generate --seed 3 --cases 5000 --format jsonl --jobs 1").exits(0);
    assert!(all.out == workspace.run("generate --seed 3 --cases 5000 --format jsonl --jobs 5").out);
    let case = &all.json_lines()[4321];
    assert_eq!(case["case"], 4321);
    assert_eq!(case["input"], workspace.run("generate --seed 3 --start 4321 --cases 1").out);
}

#[test]
fn a_drawn_seed_is_printed_and_gives_the_same_puzzles() {
    let workspace = Workspace::new();
    let drawn = workspace.run("generate --cases 3").exits(0);
    assert_eq!(workspace.run(&format!("generate --cases 3 --{}", drawn.err)).out, drawn.out);
}

#[test]
fn a_folder_gets_padded_names_and_is_never_overwritten() {
    let workspace = Workspace::new();
    workspace.run("generate --exhaustive --rows 2 --cols 4 --out deep/tests").exits(0);
    let names = workspace.names("deep/tests");
    assert_eq!((names.len(), names[0].as_str(), names[303].as_str()), (304, "001.in", "152.out"));
    assert_eq!(workspace.run("solve deep/tests/077.in").out, workspace.read("deep/tests/077.out"));
    workspace.run("generate --out deep/tests").exits(2).says("deep/tests is not empty");
    workspace.run("generate --out deep/tests/001.in/x").exits(2).says("deep/tests/001.in/x");
}

#[test]
fn unique_can_reach_every_puzzle_and_refuses_more() {
    let workspace = Workspace::new();
    let lines =
        workspace.run("generate --seed 1 --rows 3 --cols 4 --unique --cases 4656 --format jsonl").exits(0).json_lines();
    assert_eq!(lines.iter().map(|line| &line["input"]).collect::<HashSet<_>>().len(), 4656);
    assert_eq!(
        workspace.run("generate --rows 3 --cols 4 --unique --cases 4657").exits(2).says("admit only 4,656").out,
        ""
    );
    workspace.run("generate --rows 4 --cols 4 --unique --cases 63304 --shape short").exits(2).says("ran dry");
}

#[test]
fn options_with_no_puzzle_are_refused() {
    let workspace = Workspace::new();
    for command in ["generate", "generate --exhaustive", "fuzz"] {
        workspace.run(&format!("{command} --rows 2 --cols 2")).exits(2).says("no statement puzzle fits in 2x2");
    }
    workspace.run("generate --rows 1..2001").exits(2).says("from 1 to 2000");
    assert!(!workspace.path("reports").exists());
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    let workspace = Workspace::new();
    assert_eq!(workspace.shell("pipefuzz generate --exhaustive | head -n 1").exits(0).err, "");
    workspace
        .shell("pipefuzz generate --seed 1 > /dev/full")
        .exits(2)
        .says("cannot write to standard output: No space left");
}
