//! What release 0.1 promised. If one of these fails, mend the change and not the record.

use std::fs;

use crate::workspace::{PROJECT, Workspace};

fn assert_facts_hold(name: &str) {
    let printed = Workspace::new().shell(&format!("bash '{PROJECT}/tests/release-0.1/{name}.sh'")).exits(0).out;
    let recorded = fs::read_to_string(format!("{PROJECT}/tests/release-0.1/{name}.txt")).unwrap();
    let lost: Vec<&str> = recorded.lines().filter(|fact| printed.lines().all(|line| line != *fact)).collect();
    assert!(!recorded.is_empty() && lost.is_empty(), "no longer true: {lost:#?}");
}

#[test]
fn the_same_options_give_the_same_puzzles() {
    assert_facts_hold("puzzles");
}

#[test]
fn the_same_options_give_the_same_exported_tests() {
    assert_facts_hold("tests");
}

#[test]
fn no_flag_column_or_field_is_lost_or_moved() {
    assert_facts_hold("interface");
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
