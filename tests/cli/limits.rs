//! What is past a stated limit is refused, and a limit of the system's accuses nobody.

use std::io::Write;

use crate::workspace::Workspace;

#[test]
fn an_archive_with_too_much_source_is_refused() {
    let workspace = Workspace::new();
    let mut zip = zip::ZipWriter::new(std::fs::File::create(workspace.path("class.zip")).unwrap());
    for number in 0..9 {
        zip.start_file(
            format!("{number}.py"),
            zip::write::SimpleFileOptions::default(),
        )
        .unwrap();
        zip.write_all(&vec![b'\n'; 8 << 20]).unwrap();
    }
    zip.finish().unwrap();
    workspace
        .run("check class.zip")
        .exits(2)
        .says("class.zip holds more than 64 MB of sources");
}

#[test]
fn a_task_with_too_many_or_too_large_tests_is_refused() {
    let workspace = Workspace::new();
    for (side, reason) in [
        (2000, "line 8: the tests up to here could take over"),
        (25, "over 10000 tests in all"),
    ] {
        workspace.write(
            "task.toml",
            format!(
                "version = 1\n{}",
                format!("[[subtasks]]\ntests = 1000\nmax_side = {side}\n").repeat(100)
            ),
        );
        workspace
            .run("export --task task.toml --format plain --out out")
            .exits(2)
            .says(reason);
    }
}

#[test]
fn a_low_limit_on_files_accuses_nobody() {
    let workspace = Workspace::new();
    workspace.write_script("a.sh", "head -c 22000 /dev/zero >&2 && echo 1 3 -");
    workspace
        .shell("ulimit -f 20; pipefuzz check a.sh")
        .exits(2)
        .says("a.sh: skipped")
        .says("ulimit -Hf");
}
