//! `audit`.

use crate::workspace::{SOLVE, Workspace};

#[test]
#[ignore = "takes a minute"]
fn our_own_exports_have_no_fault_and_no_survivor_in_any_layout() {
    let workspace = Workspace::new();
    // An audit takes seconds, and a corpus is read by the same code.
    for (format, out) in [
        ("kattis", "a.zip"),
        ("dmoj", "b"),
        ("dmoj", "c.zip"),
        ("cms", "d"),
        ("polygon", "e"),
        ("hydro", "f.zip"),
    ] {
        workspace
            .run(&format!("export --format {format} --out {out}"))
            .exits(0);
        if ["b", "d", "e"].contains(&out) || format == "hydro" {
            let output = workspace
                .run(&format!("audit {out}"))
                .exits(0)
                .says("50 tests, graded as statement: 0 faults, 0 survivors");
            assert!(!output.out.contains("Not read"), "{}", output.out);
        } else {
            workspace
                .run(&format!("fuzz --corpus {out}"))
                .exits(0)
                .says("50 cases");
        }
    }
}

#[test]
fn what_is_not_read_is_named_and_tests_are_listed_by_number() {
    let workspace = Workspace::new();
    for (name, text) in [
        ("10.IN", "1 5\nM-.-Z\n"),
        ("10.ANS", "1 3 |\n"),
        ("10.OUT", "1 3 -\n"),
        ("input/input2.txt", "1 5\nZ-.-M\n"),
        ("output/output2.txt", "1 3 -\n"),
        ("9.in", "1 6\nM--.-Z\n"),
        ("9.out", "1 4 -\n"),
        ("7.out", "1 3 -\n"),
        ("extra.txt", "1 6\nM-.--Z\n"),
        ("manifest.csv", "some,other,table\n"),
    ] {
        workspace.write(&format!("data/{name}"), text);
    }
    workspace.shell("ln -s ../cases data/linked; truncate -s 1G data/video.csv; n=$(printf '\\xb0\\xa1'); cp data/9.in data/$n.in").exits(0);
    let output = workspace
        .run("audit data")
        .exits(1)
        .says("10.IN: wrong answer")
        .says("10.OUT: 10.ANS is taken as the answer");
    let output = output
        .says("7.out: an answer with no input")
        .says("extra.txt: it looks like an input")
        .says("linked: a link to a folder");
    let listed = output
        .says("가.in: duplicate of 9.in")
        .says("4 tests, graded as statement")
        .out;
    assert!(listed.find("\n9.in").unwrap() < listed.find("\n10.IN").unwrap());
}

#[test]
fn with_no_valid_test_nothing_is_graded() {
    let output = Workspace::new()
        .run("audit cases/invalid --solver trace-simulate")
        .exits(1)
        .says("No test is valid");
    assert!(!output.out.contains("every test"));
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
    workspace
        .run("audit examples")
        .exits(2)
        .says("examples holds no test");
}

#[test]
fn holes_are_named_and_the_tests_written_close_them() {
    let workspace = Workspace::new();
    workspace
        .shell("mkdir data && cp cases/valid/{one-row,u-turn}.* data")
        .exits(0);
    workspace.write_script(
        "sly.sh",
        &format!("tee input | {SOLVE}; grep -q '^Z-.-M$' input && echo more; true"),
    );
    let output = workspace
        .run("audit data sly.sh --command 'echo 1 3 -' --out data/more")
        .exits(1);
    let output = output
        .says("answer and direction: 1 of 16")
        .says("faulty/never-plus: ");
    output
        .says("sly.sh passes every test, and is wrong")
        .says("echo 1 3 - fails u-turn.in");
    workspace
        .run("audit data sly.sh")
        .exits(0)
        .says("0 faults, 0 survivors");
    let added = workspace.names("data/more");
    assert!(
        added.contains(&"03.in".into()) && !added.contains(&"02.in".into()) && added.len() < 2 * 50,
        "{added:?}"
    );
}
