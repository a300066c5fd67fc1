//! `generate`.

use std::collections::HashSet;

use crate::workspace::{Workspace, signal, wait_until};

#[test]
fn output_is_the_same_for_any_jobs_and_start_gives_a_case_back() {
    let workspace = Workspace::new();
    let all = workspace
        .run("generate --seed 3 --cases 5000 --format jsonl --jobs 1")
        .exits(0);
    assert!(
        all.out
            == workspace
                .run("generate --seed 3 --cases 5000 --format jsonl --jobs 5")
                .out
    );
    let case = &all.json_lines()[4321];
    assert_eq!(case["case"], 4321);
    assert_eq!(
        case["input"],
        workspace
            .run("generate --seed 3 --start 4321 --cases 1")
            .out
    );
}

#[test]
fn a_drawn_seed_is_printed_and_gives_the_same_puzzles() {
    let workspace = Workspace::new();
    let drawn = workspace.run("generate --cases 3").exits(0);
    assert_eq!(
        workspace
            .run(&format!("generate --cases 3 --{}", drawn.err))
            .out,
        drawn.out
    );
}

#[test]
fn a_folder_gets_padded_names_and_is_never_overwritten() {
    let workspace = Workspace::new();
    workspace
        .run("generate --exhaustive --rows 2 --cols 4 --out deep/tests")
        .exits(0);
    let names = workspace.names("deep/tests");
    assert_eq!(
        (names.len(), names[0].as_str(), names[303].as_str()),
        (304, "001.in", "152.out")
    );
    assert_eq!(
        workspace.run("solve deep/tests/077.in").out,
        workspace.read("deep/tests/077.out")
    );
    workspace
        .run("generate --out deep/tests")
        .exits(2)
        .says("deep/tests is not empty");
    workspace
        .run("generate --out deep/tests/001.in/x")
        .exits(2)
        .says("deep/tests/001.in/x");
}

#[test]
fn unique_can_reach_every_puzzle_and_refuses_more() {
    let workspace = Workspace::new();
    let lines = workspace
        .run("generate --seed 1 --rows 3 --cols 4 --unique --cases 4656 --format jsonl")
        .exits(0)
        .json_lines();
    assert_eq!(
        lines
            .iter()
            .map(|line| &line["input"])
            .collect::<HashSet<_>>()
            .len(),
        4656
    );
    assert_eq!(
        workspace
            .run("generate --rows 3 --cols 4 --unique --cases 4657")
            .exits(2)
            .says("admit only 4,656")
            .out,
        ""
    );
    let dry = workspace
        .run("generate --rows 4 --cols 4 --unique --cases 63304 --shape short")
        .exits(2)
        .says("ran dry");
    assert_eq!(dry.out, "");
}

#[test]
fn unique_prints_the_puzzles_that_it_writes_to_a_folder() {
    let workspace = Workspace::new();
    let command = "generate --seed 3 --start 5 --rows 3 --cols 3 --unique --cases 500";
    workspace.run(&format!("{command} --out puzzles")).exits(0);
    let written: String = (1..=500)
        .map(|number| workspace.read(&format!("puzzles/{number:03}.in")))
        .collect();
    assert_eq!(workspace.run(command).exits(0).out, written);
}

#[test]
fn options_with_no_puzzle_are_refused() {
    let workspace = Workspace::new();
    for command in ["generate", "generate --exhaustive", "fuzz"] {
        workspace
            .run(&format!("{command} --rows 2 --cols 2"))
            .exits(2)
            .says("no statement puzzle fits in 2x2");
    }
    workspace
        .run("generate --rows 1..2001")
        .exits(2)
        .says("from 1 to 2000");
    assert!(!workspace.path("reports").exists());
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    let workspace = Workspace::new();
    assert_eq!(
        workspace
            .shell("pipefuzz generate --exhaustive | head -n 1")
            .exits(0)
            .err,
        ""
    );
    workspace
        .shell("pipefuzz generate --seed 1 > /dev/full")
        .exits(2)
        .says("cannot write to standard output: No space left");
}

#[test]
fn parts_never_overlap_and_together_are_the_whole() {
    let workspace = Workspace::new();
    let inputs = |flags: &str| -> HashSet<String> {
        let lines = workspace
            .run(&format!(
                "generate --rows 3 --cols 3 --format jsonl {flags}"
            ))
            .exits(0)
            .json_lines();
        lines.iter().map(|line| line["input"].to_string()).collect()
    };
    let parts = [0, 1, 2].map(|part| inputs(&format!("--exhaustive --part {part}/3")));
    assert_eq!(
        parts.each_ref().map(HashSet::len),
        [176, 240, 160],
        "a puzzle's part must stay the same in every release"
    );
    assert_eq!(parts.iter().flatten().collect::<HashSet<_>>().len(), 576);
    assert_eq!(
        inputs(&format!(
            "--seed 5 --unique --part 1/3 --cases {}",
            parts[1].len()
        )),
        parts[1]
    );
    assert!(inputs("--seed 6 --part 2/3 --cases 999").is_subset(&parts[2]));
    workspace
        .run("generate --rows 3 --cols 3 --unique --part 0/3 --cases 400")
        .exits(2)
        .says("has only");
}

#[test]
fn jsonl_has_details_on_request_and_is_read_back() {
    let workspace = Workspace::new();
    let detailed = workspace
        .run("generate --seed 4 --rows 4 --cols 9 --shape tangle --format jsonl --details")
        .exits(0);
    detailed.says(r#""answer": "1 1 1", "rows": 4, "cols": 9, "steps": 16, "shape": "tangle", "profile": "statement", "traits": ["cities-touch"], "crossings": 1}"#);
    workspace
        .shell("pipefuzz generate --seed 1 --cases 9 --format jsonl --details | tee set.jsonl | pipefuzz validate")
        .exits(0)
        .says("input:9: ok");
    workspace
        .run("fuzz --corpus set.jsonl")
        .exits(0)
        .says("9 cases");
    workspace
        .shell("sed -i '3s/answer\": \"/&9/' set.jsonl")
        .exits(0);
    workspace
        .run("validate set.jsonl")
        .exits(1)
        .says("set.jsonl:3: invalid: wrong answer");
    workspace
        .run("audit set.jsonl")
        .exits(1)
        .says("9 tests, graded as statement: 1 fault");
    workspace
        .shell("echo '{' >> set.jsonl; pipefuzz validate set.jsonl")
        .exits(2)
        .says("set.jsonl:10: expected a line of JSON");
    workspace
        .shell(": > none.jsonl; pipefuzz validate none.jsonl")
        .exits(2)
        .says("none.jsonl holds no test");
}

#[test]
fn a_killed_run_does_not_block_the_next() {
    let workspace = Workspace::new();
    workspace.shell("mkdir out").exits(0);
    let child = workspace.spawn("generate --cases 5000000 --out out");
    wait_until(|| workspace.shell("ls out/.pipefuzz-*/folder/0000001.in").code == 0);
    workspace
        .run("generate --out out")
        .exits(2)
        .says("is not empty");
    signal(child, "KILL");
    workspace.run("generate --out out").exits(0);
    assert_eq!(workspace.names("out"), ["01.in", "01.out"]);
}
