//! `export`. The judges' own tools check its packages in `.ci/judges`.

use std::collections::HashSet;
use std::io::Write;
use std::process::{Command, Stdio};

use pipefuzz::{Generator, Options, Profile};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::workspace::{SOLVE, Workspace};

#[test]
fn each_profile_gets_distinct_valid_ordered_tests_that_fail_every_faulty_solver_several_times() {
    let workspace = Workspace::new();
    for (profile, faulty) in [("strict", 14), ("statement", 17), ("loose", 19)] {
        let output = workspace
            .run(&format!(
                "export --format plain --profile {profile} --out {profile}"
            ))
            .exits(0);
        output.says(&format!("catch {faulty} of {faulty} faulty solvers"));
        workspace
            .shell(&format!(
                "pipefuzz validate --profile {profile} {profile}/*.in"
            ))
            .exits(0);
        let rows = workspace.rows(&format!("{profile}/info/manifest.csv"));
        assert!(rows.is_sorted_by_key(
            |row| row["rows"].parse::<u32>().unwrap() * row["cols"].parse::<u32>().unwrap()
        ));
        let inputs: Vec<String> = rows
            .iter()
            .map(|row| workspace.read(&format!("{profile}/{}", row["test"])))
            .collect();
        assert_eq!(inputs.iter().collect::<HashSet<_>>().len(), 50);

        let solvers = "$(pipefuzz solvers | sed 's/ .*//; s/^/--solver /')";
        workspace
            .shell(&format!(
                "pipefuzz fuzz {solvers} --corpus {profile} --out run-{profile}"
            ))
            .exits(1);
        let summary = workspace.rows(&format!("run-{profile}/summary.csv"));
        assert_eq!(
            summary
                .iter()
                .filter(|row| row["ok"].parse::<u32>().unwrap() <= 47)
                .count(),
            faulty
        );
    }
}

#[test]
fn an_archive_is_reproducible_and_never_overwritten() {
    let workspace = Workspace::new();
    workspace
        .run("export --format kattis --cases 8 --jobs 1 --out a/cijevi.zip")
        .exits(0);
    workspace
        .run("export --format kattis --cases 8 --jobs 3 --out b/cijevi.zip")
        .exits(0);
    workspace.shell("cmp a/cijevi.zip b/cijevi.zip").exits(0);
    workspace
        .run("export --format plain --out a/cijevi.zip")
        .exits(2)
        .says("a/cijevi.zip exists");
    workspace
        .run("export --format plain --out a")
        .exits(2)
        .says("a is not empty");
    assert_eq!(workspace.names("a"), ["cijevi.zip"]);
}

#[test]
fn a_failed_write_leaves_no_half_package() {
    let workspace = Workspace::new();
    for out in ["parent/cijevi", "parent/cijevi.zip"] {
        workspace
            .shell(&format!(
                "trap '' XFSZ; ulimit -f 2; pipefuzz export --format kattis --out {out}"
            ))
            .exits(2)
            .says(out);
        assert_eq!(workspace.names("parent"), [""; 0]);
    }
}

#[test]
fn a_package_keeps_strict_tests_apart_and_claims_only_the_rights_given() {
    let workspace = Workspace::new();
    workspace
        .run("export --format kattis --out none")
        .exits(0)
        .says("No licence is claimed");
    assert!(
        workspace
            .read("none/problem.yaml")
            .contains("license: unknown\nlimits:")
    );
    assert_eq!(
        workspace.names("none/data/secret"),
        ["1-strict", "2-statement"]
    );
    workspace.shell("pipefuzz validate --profile strict none/data/sample/*.in none/data/secret/1-strict/*.in").exits(0);
    workspace
        .run("export --format kattis --license cc0 --out unowned")
        .exits(2)
        .says("--rights-owner");
    workspace
        .run("export --format bapctools --cases 2 --out some --license cc-by --rights-owner 'A: \"B\" #1'")
        .exits(0);
    assert!(
        workspace
            .read("some/problem.yaml")
            .contains("license: cc by\nrights_owner: \"A: \\\"B\\\" #1\"\n")
    );
}

#[test]
fn a_program_to_kill_gets_its_own_test_or_an_honest_word() {
    let workspace = Workspace::new();
    workspace.write_script("right.sh", &format!("exec {SOLVE}"));
    workspace.write_script(
        "wrong.sh",
        &format!("tee input | {SOLVE}; grep -q '^Z-.-M$' input && echo more; true"),
    );
    let output = workspace
        .run(
            "export --format plain --cases 5 --kill wrong.sh --kill right.sh --time 2s --out tests",
        )
        .exits(0);
    output
        .says("wrong.sh: fails 1 test")
        .says("right.sh: found no test that it fails");
    let row = &workspace.rows("tests/info/manifest.csv")[0];
    assert_eq!(
        (
            workspace.read("tests/01.in").as_str(),
            row["origin"].as_str()
        ),
        ("1 5\nZ-.-M\n", "fails wrong.sh")
    );
    assert!(row["alone_kills"].ends_with("wrong.sh"));
}

#[test]
#[ignore = "needs g++"]
fn the_validator_of_a_package_agrees_with_ours() {
    let workspace = Workspace::new();
    let mut random = StdRng::seed_from_u64(2);
    let options = Profile::ALL.iter().flat_map(|&profile| {
        [4, 8, 25].map(|side| {
            Options::new(1)
                .rows(1..=side)
                .cols(1..=side)
                .profile(profile)
        })
    });
    let mut generators: Vec<Generator> = options
        .map(|options| Generator::new(options).unwrap())
        .collect();
    for case in 0..1500 {
        let mut text = generators[case % 9]
            .case(case as u64)
            .grid()
            .to_string()
            .into_bytes();
        let symbols: &[u8] = if case % 10 == 1 {
            b" \n\r05MZm"
        } else {
            b"....|-+1234"
        };
        if case % 10 > 0 {
            let at = random.random_range(0..text.len());
            text[at] = symbols[random.random_range(0..symbols.len())];
        }
        workspace.write(&format!("inputs/{case}.in"), text);
    }
    for profile in Profile::ALL {
        workspace
            .run(&format!(
                "export --format kattis --cases 2 --profile {profile} --out {profile}"
            ))
            .exits(0);
        workspace
            .shell(&format!(
                "g++ -O2 -o {profile}/validate {profile}/input_validators/validate.cpp"
            ))
            .exits(0);
        let ours = workspace
            .shell(&format!(
                "pipefuzz validate --profile {profile} cases/*/*.in inputs/*.in"
            ))
            .exits(1)
            .out;
        assert!(ours.matches(": ok").count() > 150 && ours.matches(": invalid").count() > 600);
        for (file, verdict) in ours.lines().map(|line| line.split_once(": ").unwrap()) {
            let mut command = Command::new(workspace.path(&format!("{profile}/validate")));
            let mut theirs = command
                .stdin(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            theirs
                .stdin
                .take()
                .unwrap()
                .write_all(workspace.read(file).as_bytes())
                .unwrap();
            assert_eq!(
                theirs.wait().unwrap().code(),
                Some(if verdict.starts_with("ok") { 42 } else { 43 }),
                "{file}: {verdict}"
            );
        }
    }
}

#[test]
#[ignore = "needs g++"]
fn the_solutions_of_a_package_are_as_right_and_as_wrong_as_they_say() {
    let workspace = Workspace::thorough();
    workspace
        .run("export --format dmoj --profile loose --out cijevi")
        .exits(0);
    workspace
        .run("fuzz cijevi/submissions/accepted --profile loose --exhaustive --cases 9000")
        .exits(0);
    workspace
        .run("fuzz cijevi/submissions/accepted --profile loose --seed 1 --cases 3000")
        .exits(0);
    assert_eq!(
        workspace
            .run("audit cijevi cijevi/submissions/wrong_answer")
            .exits(0)
            .out
            .matches(".cpp fails ")
            .count(),
        4
    );
}
