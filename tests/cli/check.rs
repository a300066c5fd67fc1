//! `check`.

use pipefuzz::{Grid, Puzzle, Solver, builtin, validate};
use serde_json::{Value, json};

use crate::workspace::Workspace;

/// A finding ends a check early, so a budget this large only keeps a slow machine from mattering.
const AMPLE: &str = "--time 60s";

fn puzzle(line: &Value) -> Puzzle {
    validate(Grid::read(line["input"].as_str().unwrap().as_bytes()).unwrap()).unwrap()
}

fn fails(name: &str, puzzle: &Puzzle) -> bool {
    std::panic::catch_unwind(|| builtin(name).unwrap().solve(puzzle.grid()))
        .ok()
        .flatten()
        != Some(puzzle.answer())
}

#[test]
fn every_faulty_solver_is_found_and_small_counterexamples_have_the_fewest_cells() {
    let workspace = Workspace::new();
    let listing = workspace.run("solvers").out;
    let mut names = Vec::new();
    for profile in ["strict", "statement", "loose"] {
        let wrong = listing
            .lines()
            .filter(|line| line.contains(&format!("wrong from {profile}")));
        names.extend(wrong.map(|line| line.split(' ').next().unwrap()));
        let listed = workspace
            .run(&format!(
                "generate --exhaustive --profile {profile} --cases 200000 --format jsonl"
            ))
            .json_lines();
        let small: Vec<Puzzle> = listed
            .iter()
            .map(puzzle)
            .filter(|puzzle| puzzle.cells() <= 12)
            .collect();
        assert!(small.len() < listed.len());

        let solvers: String = names
            .iter()
            .map(|name| format!(" --solver {name}"))
            .collect();
        let lines = workspace
            .run(&format!(
                "check --json --time 3s --profile {profile}{solvers}"
            ))
            .exits(1)
            .json_lines();
        assert_eq!(
            lines.iter().map(|line| &line["solver"]).collect::<Vec<_>>(),
            names.iter().collect::<Vec<_>>()
        );
        for (line, name) in lines.iter().zip(&names) {
            let found = puzzle(line);
            assert!(fails(name, &found), "{line}");
            if let Some(smallest) = small.iter().find(|puzzle| fails(name, puzzle)) {
                assert_eq!(
                    (found.cells(), &line["smallest"]),
                    (smallest.cells(), &json!("proved")),
                    "{line}"
                );
            }
        }
    }
}

#[test]
fn json_has_the_promised_fields_in_the_order_given() {
    let workspace = Workspace::new();
    workspace.write_script("z.sh", "echo 7");
    let output = workspace
        .run("check --json --time 500ms --command 'echo 8' --solver trace-simulate z.sh")
        .exits(1);
    let lines = output.json_lines();
    assert_eq!(
        lines.iter().map(|line| &line["solver"]).collect::<Vec<_>>(),
        ["echo 8", "trace-simulate", "z.sh"]
    );
    assert!(
        ["input", "expected", "got", "profile", "traits", "smallest"]
            .iter()
            .all(|field| lines[1].get(field) == Some(&Value::Null))
    );
    output.says(
        r#"{"solver": "z.sh", "verdict": "wrong-answer", "cases": 1, "input": "1 5\nM-.-Z\n", "expected": "1 3 -", "got": "7", "profile": "strict", "traits": [], "smallest": "proved", "#,
    );
}

#[test]
fn it_says_whether_a_strict_puzzle_fails_too() {
    let workspace = Workspace::new();
    workspace
        .run("check --solver faulty/counts-cities --time 1s")
        .exits(1)
        .says("so the program should be fixed");
    workspace
        .run(&format!("check --solver faulty/any-block-opens {AMPLE}"))
        .exits(1)
        .says("wrong under every reading");
}

#[test]
fn a_program_that_changes_its_answer_is_reported_as_such() {
    let workspace = Workspace::new();
    workspace.write_script("pid.sh", "echo 1 $$ -");
    workspace
        .run(&format!("check pid.sh {AMPLE}"))
        .exits(1)
        .says("It gives different answers on this one input");
}

#[test]
fn what_cannot_be_run_is_named_with_a_remedy() {
    let workspace = Workspace::new();
    workspace.write("notes.txt", "hello");
    workspace
        .run("check examples/programs/right/trace.cpp --cxx no-such-g++")
        .exits(2)
        .says("no-such-g++ was not found")
        .says("apt install g++");
    workspace
        .run("check nowhere.py")
        .exits(2)
        .says("cannot read nowhere.py");
    workspace
        .run("check notes.txt")
        .exits(2)
        .says("--command runs anything else");
    workspace
        .run("check --command 'no-such-tool x'")
        .exits(2)
        .says("no-such-tool was not found");
    workspace.run("check").exits(2).says("name a program");
}

#[test]
#[ignore = "needs g++, python3 and a JDK"]
fn faults_that_only_large_boards_show_are_caught() {
    let lines = Workspace::new()
        .run("check --json examples/programs/wrong")
        .exits(1)
        .json_lines();
    let found: Vec<_> = lines
        .iter()
        .map(|line| {
            (
                line["verdict"].as_str().unwrap(),
                line["smallest"].as_str().unwrap(),
            )
        })
        .collect();
    let wrong = "wrong-answer";
    let crash = "runtime-error";
    assert_eq!(
        found,
        [
            (wrong, "proved"),
            (crash, "shrunk"),
            (wrong, "proved"),
            (wrong, "shrunk")
        ]
    );
}

#[test]
#[ignore = "needs gcc, g++, python3, a JDK, node and rustc"]
fn a_compile_error_shows_the_message_and_stops_nobody_else() {
    let output = Workspace::new()
        .run("check --time 1s programs/compile-error programs/runtime-error/reopens_input.py");
    let output = output
        .exits(1)
        .says("programs/compile-error/typo.cpp:1:")
        .says("programs/compile-error/Typo.java:1:");
    output
        .says("File \"programs/runtime-error/reopens_input.py\"")
        .says("It opens the file input.txt")
        .says("0 of 8 passed");
}
