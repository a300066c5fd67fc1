//! `--resume` and `merge` end as one unbroken run would, and nothing of the user's is harmed on the way.

use crate::workspace::{PIPEFUZZ, SOLVE, Workspace, send_signal, wait_until};

const ONE_CASE: &str = "--corpus cases/valid/one-row.in";

#[test]
fn a_merge_names_the_program_that_no_shard_could_run() {
    let workspace = Workspace::new();
    workspace
        .shell("printf '#!/no/such/shell\\n' > lost.sh; chmod +x lost.sh")
        .exits(0);
    for shard in 0..2 {
        workspace
            .run(&format!("fuzz lost.sh --solver trace-simulate --seed 1 --cases 20 --shard {shard}/2 --out s{shard}"))
            .exits(2);
    }
    let output = workspace
        .run("merge s0 s1 --out whole")
        .exits(2)
        .says("cannot run lost.sh");
    assert!(
        !output.out.contains("No disagreement")
            && workspace.read("whole/report.html").contains("lost.sh")
    );
}

#[test]
fn a_program_in_an_unknown_language_is_no_pass() {
    let workspace = Workspace::new();
    workspace.write("class/bob.pl", "print 1;");
    workspace.write_script("class/ann.sh", "echo 1 3 -");
    workspace
        .run(&format!("fuzz class {ONE_CASE}"))
        .exits(2)
        .says("bob.pl")
        .says("--command");
}

#[test]
fn a_resume_notices_a_change_that_no_digest_covers() {
    let workspace = Workspace::new();
    let module = workspace.path("module").display().to_string();
    workspace.write("main.sh", format!("{SOLVE} | tr + $(cat {module})"));
    workspace.write("module", "+");
    let fuzz = "fuzz --command 'sh main.sh' --seed 1 --cases 50 --out run --resume";
    workspace.run(fuzz).exits(0);
    workspace.run(fuzz).exits(0).says("no new case was run");
    workspace.write("module", "1");
    workspace
        .run(fuzz)
        .exits(2)
        .says("cannot resume run: sh main.sh has changed")
        .says("was ok and is now wrong-answer");
}

#[test]
fn a_saved_result_counts_only_under_its_own_conditions() {
    let workspace = Workspace::new();
    let check = "check --solver faulty/counts-cities --time 1ms --out out --resume";
    let is_kept = |flags: &str| {
        workspace
            .run(&format!("{check} {flags}"))
            .exits(0)
            .err
            .contains("Keeping")
    };
    let flags = ["", "", "--cold", "--no-sandbox"].map(|flags| format!("--profile strict {flags}"));
    assert_eq!(
        flags.map(|flags| is_kept(&flags)),
        [false, true, false, true]
    );
    workspace
        .shell("rm -r out/* out/.pipefuzz/check.json")
        .exits(0);
    workspace.run(check).exits(1);
}

#[test]
fn a_table_saved_with_semicolons_still_merges_and_resumes() {
    let workspace = Workspace::new();
    let fuzz = "fuzz --solver faulty/never-plus --seed 1 --cases 200 --out run --resume";
    workspace.run(fuzz).exits(1);
    let written = workspace.read("run/disagreements.csv");
    workspace.write("run/disagreements.csv", written.replace(',', ";"));
    workspace.run("merge run --out whole").exits(1);
    workspace.run(fuzz).exits(1);
    assert!(
        workspace.read("whole/disagreements.csv") == written
            && workspace.read("run/disagreements.csv") == written
    );
}

#[test]
fn puzzles_that_a_task_rules_out_are_not_counted_as_passed() {
    let workspace = Workspace::thorough();
    // Of the 1,200 puzzles with up to nine cells, 88 have a crossing.
    for (crossings, count) in [(true, "1,200"), (false, "1,112")] {
        workspace.write(
            "task.toml",
            format!("version = 1\n[[subtasks]]\ncrossings = {crossings}\n"),
        );
        workspace
            .run("check --solver trace-simulate --task task.toml --time 1ns")
            .exits(0)
            .says(&format!("the {count} smallest"));
    }
}

#[test]
fn a_child_that_the_shell_left_us_outlives_a_killed_supervisor() {
    let workspace = Workspace::new();
    workspace.write_script(
        "slow.sh",
        &format!(
            "echo $PPID > {}; exec sleep 60",
            workspace.path("supervisor").display()
        ),
    );
    let script = format!(
        "sleep 61 > /dev/null 2>&1 & echo $! > other; exec {PIPEFUZZ} check slow.sh --time-limit 1m --jobs 1"
    );
    let child = workspace
        .command("sh")
        .args(["-c", &script])
        .spawn()
        .unwrap();
    wait_until(|| {
        workspace
            .processes()
            .iter()
            .any(|process| process.starts_with("sleep 60"))
    });
    send_signal(workspace.read("supervisor").trim().parse().unwrap(), "KILL");
    child.wait_with_output().unwrap();
    let left = workspace.processes();
    assert_eq!(left, ["sleep 61 "]);
    send_signal(workspace.read("other").trim().parse().unwrap(), "KILL");
}

#[test]
fn of_two_runs_into_one_folder_one_is_refused() {
    for folder in ["new", "empty"] {
        let workspace = Workspace::new();
        workspace.shell("mkdir empty").exits(0);
        let children = [1, 2].map(|seed| {
            workspace.spawn(&format!(
                "generate --seed {seed} --cases 1000 --out {folder}"
            ))
        });
        let mut codes = children.map(|child| child.wait_with_output().unwrap().status.code());
        codes.sort();
        assert_eq!(
            (codes, workspace.names(folder).len()),
            ([Some(0), Some(2)], 2000)
        );
    }
}

#[test]
fn a_file_that_appears_during_a_run_is_not_overwritten() {
    let workspace = Workspace::new();
    let summary = workspace.path("run/summary.csv").display().to_string();
    workspace.write_script("a.sh", &format!("echo mine > {summary}; echo 1 3 -"));
    workspace
        .run(&format!("fuzz a.sh {ONE_CASE} --out run"))
        .exits(2)
        .says("appeared during the run");
    assert_eq!(workspace.read("run/summary.csv"), "mine\n");
}

#[test]
fn a_student_may_be_named_as_a_build_folder_is() {
    let workspace = Workspace::new();
    let students = ["Out", "Target", "ann", "build", "gradle"];
    for student in students {
        workspace.write(&format!("class/{student}/main.pl"), "print 1;");
    }
    workspace.write("class/bob/main.c", "");
    workspace.write("class/bob/build/main.c", "");
    workspace
        .run("check class --cc no-such-compiler --out out")
        .exits(2);
    let rows = workspace.rows("out/results.csv");
    let listed: Vec<&str> = rows.iter().map(|row| row["student"].as_str()).collect();
    assert_eq!(listed, ["ann", "bob", "build", "gradle", "Out", "Target"]);
}

#[test]
fn a_character_that_reorders_text_is_escaped_everywhere() {
    let workspace = Workspace::new();
    workspace.write_script("a\u{202e}.sh", "echo '\u{202e}'; echo '\u{2066}' >&2");
    let said = workspace
        .run(&format!("fuzz a\u{202e}.sh {ONE_CASE} --out run"))
        .exits(1)
        .says("a\\u202e.sh")
        .out;
    for text in [
        &said,
        &workspace.read("run/disagreements.csv"),
        &workspace.read("run/report.html"),
    ] {
        assert!(!text.contains(['\u{202e}', '\u{2066}']), "{text}");
    }
    workspace
        .shell(
            said.lines()
                .find_map(|line| line.strip_prefix("Reproduce:"))
                .unwrap(),
        )
        .exits(1);
}
