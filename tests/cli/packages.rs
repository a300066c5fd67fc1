//! What is exported works on the judge itself.

use crate::workspace::Workspace;

const SMALL: &str = "version = 1\nname = 'pipes'\n";

fn export(workspace: &Workspace, format: &str, flags: &str) -> crate::workspace::Finished {
    workspace.run(&format!(
        "export --task task.toml --format {format} --cases 4 {flags} --out {format}"
    ))
}

fn with_solutions(names: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    let listed: String = names
        .iter()
        .map(|name| format!("[[solutions]]\npath = '{name}'\n"))
        .collect();
    workspace.write("task.toml", format!("{SMALL}{listed}"));
    workspace
}

#[test]
#[ignore = "needs gcc, g++, python3 and a JDK"]
fn each_solution_is_converted_to_what_the_judge_builds() {
    let names = [
        "kim.java",
        "a/Main.java",
        "b/Main.java",
        "wide.cpp",
        "really.c",
        "old.v2.py",
    ];
    let workspace = with_solutions(&names);
    let example = |name: &str| workspace.read(&format!("examples/programs/right/{name}"));
    let java = example("Right.java").replace("class Right", "class Main");
    for name in names[..3].iter() {
        workspace.write(name, format!("package boj.gold;\n{java}"));
    }
    let wide = format!("\u{feff}// 가스관\n{}", example("trace.cpp"));
    workspace.write(
        "wide.cpp",
        wide.encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<u8>>(),
    );
    workspace.write("really.c", example("trace.cpp"));
    workspace.write(
        "old.v2.py",
        encoding_rs::EUC_KR
            .encode(&format!(
                "# coding: cp949\n이름 = 1\nimport sys\n{}",
                example("neighbors.py").split_once("import sys").unwrap().1
            ))
            .0,
    );

    export(&workspace, "kattis", "")
        .exits(0)
        .says("kim.java was converted for the judge, to Main.java");
    let files = [
        "Main.java",
        "Main2.java",
        "Main3.java",
        "neighbors.cpp",
        "old.v2.py",
        "really.cpp",
        "wide.cpp",
    ];
    assert_eq!(workspace.names("kattis/submissions/accepted"), files);
    let run_all = r#"cd kattis/submissions/accepted; javac *.java && g++ -std=gnu++2b wide.cpp -o wide && g++ really.cpp -o really &&
        for run in 'java Main' 'java Main2' 'java Main3' ./wide ./really 'python3 old.v2.py'; do printf '1 5\nM-.-Z\n' | $run; done"#;
    assert_eq!(workspace.shell(run_all).exits(0).out, "1 3 -\n".repeat(6));

    export(&workspace, "hydro", "").exits(0);
    assert_eq!(workspace.names("hydro/pipes/std"), ["old-v2.py"]);
    let build = "cd hydro/pipes/submissions; ls */Main.java | wc -l; javac accepted3/Main.java && g++ -std=c++14 -fsyntax-only */*.cc";
    assert_eq!(workspace.shell(build).exits(0).out, "3\n");
}

#[test]
#[ignore = "needs g++"]
fn a_solution_that_the_judges_standard_refuses_stops_the_export() {
    let workspace = with_solutions(&["old.cpp"]);
    workspace.write_changed(
        "old.cpp",
        "trace.cpp",
        "int main",
        "#if __cplusplus > 201402L\n#error too new\n#endif\nint main",
    );
    export(&workspace, "dmoj", "")
        .exits(2)
        .says("old.cpp cannot go into a dmoj package")
        .says("-std=c++17");
    assert!(!workspace.path("dmoj").exists());
    export(&workspace, "hydro", "").exits(0);
}

#[test]
fn limits_are_adjusted_or_warned_of() {
    let workspace = with_solutions(&[]);
    export(&workspace, "domjudge", "")
        .exits(0)
        .says("memory limit is 256 MB");
    assert!(
        workspace
            .read("domjudge/problem.yaml")
            .contains("memory: 256")
    );
    export(&workspace, "bapctools", "--time-limit 500ms")
        .exits(0)
        .says("For DOMjudge use --format domjudge");
    assert!(
        workspace
            .read("bapctools/problem.yaml")
            .contains("time_limit: 0.5\n  time_resolution: 0.5\n")
    );
    assert!(
        !export(&workspace, "hydro", "")
            .exits(0)
            .err
            .contains("Hydro refuses")
    );
    let large = workspace
        .run("export --format HYDRO --profile Strict --cases 103 --memory-limit 1G --out large")
        .exits(0);
    large
        .says("testcases_max")
        .says("total_time_limit")
        .says("memoryMax");
}

#[test]
fn a_statement_stays_text_and_loses_nothing_in_silence() {
    let workspace = Workspace::new();
    workspace.write(
        "task.toml",
        format!("{SMALL}profile = 'Statement'\n[statements]\nen = 'a.md'"),
    );
    workspace
        .write("a.md", "[x](javascript:alert(1)) [y](https://example.org) $\\input{secret}$ $^^5cinput$ $a \\le b$ 管");
    export(&workspace, "domjudge", "").exits(0);
    let page = workspace.read("domjudge/problem.html");
    let latex = workspace.read("domjudge/problem_statement/problem.en.tex");
    assert!(
        page.contains("x (javascript:alert(1)) <a href=\"https://example.org\">y</a>"),
        "{page}"
    );
    assert!(
        !latex.contains("\\input")
            && !latex.contains("^^")
            && latex.contains("$a \\le b$")
            && latex.contains("y (https://example.org)")
    );
    export(&workspace, "kattis", "")
        .exits(0)
        .says("a.md has characters such as 管");

    // No font has a character that is not yet assigned.
    workspace.write("a.md", "\u{50000}");
    export(&workspace, "cms", "")
        .exits(2)
        .says("needs a font that has")
        .says("U+50000");
    workspace.write(
        "inner/task.toml",
        format!("{SMALL}[statements]\nen = '../a.pdf'"),
    );
    workspace.write("a.pdf", "");
    let outside = workspace
        .run("export --task inner --format cms --out cms")
        .exits(2);
    outside
        .says("line 4: ../a.pdf leads outside the task's folder")
        .says("a.pdf is empty");
    assert!(!workspace.path("cms").exists());
}

#[test]
#[ignore = "needs poppler, and fonts with Chinese and Korean"]
fn a_pdf_holds_every_character() {
    let workspace = Workspace::new();
    let chinese: String = ('一'..).take(300).collect();
    workspace.write("task.toml", format!("{SMALL}[statements]\nhr = 'a.md'"));
    workspace.write("a.md", format!("Čćžšđ 가스관\n\n3. č\n4. {chinese}"));
    export(&workspace, "cms", "").exits(0);
    let text = workspace
        .shell("pdftotext -raw cms/statement/statement.pdf - | tr -d ' \\n'")
        .exits(0)
        .out;
    assert!(
        text.starts_with(&format!("Čćžšđ가스관3.č4.{chinese}")),
        "{text}"
    );
    workspace.shell("! pdffonts cms/statement/statement.pdf | tail -n +3 | grep -v 'Courier\\|Type 3 .* yes'").exits(0);
}

#[test]
fn vnoj_meets_the_samples_last_and_domjudge_gets_points_and_no_link() {
    let workspace = Workspace::new();
    let subtask = |side: u32, points: u32| {
        format!("[[subtasks]]\nmax_side = {side}\npoints = {points}\ntests = 3\n")
    };
    workspace.write(
        "task.toml",
        format!("version = 1\n{}{}", subtask(5, 40), subtask(25, 60)),
    );
    workspace
        .run("export --task task.toml --format polygon --out polygon")
        .exits(0);
    let xml = workspace.read("polygon/problem.xml");
    let groups: Vec<&str> = xml
        .split("<group name=")
        .skip(1)
        .map(|rest| &rest[1..2])
        .collect();
    assert_eq!(groups, ["1", "2", "0"]);

    workspace
        .run("export --task task.toml --format domjudge --out pipes")
        .exits(0);
    assert!(
        workspace
            .read("pipes/problem.yaml")
            .starts_with("type: scoring\n")
    );
    let script = "cd pipes/data/secret; find . -type l | wc -l; ls 2-*/*.in | wc -l; grep -h accept_score */testdata.yaml";
    assert_eq!(
        workspace.shell(script).exits(0).out,
        "0\n6\naccept_score: 40\naccept_score: 60\n"
    );
}

#[test]
#[ignore = "needs g++"]
fn a_polygon_package_has_what_cms_and_vnoj_read() {
    let workspace = with_solutions(&[]);
    export(&workspace, "polygon", "").exits(0);
    let script = "cd polygon; g++ -DCMS files/check.cpp && ./a.out tests/01 tests/01.a tests/01.a && ./a.out tests/01 tests/01.a tests/02";
    assert_eq!(workspace.shell(script).exits(0).out, "1.0\n0.0\n");
    let parts: serde_json::Value =
        serde_json::from_str(&workspace.read("polygon/statements/english/problem-properties.json"))
            .unwrap();
    for (part, start) in [
        ("legend", "A gas pipe"),
        ("input", "The first line"),
        ("output", "Print the row"),
    ] {
        assert!(parts[part].as_str().unwrap().starts_with(start), "{parts}");
    }
    assert!(parts["notes"] == "" && parts["sampleTests"].as_array().unwrap().len() == 2);
    assert!(
        workspace
            .read("polygon/problem.xml")
            .contains("application/x-tex")
    );
}
