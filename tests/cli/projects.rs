//! Programs of several files.

use crate::workspace::Workspace;

/// The main file comes first. The second one holds `|+14`, which is where the bug goes.
type Project = &'static [(&'static str, &'static str)];

const C: Project = &[
    (
        "main.c",
        r#"#include <stdio.h>
#include "blocks.h"
int main(void) { int n, m; scanf("%d %d", &n, &m);
  for (int r = 1; r <= n; r++) scanf("%25s", g[r] + 1);
  for (int r = 1; r <= n; r++) for (int c = 1; c <= m; c++) if (g[r][c] == '.' && block(r, c) != '.') printf("%d %d %c\n", r, c, block(r, c)); }"#,
    ),
    (
        "blocks.c",
        r#"#include <string.h>
#include "blocks.h"
char g[28][28];
static int is(char c, const char* s) { return c && strchr(s, c); }
char block(int r, int c) { return "...2.|1..3-.4..+"[is(g[r-1][c], "|+14") + 2 * is(g[r][c+1], "-+34") + 4 * is(g[r+1][c], "|+23") + 8 * is(g[r][c-1], "-+12")]; }"#,
    ),
    ("blocks.h", "extern char g[28][28];\nchar block(int, int);"),
];
const CPP: Project = &[
    ("src/main.cpp", C[0].1),
    ("src/parts/blocks.cpp", C[1].1),
    ("include/blocks.h", C[2].1),
];
const PYTHON: Project = &[
    (
        "main.py",
        "import sys\nfrom pipes import blocks\nblocks.grid.extend(sys.stdin.read().split()[2:])\nblocks.solve()\n",
    ),
    (
        "pipes/blocks.py",
        r#"grid = []
def at(r, c, s):
    return 0 <= r < len(grid) and 0 <= c < len(grid[r]) and grid[r][c] in s
def solve():
    for r, line in enumerate(grid):
        for c, cell in enumerate(line):
            n = cell == "." and at(r-1, c, "|+14") + 2 * at(r, c+1, "-+34") + 4 * at(r+1, c, "|+23") + 8 * at(r, c-1, "-+12")
            if n:
                print(r + 1, c + 1, "...2.|1..3-.4..+"[n])
"#,
    ),
    ("pipes/__init__.py", ""),
];
const JAVASCRIPT: Project = &[
    (
        "main.js",
        "const { grid, solve } = require('./lib/blocks');\ngrid.push(...require('fs').readFileSync(0, 'utf8').trim().split('\\n').slice(1));\nsolve();\n",
    ),
    (
        "lib/blocks.js",
        r##"const grid = [], at = (r, c, s) => s.includes(grid[r]?.[c] ?? "#");
const solve = () => grid.forEach((line, r) => [...line].forEach((cell, c) => {
  const n = at(r-1, c, "|+14") + 2 * at(r, c+1, "-+34") + 4 * at(r+1, c, "|+23") + 8 * at(r, c-1, "-+12");
  if (cell === "." && n) console.log(`${r + 1} ${c + 1} ${"...2.|1..3-.4..+"[n]}`); }));
module.exports = { grid, solve };"##,
    ),
];
const JAVA: Project = &[
    ("src/main/java/app/Main.java", "package app;\nimport app.pipes.Blocks;\npublic class Main { public static void main(String[] a) throws Exception {
  java.io.BufferedReader in = new java.io.BufferedReader(new java.io.InputStreamReader(System.in)); in.readLine();
  for (String line; (line = in.readLine()) != null;) Blocks.g.add(line);\n  Blocks.solve(); } }"),
    ("src/main/java/app/pipes/Blocks.java", r#"package app.pipes;
public class Blocks { public static java.util.List<String> g = new java.util.ArrayList<>();
  static int at(int r, int c, String s) { return r >= 0 && r < g.size() && c >= 0 && c < g.get(r).length() && s.indexOf(g.get(r).charAt(c)) >= 0 ? 1 : 0; }
  public static void solve() { for (int r = 0; r < g.size(); r++) for (int c = 0; c < g.get(r).length(); c++) {
    int n = at(r, c, ".") * (at(r-1, c, "|+14") + 2 * at(r, c+1, "-+34") + 4 * at(r+1, c, "|+23") + 8 * at(r, c-1, "-+12"));
    if (n > 0) System.out.println((r + 1) + " " + (c + 1) + " " + "...2.|1..3-.4..+".charAt(n)); } } }"#),
];
const KOTLIN: Project = &[
    (
        "Main.kt",
        "fun main() = solve(generateSequence(::readLine).drop(1).toList())",
    ),
    (
        "Blocks.kt",
        r#"fun solve(g: List<String>) {
  fun at(r: Int, c: Int, s: String) = if ((g.getOrNull(r)?.getOrNull(c) ?: '#') in s) 1 else 0
  for (r in g.indices) for (c in g[r].indices) {
    val n = at(r, c, ".") * (at(r-1, c, "|+14") + 2 * at(r, c+1, "-+34") + 4 * at(r+1, c, "|+23") + 8 * at(r, c-1, "-+12"))
    if (n > 0) println("${r + 1} ${c + 1} ${"...2.|1..3-.4..+"[n]}") } }"#,
    ),
];
const GO_BLOCKS: &str = r#"package main
import ("fmt"; "strings")
func Solve(g []string) {
  at := func(r, c int, s string) int { if r >= 0 && r < len(g) && c >= 0 && c < len(g[r]) && strings.IndexByte(s, g[r][c]) >= 0 { return 1 }; return 0 }
  for r := range g { for c := range g[r] {
    if n := at(r, c, ".") * (at(r-1, c, "|+14") + 2*at(r, c+1, "-+34") + 4*at(r+1, c, "|+23") + 8*at(r, c-1, "-+12")); n > 0 {
      fmt.Printf("%d %d %c\n", r+1, c+1, "...2.|1..3-.4..+"[n]) } } } }
"#;
const GO_MAIN: &str = "package main\nimport (\"io\"; \"os\"; \"strings\")\nfunc main() { text, _ := io.ReadAll(os.Stdin); Solve(strings.Fields(string(text))[2:]) }\n";
const GO: Project = &[
    ("main.go", GO_MAIN),
    ("blocks.go", GO_BLOCKS),
    ("go.mod", "module pipes\n\ngo 1.19\n"),
];
const RUST_BLOCKS: &str = r#"pub fn solve(g: &[&str]) {
  let at = |r: usize, c: usize, s: &str| usize::from(g.get(r.wrapping_sub(1)).and_then(|l| l.as_bytes().get(c.wrapping_sub(1))).is_some_and(|b| s.as_bytes().contains(b)));
  for r in 1..=g.len() { for c in 1..=g[0].len() {
    let n = at(r, c, ".") * (at(r-1, c, "|+14") + 2 * at(r, c+1, "-+34") + 4 * at(r+1, c, "|+23") + 8 * at(r, c-1, "-+12"));
    if n > 0 { println!("{r} {c} {}", &"...2.|1..3-.4..+"[n..=n]); } } } }"#;
const RUST_MAIN: &str = "mod blocks;\nfn main() { blocks::solve(&std::io::read_to_string(std::io::stdin()).unwrap().lines().skip(1).collect::<Vec<_>>()) }";
const CARGO: Project = &[
    ("src/main.rs", RUST_MAIN),
    ("src/blocks.rs", RUST_BLOCKS),
    (
        "Cargo.toml",
        "[package]\nname = \"gas-pipes\"\nversion = \"0.1.0\"\nedition = \"2021\"\n",
    ),
];

fn write(workspace: &Workspace, folder: &str, project: Project, block_list: &str) {
    for (name, text) in project {
        workspace.write(
            &format!("{folder}/{name}"),
            text.replace("|+14", block_list),
        );
    }
}

/// Holds a right and a wrong copy to their verdicts: as a folder, by the main file, and in a zipped class.
fn is_built_as_one(project: Project, mode: &str) {
    let workspace = Workspace::new();
    write(&workspace, "class/ann", project, "|+14");
    write(&workspace, "class/bob", project, "|+1");
    let main = project[0].0;
    for (nth, name) in ["class/ann".into(), format!("class/ann/{main}")]
        .iter()
        .enumerate()
    {
        workspace
            .run(&format!("fuzz {name} --cases 300 --out {nth}"))
            .exits(0);
        let timings = workspace.rows(&format!("{nth}/timings.csv"));
        let solver = format!("class/ann/{main}");
        assert!(
            timings
                .iter()
                .all(|row| row["solver"] == solver && row["mode"] == mode),
            "{timings:?}"
        );
    }
    workspace
        .shell("cd class && zip -qr ../class.zip .")
        .exits(0);
    workspace
        .run("fuzz class.zip --cases 300 --out both")
        .exits(1);
    let rows = workspace.rows("both/summary.csv");
    let wrong: Vec<bool> = rows.iter().map(|row| row["wrong-answer"] != "0").collect();
    assert_eq!(wrong, [false, true], "{rows:?}");
}

#[test]
#[ignore = "needs gcc, g++, python3, node and zip"]
fn c_cpp_python_and_javascript_may_be_several_files() {
    for project in [C, CPP, PYTHON, JAVASCRIPT] {
        is_built_as_one(project, "warm");
    }
}

#[test]
#[ignore = "needs a JDK, Kotlin and zip"]
fn a_tree_of_java_or_kotlin_is_one_program() {
    is_built_as_one(JAVA, "warm");
    is_built_as_one(KOTLIN, "warm");
}

#[test]
#[ignore = "needs Go, gcc and zip"]
fn go_and_rust_are_built_with_or_without_a_manifest() {
    is_built_as_one(GO, "spawned");
    is_built_as_one(&GO[..2], "spawned");
    is_built_as_one(CARGO, "warm");
    is_built_as_one(&CARGO[..2], "warm");
}

#[test]
#[ignore = "needs Go and gcc"]
fn a_missing_dependency_is_skipped_with_the_command_that_gets_it() {
    let workspace = Workspace::new();
    write(&workspace, "rust", CARGO, "|+14");
    workspace.write(
        "rust/Cargo.toml",
        format!("{}[dependencies]\nno-such-crate-2931 = \"1\"\n", CARGO[2].1),
    );
    workspace
        .run("check rust")
        .exits(2)
        .says("skipped")
        .says("cargo fetch --manifest-path rust/Cargo.toml");
    write(&workspace, "go", GO, "|+14");
    workspace.write(
        "go/go.mod",
        format!("{}require example.org/none v1.0.0\n", GO[2].1),
    );
    workspace.write(
        "go/main.go",
        GO_MAIN.replace("(\"io\"", "(_ \"example.org/none\"; \"io\""),
    );
    workspace
        .run("check go")
        .exits(2)
        .says("skipped")
        .says("go mod download");
    workspace.write("alone.rs", "use proconio::input;\nfn main() {}");
    workspace
        .run("check alone.rs")
        .exits(1)
        .says("Put it in a Cargo project");
}

#[test]
#[ignore = "needs gcc and Go"]
fn two_mains_in_one_project_are_named() {
    let workspace = Workspace::new();
    write(&workspace, "c", C, "|+14");
    workspace.write("c/blocks.c", format!("{}\nint main(void) {{}}", C[1].1));
    workspace
        .run("check c/main.c")
        .exits(2)
        .says("main.c and blocks.c each have a `main`");
    write(&workspace, "go", GO, "|+14");
    workspace.write("go/second.go", GO_MAIN);
    workspace
        .run("check go/main.go")
        .exits(2)
        .says("main.go and second.go each have a `main`");
}

#[test]
#[ignore = "needs gcc and python3"]
fn a_fault_in_another_file_is_named_there_and_a_change_there_is_built() {
    let workspace = Workspace::new();
    write(&workspace, "c", C, "|+14");
    workspace.run("check c --time 1ms --out saved").exits(0);
    workspace.write("c/blocks.h", "\nnonsense here");
    workspace
        .run("check c --time 1ms --out saved --resume")
        .exits(1)
        .says("c/blocks.h:2");
    write(&workspace, "py", PYTHON, "|+14");
    workspace.write(
        "py/pipes/blocks.py",
        PYTHON[1].1.replace("0 <= c < len(grid[r]) and ", ""),
    );
    workspace
        .run("check py --time 1ms")
        .exits(1)
        .says("IndexError at line 3 of blocks.py")
        .says("py/pipes/blocks.py");
}

#[test]
#[ignore = "needs gcc and python3"]
fn no_student_gets_anothers_program_and_no_judge_gets_a_project() {
    let workspace = Workspace::new();
    workspace.write_changed("class/ann.py", "neighbors.py", "", "");
    workspace.write("class/bob.py", "import ann\n");
    let lines = workspace
        .run("check class --time 1ms --json")
        .exits(2)
        .json_lines();
    assert_eq!(
        [&lines[0]["verdict"], &lines[1]["verdict"]],
        ["ok", "skipped"]
    );
    write(&workspace, "c", C, "|+14");
    workspace.write(
        "task.toml",
        "version = 1\n[[solutions]]\npath = \"c/main.c\"\nexpect = \"accepted\"\n",
    );
    workspace
        .run("export --task task.toml --format kattis --out pipes --time 1ms")
        .exits(2)
        .says("a judge takes one file");
}

#[test]
#[ignore = "needs python3"]
fn a_program_that_rewraps_its_output_stays_warm() {
    let workspace = Workspace::new();
    let rewrap =
        "import io, sys\nsys.stdout = io.TextIOWrapper(sys.stdout.detach(), encoding=\"utf-8\")";
    workspace.write_changed("a.py", "neighbors.py", "import sys", rewrap);
    workspace.run("fuzz a.py --cases 200 --out run").exits(0);
    assert_eq!(workspace.rows("run/timings.csv")[0]["mode"], "warm");
}

#[test]
#[ignore = "needs g++"]
fn the_command_on_a_feedback_page_builds_the_whole_project() {
    let workspace = Workspace::new();
    write(&workspace, "bob", CPP, "|+1");
    workspace.run("check bob --time 1ms --out out").exits(1);
    let command = "grep -rho 'g++ -std[^<]*' out --include '*.html' | head -n 1";
    workspace
        .shell(&format!(
            "{command} > build.sh; cd bob; sh ../build.sh; echo '1 5 M-.-Z' | ./a.out"
        ))
        .exits(0)
        .says("1 3 -");
}
