//! `fuzz` with the built-in solvers.

use crate::workspace::{Workspace, signal, wait_until};

#[test]
fn a_clean_run_writes_the_promised_files_and_columns() {
    let workspace = Workspace::new();
    let output = workspace
        .run("fuzz --cases 20000 --profile loose --per-case")
        .exits(0);
    let run = format!("reports/{}", workspace.names("reports")[0]);
    output.says(&run);
    let files = [
        "cases.csv",
        "disagreements.csv",
        "failures",
        "report.html",
        "run.json",
        "summary.csv",
        "timings.csv",
    ];
    assert_eq!(workspace.names(&run), files);
    let read = |file: &str| workspace.read(&format!("{run}/{file}"));
    assert_eq!(
        read("disagreements.csv"),
        "case,solver,verdict,expected,got,profile,traits,puzzle\n"
    );
    assert_eq!(
        read("summary.csv"),
        "solver,cases,ok,wrong-answer,runtime-error,time-limit,memory-limit,output-limit,compile-error\n\
         neighbor-inference,20000,20000,0,0,0,0,0,0\ntrace-simulate,20000,20000,0,0,0,0,0,0\n"
    );
    assert!(read("timings.csv").starts_with(
        "solver,size,cases,total_ns,mean_ns,p50_ns,p99_ns,max_ns,slowest_case,mode,max_cells\n"
    ));
    assert!(
        read("cases.csv")
            .starts_with("case,solver,verdict,ns,rows,cols,steps\n0,neighbor-inference,ok,")
    );

    let cases = workspace.rows(&format!("{run}/cases.csv"));
    let times = || {
        cases
            .iter()
            .filter(|row| row["solver"] == "trace-simulate")
            .map(|row| row["ns"].parse::<u64>().unwrap())
    };
    let all = workspace.rows(&format!("{run}/timings.csv")).pop().unwrap();
    assert_eq!([&all["size"], &all["cases"]], ["all", "20000"]);
    assert_eq!(all["total_ns"], times().sum::<u64>().to_string());
    assert_eq!(
        times().nth(all["slowest_case"].parse().unwrap()),
        times().max()
    );
}

#[test]
fn disagreements_are_true_sorted_capped_and_the_same_for_any_jobs() {
    let workspace = Workspace::new();
    let campaign = "fuzz --solver faulty/never-plus --solver faulty/first-to-reach-z --seed 5 --cases 9000 --max-failures 15";
    workspace
        .run(&format!("{campaign} --jobs 1 --out one"))
        .exits(1);
    workspace
        .run(&format!("{campaign} --jobs 7 --out seven"))
        .exits(1);
    workspace.assert_same_results("one", "seven");

    let rows = workspace.rows("one/disagreements.csv");
    assert_eq!(rows.len(), 30);
    assert!(rows.is_sorted_by_key(|row| (row["case"].parse::<u64>().unwrap(), &row["solver"])));
    for row in rows {
        let input = workspace
            .run(&format!(
                "generate --seed 5 --start {} --cases 1",
                row["case"]
            ))
            .out;
        assert_eq!(input.trim_end().replace('\n', "/"), row["puzzle"]);
        workspace.write("case.in", input);
        let answer = |solver: &str| {
            workspace
                .run(&format!("solve case.in --solver {solver}"))
                .out
                .trim_end()
                .to_owned()
        };
        assert_eq!(
            [&answer("brute-force"), &answer(&row["solver"])],
            [&row["expected"], &row["got"]]
        );
        assert_ne!(row["expected"], row["got"]);
    }
}

#[test]
fn failures_hold_one_small_case_per_kind_and_the_printed_commands_reproduce_them() {
    let workspace = Workspace::new();
    let output = workspace
        .run("fuzz --solver faulty/counts-cities --seed 1 --rows 20 --cols 9..25 --shape walk --cases 5000 --out run");
    let stems = ["cities-touch.gap-beside-city", "gap-beside-city"]
        .map(|traits| format!("faulty_counts-cities.wrong-answer.{traits}"));
    assert_eq!(
        workspace.names("run/failures"),
        stems
            .each_ref()
            .map(|stem| [format!("{stem}.in"), format!("{stem}.out")])
            .concat()
    );
    assert!(
        stems
            .iter()
            .all(|stem| workspace.read(&format!("run/failures/{stem}.in")).len() < 25)
    );
    let commands: Vec<&str> = output
        .out
        .lines()
        .filter_map(|line| Some(line.split_once(" pipefuzz ")?.1))
        .collect();
    assert_eq!(commands.len(), 2);
    for command in commands {
        workspace.run(command).exits(1).says("1 case in");
    }
}

#[test]
fn a_panic_is_a_runtime_error_and_the_run_goes_on() {
    let workspace = Workspace::new();
    assert_eq!(
        workspace
            .run(
                "fuzz --solver faulty/queue-625 --seed 1 --rows 25 --cols 25 --cases 500 --out run"
            )
            .exits(1)
            .err,
        ""
    );
    let summary = &workspace.rows("run/summary.csv")[0];
    assert!(
        summary["cases"] == "500"
            && summary["runtime-error"] != "0"
            && summary["wrong-answer"] == "0"
    );
}

#[test]
fn ctrl_c_leaves_whole_csvs_for_the_work_done() {
    let workspace = Workspace::new();
    let child = workspace.spawn("fuzz --solver faulty/never-plus --time 1h --out run");
    wait_until(|| workspace.saved_cases("run") > 0);
    signal(child, "INT").exits(130).says("unfinished");
    let summary = &workspace.rows("run/summary.csv")[0];
    assert_eq!(summary["cases"], workspace.saved_cases("run").to_string());
    assert_eq!(
        workspace.rows("run/disagreements.csv").len(),
        summary["wrong-answer"].parse::<usize>().unwrap().min(1000)
    );
}

#[test]
fn exhaustive_and_corpus_runs_end_with_their_cases() {
    let workspace = Workspace::new();
    workspace
        .run("fuzz --exhaustive --rows 4 --cols 4 --profile loose")
        .exits(0)
        .says("422,200 cases");
    workspace
        .run("fuzz --corpus cases/valid --solver brute-force")
        .exits(0)
        .says("13 cases");
    workspace
        .run("fuzz --corpus cases/valid --profile statement")
        .exits(2)
        .says("cases/valid/bare.in is not statement");
    workspace
        .run("fuzz --corpus cases/invalid")
        .exits(2)
        .says("cases/invalid/closed-loop.in is no puzzle: row 1, column 3");
}

#[test]
fn a_folder_that_holds_anything_is_left_alone() {
    let workspace = Workspace::new();
    workspace.write("mine/summary.csv", "precious");
    for flags in ["", "--resume"] {
        workspace
            .run(&format!("fuzz --cases 1 --out mine {flags}"))
            .exits(2)
            .says("mine is not empty");
    }
    assert_eq!(
        (
            workspace.names("mine").len(),
            workspace.read("mine/summary.csv").as_str()
        ),
        (1, "precious")
    );
    workspace
        .run("fuzz --cases 1 --out /proc/run")
        .exits(2)
        .says("cannot create the folder /proc/run");
}
