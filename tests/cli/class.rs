//! A whole class at once: zips, submissions that cannot be run, groups, and what is handed back.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::workspace::{Row, SOLVE, Workspace};

pub(crate) fn zip<N: AsRef<str>, C: AsRef<[u8]>>(
    files: impl IntoIterator<Item = (N, C)>,
) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive
            .start_file(name.as_ref(), SimpleFileOptions::default())
            .unwrap();
        archive.write_all(contents.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// Every compiler is missing, so each program is found and none is run.
fn found(workspace: &Workspace, path: &str) -> Vec<String> {
    let missing = "--cc no --cxx no --python no --javac no --node no --rustc no";
    let lines = workspace
        .run(&format!("check {path} --json {missing}"))
        .exits(2)
        .json_lines();
    let described = |line: &serde_json::Value| {
        let name = line["solver"].as_str().unwrap();
        let why = line["hints"][0].as_str().unwrap();
        name.to_owned()
            + why
                .strip_prefix("There is nothing to run")
                .unwrap_or_default()
    };
    lines.iter().map(described).collect()
}

#[test]
fn a_project_is_one_program_in_a_folder_or_a_zip() {
    let workspace = Workspace::new();
    let main = "int main() {}";
    let files = [
        ("kim/main.cpp", "#include \"grid.h\"\nint main() {}"),
        ("kim/grid.cpp", "int rows;"),
        ("kim/grid.h", ""),
        ("kim/report.pdf", ""),
        (
            "kim/cmake-build-debug/CMakeFiles/3.27/CompilerIdC/CMakeCCompilerId.c",
            main,
        ),
        ("kim/made/CMakeCache.txt", ""),
        ("kim/made/probe/test.c", main),
        (
            "lee/solve.py",
            "from lib import helper\nprint(helper.read())",
        ),
        ("lee/lib/__init__.py", ""),
        ("lee/lib/helper.py", "def read(): return input()"),
        ("lee/my-env/pyvenv.cfg", ""),
        ("lee/my-env/bin/activate_this.py", ""),
        ("math.py", "import sys\nprint(sys.stdin.read())"),
        ("park.py", "import math\nprint(input())"),
        ("yoon/index.js", "console.log(require('./board'))"),
        ("yoon/board.js", ""),
        ("yoon/dist/index.js", ""),
        ("yoon/node_modules/left-pad/index.js", ""),
        ("tests/01.in", ""),
        ("README.md", ""),
        ("__MACOSX/._park.py", ""),
    ];
    for (name, text) in files.iter() {
        workspace.write(&format!("class/{name}"), text);
    }
    workspace.write("class.zip", zip(files));
    for root in ["class", "class.zip"] {
        let programs = [
            "kim/main.cpp",
            "lee/solve.py",
            "math.py",
            "park.py",
            "yoon/index.js",
        ];
        assert_eq!(
            found(&workspace, root),
            programs.map(|name| format!("{root}/{name}"))
        );
    }
    assert_eq!(
        found(&workspace, "class.zip/lee"),
        ["class.zip/lee/solve.py"]
    );
}

#[test]
fn nobody_vanishes_no_archive_writes_a_file_and_reading_stops_at_its_bounds() {
    let workspace = Workspace::new();
    let nested = (0..4).fold(zip([("a.py", "")]), |inner, _| zip([("in.zip", inner)]));
    let bomb = zip((0..20).map(|number| (format!("{number}.py"), vec![b' '; 8 << 20])));
    let files = [
        ("../../escapes.py", vec![]),
        ("bomb.zip", bomb),
        ("broken.zip", b"PK".to_vec()),
        ("essay/report.pdf", vec![]),
        ("huge.py", vec![b' '; 9 << 20]),
        ("main.py.txt", vec![]),
        ("nested.zip", nested),
        ("nothing/", vec![]),
        ("zipped.zip", zip([("src\\가스관.py", "")])),
    ];
    workspace.write("deep/down/class.zip", zip(files));
    let rows = found(&workspace, "deep/down/class.zip")
        .join("\n")
        .replace("deep/down/class.zip/", "");
    let expected = "../../escapes.py
bomb.zip: bomb.zip holds more than 16 MB of sources.
broken.zip: cannot read broken.zip: [..]
essay: it has no .c, [..] file, only report.pdf.
huge.py
main.py.txt: main.py.txt is not named as a source is; rename it to main.py.
nested.zip: it lies inside more than 3 archives.
nothing: it holds no file of its own.
zipped.zip/src/가스관.py";
    snapbox::assert_data_eq!(rows, expected);
    assert!(!workspace.path("escapes.py").exists() && workspace.leftovers().is_empty());
}

#[test]
fn a_stray_file_is_named_and_leaves_the_exit_code_as_it_is() {
    let workspace = Workspace::new();
    workspace.write("class/notes.pdf", "");
    workspace
        .run("check class")
        .exits(2)
        .says("holds no executable")
        .says("only notes.pdf");
    workspace.write_script("class/right.sh", &format!("exec {SOLVE}"));
    workspace
        .run("check class --time 1ms")
        .exits(0)
        .says("1 of 2 passed, and 1 could not be run");
    workspace
        .run("fuzz class --cases 2")
        .exits(0)
        .says("class/notes.pdf is skipped");
}

fn results(workspace: &Workspace) -> Vec<Row> {
    assert!(
        workspace
            .read("out/results.csv")
            .starts_with("\u{feff}solver,verdict,group,")
    );
    workspace.rows("out/results.csv")
}

#[test]
fn each_gets_feedback_that_names_nobody_else_and_keeps_text_as_text() {
    let workspace = Workspace::new();
    for (name, filter) in [
        ("=<i>kim", "tr + -"),
        ("lee", "tr + '|'"),
        ("park", "sed 's/^/<b> /'"),
        ("yoon", "cat"),
    ] {
        workspace.write_script(&format!("{name}.sh"), &format!("{SOLVE} | {filter}"));
    }
    let command = "pipefuzz check ?*kim.sh lee.sh park.sh yoon.sh --time 1s --out out";
    workspace
        .shell(command)
        .exits(1)
        .says("Group 1: 2 programs fail");
    workspace.shell(command).exits(2).says("out is not empty");
    let rows = results(&workspace);
    let column = |name: &str| {
        rows.iter()
            .map(|row| row[name].as_str())
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (column("group"), column("solver")[0]),
        (vec!["1", "1", "2", ""], "'=<i>kim.sh")
    );
    for (row, own) in rows.iter().zip(["kim", "lee", "park", "yoon"]) {
        let page = workspace.read(&format!("out/{}/feedback.html", row["folder"]));
        let named: Vec<_> = ["kim", "lee", "park", "yoon"]
            .into_iter()
            .filter(|name| page.contains(&format!("{name}.sh")))
            .collect();
        assert!(
            named == [own] && !page.contains("<i>") && !page.contains("<b>"),
            "{own}"
        );
    }
    assert!(
        workspace
            .read("out/report.html")
            .contains(r#"href="./lee.sh/feedback.html""#)
    );
    workspace
        .shell("pipefuzz solve out/lee.sh/counterexample.in | cmp - out/lee.sh/counterexample.out")
        .exits(0);
    assert!(rows[1]["cause"].contains("It fails only when the answer is +, on every such puzzle."));
    workspace
        .run("check lee.sh --corpus out --time 1ms")
        .exits(1)
        .says("counterexample.in: fails (wrong-answer)")
        .says("counterexample.in: passes now");
    let line = &workspace
        .run("check --solver brute-force --corpus out/lee.sh --time 1ms --json")
        .exits(0)
        .json_lines()[0];
    assert_eq!(
        line["corpus"][0],
        serde_json::json!({"name": "out/lee.sh/counterexample.in", "verdict": "ok"})
    );
    workspace.write("loose.in", "1 4\nM.-Z\n");
    workspace
        .run("check lee.sh --corpus loose.in")
        .exits(2)
        .says("loose.in is not statement")
        .says("--profile loose");
    workspace.run("fuzz lee.sh --corpus out/lee.sh").exits(1);
}

#[test]
fn five_hundred_programs_run_with_few_descriptors() {
    let workspace = Workspace::new();
    workspace.write_script("one.sh", "echo 1 3 -");
    workspace
        .shell("mkdir class && for n in {1..500}; do ln one.sh class/$n.sh; done")
        .exits(0);
    workspace.shell("ulimit -n 1024; pipefuzz fuzz class --corpus cases/valid/one-row.in --jobs 32 --out run").exits(0);
    assert_eq!(
        workspace
            .rows("run/summary.csv")
            .iter()
            .filter(|row| row["ok"] == "1")
            .count(),
        500
    );
}

#[test]
fn many_programs_get_the_same_rows_as_each_would_alone() {
    let workspace = Workspace::unconfined();
    workspace.write("class/.keep", "");
    for number in 0..9 {
        workspace.write_script(&format!("class/{number}.sh"), "exec pipefuzz solve");
    }
    workspace.write_script("class/4.sh", "pipefuzz solve | tr + -");
    let cases = "--solver faulty/counts-cities --seed 1 --start 3 --cases 140 --shard 1/2 --rows 3..5 --cols 3..5";
    workspace
        .run(&format!("fuzz class {cases} --out all"))
        .exits(1);
    workspace
        .run(&format!("fuzz class/4.sh {cases} --out one"))
        .exits(1);
    workspace
        .shell("for f in summary disagreements; do grep -v 'class/[^4]' all/$f.csv | cmp - one/$f.csv || exit; done")
        .exits(0);
}

/// The bugs, each as a change to the right example in each language.
const TABLE: &str = "2.|1..3-.4..+";
const PLANTED: [(&str, &str, &str, &str); 20] = [
    ("plus", "neighbors.c", TABLE, "2.|1..3-.4..-"),
    ("plus", "neighbors.js", TABLE, "2.|1..3-.4..|"),
    ("plus", "neighbors.rs", TABLE, "2.|1..3-.4..-"),
    ("plus", "neighbors.kt", TABLE, "2.|1..3-.4.."),
    ("plus", "neighbors.pas", TABLE, "2.|1..3-.4..-"),
    ("plus", "neighbors.py", "\"URDL\": \"+\", ", ""),
    ("plus", "Right.java", "4??+", "4??-"),
    ("corners", "neighbors.c", TABLE, "1.|2..3-.4..+"),
    ("corners", "neighbors.go", TABLE, "1.|2..3-.4..+"),
    ("corners", "neighbors.cs", TABLE, "1.|2..3-.4..+"),
    (
        "corners",
        "trace.cpp",
        "<< BLOCKS[block]",
        "<< \"|-+2134\"[block]",
    ),
    ("zero", "neighbors.py", "{row} {col}", "{row - 1} {col - 1}"),
    (
        "zero",
        "neighbors.go",
        "row+1, col+1, \"...",
        "row, col, \"...",
    ),
    (
        "zero",
        "neighbors.js",
        "${row + 1} ${col + 1}",
        "${row} ${col}",
    ),
    ("swap", "neighbors.c", "\", row, col,", "\", col, row,"),
    ("swap", "neighbors.pas", "Row, ' ', Col", "Col, ' ', Row"),
    ("above", "neighbors.py", "|+14", "|14"),
    ("above", "neighbors.c", "|+14", "|14"),
    ("above", "Right.java", "|+14", "|14"),
    ("typo", "neighbors.c", "return 0;", "return 0"),
];

#[test]
#[ignore = "needs every toolchain"]
fn release_a_zip_of_thirty_gives_thirty_rows_and_the_groups_that_were_planted() {
    let workspace = Workspace::new();
    let example = |name: &str| workspace.read(&format!("examples/programs/right/{name}"));
    let mut files: Vec<(String, Vec<u8>)> = Vec::new();
    for (number, (bug, file, old, new)) in PLANTED.into_iter().enumerate() {
        assert!(example(file).contains(old), "{file}");
        let source = example(file).replacen(old, new, 1).into_bytes();
        files.push(match number % 3 {
            0 => (
                format!("{bug} {number}_assignsubmission_file/{file}"),
                source,
            ),
            1 => (
                format!("{bug} {number}_assignsubmission_file/work.zip"),
                zip([(format!("src/{file}"), source)]),
            ),
            _ => (format!("{bug} {number}_{file}"), source),
        });
    }
    workspace
        .shell("javac -d classes examples/programs/right/Right.java && jar cfe right.jar Right -C classes .")
        .exits(0);
    files.push((
        "right 1/right.jar".into(),
        std::fs::read(workspace.path("right.jar")).unwrap(),
    ));
    for file in [
        "neighbors.kt",
        "neighbors.go",
        "neighbors.pas",
        "neighbors.cs",
        "neighbors.js",
        "trace.cpp",
    ] {
        files.push((format!("right {file}/{file}"), example(file).into()));
    }
    files.extend(
        ["none 1/report.pdf", "none 2/main.py.txt", "none 3.swift"]
            .map(|name| (name.into(), Vec::new())),
    );
    workspace.write("class.zip", zip(files));

    workspace
        .run("check class.zip --time 500ms --sandbox --out out")
        .exits(1)
        .says("7 programs fail");
    let rows = results(&workspace);
    let mut kinds = BTreeMap::<(&str, &str), Vec<&str>>::new();
    for row in &rows {
        let outcome = if row["group"].is_empty() {
            &row["verdict"]
        } else {
            ""
        };
        kinds
            .entry((outcome, &row["group"]))
            .or_default()
            .push(row["solver"].split(['/', ' ']).nth(1).unwrap());
    }
    let expected = [
        ("plus", 7),
        ("corners", 4),
        ("above", 3),
        ("zero", 3),
        ("swap", 2),
        ("typo", 1),
        ("right", 7),
        ("none", 3),
    ];
    assert_eq!(
        kinds.into_values().collect::<Vec<_>>(),
        expected.map(|(bug, count)| vec![bug; count])
    );
    workspace
        .run("fuzz class.zip/right\\ 1/right.jar --cases 3")
        .exits(0)
        .says("right 1/right.jar");
}
