//! `init` and `--task`.

use crate::workspace::{SOLVE, Workspace};

const TWO_SUBTASKS: &str = "version = 1\nname = \"pipes\"\ntime_limit = \"1500ms\"\n\n\
    [[subtasks]]\nname = \"small\"\npoints = 30\ntests = 5\nmax_side = 4\ncrossings = false\nprofile = \"strict\"\n\n\
    [[subtasks]]\nname = \"large\"\npoints = 70\ntests = 8\nmax_side = 60\n";

fn with_task(more: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("task.toml", format!("{TWO_SUBTASKS}{more}"));
    workspace
}

#[test]
fn each_subtask_keeps_to_its_bounds_and_reaches_them() {
    let workspace = with_task("");
    workspace
        .run("export --task task.toml --format kattis --out pipes --memory-limit 256M")
        .exits(0)
        .says("Wrote 15 statement tests");
    workspace.shell("pipefuzz validate --profile strict --max-side 4 pipes/data/secret/1-small/*.in && ! grep -r + pipes/data/secret/1-small").exits(0);
    let rows = workspace.rows("pipes/manifest.csv");
    let most = |subtask: &str, column: &str| {
        rows.iter()
            .filter(|row| row["subtask"] == subtask)
            .map(|row| row[column].parse::<u32>().unwrap())
            .max()
    };
    assert_eq!(
        [most("small", "rows"), most("large", "cols")],
        [Some(4), Some(60)]
    );
    assert!(most("large", "steps") > Some(6000));
    assert!(
        workspace
            .read("pipes/problem.yaml")
            .contains("type: scoring")
            && workspace.read("pipes/problem.yaml").contains("memory: 256")
    );
    assert_eq!(
        workspace.read("pipes/domjudge-problem.ini"),
        "timelimit = 1.5\n"
    );
    assert!(
        workspace
            .read("pipes/problem_statement/problem.en.tex")
            .contains("from 1 to 60")
    );
    assert!(
        workspace
            .read("pipes/problem_statement/problem.ko.tex")
            .contains("70점")
    );

    workspace
        .run("export --task task.toml --format domjudge --out again --seed 1")
        .exits(0);
    assert_eq!(
        workspace
            .shell("grep -h uuid {pipes,again}/problem.yaml | uniq | wc -l")
            .out,
        "1\n"
    );
    workspace
        .run("audit pipes")
        .exits(1)
        .says("must be from 1 to 25");
}

#[test]
fn cms_gets_runs_of_tests_that_add_up_to_100_and_a_pdf() {
    let workspace = with_task("");
    workspace
        .run("export --task task.toml --format cms --out pipes")
        .exits(0);
    let runs = workspace
        .shell("sed 's/COPY.*//' pipes/gen/GEN | uniq -c | tr -s ' \\n' ' '")
        .out;
    assert_eq!(runs, " 1 #ST: 0 2 # 1 #ST: 30 5 # 1 #ST: 70 8 # ");
    workspace.shell("cd pipes; cmp <(sed -n 's/#COPY: //p' gen/GEN) <(seq -f input/input%g.txt 0 14) && ls output/output{0,14}.txt").exits(0);
    workspace
        .shell("head -c 5 pipes/statement/statement.pdf; cat pipes/task.yaml")
        .says("%PDF-")
        .says("infile: \"\"")
        .says("n_input: 15");
}

#[test]
fn an_impossible_task_is_refused_with_its_line() {
    for (old, new, format, reason) in [
        (
            "version = 1",
            "version = 2",
            "plain",
            "line 1: this pipefuzz reads task files of version 1",
        ),
        (
            "tests = 5",
            "test = 5",
            "plain",
            "line 8: unknown field `test`",
        ),
        ("1500ms", "soon", "plain", "line 3: expected a time"),
        (
            "max_side = 60",
            "max_side = 2001",
            "plain",
            "line 17: max_side must be from 1 to 2000",
        ),
        (
            "max_side = 4",
            "max_side = 2",
            "plain",
            "line 5: no strict puzzle fits",
        ),
        (
            "\"strict\"",
            "\"loose\"",
            "plain",
            "line 11: loose is wider",
        ),
        (
            "\"large\"",
            "\"small\"",
            "plain",
            "line 13: two subtasks are called small",
        ),
        (
            "points = 70",
            "points = 60",
            "cms",
            "line 13: CMS needs points that add up to 100",
        ),
        (
            "points = 30",
            "points = 0",
            "hydro",
            "line 5: Hydro takes 0 points",
        ),
        (
            "tests = 5\nmax_side = 4",
            "tests = 900\nmax_side = 3",
            "plain",
            "line 5: subtask small asks for 900 tests",
        ),
        (
            "max_side = 60",
            "[[solutions]]\npath = \"lost.py\"",
            "plain",
            "line 18: there is no file lost.py",
        ),
    ] {
        let workspace = Workspace::new();
        workspace.write("task.toml", TWO_SUBTASKS.replace(old, new));
        workspace
            .run(&format!(
                "export --task task.toml --format {format} --out out"
            ))
            .exits(2)
            .says(&format!("task.toml, {reason}"));
        assert!(!workspace.path("out").exists());
    }
}

#[test]
fn solutions_are_scored_and_filed_and_a_test_is_found_for_one_that_passes_too_much() {
    let workspace = with_task(
        "[[solutions]]\npath = \"right.sh\"\n[[solutions]]\npath = \"sly.sh\"\nexpect = \"wrong\"\npasses = [\"small\"]\n",
    );
    workspace.write_script("right.sh", &format!("exec {SOLVE}"));
    workspace.write_script(
        "sly.sh",
        &format!("tee input | {SOLVE}; grep -q '^Z-.--M$' input && echo more; true"),
    );
    let output = workspace
        .run("export --task task.toml --format kattis --out pipes --time 60s")
        .exits(0);
    assert!(
        output.out.lines().any(|line| line.starts_with("sly.sh")
            && line.contains("wrong-answer")
            && line.ends_with(" 30")),
        "{}",
        output.out
    );
    assert!(
        workspace
            .path("pipes/submissions/accepted/right.sh")
            .exists()
            && workspace
                .path("pipes/submissions/partially_accepted/sly.sh")
                .exists()
    );
    workspace
        .run("check --task task.toml --time 1ms")
        .exits(1)
        .says("69 required")
        .says("1 of 2 passed");

    workspace.write_script("right.sh", "echo 1 1 1");
    workspace.write_script("sly.sh", "exec pipefuzz solve");
    let output = workspace
        .run("export --task task.toml --format plain --out never --time 1ms")
        .exits(1);
    output
        .says("right.sh gets wrong-answer in small")
        .says("sly.sh passes large, and no test was found");
    assert!(!workspace.path("never").exists());
}

#[test]
#[ignore = "needs g++"]
fn what_init_writes_exports_as_it_is_and_its_validator_holds_each_subtask_to_its_bounds() {
    let workspace = Workspace::new();
    workspace.run("init 'My Pipes'").exits(0);
    workspace
        .run("init 'My Pipes'")
        .exits(2)
        .says("is not empty");
    workspace
        .run("export --task 'My Pipes/task.toml' --format kattis --out pipes")
        .exits(0)
        .says("catch 17 of 17");
    workspace
        .shell("g++ -O1 -o validate pipes/input_validators/validate.cpp")
        .exits(0);
    for (case, flags, code) in [
        ("weave", "", 42),
        ("weave", "no-crossings", 43),
        ("weave", "24", 43),
        ("cities-touch", "", 42),
        ("cities-touch", "strict", 43),
    ] {
        workspace
            .shell(&format!("./validate {flags} < cases/valid/{case}.in"))
            .exits(code);
    }
}

#[test]
fn a_statement_that_is_not_utf_8_is_refused_with_its_line() {
    let workspace = with_task("[statements]\nen = 'pipes.md'\n");
    workspace.write("pipes.md", b"# Pipes\nIt\x92s Mirko\x92s");
    workspace
        .run("export --task task.toml --format kattis --out pipes")
        .exits(2)
        .says("pipes.md, line 2")
        .says("UTF-8");
}

#[test]
fn a_program_that_fails_a_fixed_puzzle_gets_no_points_within_its_bounds() {
    let workspace = Workspace::new();
    let subtask = |points: u32, side: u32| {
        format!("[[subtasks]]\npoints = {points}\ntests = 1\nmax_side = {side}\n")
    };
    workspace.write(
        "task.toml",
        format!("version = 1\n{}{}", subtask(30, 4), subtask(70, 9)),
    );
    workspace.write_script(
        "a.sh",
        &format!("tee input | {SOLVE}; ! grep -q '^Z-.-M$' input"),
    );
    workspace
        .run("check a.sh --task task.toml --time 1ms --out results")
        .exits(1);
    assert_eq!(workspace.rows("results/grades.csv")[0]["total"], "30");
}
