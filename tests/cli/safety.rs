//! Nothing that a submission supplies gets out of its bounds, and one program's trouble stays its own.

use crate::workspace::{Workspace, send_signal, wait_until};

const ONE_CASE: &str = "--corpus cases/valid/one-row.in";

#[test]
fn a_first_line_only_chooses_among_known_interpreters() {
    let workspace = Workspace::new();
    let log = workspace.path("log").display().to_string();
    workspace.shell("mkdir bin").exits(0);
    workspace.write_script("bin/python2", &format!("echo \"$@\" >> {log}; exit 1"));
    workspace.write_script(
        "bin/python2-tool",
        &format!("echo unknown >> {log}; exit 1"),
    );
    workspace.write("a.py", "#!python2\t-c\tsubmitted()\n");
    workspace.write("b.py", "#!python2-tool\n");
    workspace
        .shell("PATH=$PWD/bin:$PATH pipefuzz check a.py --time 1ms")
        .exits(2)
        .says("python2 does not work");
    workspace.shell("PATH=$PWD/bin:$PATH pipefuzz check b.py --time 1ms");
    let log = workspace.read("log");
    assert!(
        !log.contains("submitted") && !log.contains("unknown"),
        "{log}"
    );
}

#[test]
#[ignore = "needs a JDK"]
fn a_class_name_is_no_path() {
    let workspace = Workspace::new();
    workspace.write(
        "manifest",
        format!("Main-Class: {}\n", workspace.path("").display()),
    );
    workspace.shell("jar cfm a.jar manifest").exits(0);
    workspace
        .run("check a.jar --sandbox")
        .exits(1)
        .says("compile-error")
        .says("is not the name of a class");
}

#[test]
fn a_program_that_can_no_longer_be_run_is_left_out_and_the_others_finish() {
    let workspace = Workspace::new();
    let late = "input=$(cat); case $input in '7 '*) exec env no-such-tool;; esac; echo \"$input\" | pipefuzz solve";
    workspace.write_script("late.sh", late);
    for jobs in [1, 2] {
        let fuzz = format!(
            "fuzz late.sh --solver trace-simulate --seed 1 --cases 300 --keep-going -j {jobs} --out run{jobs}"
        );
        let output = workspace
            .run(&fuzz)
            .exits(2)
            .says("It was left out from case")
            .says("no-such-tool");
        assert!(
            !output.out.contains("No disagreement") && !output.out.contains("time limits"),
            "{}",
            output.out
        );
        workspace
            .run(&format!("{fuzz} --resume"))
            .exits(2)
            .says("could not be run to the end");
    }
    let rows = workspace.rows("run1/summary.csv");
    assert!((1..300).contains(&rows[0]["ok"].parse::<u32>().unwrap()) && rows[1]["ok"] == "300");
    workspace.assert_same_results("run1", "run2");
}

#[test]
fn a_program_dies_with_its_supervisor_and_the_results_of_the_others_are_written() {
    let workspace = Workspace::new();
    let mark = workspace.path("supervisor").display().to_string();
    workspace.write_script(
        "hang.sh",
        &format!("touch file; setsid sleep 201 & echo $PPID > {mark}.new; mv {mark}.new {mark}; sleep 202"),
    );
    let child =
        workspace.spawn("check hang.sh --solver faulty/never-plus --time 1s --time-limit 10m --jobs 1 --out results");
    wait_until(|| workspace.path("supervisor").exists());
    let supervisor: u32 = workspace.read("supervisor").trim().parse().unwrap();
    let status = std::fs::read_to_string(format!("/proc/{supervisor}/status")).unwrap();
    assert!(
        status.contains(&format!("PPid:\t{}\n", child.id())),
        "{status}"
    );
    send_signal(supervisor, "KILL");
    crate::workspace::Finished::from(child.wait_with_output().unwrap())
        .exits(2)
        .says("the process that ran it was killed");
    let verdicts: Vec<String> = workspace
        .rows("results/results.csv")
        .iter()
        .map(|row| row["verdict"].clone())
        .collect();
    assert_eq!(verdicts, ["skipped", "wrong-answer"]);
    assert_eq!(workspace.leftovers(), [""; 0]);
}

#[test]
fn the_kernel_limits_memory_and_time_behind_the_sampling() {
    let workspace = Workspace::new();
    workspace.write_script(
        "a.sh",
        "[ $(ulimit -Hd) -le 4000000 ] && [ $(ulimit -Ht) -le 10 ] && echo 1 3 -",
    );
    workspace.run(&format!("fuzz a.sh {ONE_CASE}")).exits(0);
}

#[test]
#[ignore = "needs g++"]
fn memory_that_is_mapped_and_never_touched_fails_nobody() {
    let workspace = Workspace::new();
    let main = "#include <cstdio>\nchar* volatile block;\nint main() { *(block = new char[5ULL << 30]) = 1; puts(\"1 3 -\"); }";
    workspace.write("a.cpp", main);
    workspace.run(&format!("fuzz a.cpp {ONE_CASE}")).exits(0);
}

/// Checks an empty C source with a compiler that does this. Returns what was printed, and how often it was started.
fn compiled_by(action: &str, code: i32) -> (String, usize) {
    let workspace = Workspace::unconfined();
    let log = workspace.path("log").display().to_string();
    workspace.write_script(
        "cc",
        &format!("[ \"$1\" = --version ] && exit; echo >> {log}; {action}"),
    );
    workspace.write("a.c", "");
    let output = workspace
        .run("check a.c --cc ./cc --cxx ./cc --jobs 1")
        .exits(code);
    (output.out, workspace.read("log").len())
}

#[test]
fn a_killed_compiler_is_a_fault_of_the_machine() {
    for action in [
        "[ $$ -gt 1 ] && kill -KILL $$",
        "echo 'gcc: fatal error: Killed signal terminated program cc1'; exit 1",
    ] {
        let (said, starts) = compiled_by(action, 2);
        assert!(
            said.contains("skipped") && said.contains("was killed") && starts == 1,
            "{said}"
        );
    }
    let (said, starts) = compiled_by(
        "echo 'a.c:1:2: error: #error Killed signal terminated program'; exit 1",
        1,
    );
    assert!(said.contains("compile-error") && starts == 7, "{said}");
}

#[test]
fn a_compiler_that_meets_a_limit_is_not_tried_in_other_dialects() {
    let (said, starts) = compiled_by("yes | head -c 70000000", 1);
    assert!(
        said.contains("compile-error") && said.contains("was stopped") && starts == 1,
        "{starts}"
    );
}

#[test]
#[ignore = "takes 2 GB of memory"]
fn a_compiler_is_held_to_its_memory_limit() {
    let (said, starts) = compiled_by("exec dd if=/dev/zero of=/dev/null bs=2200M count=20", 1);
    assert!(
        said.contains("needed more than 2048 MB") && starts == 1,
        "{said}"
    );
}
