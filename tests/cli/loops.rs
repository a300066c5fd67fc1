//! A program that never ends on some puzzles gets a cause like any other.

use crate::workspace::Workspace;

/// It has each kind of instruction whose place or length the Java host must keep right when it guards a loop.
const MANY_JUMPS: &str = r#"
    static int jumps(int sides) {
        long sum = 0;
        for (int turn = 0; turn < 3000; turn += 1000) {
            for (int side = 0; side < 4; side++) sum += side;
            switch (turn / 1000) { case 0: sum++; break; case 1: continue; case 2: sum--; break; default: return 0; }
            switch (turn) { case 0: continue; case 2000: sum += 2; break; default: return 0; }
            try {
                do { sum += 1 / (turn - 2000); } while (sum > 0);
            } catch (ArithmeticException error) {
                sum += new StringBuilder(sum > 0 ? "ab" : "").length();
            }
        }
        java.util.function.IntUnaryOperator loop = same -> { while (same == 5) { } return same; };
        try {
            return sum == 22 ? loop.applyAsInt(sides) : 0;
        } catch (Throwable error) {
            return 0;
        }
    }

    static char at("#;

/// The program loops when the answer is `|`.
fn assert_loop_is_explained(workspace: &Workspace, name: &str) {
    let output = workspace
        .shell(&format!(
            "PIPEFUZZ_LOG=debug pipefuzz check {name} --json --time 1ms --time-limit 200ms"
        ))
        .exits(1);
    let line = &output.json_lines()[0];
    let causes = line["causes"].as_array().unwrap();
    assert!(
        line["verdict"] == "time-limit" && causes.len() == 1,
        "{line}"
    );
    assert_eq!(causes[0]["symptom"], "loops");
    assert_eq!(causes[0]["when"], serde_json::json!(["answer-is-vertical"]));
    assert_eq!(causes[0]["share"], 1.0);
    // A few dozen loops would end the sample if each cost a new process.
    let (before, _) = output.err.split_once(" puzzles of the sample").unwrap();
    let sample: usize = before.rsplit(' ').next().unwrap().parse().unwrap();
    assert!(sample > 700, "{sample}");
}

#[test]
#[ignore = "needs g++"]
fn the_native_host_stops_loops() {
    let workspace = Workspace::new();
    let old = "    for (int block = 0;";
    let new = format!("    for (volatile bool on = sides == 5; on;) {{}}\n{old}");
    workspace.write_changed("a.cpp", "trace.cpp", old, &new);
    assert_loop_is_explained(&workspace, "a.cpp");
}

#[test]
#[ignore = "needs python3"]
fn the_python_host_stops_loops() {
    let workspace = Workspace::new();
    let old = "            if sides:";
    let new = format!("            while sides == \"UD\":\n                pass\n{old}");
    workspace.write_changed("a.py", "neighbors.py", old, &new);
    assert_loop_is_explained(&workspace, "a.py");
}

#[test]
#[ignore = "needs javac"]
fn the_java_host_stops_loops_and_changes_nothing_else() {
    let workspace = Workspace::new();
    workspace.write_changed(
        "Right.java",
        "Right.java",
        "    static char at(",
        MANY_JUMPS,
    );
    let text = workspace.read("Right.java");
    workspace.write(
        "Right.java",
        text.replace("charAt(sides)", "charAt(jumps(sides))"),
    );
    assert_loop_is_explained(&workspace, "Right.java");
}
