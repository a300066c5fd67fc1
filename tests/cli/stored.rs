//! What users keep from earlier releases. If one of these fails, mend the change and not the record.

use std::fs;

use crate::workspace::{PROJECT, Workspace};

#[test]
fn the_same_options_give_the_same_puzzles() {
    let folder = format!("{PROJECT}/tests/puzzle-digests");
    let printed = Workspace::new()
        .shell(&format!("bash '{folder}/print.sh'"))
        .exits(0)
        .out;
    assert_eq!(
        printed,
        fs::read_to_string(format!("{folder}/recorded.txt")).unwrap()
    );
}

#[test]
fn a_task_file_of_version_1_opens_whatever_its_selection() {
    let workspace = Workspace::new();
    workspace
        .shell(&format!("cp '{PROJECT}'/tests/task-file-1/* ."))
        .exits(0);
    workspace
        .run("export --task task.toml --format plain --out two")
        .exits(0)
        .says("Wrote 32 statement tests");
    workspace.write(
        "task.toml",
        workspace
            .read("task.toml")
            .replace("selection = 2", "selection = 1"),
    );
    workspace
        .run("export --task task.toml --format plain --out one")
        .exits(0);
    workspace.shell("diff -r one two").exits(0);
}

fn resume_and_merge(kind: &str, programs: &str) {
    let workspace = Workspace::new();
    workspace
        .shell(&format!(
            "cp -r '{PROJECT}'/tests/run-format-1-programs/* ."
        ))
        .exits(0);
    let campaign =
        format!("fuzz {programs} --seed 1 --cases 1200 --rows 1 --max-failures 5 --time-limit 2s");
    assert!((1..600).contains(&workspace.saved_cases(&format!("{kind}-unfinished"))));
    workspace
        .run(&format!(
            "{campaign} --shard 1/2 --out {kind}-unfinished --resume"
        ))
        .exits(1);
    workspace
        .run(&format!(
            "merge {kind}-finished {kind}-unfinished --out whole"
        ))
        .exits(1);
    workspace.run(&format!("{campaign} --out plain")).exits(1);
    workspace.assert_same_results("plain", "whole");
}

#[test]
fn stored_shards_of_a_script_and_a_command_resume_and_merge() {
    resume_and_merge("script", "first_dot.sh --command 'sh first_dot.sh'");
}

#[test]
#[ignore = "needs gcc and python3"]
fn stored_shards_of_sources_resume_and_merge() {
    resume_and_merge("source", "first_dot.c first_dot.py --cflags=-DROW=1");
}
