//! `pipefuzz bench`. What it measures is left to the benchmarks.

use crate::workspace::Workspace;

const SMALL: &str = "bench --max-side 30 --time 30ms";

#[test]
fn every_solver_meets_the_same_boards_and_the_files_have_their_columns() {
    let workspace = Workspace::new();
    workspace
        .run(&format!("{SMALL} --out run"))
        .exits(0)
        .says("30×30");
    assert_eq!(
        workspace.names("run"),
        ["bench.csv", "bench.json", "growth.csv", "report.html"]
    );
    let header =
        "solver,mode,shape,side,cells,steps,cases,median_ns,low_ns,high_ns,startup_ns,verdict\n";
    assert!(workspace.read("run/bench.csv").starts_with(header));
    assert!(
        workspace
            .read("run/growth.csv")
            .starts_with("solver,shape,exponent,largest_side\n")
    );
    let rows = workspace.rows("run/bench.csv");
    let (one, other) = rows.split_at(rows.len() / 2);
    for (one, other) in one.iter().zip(other) {
        assert!(
            ["shape", "side", "steps"]
                .iter()
                .all(|&column| one[column] == other[column])
        );
        assert!(
            ["low_ns", "median_ns", "high_ns"]
                .map(|column| one[column].parse::<u64>().unwrap())
                .is_sorted()
        );
    }
    assert_eq!(
        workspace
            .read("run/report.html")
            .matches("Time against size")
            .count(),
        3
    );
    workspace
        .run(&format!("{SMALL} --out run"))
        .exits(2)
        .says("not empty");
}

#[test]
fn a_failure_is_a_finding_only_within_the_tasks_sizes() {
    let workspace = Workspace::new();
    workspace
        .run(&format!("{SMALL} --solver faulty/never-plus"))
        .exits(1)
        .says("wrong-answer");
    let limited = crate::workspace::SOLVE.replace("if (n)", "if (n && NR <= 26)");
    workspace.write_script("small", &limited);
    workspace
        .run(&format!("{SMALL} ./small --shape weave --out run"))
        .exits(0)
        .says("wrong-answer at 30×30, so its weave curve ends there");
    assert_eq!(workspace.rows("run/growth.csv")[0]["largest_side"], "25");
    assert_eq!(
        workspace.rows("run/bench.csv").last().unwrap()["verdict"],
        "wrong-answer"
    );
}

#[test]
fn a_baseline_must_fit_and_one_that_was_far_faster_is_a_finding() {
    let workspace = Workspace::new();
    workspace.run(&format!("{SMALL} --out before")).exits(0);
    for (flags, error) in [
        ("--max-side 15", "its sizes are other ones"),
        ("--max-side 60", "its sizes are other ones"),
        ("--max-side 30 --seed 5", "--seed was"),
        (
            "--max-side 30 --shape spiral",
            "no times for --shape spiral",
        ),
        (
            "--max-side 30 --solver brute-force",
            "none of these solvers",
        ),
    ] {
        workspace
            .run(&format!("bench {flags} --baseline before"))
            .exits(2)
            .says(error);
    }
    // The first is no time that any machine takes, and the second is an hour.
    let saved = workspace.read("before/bench.csv");
    for (nanos, code) in [("1", 1), ("3600000000000", 0)] {
        let mut edited = String::from("\u{feff}");
        for (number, line) in saved.lines().enumerate() {
            let mut fields: Vec<&str> = line.split(',').collect();
            if number > 0 {
                fields[7..10].fill(nanos);
            }
            edited += &(fields.join(";") + "\r\n");
        }
        workspace.write("before/bench.csv", edited);
        workspace
            .run(&format!("{SMALL} --baseline before"))
            .exits(code)
            .says("clearly slower");
    }
    workspace.write("before/bench.csv", "solver\nx\n");
    workspace
        .run(&format!("{SMALL} --baseline before"))
        .exits(2)
        .says("before/bench.csv is damaged");
}
