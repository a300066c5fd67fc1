//! What makes `fuzz` and `check` a gate for CI.

use crate::workspace::{SOLVE, Workspace};

const WRONG: &str = "--solver faulty/first-to-reach-z";

#[test]
fn a_saved_regression_is_the_next_runs_first_case() {
    let workspace = Workspace::new();
    let fuzz = format!("fuzz {WRONG} --fail-fast --regressions kept");
    workspace
        .run(&format!("{fuzz} --seed 1 --out first"))
        .exits(1)
        .says("Added kept/001.in");
    assert_eq!(workspace.rows("first/disagreements.csv").len(), 1);
    let second = workspace
        .run(&format!("{fuzz} --seed 2 --json"))
        .exits(1)
        .json_lines();
    assert_eq!([&second[0]["cases"], &second[0]["wrong-answer"]], [1, 1]);
    workspace
        .run(&format!("{fuzz} --seed 1 --out first --resume"))
        .exits(1);
    assert_eq!(workspace.names("kept"), ["001.in", "001.out"]);

    workspace
        .run("check --solver faulty/never-plus --regressions kept --time 1ms")
        .exits(1)
        .says("Added kept/002.in");
    workspace
        .run("check --solver trace-simulate --regressions kept --time 1ms")
        .exits(0)
        .says("kept/001.in: passes now");
    let lines = workspace
        .run("fuzz --regressions kept --cases 10 --json")
        .exits(0)
        .json_lines();
    assert_eq!(lines[0]["cases"], 12);
    workspace.write("kept/002.out", "1 1 +\n");
    workspace
        .run(&fuzz)
        .exits(2)
        .says("kept/002.out: wrong answer");
    workspace.write("kept/002.in", "2 2\nM");
    workspace.run(&fuzz).exits(2).says("kept/002.in");
}

#[test]
fn the_filters_give_the_cases_that_generate_gives_in_one_run_or_in_shards() {
    let workspace = Workspace::new();
    workspace.write_script("solve", SOLVE);
    let choice = "--seed 3 --cases 60 --answer '+1' --steps 20..200";
    let generated = workspace
        .run(&format!("generate {choice} --format jsonl --details"))
        .json_lines();
    let columns = ["case", "rows", "cols", "steps"];
    let expected: Vec<_> = generated
        .iter()
        .map(|line| columns.map(|key| line[key].to_string()))
        .collect();
    for solver in ["./solve", "--solver trace-simulate"] {
        for shard in 0..2 {
            workspace
                .run(&format!(
                    "fuzz {solver} {choice} --per-case --shard {shard}/2 --out runs/{shard}"
                ))
                .exits(0);
        }
        workspace.run("merge runs/0 runs/1 --out runs/all").exits(0);
        let rows = workspace.rows("runs/all/cases.csv");
        let ran: Vec<_> = rows
            .iter()
            .map(|row| columns.map(|key| row[key].clone()))
            .collect();
        assert_eq!(ran, expected);
        std::fs::remove_dir_all(workspace.path("runs")).unwrap();
    }
    workspace
        .run("fuzz --rows 2 --answer +")
        .exits(2)
        .says("room for at most 0 crossings");
    workspace
        .run("fuzz ./solve --seed 1 --shard 0/2")
        .exits(2)
        .says("--shard needs --cases");
}

#[test]
fn junit_has_a_case_for_each_program_and_replaces_only_its_own_file() {
    let workspace = Workspace::new();
    let solvers = "--command false --name '<a>' --solver trace-simulate --junit out/j.xml";
    for command in ["fuzz --cases 5", "check --time 1ms"] {
        workspace.run(&format!("{command} {solvers}")).exits(1);
        let xml = workspace.read("out/j.xml");
        assert!(
            xml.contains("tests=\"2\" failures=\"1\"")
                && xml.contains("name=\"&lt;a&gt;\"><failure type=\"runtime-error\""),
            "{xml}"
        );
    }
    workspace.write("out/j.xml", "mine");
    workspace
        .run(&format!("fuzz {solvers}"))
        .exits(2)
        .says("did not write it");
    assert_eq!(workspace.read("out/j.xml"), "mine");
    workspace
        .run("fuzz --name a")
        .exits(2)
        .says("more names than commands");
    workspace
        .run("fuzz --command true --name a --command false --name a")
        .exits(2)
        .says("two solvers are called a");
}

#[test]
fn the_summary_says_who_fails_together_and_how_each_was_run() {
    let workspace = Workspace::new();
    let solvers = format!("--command false --command true {WRONG}");
    workspace
        .run(&format!("fuzz {solvers} --seed 1 --cases 200 --out run"))
        .exits(1)
        .says("false and true fail exactly the same 200 cases")
        .says("and 100% of the second's")
        .says("pipefuzz bench");
    let timings = workspace.rows("run/timings.csv");
    assert_eq!(
        [&timings[0]["mode"], &timings[0]["max_cells"]],
        ["spawned", "12"]
    );
    assert!(timings.iter().any(|row| row["mode"] == "built-in"));
}

#[test]
fn a_fault_of_large_boards_shrinks_to_a_few_blocks_and_check_runs_it_again() {
    let workspace = Workspace::new();
    workspace.write_script(
        "narrow",
        &SOLVE.replace("if (n)", "if (n && (r - 1) * length(b[r]) < 2048)"),
    );
    workspace.run("fuzz ./narrow --seed 1 --cases 20 --rows 70 --cols 70 --shape serpentine --profile strict --out run").exits(1).says("3 steps");
    workspace
        .run("check ./narrow --corpus run/failures --time 1ms")
        .exits(1)
        .says("fails (wrong-answer)");
}
