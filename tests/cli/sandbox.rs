//! The sandbox. Each guard is tried on what the test itself made, first unconfined to show that it can fail.

use std::net::TcpListener;
use std::ops::RangeInclusive;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::UnixListener;
use std::process::Command;

use crate::workspace::{PIPEFUZZ, Workspace};

/// Each version of Landlock that a kernel since 5.15 may have. The kernel's own is the limit.
const LANDLOCK_VERSIONS: RangeInclusive<u8> = 1..=6;

const ONE_CASE: &str = "--corpus cases/valid/one-row.in";

/// Asserts that a command which answers only if `action` works passes without the sandbox, and is refused in it.
#[track_caller]
fn is_stopped(workspace: &Workspace, action: &str) {
    workspace.write(
        "try.txt",
        format!("#!/bin/bash\nif {action}; then echo 1 3 -; else echo refused; fi\n"),
    );
    workspace
        .shell("cp try.txt try.sh && chmod +x try.sh")
        .exits(0);
    let fuzz = "PRIVATE=yes pipefuzz fuzz --command ./try.sh --corpus cases/valid/one-row.in --time-limit 10s";
    workspace.shell(fuzz).exits(0);
    for version in LANDLOCK_VERSIONS {
        let output = workspace.shell(&format!("PIPEFUZZ_LANDLOCK_ABI={version} {fuzz} --sandbox"));
        let sign = if output.code == 2 {
            "the sandbox stopped it"
        } else {
            "got       refused"
        };
        output.says(sign);
    }
}

#[test]
fn the_flag_either_confines_or_is_refused_with_the_reason() {
    let workspace = Workspace::new();
    workspace.write("private", "");
    let own_files = "mkdir a && echo 1 3 - > a/b && cat /dev/stdin > /dev/null && cat a/b";
    workspace.write_script(
        "own.sh",
        &format!(
            "! cat {} && {own_files}",
            workspace.path("private").display()
        ),
    );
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
        workspace
            .run(&format!("{fuzz} --sandbox"))
            .exits(2)
            .says("the sandbox stopped it");
    }
}

#[test]
#[ignore = "needs Linux 5.15"]
fn files_the_network_the_environment_and_other_processes_are_out_of_reach() {
    let workspace = Workspace::new();
    workspace.write("private/key", "secret");
    let private = workspace.path("private").display().to_string();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut other = Command::new("sleep")
        .arg("600")
        .env("OTHER", "yes")
        .spawn()
        .unwrap();
    let port = listener.local_addr().unwrap().port();
    let pid = other.id();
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
    let tried = std::panic::catch_unwind(|| {
        actions
            .iter()
            .for_each(|action| is_stopped(&workspace, action))
    });
    other.kill().and_then(|()| other.wait()).unwrap();
    assert!(tried.is_ok() && workspace.leftovers().is_empty());
}

#[test]
fn where_nothing_can_be_confined_only_programs_named_one_by_one_run() {
    let workspace = Workspace::new();
    for folder in ["class", "one"] {
        workspace.write(&format!("{folder}/.keep"), "");
        workspace.write_script(&format!("{folder}/a.sh"), "echo 1 3 -");
    }
    workspace.write_script("class/b.sh", "echo 1 3 -");
    for lack in ["PIPEFUZZ_EXECUTOR=portable", "PIPEFUZZ_LANDLOCK_ABI=0"] {
        let run = |arguments: &str| workspace.shell(&format!("{lack} pipefuzz {arguments}"));
        run(&format!("fuzz class/a.sh --sandbox {ONE_CASE}"))
            .exits(2)
            .says("--sandbox cannot confine programs here");
        assert_eq!(
            run(&format!("fuzz class/a.sh class/b.sh {ONE_CASE}"))
                .exits(0)
                .err,
            ""
        );
        assert_eq!(
            run(&format!("fuzz one {ONE_CASE}"))
                .exits(0)
                .err
                .matches("unconfined")
                .count(),
            1
        );
        run(&format!("fuzz class {ONE_CASE}"))
            .exits(2)
            .says("--no-sandbox");
        run("check class --out results")
            .exits(2)
            .says("--no-sandbox");
        run("audit cases/valid --mutate examples/programs/right/trace.cpp")
            .exits(2)
            .says("--no-sandbox");
        assert_eq!(
            run(&format!("fuzz class --no-sandbox {ONE_CASE}"))
                .exits(0)
                .err,
            ""
        );
    }
    assert!(!workspace.path("results").exists());
}

#[test]
#[ignore = "needs gcc, python3, zip and Linux 5.15"]
fn with_no_flag_a_decoy_is_out_of_reach_and_a_hidden_refusal_is_no_wrong_answer() {
    let workspace = Workspace::new();
    workspace.write("decoy", "1 3 -");
    let decoy = workspace.path("decoy").display().to_string();
    workspace.write(
        "class/reads.py",
        format!("try: print(open('{decoy}').read())\nexcept OSError: print('no')"),
    );
    let writes = format!(
        "FILE *file = fopen(\"{decoy}\", \"a\"); if (file) fputs(\" \", file), puts(\"1 3 -\");"
    );
    workspace.write(
        "class/writes.c",
        format!("#include <stdio.h>\nint main() {{ {writes} }}"),
    );
    workspace.shell("zip -qr class.zip class").exits(0);
    workspace.write_script(
        "class/script.sh",
        &format!("cat {decoy} 2> /dev/null; true"),
    );
    for (programs, count) in [
        ("class", 3),
        ("class.zip", 2),
        ("class/reads.py class/writes.c", 2),
    ] {
        let output = workspace
            .run(&format!("check {programs} --json"))
            .exits(2)
            .says("--no-sandbox");
        let verdicts: Vec<_> = output
            .json_lines()
            .iter()
            .map(|line| line["verdict"].clone())
            .collect();
        assert_eq!(verdicts, vec!["skipped"; count]);
    }
    assert_eq!(workspace.read("decoy"), "1 3 -");
    workspace
        .shell(&format!(
            "PIPEFUZZ_NO_SANDBOX=1 pipefuzz fuzz class {ONE_CASE}"
        ))
        .exits(0);
    assert_ne!(workspace.read("decoy"), "1 3 -");
}

#[test]
fn an_unconfined_submission_has_only_dev_stdin_and_a_home_of_its_own() {
    let workspace = Workspace::unconfined();
    workspace.write("home/output.txt", "mine");
    workspace.write("class/.keep", "");
    workspace.write_script(
        "class/a.sh",
        "echo theirs > ~/output.txt; [ \"$(ls dev)\" = stdin ] && echo 1 3 -",
    );
    workspace
        .shell(&format!("HOME=$PWD/home pipefuzz fuzz class {ONE_CASE}"))
        .exits(0);
    assert_eq!(workspace.read("home/output.txt"), "mine");
}

#[test]
#[ignore = "needs gcc and Linux 5.15"]
fn files_stay_closed_where_something_else_listens_to_seccomp() {
    let workspace = Workspace::new();
    let listens =
        "#include <linux/filter.h>\n#include <linux/seccomp.h>\n#include <sys/prctl.h>\n#include <sys/syscall.h>
        #include <fcntl.h>\n#include <unistd.h>\nint main(int count, char **words) {
        struct sock_filter allow = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW); struct sock_fprog filter = {1, &allow};
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
        int listener = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &filter);
        return listener < 0 || fcntl(listener, F_SETFD, 0) || execvp(words[1], words + 1); }";
    workspace.write("listens.c", listens);
    workspace.write("class/.keep", "");
    let decoy = workspace.path("listens.c").display().to_string();
    workspace.write_script("class/a.sh", &format!("! cat {decoy} && echo 1 3 -"));
    workspace
        .shell(&format!(
            "gcc listens.c && ./a.out pipefuzz fuzz class/a.sh --sandbox {ONE_CASE}"
        ))
        .exits(0);
    assert_eq!(
        workspace
            .shell(&format!("./a.out pipefuzz fuzz class {ONE_CASE}"))
            .exits(0)
            .err,
        ""
    );
}

#[test]
#[ignore = "needs g++, python3, a JDK, Node.js and Linux 5.15"]
fn shims_wrappers_and_the_paths_in_flags_work_confined() {
    let workspace = Workspace::new();
    workspace.write(".manager/shims/.keep", "");
    let versions = workspace.path("versions").display().to_string();
    for tool in ["g++", "python3", "java", "javac", "node", "rustc"] {
        workspace
            .shell(&format!("command -v {tool} >> versions"))
            .exits(0);
        workspace.write_script(
            &format!(".manager/shims/{tool}"),
            &format!("exec \"$(grep '/{tool}$' {versions})\" \"$@\""),
        );
    }
    let programs =
        "examples/programs/right/{trace.cpp,neighbors.py,Right.java,neighbors.js,neighbors.rs}";
    workspace
        .shell(&format!(
            "PATH=$PWD/.manager/shims:$PATH pipefuzz fuzz {programs} {ONE_CASE}"
        ))
        .exits(0);

    workspace.write("headers/gap.h", "#define GAP 3\n");
    workspace.write(
        "a.c",
        "#include <gap.h>\nint main() { printf(\"1 %d -\", GAP); }",
    );
    for flags in ["-Iheaders", "'-isystem ./headers'"] {
        workspace
            .run(&format!("fuzz a.c --cflags={flags} {ONE_CASE}"))
            .exits(0);
    }
    let tools = workspace.shell("printf %s \"$PIPEFUZZ_TOOLS\"").out;
    workspace.write_script("wrapper", &format!("exec {tools}/new/bin/gcc \"$@\""));
    workspace
        .run(&format!(
            "fuzz a.c --cc ./wrapper --cflags=-Iheaders {ONE_CASE}"
        ))
        .exits(0);
}

#[test]
#[ignore = "needs gcc and Linux 5.15"]
fn warm_programs_and_compilers_are_confined_too() {
    let workspace = Workspace::new();
    workspace.write("private.h", "#define GAP 3\n");
    workspace.write("empty", "");
    let _listener = UnixListener::bind(workspace.path("socket")).unwrap();
    let here = workspace.path("").display().to_string();
    let headers = [
        "stdio",
        "unistd",
        "fcntl",
        "signal",
        "pthread",
        "sys/inotify",
        "sys/ptrace",
        "sys/socket",
        "sys/un",
    ]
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
        let main =
            format!("int main() {{ int works; {code} puts(works ? \"1 3 -\" : \"refused\"); }}");
        workspace.write(&format!("tries/{name}.c"), headers.concat() + &main);
    }
    let fuzz = "fuzz tries --corpus cases/valid/one-row.in";
    workspace.run(&format!("{fuzz} --no-sandbox")).exits(0);
    for version in LANDLOCK_VERSIONS {
        let confined =
            format!("PIPEFUZZ_LANDLOCK_ABI={version} pipefuzz {fuzz} --out run{version}");
        let output = workspace
            .shell(&confined)
            .exits(2)
            .says("private.h: Permission denied");
        let rows = workspace.rows(&format!("run{version}/disagreements.csv"));
        let refused = rows.iter().filter(|row| row["got"] == "refused").count();
        let stopped = output.err.matches("the sandbox stopped it").count();
        // A host that let a try through would differ from the spawn, and fall back.
        assert!(
            refused + stopped == tries.len() && !output.out.contains("fell back"),
            "{}{}",
            output.out,
            output.err
        );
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
    workspace
        .shell(&format!("{fuzz} pool.py --no-sandbox"))
        .exits(0);
    for version in LANDLOCK_VERSIONS {
        let confined = format!("PIPEFUZZ_LANDLOCK_ABI={version} {fuzz} --sandbox");
        workspace.shell(&format!("{confined} own.sh")).exits(0);
        workspace
            .shell(&format!("{confined} pool.py"))
            .exits(2)
            .says("the sandbox stopped it");
    }
    workspace
        .shell(&format!("PIPEFUZZ_LANDLOCK_ABI=0 {fuzz} --sandbox own.sh"))
        .exits(2)
        .says("lacks Landlock");
}

#[test]
#[ignore = "needs g++ and Linux 5.15"]
fn a_toolchain_that_needs_more_than_the_sandbox_gives_accuses_nobody() {
    let workspace = Workspace::new();
    workspace.write("settings", "");
    workspace.write_script(
        "wrapper",
        &format!(
            "cat {} && exec g++ \"$@\"",
            workspace.path("settings").display()
        ),
    );
    let fuzz = "fuzz examples/programs/right/trace.cpp --cxx ./wrapper --cases 1";
    workspace.run(&format!("{fuzz} --no-sandbox")).exits(0);
    workspace
        .run(fuzz)
        .exits(2)
        .says("the sandbox stopped it")
        .says("--no-sandbox");
}

#[test]
#[ignore = "needs every toolchain and Linux 5.15"]
fn release_right_programs_in_every_language_pass_warm_and_cold_confined_or_not_as_any_user() {
    let workspace = Workspace::new();
    let jar = "javac -d classes right/Right.java && jar cfe right/right.jar Right -C classes .";
    workspace
        .shell(&format!(
            "cp -r examples/programs/right . && cp {PIPEFUZZ} . && {jar}"
        ))
        .exits(0);
    let passes = |start: &str, out: &str| {
        for (number, flags) in ["--no-sandbox", "--no-sandbox --cold", "", "--cold"]
            .into_iter()
            .enumerate()
        {
            let output = workspace
                .shell(&format!(
                    "{start} fuzz right --seed 1 --cases 8 {flags} --out {out}{number}"
                ))
                .exits(0);
            assert!(!output.out.contains("fell back"), "{}", output.out);
            assert_eq!(
                workspace
                    .rows(&format!("{out}{number}/summary.csv"))
                    .iter()
                    .filter(|row| row["ok"] == "8")
                    .count(),
                11
            );
        }
    };
    passes("./pipefuzz", "run");
    passes(
        "PIPEFUZZ_LANDLOCK_ABI=1 PIPEFUZZ_CACHE=oldest ./pipefuzz",
        "oldest",
    );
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
