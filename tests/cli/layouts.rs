//! Who is who, in each learning system's export and in folders that were made by hand.

use crate::class::zip;
use crate::workspace::{SOLVE, Workspace};

const NO_TOOLS: &str = "--cc no --python no";
const WHOLE: &str = "print(input())";

/// The named columns of `grades.csv`. With no compiler, each program is found and none is run.
fn students(files: &[(&str, &str)], columns: &[&str]) -> Vec<String> {
    let workspace = Workspace::new();
    workspace.write("class.zip", zip(files.iter().copied()));
    workspace
        .run(&format!("check class.zip {NO_TOOLS} --out out"))
        .exits(2);
    let rows = workspace.rows("out/grades.csv");
    rows.iter()
        .map(|row| {
            columns
                .iter()
                .map(|&name| row[name].replace("class.zip/", ""))
                .collect::<Vec<_>>()
                .join("|")
        })
        .collect()
}

fn names_and_ids(names: &[&str]) -> Vec<String> {
    students(
        &Vec::from_iter(names.iter().map(|&name| (name, WHOLE))),
        &["student", "id"],
    )
}

#[test]
fn canvas_names_with_numbers_are_read_by_the_clear_ones() {
    let names = [
        "kim_20231234_1043_88341_main.py",
        "kim_20231234_1043_88342_old.py",
        "lee_LATE_1044_88343_main.py",
        "park_1045_88343_2931_main.py",
        "team_1_1042_88340_main.py",
    ];
    let rows = students(&names.map(|name| (name, WHOLE)), &["student", "id", "late"]);
    assert_eq!(
        rows,
        [
            "kim_20231234|1043|false",
            "lee|1044|true",
            "park|1045|false",
            "team_1|1042|false"
        ]
    );
    assert_eq!(
        names_and_ids(&["anon_Ab3xZ_88340_main.py", "LATE_anon_12345_88341_main.py"]),
        ["anon_12345|12345", "anon_Ab3xZ|Ab3xZ"]
    );
    let unclear = students(
        &[("team_1_1042_88340_main.py", WHOLE)],
        &["id", "total", "note"],
    );
    assert!(
        unclear[0].starts_with("||") && unclear[0].contains("may be 1 or 1042"),
        "{unclear:?}"
    );
}

#[test]
fn a_copy_number_in_canvas_is_no_attempt() {
    let rows = students(
        &[
            ("ann_7_501_task-1.py", WHOLE),
            ("ann_7_502_task-2.py", WHOLE),
        ],
        &["note"],
    );
    assert!(
        rows.len() == 1
            && rows[0].contains("The best of 2 programs counts")
            && !rows[0].contains("attempt"),
        "{rows:?}"
    );
}

#[test]
fn blackboard_goes_by_the_time_and_the_receipts() {
    let program = "testing = input()\nprint(testing)";
    let files = [
        (
            "Test 2_s_1001_尝试_2026-03-02-14-05-11.txt",
            "姓名: Ann Lee (s_1001)\r\n",
        ),
        ("Test 2_s_1001_尝试_2026-03-02-14-05-11_main.py", program),
        ("Test 2_s_1002_尝试_2026-03-02-14-05-12_test.py", program),
    ];
    let rows = students(&files, &["student", "id", "solver"]);
    assert_eq!(
        rows,
        [
            format!("Ann Lee|s_1001|{}", files[1].0),
            format!("s_1002|s_1002|{}", files[2].0)
        ]
    );
}

#[test]
fn gradescope_and_brightspace_are_read() {
    let metadata = "---\nsubmission_501:\n  :submitters:\n  - :name: Ann Lee\n    :sid: '0042'\n    :email: a@example.org\n  - :name: \"Bo: Kim\"\n    :sid:\n    :email: b@example.org
  :results:\n    tests:\n    - name: x\n  :history: []\n";
    let files = [
        ("export/submission_metadata.yml", metadata),
        ("export/submission_501/main.py", WHOLE),
        ("export/submission_502/main.py", WHOLE),
    ];
    assert_eq!(
        students(&files, &["student", "id"]),
        ["Ann Lee|0042", "Bo: Kim|b@example.org", "submission_502|"]
    );

    let last = "12345-678 - Ann Lee - Mar 2, 2026 105 PM/main.py";
    let names = [
        "12345-678 - Ann Lee - Mar 2, 2026 1205 PM/main.py",
        last,
        "12345-678 - Ann Lee - Feb 27, 2026 905 PM/main.py",
        "index.html",
    ];
    assert_eq!(
        students(
            &names.map(|name| (name, WHOLE)),
            &["student", "id", "solver"]
        ),
        [format!("Ann Lee|12345|{last}")]
    );
}

#[test]
fn pasted_code_gets_no_grade_and_a_remark_changes_nothing() {
    let code = "<p>r, c = map(int, input().split())</p><p>print(r)</p>";
    let files = [
        ("Ann_1_assignsubmission_onlinetext/onlinetext.html", code),
        ("Default group_assignsubmission_file/main.py", WHOLE),
        (
            "Default group_assignsubmission_onlinetext/onlinetext.html",
            "Reading the input was hard.",
        ),
    ];
    let rows = students(&files, &["student", "total", "note"]);
    assert!(
        rows[0].starts_with("Ann||") && rows[0].contains("typed in"),
        "{rows:?}"
    );
    assert!(
        rows[1].starts_with("Default group|") && !rows[1].contains("typed in"),
        "{rows:?}"
    );
}

#[test]
fn attempts_are_not_students_and_namesakes_get_no_grade() {
    for pattern in ["WHO/tryN.py", "WHO/N/main.py"] {
        let names: Vec<String> = ["ann", "bob"]
            .iter()
            .flat_map(|who| {
                ["1", "2", "3"].map(|nth| pattern.replace("WHO", who).replace('N', nth))
            })
            .collect();
        assert_eq!(
            names_and_ids(&Vec::from_iter(names.iter().map(String::as_str))),
            ["ann|", "bob|"]
        );
    }
    let names = [
        "a/kim.py",
        "a/lee.py",
        "a/park.py",
        "b/kim.py",
        "b/yoon.py",
        "b/choi.py",
    ];
    let rows = students(&names.map(|name| (name, WHOLE)), &["student", "note"]);
    let doubted: Vec<&String> = rows
        .iter()
        .filter(|row| row.contains("someone called"))
        .collect();
    assert!(
        rows.len() == 6 && doubted.len() == 2 && doubted.iter().all(|row| row.starts_with("kim|")),
        "{rows:?}"
    );
}

#[test]
fn an_archive_and_its_folder_give_the_same_grades() {
    let workspace = Workspace::new();
    workspace.write("class/ann/notes.txt", "");
    workspace.write_script("class/ann/run", &format!("exec {SOLVE}"));
    workspace.write_script("class/bob.sh", &format!("{SOLVE} | tr + -"));
    workspace.shell("tar cf class.tar class").exits(0);
    for (root, out) in [("class", "a"), ("class.tar", "b")] {
        workspace
            .run(&format!("check {root} --time 1ms --out {out}"))
            .exits(1);
        let rows = workspace.rows(&format!("{out}/grades.csv"));
        assert_eq!(
            Vec::from_iter(rows.iter().map(|row| row["total"].as_str())),
            ["100", "0"]
        );
    }
    assert!(workspace.leftovers().is_empty());
}

#[test]
fn groups_come_by_size_and_most_of_each_fail_its_example() {
    let workspace = Workspace::new();
    let solvers = ["never-plus", "counts-cities", "first-to-reach-z"]
        .map(|name| format!("--solver faulty/{name}"));
    for (name, filter) in [
        ("a", "tr 1 2"),
        ("b", "tr + -"),
        ("c", "tr + '|'"),
        ("d", "sed 's/^/> /'"),
    ] {
        workspace.write_script(&format!("{name}.sh"), &format!("{SOLVE} | {filter}"));
    }
    workspace
        .run(&format!(
            "check a.sh b.sh c.sh d.sh {} --time 1ms --out out",
            solvers.join(" ")
        ))
        .exits(1)
        .says("Group 1: 3 programs fail");
    let page = workspace.read("out/report.html");
    let between = |text: &str, start: &str, end: &str| {
        text.split_once(start)
            .unwrap()
            .1
            .split_once(end)
            .unwrap()
            .0
            .to_owned()
    };
    let cards: Vec<&str> = page.split("<article").skip(1).collect();
    assert!(cards.len() >= 4 && cards[0].contains("3 of the 3 fail this puzzle"));
    for card in cards {
        workspace.write(
            "example.in",
            between(card, "<pre class=\"input\">", "</pre>"),
        );
        let members: Vec<String> = card
            .split("<a ")
            .skip(1)
            .map(|link| between(link, "title=\"", "\""))
            .collect();
        let fails = |name: &&String| {
            let flag = if name.starts_with("faulty/") {
                "--solver"
            } else {
                ""
            };
            let script =
                format!("pipefuzz fuzz {flag} {name} --corpus example.in > /dev/null; echo $?");
            workspace.shell(&script).exits(0).out.trim() == "1"
        };
        assert!(
            2 * members.iter().filter(fails).count() > members.len(),
            "{card}"
        );
    }
}
