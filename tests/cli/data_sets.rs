//! Data sets whose parts share no plan, and whose puzzles are as hard as was asked.

use std::collections::HashSet;

use serde_json::Value;

use crate::workspace::Workspace;

fn generate(flags: &str) -> Vec<Value> {
    Workspace::new()
        .run(&format!("generate --format jsonl --details {flags}"))
        .exits(0)
        .json_lines()
}

/// The completed board.
fn plan(line: &Value) -> Vec<Vec<u8>> {
    let mut board: Vec<Vec<u8>> = line["input"]
        .as_str()
        .unwrap()
        .lines()
        .skip(1)
        .map(Vec::from)
        .collect();
    let answer: Vec<&str> = line["answer"].as_str().unwrap().split(' ').collect();
    board[answer[0].parse::<usize>().unwrap() - 1][answer[1].parse::<usize>().unwrap() - 1] =
        answer[2].as_bytes()[0];
    board
}

/// The least of the plan's eight pictures, cropped and with both cities alike. It follows no route.
fn picture(line: &Value) -> Vec<Vec<u8>> {
    let swap = |cell: u8, from: &[u8], to: &[u8]| {
        from.iter()
            .position(|&it| it == cell)
            .map_or(cell, |at| to[at])
    };
    let mut board = plan(line);
    let mut pictures = Vec::new();
    for step in 0..10 {
        board.retain(|row| row.iter().any(|&cell| cell != b'.'));
        board = if step % 2 == 0 {
            (0..board[0].len())
                .map(|col| {
                    board
                        .iter()
                        .map(|row| swap(row[col], b"|-24Z", b"-|42M"))
                        .collect()
                })
                .collect()
        } else {
            board
                .iter()
                .rev()
                .map(|row| {
                    row.iter()
                        .map(|&cell| swap(cell, b"1234", b"2143"))
                        .collect()
                })
                .collect()
        };
        if step > 1 {
            pictures.push(board.clone());
        }
    }
    pictures.into_iter().min().unwrap()
}

#[test]
fn two_parts_share_no_plan() {
    let count = 2000;
    let pictures = |flags: &str| {
        generate(&format!("--cases {count} {flags}"))
            .iter()
            .map(picture)
            .collect::<HashSet<_>>()
    };
    let [training, test] = ["--seed 1 --part 0..7/10", "--seed 2 --part 8..9/10"]
        .map(|part| pictures(&format!("--unique --distinct plan {part}")));
    assert!(training.len() == count && test.len() == count && training.is_disjoint(&test));
    assert!(pictures("--seed 1 --part 0..7/10").is_disjoint(&pictures("--seed 2 --part 8..9/10")));
    assert!(!pictures("--seed 1").is_disjoint(&pictures("--seed 2")));
}

#[test]
fn no_two_different_plans_are_taken_for_one() {
    let sizes = "--exhaustive --rows 1..4 --cols 1..3 --profile loose";
    let all: HashSet<_> = generate(sizes).iter().map(picture).collect();
    assert_eq!(
        generate(&format!("{sizes} --unique --distinct plan")).len(),
        all.len()
    );
}

#[test]
fn a_range_of_parts_is_those_parts_and_a_plan_keeps_its_part() {
    let part =
        |part: &str| generate(&format!("--exhaustive --rows 3 --cols 3 --part {part}")).len();
    assert_eq!(part("1..2/4"), part("1/4") + part("2/4"));
    Workspace::new()
        .shell("pipefuzz generate --seed 1 --cases 200 --distinct plan --part 3/7 | cksum")
        .says("113373042 43473");
}

#[test]
fn filters_choose_how_hard_the_puzzles_are() {
    let lines = generate("--seed 1 --cases 50 --steps 20..60 --crossings 2 --answer -+ --unique");
    assert_eq!(lines.len(), 50);
    for line in &lines {
        assert!(
            (20..=60).contains(&line["steps"].as_u64().unwrap())
                && line["answer"].as_str().unwrap().ends_with(['-', '+'])
        );
        assert_eq!(
            plan(line)
                .concat()
                .iter()
                .filter(|&&cell| cell == b'+')
                .count(),
            2
        );
    }
    assert_eq!(
        generate(&format!("--seed 1 --start {}", lines[7]["case"]))[0],
        lines[7]
    );
}

#[test]
fn a_request_that_nothing_can_meet_says_why_and_prints_nothing() {
    for (flags, why) in [
        ("--answer + --crossings 0", "--crossings allows none"),
        ("--steps 2000", "has over 1152"),
        ("--steps 2", "at least 3"),
        ("--rows 2 --crossings 1", "at most 0 crossings"),
        ("--rows 1 --cols 5 --answer 1", "found only 0"),
        (
            "--rows 1 --cols 5 --answer 1 --exhaustive",
            "no puzzle of these sizes",
        ),
        (
            "--rows 1 --cols 9 --unique --distinct plan --cases 6",
            "6 different plans, and a long search found only 5",
        ),
        ("--part 3..2/5", "expected K/N"),
    ] {
        assert_eq!(
            Workspace::new()
                .run(&format!("generate {flags}"))
                .exits(2)
                .says(why)
                .out,
            ""
        );
    }
}
