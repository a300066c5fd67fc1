//! Running users' programs: verdicts, limits, warm running, and what is left behind.

use std::sync::Mutex;

use crate::workspace::{Workspace, signal, wait_until};

const VERDICTS: [&str; 7] = [
    "ok",
    "wrong-answer",
    "runtime-error",
    "time-limit",
    "memory-limit",
    "output-limit",
    "compile-error",
];

/// Runs the fixtures that `is_chosen` picks, and asserts that every case gets the verdict that each is filed under.
fn judge_fixtures(is_chosen: impl Fn(&str) -> bool, executor: &str, flags: &str) {
    // Fixtures that eat the machine would slow each other's filling of memory.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _turn = ONE_AT_A_TIME.lock();
    let workspace = if executor.is_empty() {
        Workspace::new()
    } else {
        Workspace::unconfined()
    };
    for (index, row) in [
        "M--.-----Z",
        "M-.-Z",
        "M----.-Z",
        "M-.---Z",
        "M---.-Z",
        "M--.-Z",
    ]
    .iter()
    .enumerate()
    {
        workspace.write(
            &format!("corpus/{index}.in"),
            format!("1 {}\n{row}\n", row.len()),
        );
    }
    for verdict in VERDICTS {
        let names = workspace.names(&format!("programs/{verdict}"));
        let programs: Vec<String> = names
            .iter()
            .filter(|name| is_chosen(name))
            .map(|name| format!("programs/{verdict}/{name}"))
            .collect();
        if programs.is_empty() {
            continue;
        }
        let limits = if verdict == "time-limit" {
            "--time-limit 100ms --start 1 --cases 1"
        } else {
            "--time-limit 5s --memory-limit 64M"
        };
        let command = format!(
            "PIPEFUZZ_EXECUTOR={executor} pipefuzz fuzz {} --corpus corpus {limits} {flags} --out {verdict}",
            programs.join(" ")
        );
        let output = workspace.shell(&command).exits(i32::from(verdict != "ok"));
        let rows = workspace.rows(&format!("{verdict}/summary.csv"));
        assert_eq!(rows.len(), programs.len());
        assert!(
            rows.iter()
                .all(|row| row[verdict] == row["cases"] && row["cases"] != "0"),
            "{}",
            output.out
        );
        assert_eq!(workspace.leftovers(), [""; 0], "{verdict}");
        // A fallback keeps the verdict right, but would hide a host that does not do its job.
        let fallbacks = programs
            .iter()
            .filter(|name| name.contains("falls_back") && flags.is_empty())
            .count();
        assert_eq!(
            output.out.matches("It fell back").count(),
            fallbacks,
            "{}",
            output.out
        );
    }
}

#[test]
fn misbehaving_scripts_get_their_verdicts_and_leave_nothing_behind() {
    judge_fixtures(|name| name.ends_with(".sh"), "", "");
}

#[test]
#[ignore = "needs every toolchain"]
fn every_fixture_gets_its_verdict_warm() {
    judge_fixtures(|name| !name.ends_with(".sh"), "", "");
}

#[test]
#[ignore = "needs every toolchain"]
fn every_fixture_gets_its_verdict_cold() {
    judge_fixtures(|name| !name.ends_with(".sh"), "", "--cold");
}

#[test]
#[ignore = "needs every toolchain, and ps"]
fn release_every_fixture_gets_its_verdict_on_the_portable_executor() {
    judge_fixtures(|_| true, "portable", "");
}

#[test]
#[ignore = "needs gcc, g++, python3, a JDK and Node.js"]
fn no_host_passes_a_program_on_what_an_earlier_case_left() {
    let workspace = Workspace::new();
    let names = workspace.names("programs/wrong-answer");
    let names: Vec<_> = names
        .iter()
        .filter(|name| name.to_lowercase().starts_with("needs"))
        .collect();
    assert!(names.len() >= 13);
    for name in names {
        // With one thread, each case but the first follows another in the same host.
        let fuzz = format!(
            "pipefuzz fuzz programs/wrong-answer/{name} --rows 1 --cols 9 --cases 12 --jobs 1 --out run-{name}"
        );
        let output = workspace
            .shell(&format!("PIPEFUZZ_LOG=debug {fuzz}"))
            .exits(1);
        assert_eq!(
            workspace.rows(&format!("run-{name}/summary.csv"))[0]["wrong-answer"],
            "12",
            "{name}"
        );
        assert!(
            !output.err.contains("spot check") && !output.err.contains("falling back"),
            "{name}: {}",
            output.err
        );
        let stays = ["global", "library", "stack", "input", "Static"]
            .iter()
            .any(|word| name.contains(word));
        assert_eq!(
            !output.err.contains("no longer running in place"),
            stays && (cfg!(target_arch = "x86_64") || !name.contains(".c")),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs g++ and python3"]
fn a_crash_or_a_hang_inside_a_batch_is_laid_to_its_own_case() {
    let workspace = Workspace::new();
    for case in 0..60 {
        let row = format!("M-.{}Z", "-".repeat(1 + case % 20));
        workspace.write(
            &format!("corpus/{case:02}.in"),
            format!("1 {}\n{row}\n", row.len()),
        );
    }
    let c = "#include <cstdio>\nint main() { int n; scanf(\"%*d %d\", &n); volatile int zero = 0; while (n == 20 && !zero); printf(\"1 %d -\", n == 9 ? n / zero : 3); }";
    workspace.write("a.cpp", c);
    workspace.write(
        "a.py",
        "n = int(input().split()[1])\nwhile n == 20: pass\nprint(1, n // 0 if n == 9 else 3, '-')",
    );
    workspace
        .run("fuzz a.cpp a.py --corpus corpus --time-limit 300ms --exact-limits --keep-going --jobs 1 --out run")
        .exits(1);
    for solver in ["a.cpp", "a.py"] {
        let rows = workspace
            .rows("run/disagreements.csv")
            .into_iter()
            .filter(|row| row["solver"] == solver);
        let failures: Vec<String> = rows
            .map(|row| format!("{} {}", row["case"], &row["verdict"][..4]))
            .collect();
        assert_eq!(
            failures,
            [
                "4 runt", "15 time", "24 runt", "35 time", "44 runt", "55 time"
            ],
            "{solver}"
        );
    }
}

#[test]
fn keep_going_runs_every_test_however_many_time_out() {
    let workspace = Workspace::new();
    workspace.write_script(
        "slow.sh",
        "read rows cols; while [ $cols != 5 ]; do :; done; echo 1 3 -",
    );
    for (index, row) in ["M-.--Z", "M--.-Z", "M-.---Z", "M---.-Z", "M-.-Z"]
        .iter()
        .enumerate()
    {
        workspace.write(
            &format!("corpus/{index}.in"),
            format!("1 {}\n{row}\n", row.len()),
        );
    }
    let fuzz = "fuzz slow.sh --corpus corpus --time-limit 50ms";
    assert!(
        !workspace
            .run(&format!("{fuzz} --keep-going --out run"))
            .exits(1)
            .out
            .contains("Stopped running it")
    );
    assert_eq!(
        ["ok", "time-limit"].map(|verdict| workspace.rows("run/summary.csv")[0][verdict].clone()),
        ["1", "4"]
    );

    // Two time limits in each of two shards stop nothing.
    for shard in 0..2 {
        workspace
            .run(&format!("{fuzz} --shard {shard}/2 --out s{shard}"))
            .exits(1);
    }
    assert!(
        !workspace
            .run("merge s0 s1 --out whole")
            .exits(1)
            .out
            .contains("Stopped running it")
    );
}

#[test]
fn no_signal_leaves_a_process_or_a_scratch_file() {
    for (command, name, code) in [
        ("fuzz", "INT", 130),
        ("check", "INT", 130),
        ("fuzz", "TERM", 130),
        ("fuzz", "KILL", -1),
    ] {
        let workspace = Workspace::new();
        workspace.write_script("hang.sh", "touch file; setsid sleep 601 & sleep 602");
        let child = workspace.spawn(&format!("{command} hang.sh --time-limit 10m"));
        wait_until(|| {
            workspace
                .processes()
                .iter()
                .any(|process| process.starts_with("sleep 602"))
        });
        signal(child, name).exits(code);
        // The supervisors share our pipes, so they are gone too by the time that the output ends.
        assert_eq!(workspace.leftovers(), [""; 0], "{command} {name}");
    }
}

#[test]
fn a_program_that_always_hangs_is_dropped_and_the_others_go_on() {
    let workspace = Workspace::new();
    let output = workspace.run("fuzz programs/time-limit/loops.sh --solver trace-simulate --rows 1 --cols 5 --time-limit 50ms --cases 5000 --out run");
    output
        .exits(1)
        .says("Stopped running it after 3 time limits");
    assert_eq!(
        workspace
            .rows("run/summary.csv")
            .iter()
            .map(|row| &row["cases"])
            .collect::<Vec<_>>(),
        ["3", "5000"]
    );
}

#[test]
fn a_time_limit_counts_only_when_it_is_met_twice() {
    let workspace = Workspace::new();
    let mark = workspace.path("mark");
    workspace.write_script(
        "once.sh",
        &format!("mkdir {} && sleep 600; echo 1 3 -", mark.display()),
    );
    workspace
        .run("fuzz once.sh --corpus cases/valid/one-row.in --time-limit 200ms")
        .exits(0);
    assert!(mark.exists());
}

#[test]
fn hostile_output_and_names_stay_plain_text_in_every_csv() {
    let workspace = Workspace::new();
    workspace
        .shell("cp programs/wrong-answer/formula.sh '=cmd.sh'")
        .exits(0);
    assert!(
        !workspace
            .run("fuzz =cmd.sh --cases 2 --per-case --out run")
            .exits(1)
            .out
            .contains(['\x1b', '\0'])
    );
    assert_eq!(
        workspace.rows("run/disagreements.csv")[0]["got"],
        r#"'=1+1 \x00 \xff\xfe \x1b[2J,"x""#
    );
    for file in ["disagreements", "summary", "timings", "cases"] {
        assert_eq!(
            workspace.rows(&format!("run/{file}.csv"))[0]["solver"],
            "'=cmd.sh"
        );
    }
}

#[test]
fn a_command_finds_its_files_from_the_scratch_folder() {
    let workspace = Workspace::new();
    workspace.write(
        "my solver.awk",
        r#"NR == 2 { print 1, index($0, "."), "-" }"#,
    );
    workspace
        .run(r#"fuzz --command "awk -f 'my solver.awk'" --corpus cases/valid/one-row.in"#)
        .exits(0);
}

#[test]
#[ignore = "needs gcc, g++, python3 and a JDK"]
fn right_programs_pass_as_people_really_save_them() {
    let workspace = Workspace::new();
    let example = |name: &str| workspace.read(&format!("examples/programs/right/{name}"));
    let cp949 = |text: String| {
        encoding_rs::EUC_KR
            .encode(&text.replace('\n', "\r\n"))
            .0
            .into_owned()
    };
    let java = example("Right.java").replace("class Right", "class 가스관_풀이");
    workspace.write(
        "내 풀이 [골드]/2931.java",
        format!("\u{feff}package 백준.골드;\r\n{java}"),
    );
    workspace.write(
        "내 풀이 [골드]/가스관 (1).cpp",
        cp949(format!("// 똠방각하 가스관\n{}", example("trace.cpp"))),
    );
    workspace.write(
        "내 풀이 [골드]/queue.py",
        cp949(format!(
            "# coding: cp949\n이름 = '가스관'\n{}",
            example("neighbors.py")
        )),
    );
    let utf16 = format!("\u{feff}{}", example("neighbors.c"))
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<u8>>();
    workspace.write("내 풀이 [골드]/wide.c", utf16);
    let before = workspace.names("내 풀이 [골드]");

    let output = workspace
        .shell("LC_ALL=C pipefuzz fuzz '내 풀이 [골드]' --seed 1 --cases 60 --out run")
        .exits(0);
    assert!(!output.out.contains("fell back"), "{}", output.out);
    assert_eq!(
        workspace
            .rows("run/summary.csv")
            .iter()
            .filter(|row| row["ok"] == "60")
            .count(),
        4
    );
    assert_eq!(workspace.names("내 풀이 [골드]"), before);
}

#[test]
#[ignore = "needs gcc"]
fn a_program_is_compiled_again_only_when_it_or_its_flags_change() {
    let workspace = Workspace::unconfined();
    workspace.write_script(
        "logging-gcc",
        &format!(
            "echo \"$@\" >> {}; exec gcc \"$@\"",
            workspace.path("log").display()
        ),
    );
    let compilations_after = |column: &str, flags: &str, code: i32| {
        workspace.write(
            "a.c",
            format!("int printf(const char*, ...); int main() {{ printf(\"1 %d -\", {column}); }}"),
        );
        workspace
            .shell(&format!(
                "PIPEFUZZ_CACHE=cache pipefuzz fuzz a.c --cc ./logging-gcc {flags} --corpus cases/valid/one-row.in"
            ))
            .exits(code);
        workspace.read("log").matches("main.c").count()
    };
    let steps = [
        ("3", "", 0),
        ("3", "", 0),
        ("GAP", "--cflags -DGAP=3", 0),
        ("GAP", "--cflags -DGAP=4", 1),
    ];
    assert_eq!(
        steps.map(|(column, flags, code)| compilations_after(column, flags, code)),
        [1, 1, 2, 3]
    );
}

#[test]
#[ignore = "needs python3"]
fn the_debug_log_shows_compile_commands_spot_checks_and_fallbacks() {
    let command = "pipefuzz fuzz programs/wrong-answer/falls_back_as_it_is_right_warm.py --corpus cases/valid/one-row.in";
    let logged = Workspace::new()
        .shell(&format!(
            "PIPEFUZZ_CACHE=cache PIPEFUZZ_LOG=debug {command}"
        ))
        .exits(1);
    logged
        .says("main.py")
        .says("spot check of")
        .says("falling back");
    assert_eq!(Workspace::new().shell(command).exits(1).err, "");
}

#[test]
#[ignore = "needs python3"]
fn python_is_read_in_the_encoding_that_it_declares() {
    let workspace = Workspace::new();
    let source = "# coding: cp1250\nčvor = 1\nšć = 3\nžđ = '-'\nprint(čvor, šć, žđ)\n";
    workspace.write("a.py", encoding_rs::WINDOWS_1250.encode(source).0);
    workspace
        .run("fuzz a.py --corpus cases/valid/one-row.in")
        .exits(0);
}
