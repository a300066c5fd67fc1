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

#[test]
fn a_split_has_its_shares_the_same_mix_and_no_plan_in_two_parts() {
    let workspace = Workspace::new();
    workspace
        .run("generate --seed 1 --cases 20000 --split 8:1:1 --out set")
        .exits(0);
    let parts = ["train", "validation", "test"];
    let lines = parts.map(|part| {
        workspace
            .shell(&format!("cat set/{part}.jsonl"))
            .json_lines()
    });
    assert_eq!(lines.each_ref().map(Vec::len), [16_000, 2000, 2000]);
    let inputs: std::collections::HashSet<_> = lines
        .iter()
        .flatten()
        .map(|line| line["input"].as_str())
        .collect();
    assert_eq!(inputs.len(), 20_000);
    let mut owners = std::collections::HashMap::new();
    for (part, line) in parts
        .iter()
        .zip(&lines)
        .flat_map(|(part, lines)| lines.iter().map(move |line| (part, line)))
    {
        assert_eq!(*owners.entry(picture(line)).or_insert(part), part);
    }
    for (field, value) in [
        ("shape", "short"),
        ("shape", "weave"),
        ("profile", "strict"),
    ] {
        let share = |lines: &Vec<serde_json::Value>| {
            lines.iter().filter(|line| line[field] == value).count() as f64 / lines.len() as f64
        };
        assert!(
            lines
                .iter()
                .all(|part| (share(part) - share(&lines[0])).abs() < 0.03),
            "{value}"
        );
    }

    let card = workspace.read("set/README.md");
    assert!(card.contains("| puzzles | 16,000 | 2,000 | 2,000 |"));
    assert!(
        lines[0][0]
            .as_object()
            .unwrap()
            .keys()
            .all(|field| card.contains(&format!("- name: {field}\n")))
    );
    let command = card
        .lines()
        .find(|line| line.starts_with("    pipefuzz"))
        .unwrap();
    workspace
        .shell(&format!("{command} && cmp set/test.jsonl data/test.jsonl"))
        .exits(0);

    workspace
        .run("generate --cases 10 --split 9:1 --out two")
        .exits(0);
    assert_eq!(
        workspace.names("two"),
        ["README.md", "test.jsonl", "train.jsonl"]
    );
    workspace
        .run("generate --cases 5 --split 8:1:1 --out few")
        .exits(2)
        .says("would leave a part empty");
    workspace
        .run("generate --cases 20 --rows 1 --steps 3 --split 1:1 --out few")
        .exits(2)
        .says("too few different plans");
    assert!(!workspace.path("few").exists());
}

#[test]
fn a_table_has_the_fields_of_the_json_lines_which_show_and_solve_take_in_turn() {
    let workspace = Workspace::new();
    let generate = "pipefuzz generate --seed 1 --cases 30 --details --format";
    let lines = workspace
        .shell(&format!(
            "{generate} csv > a.csv; {generate} jsonl | tee a.jsonl"
        ))
        .json_lines();
    let rows = workspace.rows("a.csv");
    assert_eq!(rows.len(), 30);
    let mut answers = String::new();
    for (row, line) in rows.iter().zip(&lines) {
        assert_eq!(row.len(), line.as_object().unwrap().len());
        assert!(
            ["input", "answer", "shape"]
                .iter()
                .all(|&field| line[field] == row[field])
        );
        let crossings = row["input"].matches('+').count() + row["answer"].matches('+').count();
        assert_eq!(
            [row["crossings"].clone(), line["crossings"].to_string()],
            [0; 2].map(|_| crossings.to_string())
        );
        answers += &format!("{}\n", row["answer"]);
    }
    assert_eq!(
        workspace.shell("pipefuzz solve < a.jsonl").exits(0).out,
        answers
    );
    assert_eq!(
        workspace
            .run("show a.jsonl")
            .exits(0)
            .out
            .matches("answer:")
            .count(),
        30
    );
}
