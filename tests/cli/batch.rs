//! `--batch`: programs that answer puzzle after puzzle.

use crate::workspace::Workspace;

/// Builds the example as `a`, with one piece of its text replaced.
fn built(old: &str, new: &str) -> Workspace {
    let workspace = Workspace::new();
    let text = workspace.read("examples/programs/batch.c");
    assert!(text.contains(old));
    workspace.write("a.c", text.replace(old, new));
    workspace.shell("gcc -O1 -o a a.c").exits(0);
    workspace
}

#[test]
#[ignore = "needs gcc"]
fn a_batch_gives_the_failures_that_spawns_give() {
    for (old, new) in [
        ("\"|+14\"", "\"|+1\""),
        (
            "solve(rows, cols);",
            "solve(rows, cols); if (cols == 7) __builtin_trap();",
        ),
    ] {
        let workspace = built(old, new);
        workspace
            .run("fuzz ./a --seed 1 --cases 400 --out spawned")
            .exits(1);
        workspace
            .run("fuzz --command ./a --name ./a --batch --seed 1 --cases 400 --out batch")
            .exits(1);
        workspace.assert_same_results("spawned", "batch");
        assert_eq!(workspace.rows("batch/timings.csv")[0]["mode"], "batch");
    }
}

#[test]
#[ignore = "needs gcc"]
fn a_program_that_fails_only_after_other_puzzles_is_told_so_and_is_not_accused() {
    let workspace = built("memset(grid[rows + 1], 0, cols + 2);", "");
    workspace
        .run("fuzz ./a --batch --seed 1 --cases 500")
        .exits(0)
        .says("fails only after other puzzles");
    let lines = workspace
        .run("check ./a --batch --time 1ms --json")
        .exits(0)
        .json_lines();
    assert_eq!(lines[0]["warnings"][0]["kind"], "fails-after-others");
}

#[test]
#[ignore = "needs gcc"]
fn a_program_that_answers_only_the_first_is_no_batch_program() {
    let workspace = built("while (scanf", "if (scanf");
    for command in [
        "fuzz --cases 50",
        "check --time 1ms",
        "bench --time 10ms --max-side 12",
    ] {
        workspace
            .run(&format!("{command} ./a --batch"))
            .exits(2)
            .says("no batch program");
    }
}
