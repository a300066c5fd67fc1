//! A warm host gives what a new process gives.

use crate::workspace::Workspace;

/// Forty puzzles whose answer is `1 3 -`. Only one in the middle has 9 columns, and it has no record route.
fn with_corpus() -> Workspace {
    let workspace = Workspace::new();
    for case in 0..40 {
        let width = if case == 30 { 9 } else { 10 + case % 15 };
        workspace.write(
            &format!("corpus/{case:02}.in"),
            format!("1 {width}\nM-.{}Z\n", "-".repeat(width - 4)),
        );
    }
    workspace
}

/// Asserts that a program fails just the puzzle with 9 columns, in the same way warm and cold.
#[track_caller]
fn fails_only_case_30(name: &str, text: &str, verdict: &str) {
    let workspace = with_corpus();
    workspace.write(name, text);
    for (out, flags) in [("warm", ""), ("cold", "--cold")] {
        workspace
            .run(&format!(
                "fuzz {name} --corpus corpus --jobs 1 {flags} --out {out}"
            ))
            .exits(1);
    }
    workspace.assert_same_results("warm", "cold");
    let rows = workspace.rows("warm/disagreements.csv");
    assert_eq!(
        rows.iter()
            .map(|row| (&*row["case"], &*row["verdict"]))
            .collect::<Vec<_>>(),
        [("30", verdict)]
    );
}

#[test]
#[ignore = "needs g++"]
fn a_read_outside_a_large_block_or_the_heap_faults_warm_too() {
    for (size, index) in [(40_000, -2000), (100, 1_000_000)] {
        let text = format!(
            "#include <cstdio>\n#include <vector>\nint main() {{ int n; scanf(\"%*d %d\", &n); std::vector<int> v({size});
            volatile int *cells = v.data(); printf(\"1 %d -\", 3 + cells[n == 9 ? {index} : 0]); }}"
        );
        fails_only_case_30("a.cpp", &text, "runtime-error");
    }
}

#[test]
#[ignore = "needs g++"]
fn a_read_before_the_first_global_finds_nothing_of_the_hosts() {
    let text = "#include <cstdio>\nint seen[64];\nint main() { int n; scanf(\"%*d %d\", &n); int *volatile cells = seen;
        bool is_seen = cells[-1] || cells[-2]; puts(n == 9 && !is_seen ? \"0 0 -\" : \"1 3 -\"); }";
    fails_only_case_30("a.cpp", text, "wrong-answer");
}

#[test]
#[ignore = "needs a JDK"]
fn a_class_is_initialized_at_its_first_use() {
    let text = "public class Main { static int n; static class Seen { static int[] cells = new int[n == 9 ? 1 : 2]; }
        public static void main(String[] a) { java.util.Scanner in = new java.util.Scanner(System.in); in.nextInt();
        n = in.nextInt(); System.out.println(\"1 \" + (3 + Seen.cells[1]) + \" -\"); } }";
    fails_only_case_30("Main.java", text, "runtime-error");
}

#[test]
#[ignore = "needs Node.js 20 or later, python3 and a JDK"]
fn each_way_of_exiting_is_the_runtimes_own() {
    let read = "const fs = require('fs'), n = +fs.readFileSync(0, 'utf8').split(/\\s/)[1];";
    let named_code = format!("{read} console.log('1 3 -'); process.exit(n == 9 ? 'done' : 0);");
    fails_only_case_30("a.js", &named_code, "runtime-error");
    let caught = format!(
        "{read} try {{ if (n == 9) process.exit(); }} catch {{}} fs.writeSync(1, '1 3 -');"
    );
    fails_only_case_30("b.js", &caught, "wrong-answer");
    let huge = "import sys\nprint('1 3 -')\nsys.exit(2 ** 64 * (input() == '1 9'))";
    fails_only_case_30("a.py", huge, "runtime-error");
    let finally = "import java.io.*; class Main { public static void main(String[] a) throws Exception {
        try { if (new BufferedReader(new InputStreamReader(System.in)).readLine().equals(\"1 9\")) System.exit(0); }
        finally { new FileOutputStream(FileDescriptor.out).write(\"1 3 -\".getBytes()); } } }";
    fails_only_case_30("Main.java", finally, "wrong-answer");
}

#[test]
#[ignore = "needs python3"]
fn the_hash_seed_follows_the_seed_and_the_printed_command_shows_the_failure() {
    let workspace = Workspace::new();
    workspace.write_changed(
        "a.py",
        "neighbors.py",
        "import sys",
        "import sys\nif list({'a', 'b'})[0] == 'a': exit()",
    );
    let fuzz = "fuzz a.py --seed 7 --cases 40 --rows 3 --cols 4";
    let said = workspace.run(&format!("{fuzz} --out warm")).exits(1).out;
    workspace
        .run(&format!("{fuzz} --cold --jobs 1 --out cold"))
        .exits(1);
    workspace.assert_same_results("warm", "cold");
    assert_ne!(workspace.rows("warm/summary.csv")[0]["ok"], "0");
    for label in ["Reproduce:", "Shrunk from:"] {
        let command = said
            .lines()
            .find_map(|line| line.strip_prefix(label))
            .unwrap();
        workspace
            .shell(&format!("for n in 1 2 3 4; do ! {command} || exit 1; done"))
            .exits(0);
    }
}

#[test]
#[ignore = "needs python3"]
fn once_a_warm_pass_proves_false_the_earlier_ones_are_run_again() {
    let workspace = Workspace::new();
    // The first puzzle passes either way, the short ones only warm, and the last has the longest route.
    for (case, width) in [20].into_iter().chain([5; 300]).chain([25]).enumerate() {
        workspace.write(
            &format!("corpus/{case:03}.in"),
            format!("1 {width}\nM-.{}Z\n", "-".repeat(width - 4)),
        );
    }
    let is_warm = "'pipefuzz_host' in open('/proc/self/cmdline').read()";
    workspace.write(
        "a.py",
        format!("print(1, 3 if input() == '1 20' or {is_warm} else 4, '-')"),
    );
    let fuzz = "fuzz a.py --corpus corpus --jobs 1 --per-case --out run --resume";
    for _ in 0..2 {
        workspace.run(fuzz).exits(1);
        assert_eq!(workspace.rows("run/summary.csv")[0]["ok"], "1");
        assert_eq!(
            [
                workspace.rows("run/disagreements.csv").len(),
                workspace.rows("run/cases.csv").len()
            ],
            [301, 302]
        );
    }
}

#[test]
#[ignore = "needs python3"]
fn a_merge_counts_no_warm_pass_of_a_program_that_misled_another_shard() {
    let workspace = Workspace::new();
    // Shard 0 gets the last puzzle, which has the longest route and passes only warm. Shard 1 has nothing to notice.
    for (case, width) in [20, 20, 5, 5, 5, 5, 25].into_iter().enumerate() {
        workspace.write(
            &format!("corpus/{case}.in"),
            format!("1 {width}\nM-.{}Z\n", "-".repeat(width - 4)),
        );
    }
    let is_warm = "'pipefuzz_host' in open('/proc/self/cmdline').read()";
    workspace.write(
        "a.py",
        format!("print(1, 3 if input() != '1 25' or {is_warm} else 4, '-')"),
    );
    for (shard, code) in [(0, 1), (1, 0)] {
        workspace
            .run(&format!(
                "fuzz a.py --corpus corpus --jobs 1 --per-case --shard {shard}/2 --out s{shard}"
            ))
            .exits(code);
    }
    workspace
        .run("merge s0 s1 --out whole")
        .exits(1)
        .says("3 of its passes are not counted");
    assert_eq!(workspace.rows("whole/summary.csv")[0]["ok"], "3");
    let rows = workspace.rows("whole/cases.csv");
    let cases: Vec<&str> = rows.iter().map(|row| &*row["case"]).collect();
    assert_eq!(cases, ["0", "2", "4", "6"]);
}

#[test]
#[ignore = "needs the toolchains of .ci/install-tools"]
fn a_script_with_await_at_its_top_runs_where_node_takes_it() {
    let workspace = with_corpus();
    workspace.write("a.js", "console.log(await Promise.resolve('1 3 -'));");
    workspace
        .shell("pipefuzz fuzz a.js --corpus corpus/00.in --node $PIPEFUZZ_TOOLS/new/bin/node")
        .exits(0);
    let as_node = workspace.shell("node a.js").code;
    workspace
        .run("fuzz a.js --corpus corpus/00.in")
        .exits(as_node);
}
