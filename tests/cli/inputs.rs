//! `solve`, `show`, `validate` and `solvers`.

use crate::workspace::Workspace;

#[test]
fn each_valid_case_has_its_listed_answer_profile_and_traits() {
    let workspace = Workspace::new();
    for row in workspace
        .rows("cases/index.csv")
        .iter()
        .filter(|row| row["case"].starts_with("valid/"))
    {
        let case = &row["case"];
        let profile = &row["profile"];
        let traits = &row["traits"];
        for solver in ["trace-simulate", "neighbor-inference", "brute-force"] {
            let answer = workspace
                .run(&format!("solve --solver {solver} cases/{case}.in"))
                .exits(0)
                .out;
            assert_eq!(
                answer,
                workspace.read(&format!("cases/{case}.out")),
                "{solver} on {case}"
            );
        }
        let traits = if traits.is_empty() { "none" } else { traits };
        workspace
            .run(&format!("show cases/{case}.in"))
            .exits(0)
            .says(&format!("profile: {profile}\ntraits:  {traits}\n"));
        let profiles = ["strict", "statement", "loose"];
        for (index, asked) in profiles.iter().enumerate() {
            let is_within = profiles[..=index].contains(&profile.as_str());
            workspace
                .run(&format!("validate --profile {asked} cases/{case}.in"))
                .exits(i32::from(!is_within));
        }
    }
}

#[test]
fn each_invalid_case_is_refused_for_its_listed_reason() {
    let workspace = Workspace::new();
    let reasons = [
        (
            "closed-loop",
            "row 1, column 3: this block is part of a ring that no gas enters",
        ),
        (
            "half-used-crossing",
            "row 2, column 3: the gas passes this crossing one way only",
        ),
        ("no-gap", "row 1, column 4: the plan is already complete"),
        ("off-the-edge", "row 1, column 5: the pipe leaves the board"),
        ("stray-block", "row 3, column 3: no gas reaches this block"),
        (
            "two-answers",
            "row 2, column 1: two different blocks complete the plan: `1 2 4` and `2 1 2`",
        ),
        ("two-gaps", "row 1, column 5: two blocks are missing"),
        ("two-m", "line 3, column 5: M appears twice"),
    ];
    assert_eq!(
        workspace.names("cases/invalid"),
        reasons.map(|(case, _)| format!("{case}.in"))
    );
    for (case, reason) in reasons {
        let file = format!("cases/invalid/{case}.in");
        workspace
            .run(&format!("validate --profile loose {file}"))
            .exits(1)
            .says(&file)
            .says(reason);
        assert_eq!(
            workspace
                .run(&format!("solve {file}"))
                .exits(2)
                .says(&file)
                .says(reason)
                .out,
            ""
        );
    }
}

#[test]
fn solve_forgives_what_validate_names() {
    let workspace = Workspace::new();
    workspace.write("a.in", "\u{feff} 1\t5\r\n\r\nm-.-z ");
    assert_eq!(
        workspace.shell("pipefuzz solve < a.in").exits(0).out,
        "1 3 -\n"
    );
    workspace
        .run("validate a.in")
        .exits(1)
        .says("a.in: invalid: line 1, column 1: a byte-order mark");
}

#[test]
fn validate_goes_through_every_file_and_exits_with_the_worst() {
    let workspace = Workspace::new();
    workspace
        .run("validate nowhere.in cases/valid/one-row.in")
        .exits(2)
        .says("cannot read nowhere.in")
        .says("one-row.in: ok");
    workspace
        .shell("pipefuzz generate --rows 26 | pipefuzz validate")
        .exits(1)
        .says("rows must be from 1 to 25");
    workspace
        .shell("pipefuzz generate --rows 26 | pipefuzz validate --max-side 26")
        .exits(0);
}

#[test]
fn a_faulty_solver_gives_its_own_answer() {
    let workspace = Workspace::new();
    assert_eq!(
        workspace
            .run("solve --solver faulty/first-to-reach-z cases/valid/z-straight-ahead.in")
            .exits(0)
            .out,
        "2 3 -\n"
    );
    workspace
        .run("solve --solver faulty/ignores-cities cases/valid/bare.in")
        .exits(2)
        .says("found no answer");
    workspace
        .run("solve --solver nobody")
        .exits(2)
        .says("`pipefuzz solvers` lists them");
}

#[test]
fn color_is_for_terminals_that_want_it() {
    let workspace = Workspace::new();
    let is_colored = |variables: &str| {
        workspace
            .shell(&format!("{variables} pipefuzz show cases/valid/bare.in"))
            .out
            .contains('\x1b')
    };
    assert_eq!(
        [
            "",
            "NO_COLOR= CLICOLOR_FORCE=1",
            "NO_COLOR=1 CLICOLOR_FORCE=1"
        ]
        .map(is_colored),
        [false, true, false]
    );
}
