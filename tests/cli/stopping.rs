//! Everything stops.

use crate::process_group::ProcessGroup;
use crate::workspace::{Workspace, signal, wait_until};

/// Whether the process has begun to handle SIGTERM. Until then the signal simply ends it.
fn is_listening(process: u32) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let caught = status
        .lines()
        .find_map(|line| line.strip_prefix("SigCgt:"))
        .unwrap();
    u64::from_str_radix(caught.trim(), 16).unwrap() & 1 << 14 != 0
}

#[test]
fn a_signal_ends_work_that_would_take_hours_and_leaves_nothing() {
    let workspace = Workspace::thorough();
    for command in [
        "fuzz --exhaustive --start 1000000000000 --out out",
        "generate --exhaustive --start 1000000000000 --out out",
        "generate --unique --cases 1000000000000 --out out",
        "export --format plain --out out",
        "audit cases/valid --out out",
    ] {
        let child = workspace.spawn(command);
        wait_until(|| is_listening(child.id()));
        signal(child, "TERM").exits(130);
        assert_eq!(
            workspace.names("."),
            ["cases", "examples", "programs"],
            "{command}"
        );
    }
}

#[test]
fn a_waiting_compiler_ends_with_us() {
    for (name, code) in [("INT", 130), ("KILL", -1)] {
        let workspace = Workspace::new();
        workspace.write_script("cc", r#"[ "$1" = --version ] || exec sleep 603"#);
        workspace.write("a.c", "");
        let child = workspace.spawn("check a.c --cc ./cc");
        wait_until(|| compiler_runs(&workspace));
        signal(child, name).exits(code);
        assert!(workspace.leftovers().is_empty() && !compiler_runs(&workspace));
    }
}

/// A compiler's TMPDIR is its build folder, so it is known by its working directory.
fn compiler_runs(workspace: &Workspace) -> bool {
    let is_compiler = |process: std::path::PathBuf| {
        std::fs::read(process.join("cmdline")).is_ok_and(|line| line == b"sleep\x00603\x00")
            && std::fs::read_link(process.join("cwd"))
                .is_ok_and(|folder| folder == workspace.path(""))
    };
    std::fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .any(|entry| is_compiler(entry.path()))
}

#[test]
fn a_source_that_has_no_end_is_refused() {
    let workspace = Workspace::new();
    workspace
        .shell("mkfifo pipe.c pipe; ln -s /dev/zero zero.py; truncate -s 1G huge.cpp")
        .exits(0);
    for (file, reason) in [
        ("pipe.c", "not a plain file"),
        ("pipe", "not a plain file"),
        ("zero.py", "not a plain file"),
        ("huge.cpp", "larger than"),
    ] {
        workspace
            .run(&format!("check {file}"))
            .exits(2)
            .says(file)
            .says(reason);
    }
}

#[test]
fn the_benchmark_ends_the_workers_of_a_tool_that_it_stops() {
    let workspace = Workspace::new();
    let mut tool = ProcessGroup::start(
        workspace
            .command("sh")
            .args(["-c", "sleep 200 & sleep 200 & wait"]),
    )
    .unwrap();
    wait_until(|| workspace.processes().len() == 3);
    assert!(tool.is_running().unwrap());
    drop(tool);
    wait_until(|| workspace.processes().is_empty());
}
