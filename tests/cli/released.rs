//! What the releases promised. If one of these fails, mend the change and not the record.

use std::fs;

use crate::workspace::{PROJECT, Workspace};

const RELEASES: [&str; 2] = ["release-0.1", "release-2825632"];

fn printed(release: &str, script: &str) -> String {
    Workspace::new().shell(&format!("bash '{PROJECT}/tests/{release}'/{script}")).exits(0).out
}

fn recorded(release: &str, name: &str) -> String {
    fs::read_to_string(format!("{PROJECT}/tests/{release}/{name}.txt")).unwrap()
}

#[track_caller]
fn assert_facts_hold(recorded: &str, printed: &str) {
    let lost: Vec<&str> = recorded.lines().filter(|fact| printed.lines().all(|line| line != *fact)).collect();
    assert!(!recorded.is_empty() && lost.is_empty(), "no longer true: {lost:#?}");
}

#[test]
fn the_same_options_give_the_same_puzzles() {
    for release in RELEASES {
        assert_facts_hold(&recorded(release, "puzzles"), &printed(release, "puzzles.sh"));
    }
}

#[test]
fn the_same_options_give_the_same_tests_of_selection_1() {
    assert_facts_hold(&recorded(RELEASES[0], "tests"), &printed(RELEASES[0], "tests.sh"));
}

fn assert_sets_hold(names: &str) {
    let (all, printed) = (recorded(RELEASES[1], "tests"), printed(RELEASES[1], &format!("tests.sh {names}")));
    let named: Vec<&str> = all.lines().filter(|fact| names.split(' ').any(|name| fact[33..] == *name)).collect();
    assert_eq!(named.len(), names.split(' ').count());
    assert_facts_hold(&named.join("\n"), &printed);
}

#[test]
fn the_same_task_file_gives_the_same_tests_of_either_selection() {
    assert_sets_hold("task task-selection-1");
}

#[test]
#[ignore = "takes half a minute"]
fn the_same_options_give_the_same_tests_of_selection_2() {
    assert_sets_hold("default strict loose");
}

#[test]
fn no_flag_column_or_field_is_lost_or_moved() {
    let printed = printed(RELEASES[1], "interface.sh");
    RELEASES.iter().for_each(|release| assert_facts_hold(&recorded(release, "interface"), &printed));
}

fn resume_and_merge(kind: &str, programs: &str) {
    let workspace = Workspace::new();
    workspace.shell(&format!("cp -r '{PROJECT}'/tests/release-0.1/shards/* .")).exits(0);
    let campaign = format!("fuzz {programs} --seed 1 --cases 1200 --rows 1 --max-failures 5 --time-limit 2s");
    assert!((1..600).contains(&workspace.saved_cases(&format!("{kind}-unfinished"))));
    workspace.run(&format!("{campaign} --shard 1/2 --out {kind}-unfinished --resume")).exits(1);
    workspace.run(&format!("merge {kind}-finished {kind}-unfinished --out whole")).exits(1);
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
