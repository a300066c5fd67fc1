//! A verdict is the judge's, whatever the caller's variables and whichever toolchain is installed.

use crate::workspace::Workspace;

const HOSTILE: &str = "FORCE_COLOR=1 NODE_OPTIONS=--no-such-option JAVA_TOOL_OPTIONS='-Xms512m -XX:+UseG1GC' \
    _JAVA_OPTIONS=-Xmx1k PYTHONOPTIMIZE=1 PYTHONUNBUFFERED=1 PYTHONINSPECT=1 PYTHONIOENCODING=utf-16 CPATH=headers \
    CFLAGS=-Dputs=abort CXXFLAGS=-Dputs=abort";
const JAVA_25: &str = "--javac $PIPEFUZZ_TOOLS/new/bin/javac --java $PIPEFUZZ_TOOLS/new/bin/java";
const PRINT_IN_JAVA: &str = "System.out.println(\"1 3 -\");";

/// Writes the files, and asserts each one's verdict warm and cold, with and without the sandbox.
#[track_caller]
fn assert_verdicts(
    workspace: &Workspace,
    variables: &str,
    flags: &str,
    files: &[(&str, &str, &str)],
) -> String {
    for (name, text, _) in files.iter() {
        workspace.write(name, text);
    }
    for copy in 0..4 {
        workspace.write(&format!("corpus/{copy}.in"), "1 5\nM-.-Z\n");
    }
    let names = files
        .iter()
        .map(|file| file.0)
        .collect::<Vec<_>>()
        .join(" ");
    let mut said = String::new();
    for mode in ["--no-sandbox", "--no-sandbox --cold", "", "--cold"] {
        let fuzz = format!(
            "rm -rf run; {variables} pipefuzz fuzz {names} --corpus corpus {flags} {mode} --out run"
        );
        said = workspace
            .shell(&fuzz)
            .exits(i32::from(files.iter().any(|file| file.2 != "ok")))
            .out;
        let rows = workspace.rows("run/summary.csv");
        let has_verdict = |file: &(&str, &str, &str)| {
            rows.iter()
                .any(|row| row["solver"] == file.0 && row[file.2] == "4")
        };
        assert!(
            rows.len() == files.len() && files.iter().all(has_verdict),
            "{said}"
        );
        assert!(!said.contains("never set"), "{said}");
    }
    said
}

#[test]
fn only_a_command_gets_the_callers_variables() {
    let workspace = Workspace::new();
    workspace.write_script("a.sh", "echo 1 3 ${BLOCK:--}");
    let fuzz = "BLOCK=+ pipefuzz fuzz --corpus cases/valid/one-row.in";
    workspace.shell(&format!("{fuzz} a.sh")).exits(0);
    workspace
        .shell(&format!("{fuzz} --command ./a.sh"))
        .exits(1)
        .says("1 3 +");
}

#[test]
#[ignore = "needs gcc, python3, a JDK, Node.js and Linux 5.15"]
fn no_variable_changes_a_verdict() {
    let workspace = Workspace::new();
    workspace.write("headers/stdio.h", "#error");
    let java =
        format!("class Main {{ public static void main(String[] a) {{ {PRINT_IN_JAVA} }} }}");
    let files = [
        ("colors.js", "console.log(1, 3, '-')", "ok"),
        ("Main.java", &java, "ok"),
        (
            "a.c",
            "#include <stdio.h>\nint main() { puts(\"1 3 -\"); }",
            "ok",
        ),
        (
            "asserts.py",
            "print('1 3 -')\nassert 1 > 1",
            "runtime-error",
        ),
        (
            "unflushed.py",
            "import os\nprint('1 3 -')\nos._exit(0)",
            "wrong-answer",
        ),
    ];
    assert_verdicts(&workspace, HOSTILE, "", &files);
}

#[test]
#[ignore = "needs python3 and Linux 5.15"]
fn a_virtual_environment_keeps_its_modules() {
    let workspace = Workspace::new();
    workspace
        .shell("python3 -m venv --without-pip env && cd env/lib/*/site-packages && echo 'a = 3' > mine.py")
        .exits(0);
    let files = [("a.py", "import mine\nprint(1, mine.a, '-')", "ok")];
    assert_verdicts(&workspace, ". env/bin/activate;", "", &files);
    assert_verdicts(&workspace, "", "--python env/bin/python", &files);
}

#[test]
#[ignore = "needs python3, a JDK and Linux 5.15"]
fn the_true_cause_is_named() {
    let workspace = Workspace::new();
    let main = |class: &str, body: &str| {
        format!("class {class} {{ public static void main(String[] a) {{ {body} }} }}")
    };
    let two = main("Scratch", "") + &main("Solution", PRINT_IN_JAVA);
    let hog = main(
        "Hog",
        "new Thread(() -> System.out.println(new long[60_000_000].length)).start();",
    );
    let buffered = "import sys\nclass Out:\n    def __init__(self): self.parts = []\n    def write(self, text): self.parts.append(text)
    def flush(self): sys.__stdout__.write(''.join(self.parts)); sys.__stdout__.flush(); self.parts = []
sys.stdout = Out()\nprint('1 3 -')";
    let files = [
        ("two.java", &*two, "ok"),
        ("Hog.java", &hog, "memory-limit"),
        ("buffered.py", buffered, "ok"),
    ];
    let said = assert_verdicts(&workspace, "", "", &files);
    assert!(
        said.contains("The one in Solution ran, and not the one in Scratch")
            && said.contains("its heap of 272 MB")
    );
    assert!(
        !workspace
            .run("fuzz buffered.py --corpus corpus")
            .exits(0)
            .out
            .contains("Warning")
    );
}

#[test]
#[ignore = "needs the toolchains of .ci/install-tools"]
fn java_25_starts_any_main_and_an_older_one_says_why_not() {
    let workspace = Workspace::new();
    let [instance, hidden] = ["void main()", "static void main(String[] a)"]
        .map(|main| format!("class Pipes {{ {main} {{ {PRINT_IN_JAVA} }} }}"));
    let compact = "int seen;\nvoid main() { IO.readln(); IO.println(List.of(\"1 \" + (IO.readln().indexOf('.') + ++seen) + \" -\").get(0)); }";
    let files = [
        ("instance.java", &*instance, "ok"),
        ("hidden.java", &hidden, "ok"),
        ("compact.java", compact, "ok"),
    ];
    assert_verdicts(&workspace, "", JAVA_25, &files);
    let old = "--javac $PIPEFUZZ_TOOLS/old/bin/javac --java $PIPEFUZZ_TOOLS/old/bin/java";
    let said = workspace
        .shell(&format!("pipefuzz check *.java {old}"))
        .exits(2)
        .out;
    assert_eq!(said.matches("needs Java 25").count(), 3, "{said}");
}

#[test]
#[ignore = "needs the toolchains of .ci/install-tools"]
fn other_toolchains_give_the_same_verdicts() {
    let workspace = Workspace::new();
    let example = |name: &str| workspace.read(&format!("examples/programs/right/{name}"));
    let java = example("Right.java");
    let python = example("neighbors.py");
    let node = example("neighbors.js");
    let files = [
        (
            "old.c",
            "gap(); main() { int *p = \"1 3 -\"; long n = p; puts(p); return 0; }",
            "ok",
        ),
        ("Right.java", &java, "ok"),
        ("a.py", &python, "ok"),
        ("a.js", &node, "ok"),
    ];
    let flags = "--cc $PIPEFUZZ_TOOLS/new/bin/gcc --node $PIPEFUZZ_TOOLS/new/bin/node \
        --python $PIPEFUZZ_TOOLS/old/bin/python --javac $PIPEFUZZ_TOOLS/old/bin/javac --java $PIPEFUZZ_TOOLS/old/bin/java";
    assert_verdicts(&workspace, "", flags, &files);
}

#[test]
#[ignore = "needs clang with libc++, and Linux 5.15"]
fn our_header_stands_in_for_that_of_gcc() {
    let source = "#include <bits/stdc++.h>\nusing namespace std;\nint main() { vector<int> v{3, 1}; span<int> s(v);
        ranges::sort(s); cout << s[0] << ' ' << __gcd(6, 9) << \" -\"; }";
    assert_verdicts(
        &Workspace::new(),
        "",
        "--cxx 'clang++-16 -stdlib=libc++'",
        &[("a.cpp", source, "ok")],
    );
}

#[test]
#[ignore = "needs g++, Mono and Linux 5.15"]
fn code_for_another_compiler_builds_or_gets_a_hint() {
    let workspace = Workspace::new();
    let pointers = "class A { static unsafe void Main() { int n = 3; System.Console.Write(\"1 \" + *&n + \" -\"); } }";
    assert_verdicts(&workspace, "", "", &[("unsafe.cs", pointers, "ok")]);
    for (name, text, hint) in [
        (
            "a.cpp",
            "#include <cstdio>\nint main() { int n; scanf_s(\"%d\", &n); }",
            "Use `scanf`",
        ),
        (
            "a.c",
            "#include <stdio.h>\nint main() { int n; scanf_s(\"%d\", &n); }",
            "Use `scanf`",
        ),
        ("b.cpp", "void main() {}", "Write `int main`"),
    ] {
        workspace.write(name, text);
        workspace
            .run(&format!("check {name}"))
            .exits(1)
            .says("compile-error")
            .says(hint);
    }
    for (text, reason) in [
        ("System.Console.WriteLine(1);", "top-level statements"),
        (
            "class A { static void Main() { Console.WriteLine(1); } }",
            "implicit usings",
        ),
        (
            "namespace N; class A { static void Main() { } }",
            "newer than Mono's",
        ),
        (
            "class A { static void Main() { var line = System.Console.ReadLine()!.Trim(); } }",
            "newer than Mono's",
        ),
    ] {
        workspace.write("a.cs", text);
        workspace
            .run("check a.cs")
            .exits(2)
            .says("skipped")
            .says(reason);
    }
    // The second line looks like a nullable array, and is old C#. The third lacks its semicolon.
    let typo = "class A { static void Main() { bool[] seen = { true };\nint n = seen[0] ? 1 : 2;\nn++\n} }";
    workspace.write("a.cs", typo);
    workspace.run("check a.cs").exits(1).says("compile-error");
    workspace.write("two/Main.cs", "class A { static void Main() { B.Go(); } }");
    workspace.write(
        "two/B.cs",
        "class B {\npublic static int Go() => 1 switch\n{ _ => 2 }; }",
    );
    workspace
        .run("check two/Main.cs")
        .exits(2)
        .says("newer than Mono's");
}

#[test]
#[ignore = "needs gcc, g++ and Linux 5.15"]
fn a_low_hard_limit_on_the_stack_changes_no_verdict() {
    let workspace = Workspace::new();
    let deep = |frames: u32| {
        format!(
            "#include <stdio.h>\nint down(int n) {{ volatile char frame[1000]; frame[0] = n; return n ? down(n - 1) * frame[0] : 0; }}
            int main() {{ printf(\"1 %d -\", 3 + down({frames})); }}"
        )
    };
    let files = [
        (
            "null.cpp",
            "int main() { return *(volatile int*)0; }",
            "runtime-error",
        ),
        ("deep.c", &deep(90_000), "ok"),
        ("endless.c", &deep(900_000), "memory-limit"),
    ];
    assert_verdicts(&workspace, "ulimit -s 65536;", "", &files);
}

#[test]
#[ignore = "needs Node.js"]
fn javascript_finds_its_input_on_any_system() {
    let workspace = Workspace::new();
    // This stands in for a system that has another name and no such file.
    let elsewhere = "Object.defineProperty(process, 'platform', { value: 'darwin' });
        const fs = require('fs'), read = fs.readFileSync;
        fs.readFileSync = (path, ...rest) => read(path === '/dev/stdin' ? '/no/such/file' : path, ...rest);";
    workspace.write("elsewhere.cjs", elsewhere);
    workspace.write_changed(
        "a.js",
        "neighbors.js",
        "\"/dev/stdin\"",
        "process.platform === 'linux' ? '/dev/stdin' : 'in'",
    );
    let node = format!(
        "--node 'node -r {}'",
        workspace.path("elsewhere.cjs").display()
    );
    for mode in ["", "--cold"] {
        workspace
            .run(&format!("fuzz a.js --cases 9 {node} {mode}"))
            .exits(0);
    }
}
