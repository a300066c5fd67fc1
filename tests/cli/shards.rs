//! `fuzz --shard` and `merge`.

use crate::workspace::Workspace;

#[test]
fn three_merged_shards_give_the_results_of_one_plain_run() {
    let solvers = "--solver faulty/counts-cities --solver faulty/never-plus --solver brute-force --max-failures 40 --per-case";
    for cases in [
        "--seed 4 --start 10 --cases 10001",
        "--exhaustive --rows 3 --cols 3..4",
        "--corpus cases/valid",
    ] {
        let workspace = Workspace::new();
        workspace
            .run(&format!("fuzz {solvers} {cases} --out plain"))
            .exits(1);
        for shard in 0..3 {
            let part = workspace.run(&format!(
                "fuzz {solvers} {cases} --shard {shard}/3 --out s{shard}"
            ));
            part.exits(i32::from(
                !workspace
                    .rows(&format!("s{shard}/disagreements.csv"))
                    .is_empty(),
            ));
        }
        workspace.run("merge s2 s0 s1 --out whole").exits(1);
        workspace.assert_same_results("plain", "whole");
        assert_eq!(
            workspace.names("whole/failures"),
            workspace.names("plain/failures")
        );
        for file in ["cases.csv", "timings.csv"] {
            workspace
                .shell(&format!(
                    "cmp <(cut -d, -f1-3 plain/{file}) <(cut -d, -f1-3 whole/{file})"
                ))
                .exits(0);
        }
    }
}

#[test]
fn merge_refuses_what_is_not_exactly_one_campaign() {
    let workspace = Workspace::new();
    for (folder, flags) in [
        ("a", "1 --shard 0/3"),
        ("b", "1 --shard 1/3"),
        ("c", "1 --shard 2/3"),
        ("alien", "2 --shard 2/3"),
    ] {
        workspace
            .run(&format!("fuzz --cases 90 --out {folder} --seed {flags}"))
            .exits(0);
    }
    workspace
        .shell("cp -r c half && sed -i 's/\"finished\": true/\"finished\": false/' half/run.json")
        .exits(0);
    for (shards, reason) in [
        ("b", "2 of 3 shards missing: 0/3, 2/3"),
        ("a b b c", "shard 1/3 is repeated"),
        (
            "a b alien",
            "alien is from another campaign than a: --seed was 1, and is now 2",
        ),
        ("a b half", "shard 2/3 in half is unfinished"),
        ("a b cases", "cannot read cases/run.json"),
    ] {
        workspace
            .run(&format!("merge {shards} --out whole"))
            .exits(2)
            .says(reason);
        assert!(!workspace.path("whole").exists());
    }
    workspace
        .run("merge a b c --out a")
        .exits(2)
        .says("a is not empty");
    workspace
        .run("merge a b c --out whole")
        .exits(0)
        .says("90 cases");
    workspace
        .run("fuzz --shard 0/2")
        .exits(2)
        .says("--shard needs --seed");
}

#[test]
fn rows_saved_by_a_spreadsheet_are_kept_whole_and_changed_rows_are_refused() {
    let workspace = Workspace::new();
    let campaign = "fuzz --solver faulty/never-plus --seed 1 --cases 400 --per-case";
    let shard = |index: u32| {
        workspace.run(&format!(
            "{campaign} --shard {index}/2 --out s{index} --resume"
        ))
    };
    workspace.run(&format!("{campaign} --out plain")).exits(1);
    let _ = shard(0).exits(1);
    let _ = shard(1).exits(1);
    let written = workspace.read("s0/disagreements.csv");
    let lines: Vec<&str> = written.split_inclusive('\n').collect();
    for (changed, cause) in [
        (
            [&lines[..3], &lines[2..]].concat().concat(),
            "s0/disagreements.csv, line 4: the row is repeated",
        ),
        (
            written.clone() + lines[lines.len() - 1],
            "the row is repeated",
        ),
        (
            written.clone() + "398,mine,,,,,,\n",
            "rows were added or changed",
        ),
        (
            [&lines[..2], &lines[3..]].concat().concat(),
            "has lost rows",
        ),
    ] {
        workspace.write("s0/disagreements.csv", &changed);
        workspace
            .run("merge s0 s1 --out whole")
            .exits(2)
            .says(cause);
        shard(0).exits(2).says(cause);
        assert_eq!(workspace.read("s0/disagreements.csv"), changed);
    }
    workspace.write(
        "s0/disagreements.csv",
        format!("\u{feff}{}", written.replace('\n', "\r\n")),
    );
    workspace.run("merge s0 s1 --out whole").exits(1);
    workspace.assert_same_results("plain", "whole");
    workspace
        .shell("sed -i 's/\"finished\": true/\"finished\": false/' s0/run.json")
        .exits(0);
    shard(0).exits(1);
    assert_eq!(workspace.read("s0/disagreements.csv"), written);
}

#[test]
fn a_large_puzzle_is_left_out_of_its_row_and_the_command_given_prints_it() {
    let workspace = Workspace::new();
    let fuzz =
        "fuzz --solver faulty/never-plus --seed 1 --cases 12 --rows 101 --cols 100 --shape weave";
    let output = workspace.run(&format!("{fuzz} --out small")).exits(1);
    workspace
        .run(&format!("{fuzz} --all-puzzles --out whole"))
        .exits(1);
    let [small, whole] = ["small", "whole"].map(|run| {
        workspace
            .rows(&format!("{run}/disagreements.csv"))
            .remove(0)
    });
    let command = output
        .out
        .lines()
        .find_map(|line| Some(line.split_once("This prints one: ")?.1))
        .unwrap();
    let printed = workspace
        .shell(&command.replace("CASE", &small["case"]))
        .exits(0)
        .out;
    assert_eq!(
        (
            small["puzzle"].as_str(),
            &printed.trim_end().replace('\n', "/")
        ),
        ("", &whole["puzzle"])
    );
}
