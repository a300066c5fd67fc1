//! `check` says why.

use serde_json::json;

use crate::workspace::{SOLVE, Workspace};

#[test]
fn the_usual_slips_are_named() {
    let workspace = Workspace::new();
    for (filter, hint) in [
        (
            "{ print $1 - 1, $2 - 1, $3 }",
            "It counts rows and columns from 0",
        ),
        ("{ print $2, $1, $3 }", "It prints the column first"),
        (
            "{ for (i = 0; i < 99; i++) print \"debug\"; print }",
            "It prints something before the right answer",
        ),
        (
            "{ print \"(\" $1 \",\", $2 \",\", $3 \")\" }",
            "It prints a tuple",
        ),
    ] {
        workspace.write_script("a.sh", &format!("{SOLVE} | awk '{filter}'"));
        let hints = &workspace
            .run("check a.sh --json --time 500ms")
            .exits(1)
            .json_lines()[0]["hints"];
        assert!(hints[0].as_str().unwrap().starts_with(hint), "{hints}");
    }
}

#[test]
fn a_cause_is_drawn_with_a_puzzle_that_passes_and_a_right_solver_has_none() {
    let workspace = Workspace::new();
    let output = workspace
        .run("check --solver faulty/first-to-reach-z --time 1ms")
        .exits(1);
    output
        .says("sends the gas straight into Z")
        .says("It fails only when the gap is beside Z")
        .says("double lines: never used")
        .says("It passes this puzzle");
    let causes = |flags: &str| {
        workspace
            .run(&format!(
                "check --solver faulty/counts-cities --json {flags}"
            ))
            .json_lines()[0]["causes"]
            .clone()
    };
    assert!(
        causes("--time 1ms --jobs 1") == causes("--time 2s --jobs 3 --seed 9")
            && causes("")[0]["when"][0] == "gap-beside-city"
    );
    let line = &workspace
        .run("check --solver brute-force --json --time 1ms")
        .exits(0)
        .json_lines()[0];
    assert_eq!(
        [&line["hints"], &line["causes"], &line["fails_when"]],
        [&json!([]), &json!([]), &json!(null)]
    );
    assert_eq!(line["warnings"], json!([]));
}

#[test]
fn an_answer_on_two_lines_passes_with_a_warning() {
    let workspace = Workspace::new();
    workspace.write_script("a.sh", &SOLVE.replace("awk", "exec awk -v 'OFS=\\n'"));
    let line = &workspace
        .run("check a.sh --json --time 1ms")
        .exits(0)
        .json_lines()[0];
    assert_eq!(line["warnings"][0]["kind"], "answer-layout");
}

#[test]
#[ignore = "needs python3 and g++"]
fn each_crash_has_its_exception_its_line_and_its_own_group() {
    let workspace = Workspace::new();
    workspace.write("a.py", "x = {}\nx[input()]");
    workspace.write("b.py", "input()\n\n[][0]");
    workspace.write(
        "c.cpp",
        "#include <cstdio>\nint f() { getchar(); }\nint main() { f(); }",
    );
    let output = workspace
        .run("check a.py b.py c.cpp --json --time 1ms --time-limit 200ms")
        .exits(1);
    let lines = output
        .says("It crashes with KeyError at line 2. It fails every puzzle.")
        .says("IndexError at line 3")
        .says("The likely cause is at line 2")
        .json_lines();
    assert_eq!(
        lines.iter().map(|line| &line["group"]).collect::<Vec<_>>(),
        [1, 2, 3]
    );
}

#[test]
#[ignore = "needs gcc and g++"]
fn harmless_undefined_behavior_is_a_warning_with_its_line_and_a_failure_on_request() {
    let workspace = Workspace::new();
    let overflow =
        "int rows, cols; volatile int most = 2147483647; volatile int sum = most + 1; (void)sum;";
    workspace.write_changed("a.c", "neighbors.c", "int rows, cols;", overflow);
    workspace.write_changed(
        "b.cpp",
        "trace.cpp",
        "int rows, cols;",
        "int rows, cols; char* room = new char[4]; *(volatile char*)(room + 5) = 1;",
    );
    workspace.write_changed(
        "c.cpp",
        "trace.cpp",
        "int rows, cols;",
        "int rows, cols; std::string few = \"ab\"; volatile char beyond = few[9];",
    );
    for (line, number) in workspace
        .run("check a.c b.cpp c.cpp --json --time 1ms")
        .exits(0)
        .json_lines()
        .iter()
        .zip([10, 22, 22])
    {
        let warning = line["warnings"].as_array().unwrap().last().unwrap();
        assert!(
            warning["kind"] == "undefined-behavior"
                && warning["line"] == number
                && warning["input"].is_string(),
            "{line}"
        );
    }
    workspace
        .run("check c.cpp --sanitize --time 1ms")
        .exits(1)
        .says("c.cpp: runtime-error")
        .says("SUMMARY: AddressSanitizer");
    let right = workspace
        .run("check examples/programs/right/trace.cpp examples/programs/right/neighbors.c --time 1ms")
        .exits(0);
    assert!(!right.out.contains("Warning"), "{}", right.out);
}

#[test]
#[ignore = "needs g++"]
fn a_variable_with_the_name_of_a_library_function_does_not_trip_the_sanitizers() {
    let workspace = Workspace::new();
    // The sanitizers call `pipe` when they write a report.
    let text = "#include <cstdio>\nint pipe[4];\nint main() { int n; scanf(\"%*d %d\", &n);\nprintf(\"1 %d -\", 3 + pipe[n - 2]); }";
    workspace.write("a.cpp", text);
    workspace.write("within.in", "1 5\nM-.-Z\n");
    workspace.write("beyond.in", "1 6\nM-.--Z\n");
    workspace
        .run("fuzz a.cpp --sanitize --corpus within.in")
        .exits(0);
    workspace
        .run("fuzz a.cpp --sanitize --corpus beyond.in")
        .exits(1)
        .says("a.cpp:4:")
        .says("index 4 out of bounds");
}

#[test]
#[ignore = "needs g++, python3 and node"]
fn compilers_and_runtimes_are_quoted_where_they_tell_the_cause() {
    let workspace = Workspace::new();
    workspace.write(
        "returns.cpp",
        "int f() { }\nint main() {\n#ifdef DEBUG\nfreopen(\"in.txt\");\n#endif\n}",
    );
    workspace.write("typo.js", "const read = require('fs');\nmissing();");

    let output = workspace
        .run("check returns.cpp typo.js --time 1ms")
        .exits(1);
    let output = output
        .says("Warning at line 1: The compiler says: no return statement")
        .says("ReferenceError: missing is not defined");
    assert!(!output.out.contains("in.txt"));
}
