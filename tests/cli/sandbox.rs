//! `--sandbox`. Each guard is tried on what the test itself made, first without the flag to show that it can fail.

use std::net::TcpListener;
use std::ops::RangeInclusive;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixListener;
use std::process::Command;

use crate::workspace::{PIPEFUZZ, Workspace};

/// Each version of Landlock that a kernel since 5.15 may have. The kernel's own is the limit.
const LANDLOCK_VERSIONS: RangeInclusive<u8> = 1..=6;

/// Asserts that a command which answers only if `action` works passes without the sandbox, and is refused in it.
#[track_caller]
fn is_stopped(workspace: &Workspace, action: &str) {
    workspace.write("try.txt", format!("#!/bin/bash\nif {action}; then echo 1 3 -; else echo refused; fi\n"));
    workspace.shell("cp try.txt try.sh && chmod +x try.sh").exits(0);
    let fuzz = "PRIVATE=yes pipefuzz fuzz --command ./try.sh --corpus cases/valid/one-row.in --time-limit 10s";
    workspace.shell(fuzz).exits(0);
    for version in LANDLOCK_VERSIONS {
        workspace
            .shell(&format!("PIPEFUZZ_LANDLOCK_ABI={version} {fuzz} --sandbox"))
            .exits(1)
            .says("got       refused");
    }
}

#[test]
fn the_flag_either_confines_or_is_refused_with_the_reason() {
    let workspace = Workspace::new();
    workspace.write("private", "");
    let own_files = "mkdir a && echo 1 3 - > a/b && cat /dev/stdin > /dev/null && cat a/b";
    workspace.write_script("own.sh", &format!("! cat {} && {own_files}", workspace.path("private").display()));
    let fuzz = "fuzz own.sh --corpus cases/valid/one-row.in";
    workspace.run(fuzz).exits(1);
    let output = workspace.run(&format!("{fuzz} --sandbox"));
    if output.code != 0 {
        output.exits(2).says("this kernel lacks");
    }
}

#[test]
#[ignore = "needs Linux 5.15"]
fn the_path_of_a_submitted_executable_opens_nothing_else() {
    let workspace = Workspace::new();
    workspace.write("class/lib/key", "1 3 -");
    let key = workspace.path("class/lib/key").display().to_string();
    // One path looks like an installation, and the other like a list of paths.
    for folder in ["class/bin".to_owned(), format!("class/a:{key}:")] {
        workspace.shell(&format!("mkdir -p '{folder}'")).exits(0);
        workspace.write_script(&format!("{folder}/run"), &format!("cat {key}"));
        let fuzz = format!("fuzz '{folder}/run' --corpus cases/valid/one-row.in");
        workspace.run(&fuzz).exits(0);
        workspace.run(&format!("{fuzz} --sandbox")).exits(2).says("the sandbox stopped it");
    }
}

#[test]
#[ignore = "needs Linux 5.15"]
fn files_the_network_the_environment_and_other_processes_are_out_of_reach() {
    let workspace = Workspace::new();
    workspace.write("private/key", "secret");
    let (private, listener) =
        (workspace.path("private").display().to_string(), TcpListener::bind("127.0.0.1:0").unwrap());
    let mut other = Command::new("sleep").arg("600").env("OTHER", "yes").spawn().unwrap();
    let (port, pid) = (listener.local_addr().unwrap().port(), other.id());
    assert!(pid > 1);
    let actions = [
        format!("grep -q secret {private}/key"),
        format!("ls {private} > /dev/null"),
        format!("echo more >> {private}/key"),
        format!("echo new > {private}/new"),
        format!("truncate -s 6 {private}/key"),
        format!("chmod 644 {private}/key"),
        format!("ln {private}/key link"),
        format!("(: > /dev/tcp/127.0.0.1/{port})"),
        format!("(: > /dev/udp/127.0.0.1/{port})"),
        "[ \"$PRIVATE\" ]".into(),
        "grep -q PRIVATE /proc/$PPID/environ".into(),
        format!("grep -q OTHER /proc/{pid}/environ"),
        format!("kill -CONT {pid}"),
        "kill -0 $PPID".into(),
        format!("prlimit --pid {pid} --core=0:0"),
    ];
    let tried = std::panic::catch_unwind(|| actions.iter().for_each(|action| is_stopped(&workspace, action)));
    other.kill().and_then(|()| other.wait()).unwrap();
    assert!(tried.is_ok() && workspace.leftovers().is_empty());
}

#[test]
fn the_portable_executor_refuses_the_flag() {
    let workspace = Workspace::new();
    let output = workspace.shell("PIPEFUZZ_EXECUTOR=portable pipefuzz check programs/ok/chatty.sh --sandbox");
    output.exits(2).says("--sandbox cannot confine programs here: the portable executor has no sandbox");
}

#[test]
#[ignore = "needs gcc and Linux 5.15"]
fn warm_programs_and_compilers_are_confined_too() {
    let workspace = Workspace::new();
    workspace.write("private.h", "#define GAP 3\n");
    workspace.write("empty", "");
    let (_listener, here) =
        (UnixListener::bind(workspace.path("socket")).unwrap(), workspace.path("").display().to_string());
    let headers =
        ["stdio", "unistd", "fcntl", "signal", "pthread", "sys/inotify", "sys/ptrace", "sys/socket", "sys/un"]
            .map(|name| format!("#include <{name}.h>\n"));
    let tries = [
        ("read", format!("works = fopen(\"{here}private.h\", \"r\") != 0;")),
        ("truncate", format!("works = !truncate(\"{here}empty\", 0);")),
        ("truncate-on-open", format!("works = open(\"{here}empty\", O_RDONLY | O_TRUNC) >= 0;")),
        ("without-mode", "works = open(\"/dev/zero\", O_ACCMODE) >= 0;".into()),
        ("watch", format!("works = inotify_add_watch(inotify_init(), \"{here}\", IN_OPEN) >= 0;")),
        ("signal", format!("works = !kill({}, 0);", std::process::id())),
        ("signal-by-handle", format!("works = !syscall(424, syscall(434, {}, 0), 0, 0, 0);", std::process::id())),
        ("socket", format!("struct sockaddr_un to = {{AF_UNIX, \"{here}socket\"}}; works = !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void*)&to, sizeof to);")),
        ("trace", "int child = fork(); if (!child) _exit(sleep(60)); if (child <= 1) return 1; works = !ptrace(PTRACE_SEIZE, child, 0, 0); kill(child, SIGKILL);".into()),
        ("processes", "works = 1; for (int n = 0; n < 36; n++) { int child = fork(); if (!child) _exit(sleep(60)); works &= child > 0; }".into()),
        ("include", format!("\n#include \"{here}private.h\"\nworks = GAP;")),
    ];
    for (name, code) in &tries {
        let main = format!("int main() {{ int works; {code} puts(works ? \"1 3 -\" : \"refused\"); }}");
        workspace.write(&format!("tries/{name}.c"), headers.concat() + &main);
    }
    let fuzz = "fuzz tries --corpus cases/valid/one-row.in";
    workspace.run(fuzz).exits(0);
    for version in LANDLOCK_VERSIONS {
        let confined = format!("PIPEFUZZ_LANDLOCK_ABI={version} pipefuzz {fuzz} --sandbox --out run{version}");
        let output = workspace.shell(&confined).exits(1).says("private.h: Permission denied");
        let rows = workspace.rows(&format!("run{version}/disagreements.csv"));
        let refused = rows.iter().filter(|row| row["got"] == "refused").count();
        // A host that let a try through would differ from the spawn, and fall back.
        assert!(refused == tries.len() - 1 && !output.out.contains("fell back"), "{}", output.out);
    }
    assert_eq!(workspace.leftovers(), [""; 0]);
}

#[test]
#[ignore = "needs python3 and Linux 5.15"]
fn a_program_may_signal_its_own_children_and_is_not_blamed_for_a_refusal() {
    let workspace = Workspace::new();
    workspace.write_script("own.sh", "sleep 60 & [ $! -gt 1 ] && kill $! && echo 1 3 -");
    workspace.write(
        "pool.py",
        "import multiprocessing\nwith multiprocessing.Pool(2) as pool: print(1, pool.apply(abs, [3]), '-')",
    );
    let fuzz = "pipefuzz fuzz --corpus cases/valid/one-row.in";
    workspace.shell(&format!("{fuzz} pool.py")).exits(0);
    for version in LANDLOCK_VERSIONS {
        let confined = format!("PIPEFUZZ_LANDLOCK_ABI={version} {fuzz} --sandbox");
        workspace.shell(&format!("{confined} own.sh")).exits(0);
        workspace.shell(&format!("{confined} pool.py")).exits(2).says("the sandbox stopped it");
    }
    workspace.shell(&format!("PIPEFUZZ_LANDLOCK_ABI=0 {fuzz} --sandbox own.sh")).exits(2).says("lacks Landlock");
}

#[test]
#[ignore = "needs g++ and Linux 5.15"]
fn a_toolchain_that_needs_more_than_the_sandbox_gives_accuses_nobody() {
    let workspace = Workspace::new();
    workspace.write("settings", "");
    workspace.write_script("wrapper", &format!("cat {} && exec g++ \"$@\"", workspace.path("settings").display()));
    let fuzz = "fuzz examples/programs/right/trace.cpp --cxx ./wrapper --cases 1";
    workspace.run(fuzz).exits(0);
    workspace.run(&format!("{fuzz} --sandbox")).exits(2).says("its toolchain does not work in the sandbox");
}

#[test]
#[ignore = "needs every toolchain and Linux 5.15"]
fn right_programs_in_every_language_pass_warm_and_cold_confined_or_not_as_any_user() {
    let workspace = Workspace::new();
    let jar = "javac -d classes right/Right.java && jar cfe right/right.jar Right -C classes .";
    workspace.shell(&format!("cp -r examples/programs/right . && cp {PIPEFUZZ} . && {jar}")).exits(0);
    let passes = |start: &str, out: &str| {
        for (number, flags) in ["", "--cold", "--sandbox", "--sandbox --cold"].into_iter().enumerate() {
            let output =
                workspace.shell(&format!("{start} fuzz right --seed 1 --cases 8 {flags} --out {out}{number}")).exits(0);
            assert!(!output.out.contains("fell back"), "{}", output.out);
            assert_eq!(
                workspace.rows(&format!("{out}{number}/summary.csv")).iter().filter(|row| row["ok"] == "8").count(),
                11
            );
        }
    };
    passes("./pipefuzz", "run");
    passes("PIPEFUZZ_LANDLOCK_ABI=1 PIPEFUZZ_CACHE=oldest ./pipefuzz", "oldest");
    if workspace.path("").metadata().unwrap().uid() == 0 {
        // Root's own toolchains are closed to others where they lie, so a private mount shows them in the workspace.
        let script = r#"mkdir -p -m 777 rust kotlin home && chmod 777 . "$TMPDIR" &&
            mount --bind "$(rustc --print sysroot)" rust &&
            mount --bind "$(dirname "$(readlink -f "$(command -v kotlinc)")")/.." kotlin &&
            exec setpriv --reuid 65534 --regid 65534 --clear-groups env -u PIPEFUZZ_CACHE -u XDG_CACHE_HOME \
                HOME="$PWD/home" PATH="$PWD/rust/bin:$PWD/kotlin/bin:/usr/local/bin:/usr/bin:/bin" ./pipefuzz "$@""#;
        workspace.write("as-nobody.sh", script);
        passes("unshare --mount sh as-nobody.sh", "user");
    }
}
