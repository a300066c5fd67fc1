//! No right program is accused for what the machine or the set-up does.

use crate::workspace::Workspace;

const ONE_CASE: &str = "--corpus cases/valid/one-row.in";

#[test]
fn a_program_that_cannot_start_is_named_and_the_others_go_on() {
    let workspace = Workspace::new();
    workspace
        .shell("printf '#!/bin/sh\\r\\necho 1\\r\\n' > crlf.sh; printf '#!/no/such/shell\\n' > lost.sh; chmod +x *.sh")
        .exits(0);
    let programs = "crlf.sh lost.sh --solver faulty/never-plus";
    let lines = workspace
        .run(&format!("check --json {programs} --time 1s"))
        .exits(2)
        .says("CRLF")
        .json_lines();
    assert_eq!(
        lines
            .iter()
            .map(|line| &line["verdict"])
            .collect::<Vec<_>>(),
        ["skipped", "skipped", "wrong-answer"]
    );
    workspace
        .run(&format!("fuzz {programs} --cases 99 --out run"))
        .exits(2)
        .says("cannot run crlf.sh")
        .says("cannot run lost.sh");
    assert_eq!(workspace.rows("run/summary.csv")[0]["cases"], "99");
}

#[test]
fn a_word_of_a_command_may_be_a_subcommand_or_a_folder() {
    let workspace = Workspace::new();
    workspace.write_script("tool", r#"[ "$1" = run ] && cat "$2/answer""#);
    workspace.write("data/answer", "1 3 -");
    workspace.shell("mkdir run").exits(0);
    workspace
        .run(&format!("fuzz --command './tool run data' {ONE_CASE}"))
        .exits(0);
    assert_eq!(workspace.read("data/answer"), "1 3 -");
}

#[test]
fn an_ignored_sigchld_changes_nothing() {
    let workspace = Workspace::new();
    workspace.write_script("right.sh", "exec pipefuzz solve");
    workspace
        .shell("env --ignore-signal=CHLD pipefuzz fuzz right.sh --cases 20")
        .exits(0)
        .says("20 cases");
}

#[test]
fn a_tool_that_no_program_needs_does_not_block_resume_or_merge() {
    let workspace = Workspace::new();
    workspace.write_script("right.sh", "exec pipefuzz solve");
    let fuzz = "pipefuzz fuzz right.sh --seed 1 --cases 4 --resume --shard";
    workspace
        .shell(&format!(
            "CC=clang {fuzz} 0/2 --out a && {fuzz} 0/2 --out a && {fuzz} 1/2 --out b"
        ))
        .exits(0);
    workspace.run("merge a b --out whole").exits(0);
}

#[test]
#[ignore = "needs python3 and a JDK"]
fn what_is_not_installed_is_no_verdict() {
    let workspace = Workspace::new();
    workspace.write("a.py", "import colections");
    workspace.write("old.py", "#!/usr/bin/python2.99\nprint 1");
    let output = workspace
        .run("check a.py old.py --command 'java Main'")
        .exits(2);
    let output = output
        .says("missing or misspelt")
        .says("Did you mean `collections`?")
        .says("python2.99 was not found")
        .says("java -cp . Main");
    assert!(
        output.out.matches(": skipped").count() == 3 && !output.out.contains("every reading"),
        "{}",
        output.out
    );
}

#[test]
#[ignore = "needs python3"]
fn python_gets_its_allowance_unless_limits_are_exact() {
    let workspace = Workspace::new();
    workspace.write(
        "slow.py",
        "import time\nwhile time.process_time() < 0.3: pass\nprint('1 3 -')",
    );
    let fuzz = format!(
        "fuzz slow.py programs/ok/within_its_allowance.py --time-limit 200ms --memory-limit 64M {ONE_CASE}"
    );
    workspace.run(&fuzz).exits(0);
    workspace
        .run(&format!("{fuzz} --exact-limits"))
        .exits(1)
        .says("slow.py: time-limit")
        .says("allowance.py: memory-limit");
}

#[test]
#[ignore = "needs gcc, g++, python3 and node"]
fn unusual_limits_fail_no_right_program() {
    let workspace = Workspace::new();
    workspace.write(
        "threads.cpp",
        "#include <cstdio>\n#include <thread>\nint main() { std::thread([] { puts(\"1 3 -\"); }).join(); }",
    );
    let programs = format!(
        "threads.cpp programs/ok/prints_from_a_thread.py examples/programs/right/neighbors.js {ONE_CASE}"
    );
    workspace
        .run(&format!("fuzz {programs} --memory-limit 16G"))
        .exits(0);
    workspace
        .shell(&format!("ulimit -s 8192; pipefuzz fuzz {programs}"))
        .exits(0);
    workspace
        .shell(&format!("ulimit -v 3000000; pipefuzz fuzz {programs}"))
        .exits(0);
    workspace
        .shell(&format!(
            "ulimit -s 8192; pipefuzz fuzz programs/ok/deep_stack.c {ONE_CASE}"
        ))
        .exits(0);
    // A ready executable cannot be given a stack of its own.
    workspace
        .shell(&format!(
            "gcc programs/ok/deep_stack.c; ulimit -s 8192; pipefuzz fuzz a.out {ONE_CASE}"
        ))
        .exits(2)
        .says("ulimit -Hs");
}

#[test]
#[ignore = "needs gcc and python3"]
fn a_cache_that_is_damaged_or_cannot_be_written_fails_no_right_program() {
    let workspace = Workspace::new();
    let fuzz = format!("pipefuzz fuzz examples/programs/right/neighbors.{{c,py}} {ONE_CASE}");
    workspace
        .shell(&format!(
            "export PIPEFUZZ_CACHE=cache; {fuzz} && rm cache/*/main cache/*/main.py && {fuzz}"
        ))
        .exits(0);
    workspace
        .shell(&format!("touch file; PIPEFUZZ_CACHE=file/cache {fuzz}"))
        .exits(0);
    workspace.write_script(
        "full-gcc",
        r#"case "$*" in *full-disk*) echo 'No space left on device'; exit 1;; esac; exec gcc "$@""#,
    );
    workspace
        .shell(&format!("PIPEFUZZ_CACHE=full-disk {fuzz} --cc ./full-gcc"))
        .exits(0);
    assert_eq!(workspace.leftovers(), [""; 0]);
}
