//! From a learning system's export to one grade for each student, with nothing lost on the way.

use std::collections::BTreeMap;

use crate::class::zip;
use crate::workspace::{PROJECT, Row, SOLVE, Workspace, signal, wait_until};

const TASK: &str = "version = 1\n[[subtasks]]\nname = 'plain'\npoints = 30\ntests = 4\nmax_side = 5\ncrossings = false
[[subtasks]]\nname = 'full'\npoints = 70\ntests = 12\n";
/// With no compiler, each program is found and none is run.
const NO_TOOLS: &str = "--cc no --cxx no --python no --javac no --node no";
const WHOLE: &str = "print(input())";

fn columns(rows: &[Row], names: &[&str]) -> Vec<String> {
    rows.iter()
        .map(|row| {
            names
                .iter()
                .map(|&name| row[name].as_str())
                .collect::<Vec<_>>()
                .join("|")
        })
        .collect()
}

/// Each file of a folder, by its path.
fn contents(workspace: &Workspace, folder: &str) -> BTreeMap<String, String> {
    let listed = workspace
        .shell(&format!("cd {folder} && find . -type f"))
        .exits(0)
        .out;
    listed
        .lines()
        .map(|name| (name.into(), workspace.read(&format!("{folder}/{name}"))))
        .collect()
}

/// Student `number` hands in `text` as `main.py`, or else only a report.
fn export(layout: &str, number: usize, text: Option<&str>) -> Vec<(String, Vec<u8>)> {
    let name = format!("s{number}");
    let id = 1000 + number;
    let (file, text) = text.map_or(("report.pdf", ""), |it| ("main.py", it));
    let copy = file.replace('.', "-1.");
    let time = "attempt_2026-03-02-14-05";
    let tests = "import unittest, main";
    let files = match layout {
        "Canvas" if number.is_multiple_of(2) => vec![(format!("{name}_{id}_8{id}_{file}"), text)],
        "Canvas" => {
            vec![(format!("{name}_LATE_{id}_9{id}_{copy}"), text)]
        }
        "Blackboard" => vec![
            (format!("Gas_Pipes_{name}_{time}-10_old.py"), "old"),
            (format!("Gas_Pipes_{name}_{time}-11_{file}"), text),
            (
                format!("Gas_Pipes_{name}_{time}-11.txt"),
                "Assignment: Gas_Pipes",
            ),
        ],
        "Moodle" if number.is_multiple_of(3) => {
            vec![(format!("{name}_{id}_assignsubmission_file_{file}"), text)]
        }
        "Moodle" => vec![
            (
                format!(
                    "{name}_{id}_assignsubmission_file{}/{file}",
                    "_".repeat(number % 2)
                ),
                text,
            ),
            (
                format!("{name}_{id}_assignsubmission_comments/notes.txt"),
                "Hello",
            ),
        ],
        "GitHub Classroom" => [
            (file, text),
            ("main_test.py", tests),
            (".github/classroom.yml", ""),
            ("example.py", WHOLE),
        ]
        .map(|(file, text)| (format!("gas-pipes-{name}/{file}"), text))
        .into(),
        _ if number.is_multiple_of(4) => {
            vec![(file.replace("main", &name).replace("report", &name), text)]
        }
        _ if number % 4 == 1 => return vec![(format!("{name}.zip"), zip([(file, text)]))],
        _ if number % 4 == 2 => return vec![(format!("{name}.tar.gz"), tar(file, text))],
        _ => vec![
            (format!("{name}/{file}"), text),
            (format!("{name}/tempCodeRunnerFile.py"), "x"),
            (format!("{name}/main.py~"), ""),
        ],
    };
    files
        .into_iter()
        .map(|(name, text)| (name, text.into()))
        .collect()
}

fn tar(name: &str, text: &str) -> Vec<u8> {
    let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(
        Vec::new(),
        flate2::Compression::fast(),
    ));
    let mut header = tar::Header::new_gnu();
    header.set_size(text.len() as u64);
    archive
        .append_data(&mut header, format!("work/{name}"), text.as_bytes())
        .unwrap();
    archive.into_inner().unwrap().finish().unwrap()
}

/// Checks some students in each layout, and returns the rows that all of them give.
fn in_each_layout(
    workspace: &Workspace,
    students: usize,
    programs: [Option<&str>; 5],
    flags: &str,
    code: i32,
) -> Vec<String> {
    let mut seen = Vec::new();
    for layout in [
        "Canvas",
        "Blackboard",
        "Moodle",
        "GitHub Classroom",
        "plain",
    ] {
        workspace.write(
            "class.zip",
            zip((1..=students).flat_map(|number| export(layout, number, programs[number % 5]))),
        );
        workspace
            .run(&format!("check class.zip {flags} --out '{layout}'"))
            .exits(code)
            .says(layout);
        assert_eq!(
            workspace.rows(&format!("{layout}/results.csv")).len(),
            students,
            "{layout}"
        );
        seen.push(columns(
            &workspace.rows(&format!("{layout}/grades.csv")),
            &["student", "total"],
        ));
        assert_eq!(seen[0], seen[seen.len() - 1], "{layout}");
    }
    seen.remove(0)
}

#[test]
fn each_layout_gives_each_student_once_and_in_order() {
    let workspace = Workspace::new();
    let rows = in_each_layout(
        &workspace,
        30,
        [None, Some("a"), Some("b"), Some("c"), Some("d")],
        NO_TOOLS,
        2,
    );
    // Whom this machine cannot judge has no grade.
    assert_eq!(
        rows,
        (1..=30)
            .map(|number| format!("s{number}|{}", if number % 5 == 0 { "0" } else { "" }))
            .collect::<Vec<_>>()
    );
    assert!(
        workspace
            .read("Canvas/grades.csv")
            .starts_with("\u{feff}student,id,total,solver,note,late\ns1,1001,,class.zip/s1_LATE_")
    );
}

#[test]
#[ignore = "needs python3"]
fn each_layout_gives_the_same_grades() {
    let workspace = Workspace::new();
    workspace.write("task.toml", TASK);
    let right = workspace.read("examples/programs/right/neighbors.py");
    let no_plus = right.replace(r#""URDL": "+""#, r#""URDL": "-""#);
    let programs = [
        None,
        Some(&*right),
        Some(&*no_plus),
        Some("print("),
        Some("input()"),
    ];
    let rows = in_each_layout(
        &workspace,
        5,
        programs,
        "--task task.toml --time 1ms --max-side 3",
        1,
    );
    assert_eq!(rows, ["s1|100", "s2|30", "s3|0", "s4|0", "s5|0"]);
}

#[test]
fn names_are_restored_and_tests_are_not_programs() {
    let workspace = Workspace::new();
    let files = [
        (
            "김민수_7_501_main-1.py",
            "import helper\nprint(helper.read())",
        ),
        ("김민수_7_502_helper.py", "def read(): return input()"),
        (
            "김민수_7_503_main_test.py",
            "import sys, main, pytest\nsys.stdin = None",
        ),
        ("=lee_8_504_test.py", WHOLE),
        ("park_9_text.html", ""),
    ];
    workspace.write("canvas.zip", zip(files));
    workspace
        .run(&format!("check canvas.zip {NO_TOOLS} --out a"))
        .exits(2);
    let expected = [
        "'=lee|8|canvas.zip/=lee_8_504_test.py",
        "park|9|canvas.zip/park_9_text.html",
        "김민수|7|canvas.zip/김민수_7_501_main-1.py",
    ];
    assert_eq!(
        columns(
            &workspace.rows("a/grades.csv"),
            &["student", "id", "solver"]
        ),
        expected
    );
    assert_eq!(workspace.rows("a/results.csv").len(), 3);

    let receipt = "Pipes_alee_attempt_2026-03-02-14-05-11";
    workspace.write(&format!("board/{receipt}.txt"), "Name: Ann Lee (alee)\r\n");
    workspace.write(&format!("board/{receipt}_main.py"), WHOLE);
    workspace
        .run(&format!("check board {NO_TOOLS} --out b"))
        .exits(2);
    assert_eq!(
        columns(&workspace.rows("b/grades.csv"), &["student", "id"]),
        ["Ann Lee|alee"]
    );
}

#[test]
fn names_that_only_look_like_an_export_merge_nobody() {
    for (names, why) in [
        (
            ["hw_1_2_kim.py", "hw_1_3_lee.py"],
            "would all be one student's",
        ),
        (
            ["kim_2931_1_a.py", "lee_2931_2_a.py"],
            "two names have the id 2931",
        ),
        (["kim_501_1_a.py", "lee.py"], "only 1 of its 2"),
    ] {
        let workspace = Workspace::new();
        workspace.write("class.zip", zip(names.map(|name| (name, WHOLE))));
        workspace
            .run(&format!("check class.zip {NO_TOOLS} --out out"))
            .exits(2)
            .says("look like Canvas's")
            .says(why);
        assert_eq!(workspace.rows("out/grades.csv").len(), 2);
    }
}

#[test]
fn what_was_not_read_is_named_and_costs_nobody_points() {
    let workspace = Workspace::new();
    let files = [
        ("bad/a.py", "checksum"),
        ("rar/a.py", ""),
        ("rar/work.rar", ""),
        ("two/a.py", ""),
        ("two/b.py", ""),
    ];
    let mut bytes = zip(files);
    while let Some(at) = bytes.windows(5).position(|part| part == b"/b.py") {
        bytes[at + 1] = b'a';
    }
    // The directory's first entry has its checksum here.
    let entry = bytes
        .windows(4)
        .position(|part| part == b"PK\x01\x02")
        .unwrap();
    bytes[entry + 16] ^= 1;
    workspace.write("class.zip", bytes);
    workspace
        .run(&format!("check class.zip {NO_TOOLS} --out out"))
        .exits(2);
    let grades = workspace.rows("out/grades.csv");
    let results = workspace.rows("out/results.csv");
    for (at, words) in [
        "the zip is damaged",
        "work.rar is an archive",
        "two members called a.py",
    ]
    .into_iter()
    .enumerate()
    {
        assert!(
            grades[at]["total"].is_empty()
                && grades[at]["note"].contains(words)
                && results[at]["reason"].contains(words)
        );
    }
    assert!(results.len() == 3 && !results[0]["reason"].contains("this machine"));
}

/// Wrong programs end soonest. Each logs its name when it is started.
fn small_class(workspace: &Workspace) {
    workspace
        .shell("mkdir -p class/1 class/2 class/10 && touch log")
        .exits(0);
    for (name, filter) in [
        ("1/a.sh", "tr + -"),
        ("1/b.sh", "tr 1 2"),
        ("2/a.sh", "tr -d 0-9"),
        ("10/a.sh", "tr + '|'"),
    ] {
        let log = workspace.path("log").display().to_string();
        workspace.write_script(
            &format!("class/{name}"),
            &format!("echo {name} >> {log}; {SOLVE} | {filter}"),
        );
    }
    workspace.write("task.toml", TASK);
}

const CHECK: &str = "check class --task task.toml --time 1ms";

#[test]
fn the_best_program_counts_and_a_late_hand_in_is_all_that_is_checked_again() {
    let workspace = Workspace::unconfined();
    small_class(&workspace);
    workspace.run(&format!("{CHECK} --out class/out")).exits(1);
    let grades = || {
        columns(
            &workspace.rows("class/out/grades.csv"),
            &["student", "total", "plain", "full", "solver"],
        )
    };
    assert_eq!(
        grades(),
        [
            "1|30|30|0|class/1/a.sh",
            "2|0|0|0|class/2/a.sh",
            "10|30|30|0|class/10/a.sh"
        ]
    );
    let note = &workspace.rows("class/out/grades.csv")[0]["note"];
    assert!(
        note.starts_with("The best of 2 programs counts.")
            && note.contains("It fails only when the answer is +"),
        "{note}"
    );
    let page = workspace.read("class/out/2_a.sh/feedback.html");
    assert!(
        page.contains(r#"href="counterexample.in""#)
            && page.contains("0 of 100 points")
            && !page.contains("class/")
    );

    workspace
        .shell("rm -r class/1 && : > log && sed -i 's/tr -d 0-9/tr + -/' class/2/a.sh")
        .exits(0);
    workspace
        .run(&format!("{CHECK} --out class/out"))
        .exits(2)
        .says("--resume");
    workspace
        .run(&format!("{CHECK} --out class/out --resume --seed 4"))
        .exits(2)
        .says("--seed was 2931, and is now 4");
    workspace
        .run(&format!("{CHECK} --out class/out --resume"))
        .exits(1)
        .says("saved results of 1 of 2");
    assert!(
        workspace.read("log").lines().all(|name| name == "2/a.sh")
            && grades()[0].starts_with("2|30|30|0|")
    );
    assert_eq!(
        workspace.names("class/out"),
        [
            ".pipefuzz",
            "10_a.sh",
            "2_a.sh",
            "grades.csv",
            "report.html",
            "results.csv"
        ]
    );
    assert_eq!(
        workspace.names("class/out/2_a.sh")[..3],
        ["counterexample.in", "counterexample.out", "feedback.html"]
    );

    workspace.write("class/out/grades.csv", "my own marks");
    workspace
        .run(&format!("{CHECK} --out class/out --resume"))
        .exits(2)
        .says("grades.csv is not as pipefuzz left it");
    workspace.shell(": > log").exits(0);
    workspace
        .run(&format!("{CHECK} --out log/out"))
        .exits(2)
        .says("log/out");
    assert_eq!(workspace.read("log"), "");
}

#[test]
fn stopped_and_resumed_a_class_gives_the_files_of_an_unbroken_run() {
    let workspace = Workspace::unconfined();
    small_class(&workspace);
    let check = "check class --time 1ms --out";
    workspace.run(&format!("{check} whole")).exits(1);
    for (program, name, code) in [
        ("1/a.sh", "KILL", -1),
        ("2/a.sh", "INT", 130),
        ("10/a.sh", "KILL", -1),
    ] {
        workspace.write("log", "");
        let child = workspace.spawn(&format!("{check} broken --resume"));
        wait_until(|| workspace.read("log").contains(program));
        signal(child, name).exits(code);
    }
    let rows = workspace.rows("broken/grades.csv");
    assert!(
        columns(&rows, &["total"]) == ["0", "", ""]
            && rows[2]["note"].contains("not been checked yet"),
        "{rows:?}"
    );
    workspace
        .run(&format!("{check} broken --resume"))
        .exits(1)
        .says("saved results of 3 of 4");
    assert_eq!(
        contents(&workspace, "broken"),
        contents(&workspace, "whole")
    );
}

#[test]
fn results_that_were_saved_in_format_1_still_open() {
    let workspace = Workspace::new();
    workspace
        .shell(&format!("cp -r '{PROJECT}/tests/saved-check-1/.' ."))
        .exits(0);
    let before = workspace.read("results.csv");
    workspace
        .run("check class --solver brute-force --solver faulty/counts-cities --time 1ms --out out --resume")
        .exits(1)
        .says("saved results of 4 of 4");
    let now = workspace.rows("out/results.csv");
    let then = workspace.rows("results.csv");
    assert!(
        then.iter()
            .zip(&now)
            .all(|(then, now)| then.iter().all(|(column, value)| now[column] == *value)),
        "{before}"
    );
}

/// A frame does the measuring, since a page allows no script but its own.
const PROBE: &str = r#"<iframe src="PAGE" width="WIDTH" height="800" onload="
    const page = this.contentDocument, names = () => [...page.querySelectorAll('tbody th')].map(cell => cell.textContent).join();
    const fits = [page.documentElement, ...page.querySelectorAll('div.scroll, pre')].every(box => box.scrollWidth <= box.clientWidth);
    const before = names();
    [1, 2].forEach(() => page.querySelector('th button')?.click());
    document.body.textContent = ['seen', fits, before, names()].join(' ')"></iframe>"#;

#[test]
#[ignore = "needs chromium, gcc and python3"]
fn the_pages_fit_a_phone_sort_and_give_no_path_away() {
    let workspace = Workspace::new();
    workspace.write("class/10.py", "import json\njson.loads(input())");
    workspace.write(
        "class/9.c",
        format!(
            "int main() {{ return {}; }}",
            "a_name_that_is_long + ".repeat(9)
        ),
    );
    workspace
        .run(&format!(
            "check {} --time 1ms --out out",
            workspace.path("class").display()
        ))
        .exits(1);
    for page in ["9.c", "10.py"].map(|name| workspace.read(&format!("out/{name}/feedback.html"))) {
        assert!(
            !page.contains(workspace.path("").to_str().unwrap()) && !page.contains("/lib/"),
            "{page}"
        );
    }
    for (page, seen) in [
        ("report.html", "seen true 9,10 10,9"),
        ("9.c/feedback.html", "seen true"),
        ("10.py/feedback.html", "seen true"),
    ] {
        for width in ["375", "768"] {
            workspace.write(
                "probe.html",
                PROBE
                    .replace("PAGE", &format!("out/{page}"))
                    .replace("WIDTH", width),
            );
            workspace
                .shell(&format!("{} probe.html", crate::report::BROWSER))
                .exits(0)
                .says(seen);
        }
    }
}
