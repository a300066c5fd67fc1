//! Subtasks as in an olympiad: nested, with a least size, and with the setter's own tests.

use crate::workspace::{SOLVE, Workspace};

const NESTED: &str = "version = 1\nname = 'pipes'\nsamples = ['b.in', 'a.in']
[[subtasks]]\nname = 'small'\npoints = 20\ntests = 3\nmax_side = 5\ncrossings = false\nown_tests = ['tricky/']
[[subtasks]]\nname = 'medium'\npoints = 30\ntests = 4\nmax_side = 12\nmin_side = 10\nincludes = ['small']
[[subtasks]]\nname = 'large'\npoints = 50\ntests = 6\nmax_side = 30\nmin_side = 27\nincludes = ['medium']\n";

fn with_task(task: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.write("task.toml", task);
    workspace.write("a.in", "1 5\nM-.-Z\n");
    workspace.write("b.in", "\u{feff}1 6\r\nM-.--Z");
    workspace.write("tricky/1.in", "1 5\nZ-.-M\n");
    workspace
}

#[test]
fn own_tests_and_samples_are_kept_and_generated_ones_are_large_enough() {
    let workspace = with_task(NESTED);
    workspace
        .run("export --task task.toml --format plain --out plain")
        .exits(0)
        .says("Wrote 16 ");
    assert_eq!(
        [workspace.read("plain/01.in"), workspace.read("plain/02.in")],
        ["1 6\nM-.--Z\n", "1 5\nM-.-Z\n"]
    );
    let rows = workspace.rows("plain/info/manifest.csv");
    for (subtask, least) in [("medium", 10), ("large", 27)] {
        let side = |row: &crate::workspace::Row| {
            ["rows", "cols"]
                .map(|it| row[it].parse::<u32>().unwrap())
                .into_iter()
                .max()
        };
        assert!(
            rows.iter()
                .filter(|row| row["subtask"] == subtask)
                .map(side)
                .min()
                .unwrap()
                >= Some(least)
        );
    }
    assert!(
        rows.iter()
            .any(|row| row["subtask"] == "small" && row["origin"] == "own test tricky/1.in")
    );

    workspace.write("task.toml", "version = 1\nsamples = ['b.in']");
    workspace
        .run("export --task task.toml --format kattis --cases 5 --out whole")
        .exits(0)
        .says("Wrote 5 ");
    assert_eq!(
        workspace.shell("cat whole/data/sample/*.in").out,
        "1 6\nM-.--Z\n"
    );
}

#[test]
fn each_judge_gets_its_own_way_of_including_a_subtask() {
    let workspace = with_task(NESTED);
    for (format, file, words) in [
        ("dmoj", "init.yml", "# large\n  dependencies: [1, 2]\n"),
        (
            "hydro",
            "pipes/testdata/config.yaml",
            "score: 50\n  type: min\n  if: [1, 2]\n",
        ),
        ("polygon", "problem.xml", "<dependency group=\"2\">"),
        (
            "cms",
            "task.yaml",
            r#"[30,"^(002|003|004|005|006|007|008|009)$"]"#,
        ),
        ("kattis", "data/secret/3-large/03.in", "1 5\nZ-.-M\n"),
    ] {
        workspace
            .run(&format!(
                "export --task task.toml --format {format} --out {format}"
            ))
            .exits(0);
        assert!(
            workspace.read(&format!("{format}/{file}")).contains(words),
            "{format}"
        );
    }
    workspace
        .run("export --task task.toml --format kattis --out kattis.zip")
        .exits(0);
    for package in ["kattis", "kattis.zip"] {
        let said = workspace
            .run(&format!("audit {package} --task task.toml"))
            .says("12 more names through links")
            .out;
        assert!(
            !said.contains("duplicate") && !said.contains("Not read"),
            "{said}"
        );
    }
}

#[test]
fn a_solution_that_fails_an_included_subtask_earns_nothing_for_the_wider() {
    let task = format!("{NESTED}[[solutions]]\npath = 'a.sh'\nexpect = 'Wrong'\n");
    let workspace = with_task(&task);
    workspace.write_script(
        "a.sh",
        &format!("tee input | {SOLVE}; ! grep -q '^Z-.-M$' input"),
    );
    let score = |out: &str| {
        let said = workspace
            .run(&format!(
                "export --task task.toml --format plain --out {out}"
            ))
            .exits(0)
            .out;
        (
            said.lines()
                .nth(1)
                .unwrap()
                .rsplit(' ')
                .next()
                .unwrap()
                .to_owned(),
            said.contains("passes large and fails small"),
        )
    };
    assert_eq!(score("nested"), ("0".into(), false));
    workspace.write("task.toml", task.replace("includes", "# includes"));
    assert_eq!(score("by-default"), ("0".into(), false));
    workspace.write(
        "task.toml",
        task.replace("['small']", "[]").replace("['medium']", "[]"),
    );
    assert_eq!(score("apart"), ("80".into(), true));
}

#[test]
fn a_test_that_breaks_its_bounds_is_refused_with_its_file_and_line() {
    for (file, text, reason) in [
        (
            "tricky/2.in",
            "1 6\nM-.--Z\n",
            "line 10: tricky/2.in, line 1: it is 1x6, and subtask small has max_side = 5",
        ),
        (
            "tricky/2.in",
            "4 5\n..1.4\nM-+-3\n..|..\n..Z..\n",
            "line 10: tricky/2.in, line 3: it has a crossing",
        ),
        (
            "tricky/2.in",
            "1 4\nM.-Z\n",
            "line 10: tricky/2.in is not statement",
        ),
        (
            "tricky/1.out",
            "1 3 |",
            "line 10: tricky/1.in: wrong answer",
        ),
        ("a.in", "1 5\nM-x-Z\n", "line 3: a.in: line 2"),
        (
            "task.toml",
            &NESTED.replace("['small']", "['large']"),
            "line 17: no earlier subtask is called large",
        ),
        (
            "task.toml",
            &NESTED.replace("max_side = 5", "max_side = 13"),
            "line 17: small allows puzzles that this subtask does not",
        ),
        (
            "task.toml",
            &NESTED.replace("min_side = 10", "min_side = 13"),
            "line 16: min_side must be from 1 to 12",
        ),
    ] {
        let workspace = with_task(NESTED);
        workspace.write(file, text);
        workspace
            .run("export --task task.toml --format plain --out out")
            .exits(2)
            .says(&format!("task.toml, {reason}"));
    }
}
