//! `fuzz --shard` and `merge`.

use crate::workspace::Workspace;

#[test]
fn three_merged_shards_give_the_results_of_one_plain_run() {
    let solvers =
        "--solver faulty/counts-cities --solver faulty/never-plus --solver brute-force --max-failures 40 --per-case";
    for cases in ["--seed 4 --start 10 --cases 10001", "--exhaustive --rows 3 --cols 3..4", "--corpus cases/valid"] {
        let workspace = Workspace::new();
        workspace.run(&format!("fuzz {solvers} {cases} --out plain")).exits(1);
        for shard in 0..3 {
            let part = workspace.run(&format!("fuzz {solvers} {cases} --shard {shard}/3 --out s{shard}"));
            part.exits(i32::from(!workspace.rows(&format!("s{shard}/disagreements.csv")).is_empty()));
        }
        workspace.run("merge s2 s0 s1 --out whole").exits(1);
        workspace.assert_same_results("plain", "whole");
        assert_eq!(workspace.names("whole/failures"), workspace.names("plain/failures"));
        for file in ["cases.csv", "timings.csv"] {
            workspace.shell(&format!("cmp <(cut -d, -f1-3 plain/{file}) <(cut -d, -f1-3 whole/{file})")).exits(0);
        }
    }
}

#[test]
fn merge_refuses_what_is_not_exactly_one_campaign() {
    let workspace = Workspace::new();
    for (folder, flags) in
        [("a", "1 --shard 0/3"), ("b", "1 --shard 1/3"), ("c", "1 --shard 2/3"), ("alien", "2 --shard 2/3")]
    {
        workspace.run(&format!("fuzz --cases 90 --out {folder} --seed {flags}")).exits(0);
    }
    workspace.shell("cp -r c half && sed -i 's/\"finished\": true/\"finished\": false/' half/run.json").exits(0);
    for (shards, reason) in [
        ("b", "2 of 3 shards missing: 0/3, 2/3"),
        ("a b b c", "shard 1/3 is repeated"),
        ("a b alien", "alien is from another campaign than a: --seed was 1, and is now 2"),
        ("a b half", "shard 2/3 in half is unfinished"),
        ("a b cases", "cannot read cases/run.json"),
    ] {
        workspace.run(&format!("merge {shards} --out whole")).exits(2).says(reason);
        assert!(!workspace.path("whole").exists());
    }
    workspace.run("merge a b c --out a").exits(2).says("a is not empty");
    workspace.run("merge a b c --out whole").exits(0).says("90 cases");
    workspace.run("fuzz --shard 0/2").exits(2).says("--shard needs --seed");
}
