//! `fuzz --resume`.

use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::workspace::{PROJECT, Workspace, signal, wait_until};

const CAMPAIGN: &str =
    "fuzz --solver faulty/first-to-reach-z --solver trace-simulate --seed 8 --max-failures 100000";

#[test]
fn a_run_killed_at_random_moments_ends_as_a_plain_one() {
    let workspace = Workspace::new();
    let mut random = StdRng::seed_from_u64(1);
    let campaign = format!("{CAMPAIGN} --cases 600000 --jobs 1");
    workspace.run(&format!("{campaign} --out plain")).exits(1);
    let mut kills_in_mid_run = 0;
    for round in 0..8 {
        let before = workspace.saved_cases("killed");
        let child = workspace.spawn(&format!("{campaign} --out killed --resume"));
        // Every other kill comes just after a start, and the rest once more work is saved.
        if round % 2 == 1 {
            wait_until(|| {
                [before + 1, 600_000]
                    .iter()
                    .any(|&enough| workspace.saved_cases("killed") >= enough)
            });
        }
        std::thread::sleep(Duration::from_micros(
            random.random_range(0..[8_000, 150_000][round % 2]),
        ));
        let was_killed = signal(child, "KILL").code == -1;
        kills_in_mid_run += u32::from(
            was_killed && (before + 1..600_000).contains(&workspace.saved_cases("killed")),
        );
    }
    assert!(kills_in_mid_run > 0);
    workspace
        .run(&format!("{campaign} --out killed --resume"))
        .exits(1);
    workspace.assert_same_results("plain", "killed");
}

#[test]
fn a_run_that_could_not_write_is_finished_later() {
    let workspace = Workspace::new();
    let campaign = format!("{CAMPAIGN} --cases 150000 --per-case");
    workspace.run(&format!("{campaign} --out plain")).exits(1);
    let limited = format!("trap '' XFSZ; ulimit -f 7000; pipefuzz {campaign} --out full");
    workspace
        .shell(&limited)
        .exits(2)
        .says("cannot write full/cases.csv");
    workspace
        .run(&format!("{campaign} --out full --resume"))
        .exits(1);
    workspace.assert_same_results("plain", "full");
    workspace
        .shell("cmp <(cut -d, -f1-3 plain/cases.csv) <(cut -d, -f1-3 full/cases.csv)")
        .exits(0);
}

#[test]
fn with_no_seed_or_folder_it_finds_its_own_unfinished_run_and_a_second_writer_is_refused() {
    let workspace = Workspace::new();
    let child = workspace.spawn("fuzz --time 1h --jobs 1");
    wait_until(|| workspace.path("reports").exists() && !workspace.names("reports").is_empty());
    let run = format!("reports/{}", workspace.names("reports")[0]);
    wait_until(|| workspace.saved_cases(&run) > 0);
    workspace
        .run(&format!("fuzz --time 1h --resume --out {run}"))
        .exits(2)
        .says("another run is writing");
    let first = signal(child, "TERM").exits(130).says("Stopped early");
    assert!(
        !workspace
            .read(&format!("{run}/report.html"))
            .contains("No disagreement")
    );

    let before = workspace.saved_cases(&run);
    let child = workspace.spawn("fuzz --time 1h --jobs 1 --resume");
    wait_until(|| workspace.saved_cases(&run) > before);
    assert_eq!(signal(child, "INT").exits(130).err, first.err);
}

#[test]
fn other_options_or_a_changed_program_are_refused_by_name() {
    let workspace = Workspace::new();
    workspace.write_script("a.sh", "echo 1");
    workspace
        .run("fuzz a.sh --seed 1 --cases 3 --out run")
        .exits(1);
    workspace
        .run("fuzz a.sh --seed 1 --cases 3 --out run")
        .exits(2)
        .says("add --resume");
    let resume = |flags: &str| workspace.run(&format!("fuzz {flags} --out run --resume"));
    resume("a.sh --seed 1 --cases 3 --jobs 3")
        .exits(1)
        .says("3 cases");
    resume("a.sh --seed 2 --cases 3 --rows 9")
        .exits(2)
        .says("--seed was 1, and is now 2; --rows was 1..25, and is now 9");
    resume("a.sh --seed 1 --cases 3 --time-limit 2s")
        .exits(2)
        .says("is now `--time-limit=2s`");
    resume("--solver brute-force --seed 1 --cases 3")
        .exits(2)
        .says("a.sh is missing; brute-force is new");
    workspace.write_script("a.sh", "echo 2");
    resume("a.sh --seed 1 --cases 3")
        .exits(2)
        .says("a.sh has changed");
}

#[test]
fn a_newer_or_damaged_run_is_refused() {
    let workspace = Workspace::new();
    let resume = || workspace.run("fuzz --seed 1 --cases 3 --out run --resume");
    resume().exits(0);
    workspace.write("run/disagreements.csv", "case");
    resume()
        .exits(2)
        .says("run/disagreements.csv has lost rows");
    workspace.write("run/run.json", r#"{"format": 3, "anything": []}"#);
    resume()
        .exits(2)
        .says("run/run.json has run format 3, and this pipefuzz reads up to format 2");
    workspace.write("run/run.json", "{\n");
    resume()
        .exits(2)
        .says("run/run.json is damaged")
        .says("line 2");
}

/// The fixture is what users have on their disks. Never make it again: a later release must open it as it is.
#[test]
fn run_folders_of_format_1_are_resumed_and_merged() {
    let workspace = Workspace::new();
    workspace
        .shell(&format!("cp -r '{PROJECT}'/tests/run-format-1/* ."))
        .exits(0);
    let campaign = "fuzz --solver faulty/first-to-reach-z --solver trace-simulate --seed 1 --cases 400000 --max-failures 5";
    assert!((1..200_000).contains(&workspace.saved_cases("unfinished-shard")));
    workspace
        .run(&format!(
            "{campaign} --shard 1/2 --out unfinished-shard --resume"
        ))
        .exits(1);
    workspace
        .run("merge finished-shard unfinished-shard --out whole")
        .exits(1);
    workspace.run(&format!("{campaign} --out plain")).exits(1);
    workspace.assert_same_results("plain", "whole");
    assert_eq!(
        workspace.names("whole/failures"),
        workspace.names("plain/failures")
    );
}
