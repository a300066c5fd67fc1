//! `check` says why.

use serde_json::json;

use crate::workspace::Workspace;

#[test]
fn the_usual_slips_are_named() {
    let workspace = Workspace::new();
    for (filter, hint) in [
        ("{ print $1 - 1, $2 - 1, $3 }", "It counts rows and columns from 0"),
        ("{ print $2, $1, $3 }", "It prints the column first"),
        ("{ for (i = 0; i < 99; i++) print \"debug\"; print }", "It prints something before the right answer"),
        ("{ print $1, $2, \"+\" }", "It finds the right cell, and names the wrong block"),
    ] {
        workspace.write_script("a.sh", &format!("pipefuzz solve | awk '{filter}'"));
        let hints = &workspace.run("check a.sh --json --time 500ms").exits(1).json_lines()[0]["hints"];
        assert!(hints[0].as_str().unwrap().starts_with(hint), "{hints}");
    }
}

#[test]
fn a_condition_comes_with_its_counts_and_a_right_solver_has_none() {
    let workspace = Workspace::new();
    workspace
        .run("check --solver faulty/never-plus --time 60s")
        .exits(1)
        .says("It fails when the answer is +. On fresh puzzles, it failed");
    let line = &workspace.run("check --solver brute-force --json --time 1ms").exits(0).json_lines()[0];
    assert_eq!([&line["hints"], &line["warnings"], &line["fails_when"]], [&json!([]), &json!([]), &json!(null)]);
}

#[test]
fn an_answer_on_two_lines_passes_with_a_warning() {
    let workspace = Workspace::new();
    workspace.write_script("a.sh", "pipefuzz solve | tr ' ' '\\n'");
    let line = &workspace.run("check a.sh --json --time 1ms").exits(0).json_lines()[0];
    assert_eq!(line["warnings"][0]["kind"], "answer-layout");
}

#[test]
#[ignore = "needs gcc"]
fn a_program_that_fails_as_a_faulty_solver_does_is_told_so() {
    let workspace = Workspace::new();
    workspace.write_changed("a.c", "neighbors.c", "4..+", "4..|");
    workspace
        .run("check a.c --time 60s")
        .exits(1)
        .says("It fails when the answer is +.")
        .says("the same puzzles as faulty/never-plus");
}

#[test]
#[ignore = "needs gcc and g++"]
fn harmless_undefined_behavior_is_a_warning_with_its_line_and_a_failure_on_request() {
    let workspace = Workspace::new();
    let overflow = "int rows, cols; volatile int most = 2147483647; volatile int sum = most + 1; (void)sum;";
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
    for (line, number) in
        workspace.run("check a.c b.cpp c.cpp --json --time 1ms").exits(0).json_lines().iter().zip([10, 22, 22])
    {
        let warning = line["warnings"].as_array().unwrap().last().unwrap();
        assert!(
            warning["kind"] == "undefined-behavior" && warning["line"] == number && warning["input"].is_string(),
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
#[ignore = "needs g++, python3 and node"]
fn compilers_and_runtimes_are_quoted_where_they_tell_the_cause() {
    let workspace = Workspace::new();
    workspace.write("returns.cpp", "int f() { }\nint main() {\n#ifdef DEBUG\nfreopen(\"in.txt\");\n#endif\n}");
    workspace.write("typo.js", "const read = require('fs');\nmissing();");
    workspace.write("helper.h", "");
    workspace.write("includes.cpp", "#include \"helper.h\"\nint main() {}");
    workspace.write("tools.py", "");
    workspace.write("imports.py", "import tools");
    let output = workspace.run("check returns.cpp typo.js includes.cpp imports.py --time 1ms").exits(1);
    let output = output
        .says("Warning at line 1: The compiler says: no return statement")
        .says("ReferenceError: missing is not defined");
    assert!(!output.says("It needs helper.h").says("It needs tools.py").out.contains("in.txt"));
}
