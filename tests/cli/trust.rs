//! `ok` is earned.

use serde_json::json;

use crate::workspace::{SOLVE, Workspace};

#[test]
fn with_no_time_every_faulty_solver_is_still_found() {
    let check = "pipefuzz check --json --time 1ms --profile loose $(pipefuzz solvers | sed -n 's/^\\(faulty[^ ]*\\).*/--solver \\1/p')";
    let lines = Workspace::thorough().shell(check).exits(1).json_lines();
    assert!(lines.len() >= 19 && lines.iter().all(|line| line["verdict"] != "ok"));
}

#[test]
fn a_budget_that_was_overrun_is_named() {
    let workspace = Workspace::new();
    workspace.write_script("slow.sh", "sleep 0.002; echo 1 3 -");
    workspace
        .run("check slow.sh --time 1ms --jobs 8")
        .exits(1)
        .says("--time was 1 ms");
}

#[test]
fn ok_rests_on_the_same_floor_for_any_seed_and_any_number_of_threads() {
    let workspace = Workspace::thorough();
    let check = "check --solver neighbor-inference --solver faulty/never-plus --time 1ms";
    workspace
        .run(&format!("{check} --out out"))
        .exits(1)
        .says("64 required")
        .says("(all with up to ");
    assert_eq!(
        workspace
            .rows("out/results.csv")
            .iter()
            .map(|row| &row["thorough"])
            .collect::<Vec<_>>(),
        ["true", ""]
    );
    for flags in ["--jobs 1 --seed 5", "--jobs 3"] {
        let lines = workspace
            .run(&format!("{check} --json {flags}"))
            .exits(1)
            .json_lines();
        assert_eq!(
            [&lines[0]["thorough"], &lines[1]["thorough"]],
            [&json!(true), &json!(null)]
        );
        assert!(lines[0]["cases"].as_u64().unwrap() > 4064);
    }
}

#[test]
#[ignore = "takes a minute of CPU, and needs python3"]
fn release_a_program_that_is_too_slow_for_the_floor_is_said_not_to_be_checked_thoroughly() {
    let workspace = Workspace::thorough();
    workspace.write_changed(
        "a.py",
        "neighbors.py",
        "import sys",
        "import sys, time\nwhile time.process_time() < 0.2: pass",
    );
    workspace
        .run("check a.py --time 1ms --out out")
        .exits(0)
        .says("ok (not thorough)")
        .says("could still be wrong");
    assert_eq!(workspace.rows("out/results.csv")[0]["thorough"], "false");
    assert!(["report.html", "a.py/feedback.html"].iter().all(|page| {
        workspace
            .read(&format!("out/{page}"))
            .contains("was not thorough")
    }));
}

#[test]
fn a_proof_names_its_bounds() {
    let workspace = Workspace::new();
    workspace.write_script(
        "a.sh",
        &format!(
            "read rows cols; [ $cols -lt 5 ] && [ $((rows * cols)) -lt 8 ] && (echo; cat) | {SOLVE}"
        ),
    );
    workspace
        .run("check a.sh --max-side 4 --time 2s")
        .exits(1)
        .says("puzzle with fewer cells and no side over 4.");
}

#[test]
fn a_run_that_tested_nothing_is_no_pass() {
    let workspace = Workspace::new();
    let output = workspace
        .run("fuzz --cases 0 --out none")
        .exits(2)
        .says("Nothing was tested");
    let page = workspace.read("none/report.html");
    assert!(
        !output.out.contains("No disagreement")
            && !page.contains("No disagreement")
            && !page.contains('✓')
    );
    for command in [
        "fuzz --corpus cases/valid --start 13",
        "fuzz --exhaustive --rows 3 --cols 3 --start 576",
        "generate --exhaustive --rows 3 --cols 3 --start 576",
    ] {
        workspace.run(command).exits(2).says("is past the end");
    }
    workspace
        .run("fuzz --corpus cases/valid --start 12 --out last")
        .exits(0)
        .says("1 case in");
}

#[test]
#[ignore = "needs g++, python3 and a JDK"]
fn with_no_time_every_wrong_example_is_still_found_also_as_a_command() {
    let workspace = Workspace::new();
    workspace.shell("cp examples/programs/wrong/* . && g++ -O2 -w small_array.cpp && javac CountsCities.java").exits(0);
    // A version manager's shim would take most of the time.
    workspace
        .shell("ln -s \"$(python3 -c 'import sys; print(sys.executable)')\" python")
        .exits(0);
    let commands = [
        "./a.out",
        "java -cp . CountsCities",
        "./python deep_recursion.py",
        "./python first_to_reach_z.py",
    ];
    let commands: String = commands
        .iter()
        .map(|command| format!(" --command '{command}'"))
        .collect();
    let lines = workspace
        .run(&format!(
            "check --json --time 1ms examples/programs/wrong{commands}"
        ))
        .exits(1)
        .json_lines();
    assert!(
        lines.len() == 8 && lines.iter().all(|line| line["input"].is_string()),
        "{lines:?}"
    );
}

#[test]
#[ignore = "needs python3"]
fn a_program_that_depends_on_hash_order_is_caught_and_nothing_is_proved() {
    let workspace = Workspace::new();
    workspace.write_changed(
        "a.py",
        "neighbors.py",
        r#""URDL": "+""#,
        r#""URDL": list({"+", "|"})[0]"#,
    );
    for _ in 0..3 {
        let line = &workspace
            .shell("PYTHONHASHSEED=1 pipefuzz check a.py --json --time 1s")
            .exits(1)
            .json_lines()[0];
        assert_eq!(
            [&line["smallest"], &line["deterministic"]],
            [&json!("shrunk"), &json!(false)]
        );
    }
}

#[test]
#[ignore = "needs gcc and python3"]
fn a_failure_that_only_a_host_shows_is_a_warning_with_its_input() {
    let workspace = Workspace::new();
    workspace.write_changed(
        "a.py",
        "neighbors.py",
        "print(",
        "print(*['warm'] * ('pipefuzz_host' in open('/proc/self/cmdline').read()), ",
    );
    assert!(
        !workspace
            .run("fuzz a.py --cases 9")
            .exits(0)
            .out
            .contains("never set")
    );
    let tells = "char line[999] = {0}; fread(line, 1, 998, fopen(\"/proc/self/cmdline\", \"r\"));
        for (int at = 0; at < 990; at++) if (!strncmp(line + at, \"/warm\", 5)) return 0; int rows";
    workspace.write_changed("a.c", "neighbors.c", "int rows", tells);
    workspace
        .run("check a.c --time 2s")
        .exits(0)
        .says("memory that it never set")
        .says("Input: 1 5/");
    workspace
        .run("fuzz programs/compile-error/typo.py --cases 0")
        .exits(1)
        .says("1 of 1 solver failed");
}

#[test]
#[ignore = "needs gcc"]
fn a_changed_header_is_compiled_again() {
    let workspace = Workspace::new();
    workspace.write(
        "a.c",
        "#include <stdio.h>\n#include \"gap.h\"\nint main() { printf(\"1 %d -\", GAP); }",
    );
    for (gap, code) in [(3, 0), (4, 1), (3, 0)] {
        workspace.write("my headers/gap.h", format!("#define GAP {gap}\n"));
        workspace
            .run("fuzz a.c --cflags \"-I 'my headers'\" --corpus cases/valid/one-row.in")
            .exits(code);
    }
}
