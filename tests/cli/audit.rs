//! `audit`.

use crate::workspace::Workspace;

#[test]
fn our_own_exports_have_no_fault_and_no_survivor_in_any_layout() {
    let workspace = Workspace::new();
    for (format, out) in [("kattis", "a.zip"), ("bapctools", "b"), ("dmoj", "c"), ("dmoj", "d.zip")] {
        workspace.run(&format!("export --format {format} --out {out}")).exits(0);
        workspace.run(&format!("audit {out}")).exits(0).says("50 tests, graded as statement: 0 faults, 0 survivors");
    }
}

#[test]
fn each_fault_is_named_with_its_file() {
    let workspace = Workspace::new();
    for (number, input, answer) in [
        (1, "1 5\nM-.-Z\n", "1 3\r\n-"),
        (2, "1 5\nM-.-Z\n", "1 3 -\n"),
        (3, "1 5\nZ-.-M\n", "1 3 |\n"),
        (4, "1 6\r\nM-.--Z\r\n", "1 3 -\n"),
        (5, "1 5\nM---Z\n", "1 3 -\n"),
        (6, "1 3\nM.Z\n", "1 2 -\n"),
    ] {
        workspace.write(&format!("data/cijevi.in.{number}"), input);
        workspace.write(&format!("data/cijevi.out.{number}"), answer);
    }
    workspace.write("data/cijevi.in.7", "1 6\nM--.-Z\n");
    workspace
        .run("audit data --profile statement")
        .exits(1)
        .says("cijevi.in.2: duplicate of cijevi.in.1")
        .says("cijevi.in.3: wrong answer: the file says `1 3 |`, and the answer is `1 3 -`")
        .says("cijevi.in.4: invalid input: line 1, column 4: a CRLF")
        .says("cijevi.in.5: invalid input: row 1, column 5: the plan is already complete")
        .says("cijevi.in.6: invalid input: not statement, since it has gap-feeds-city")
        .says("cijevi.in.7: missing answer")
        .says("6 faults");
    workspace.run("audit examples").exits(2).says("examples holds no test");
}

#[test]
fn holes_are_named_and_the_tests_written_close_them() {
    let workspace = Workspace::new();
    workspace.shell("mkdir data && cp cases/valid/{one-row,u-turn}.* data").exits(0);
    workspace.write_script("sly.sh", "tee input | pipefuzz solve; grep -q '^Z-.-M$' input && echo more; true");
    let output = workspace.run("audit data sly.sh --command 'echo 1 3 -' --out data/more").exits(1);
    let output = output.says("answer and direction: 1 of 16").says("faulty/never-plus: ");
    output.says("sly.sh passes every test, and is wrong").says("echo 1 3 - fails u-turn.in");
    assert!(!workspace.run("audit data sly.sh").exits(0).says("0 faults, 0 survivors").out.contains("Missing"));
}
