//! The choice of tests, and `--mutate`.

use std::collections::HashSet;
use std::fs;

use pipefuzz::{Block, Grid, Puzzle, validate};

use crate::workspace::{PROJECT, Workspace};

fn puzzles(workspace: &Workspace, folder: &str) -> Vec<Puzzle> {
    let read = |name: String| {
        validate(Grid::read(workspace.read(&format!("{folder}/{name}")).as_bytes()).unwrap())
            .unwrap()
    };
    workspace
        .names(folder)
        .into_iter()
        .filter(|name| name.ends_with(".in"))
        .map(read)
        .collect()
}

#[test]
fn the_default_tests_are_varied_catch_every_faulty_solver_and_pass_their_own_audit() {
    let workspace = Workspace::thorough();
    let output = workspace.run("export --format plain --out tests").exits(0);
    assert_eq!(
        output
            .says("catch 17 of 17 faulty solvers")
            .says("built-in mutants")
            .err,
        ""
    );
    let tests = puzzles(&workspace, "tests");
    assert_eq!(tests.iter().collect::<HashSet<_>>().len(), 50);
    assert!(Block::ALL.iter().all(|&block| {
        tests
            .iter()
            .filter(|test| test.answer().block == block)
            .count()
            >= 3
    }));
    assert!(tests.iter().filter(|test| test.cells() <= 64).count() >= 25);
    workspace.run("audit tests").exits(0).says("row for column");
}

#[test]
fn ten_random_tests_are_weak_until_the_audit_has_added_to_them() {
    let workspace = Workspace::new();
    workspace
        .run("generate --seed 1 --cases 10 --out tests")
        .exits(0);
    workspace
        .run("audit tests --out tests/more")
        .exits(1)
        .says("Built-in mutants: the tests catch")
        .says("and weak");
    workspace
        .run("audit tests")
        .exits(0)
        .says("0 faults, 0 survivors.");
}

#[test]
fn the_tests_are_the_same_on_any_number_of_threads() {
    let workspace = Workspace::new();
    workspace
        .run("export --format plain --jobs 1 --out one")
        .exits(0);
    workspace
        .run("export --format plain --jobs 3 --out three")
        .exits(0);
    workspace.shell("diff -r one three").exits(0);
}

/// `SEEDS=10` runs more seeds.
#[test]
#[ignore = "needs python3"]
fn the_default_tests_catch_each_kind_of_real_mistake() {
    let workspace = Workspace::thorough();
    let mistakes = format!("{PROJECT}/tests/mistakes");
    let mut missed = Vec::new();
    for seed in 1..=std::env::var("SEEDS").map_or(1, |seeds| seeds.parse().unwrap()) {
        for profile in ["strict", "statement"] {
            let tests = format!("{profile}-{seed}");
            let faulty = if profile == "strict" {
                "catch 14 of 14"
            } else {
                "catch 17 of 17"
            };
            workspace
                .run(&format!(
                    "export --format plain --profile {profile} --seed {seed} --out {tests}"
                ))
                .exits(0)
                .says(faulty);
            workspace
                .run(&format!(
                    "fuzz '{mistakes}' --corpus {tests} --out run-{tests}"
                ))
                .exits(1);
            for row in workspace.rows(&format!("run-{tests}/summary.csv")) {
                let can_fail = profile == "statement"
                    || fs::read_to_string(&row["solver"])
                        .unwrap()
                        .contains("Wrong from: strict");
                if can_fail && row["ok"] == row["cases"] {
                    missed.push(format!("{tests} {}", row["solver"]));
                }
            }
        }
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
#[ignore = "needs g++"]
fn survivors_are_shown_and_the_tests_written_catch_them() {
    // The test of `export` takes C.
    assert_survivors_are_shown_and_caught(&["trace.cpp"]);
}

#[test]
#[ignore = "needs python3 and a JDK, and takes minutes"]
fn release_survivors_are_shown_and_caught_in_slower_languages() {
    assert_survivors_are_shown_and_caught(&["neighbors.py", "Right.java"]);
}

fn assert_survivors_are_shown_and_caught(programs: &[&str]) {
    for &program in programs {
        let workspace = Workspace::new();
        workspace
            .shell(&format!(
                "mkdir own && cp examples/programs/right/{program} own"
            ))
            .exits(0);
        workspace
            .run("generate --seed 1 --cases 4 --out tests")
            .exits(0);
        let audit = format!("audit tests --mutate own/{program} --time 2s");
        let before = workspace
            .run(&format!("{audit} --out tests/more"))
            .exits(1)
            .says(&format!("    own/{program}:"));
        assert!(
            !before
                .says("` becomes `")
                .says("wrong-answer on ")
                .out
                .contains("; 0 survive")
        );
        // Each Java mutant starts a JVM, and the closing tests are chosen in the same way for every language.
        if program != "Right.java" {
            workspace.run(&audit).exits(0).says("; 0 survive");
        }
        assert_eq!(
            (workspace.names("own"), workspace.leftovers()),
            (vec![program.to_owned()], vec![])
        );
    }
}

#[test]
#[ignore = "needs g++ and python3"]
fn export_includes_the_tests_for_survivors_and_refuses_a_wrong_program() {
    let workspace = Workspace::new();
    let export = "export --format plain --cases 4 --time 2s --mutate examples/programs";
    workspace
        .run(&format!("{export}/wrong/first_to_reach_z.py --out no"))
        .exits(2)
        .says("expected  ")
        .says("needs a right program");
    workspace
        .run(&format!("{export}/right/neighbors.js --out no"))
        .exits(2)
        .says("C, C++, Python or Java");
    workspace
        .run(&format!(
            "{} --out tests",
            export.replace("4", "11") + "/right/neighbors.c"
        ))
        .exits(0)
        .says("; 0 survive");
    assert!(
        workspace
            .read("tests/info/manifest.csv")
            .contains("fails a mutant of")
            && !workspace.path("no").exists()
    );
}
