//! `check --gradebook` fills in a learning system's sheet, and keeps to what its importer needs.

use std::io::Cursor;

use crate::workspace::{SOLVE, Workspace};

const CANVAS: &str = "Student,ID,SIS User ID,Section,Pipes (77),Pipes 2 (78),Current Score\r
\"\",,,,Manual Posting,,\r
    Points Possible,,,,12.50,10.00,(read only)\r
\"Lee, Ann\",1042,s1,A,,9.00,90.00\r
\"=Kim, Bo\",1043,s2,A,3.00,,\r
\"Park, Cy\",1044,s3,A,7.00,,\r
\"Yoon, Di\",1045,s4,A,EX,,\r
\"Choi, Ed\",1046,s5,A,2.00,,\r
";
const MOODLE: &str = "\u{feff}ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;Zuletzt geändert (Bewertung)
Teilnehmer/in1042;\"Ann Lee\";Abgegeben;;12,50;Ja;-
Teilnehmer/in1043;\"Bo Kim\";Abgegeben;3,00;12,50;Ja;\"Montag, 2. März 2026, 14:05\"
Teilnehmer/in1044;\"Cy Park\";Keine Abgabe;7,00;12,50;Ja;-
";
const BLACKBOARD: &str = "\"Last Name\"\t\"First Name\"\t\"Username\"\t\"Total [Total Pts: up to 20 Score] |1\"\t\"Pipes [Total Pts: 20 Score] |2\"
\"Lee\"\t\"Ann\"\t\"s_1\"\t\"\"\t\"Needs Grading\"
\"김\"\t\"Bo\"\t\"s_2\"\t\"\"
\"Park\"\t\"Cy\"\t\"s_3\"\t\"7\"\t\"7\"";

/// The first is right, and the others are wrong.
fn hand_in(names: &[&str]) -> Workspace {
    let workspace = Workspace::new();
    for (nth, name) in names.iter().enumerate() {
        let name = format!("class/{name}");
        workspace.write(&name, "");
        workspace.write_script(
            &name,
            &if nth == 0 {
                format!("exec {SOLVE}")
            } else {
                "echo 1 1 -".into()
            },
        );
    }
    workspace
}

fn fill(workspace: &Workspace, sheet: impl AsRef<[u8]>, flags: &str) -> crate::workspace::Finished {
    workspace.write("sheet.csv", sheet);
    workspace.run(&format!(
        "check class --time 1ms --gradebook sheet.csv --out out {flags}"
    ))
}

fn feedback_names(workspace: &Workspace) -> Vec<String> {
    let mut archive = zip::ZipArchive::new(Cursor::new(
        std::fs::read(workspace.path("out/feedback.zip")).unwrap(),
    ))
    .unwrap();
    let mut names = Vec::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).unwrap();
        let page = std::io::read_to_string(&mut file).unwrap();
        assert!(page.contains("What to do next") && !page.contains("href="));
        names.push(String::from_utf8(file.name_raw().into()).unwrap());
    }
    names
}

#[test]
fn canvas_gets_its_own_sheet_back_and_feedback_under_its_ids() {
    let names = [
        "team_1_1042_88340_main.sh",
        "kimbo_1043_88341_a.sh",
        "yoondi_1045_88342_a.sh",
        "new_1099_88343_a.sh",
    ];
    let workspace = hand_in(&names);
    workspace.write("class/choied_1046_88344_work.rar", "");
    fill(&workspace, CANVAS, "")
        .exits(2)
        .says("--column")
        .says("Pipes 2 (78)");
    assert!(!workspace.path("out").exists());
    fill(&workspace, CANVAS, "--column pipes")
        .exits(1)
        .says("handed in nothing: Park, Cy (1044).")
        .says("not in the sheet: new (1099).")
        .says("old cell stays: Choi, Ed (1046).");
    assert_eq!(
        workspace.read("out/gradebook.csv"),
        CANVAS
            .replace("s1,A,,", "s1,A,12.5,")
            .replace("s2,A,3.00", "s2,A,0")
    );
    let names = feedback_names(&workspace);
    assert!(
        names.contains(&"team_1042_88340_feedback.html".into()),
        "{names:?}"
    );
}

#[test]
fn moodle_in_german_keeps_its_decimal_comma_and_its_times() {
    let workspace = hand_in(&[
        "Ann Lee_1042_assignsubmission_file/a.sh",
        "Bo Kim_1043_assignsubmission_file_a.sh",
    ]);
    fill(&workspace, MOODLE, "")
        .exits(1)
        .says("handed in nothing: Cy Park");
    assert_eq!(
        workspace.read("out/gradebook.csv"),
        MOODLE
            .replace(";;12,50", ";12,5;12,50")
            .replace(";3,00;", ";0;")
    );
    assert_eq!(
        feedback_names(&workspace),
        [
            "Ann Lee_1042_assignsubmission_file/feedback.html",
            "Bo Kim_1043_assignsubmission_file/feedback.html"
        ]
    );
}

#[test]
fn a_moodle_team_grades_its_members_and_not_the_student_with_its_number() {
    let sheet = "Identifier,Full name,Group,Grade,Maximum Grade\nParticipant 1,Ann,Red,,10\nParticipant 2,Bo,Blue,,10\nParticipant 3,Cy,Red,,10\n";
    let workspace = hand_in(&["Red_2_assignsubmission_file/a.sh"]);
    fill(&workspace, sheet, "").exits(0);
    assert_eq!(
        workspace.read("out/gradebook.csv"),
        sheet.replace("Red,,", "Red,10,")
    );
}

#[test]
fn blackboard_stays_in_utf_16_with_its_tabs_and_quotes() {
    let utf_16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let workspace = hand_in(&[
        "Pipes_s_1_attempt_2026-03-02-14-05-11_a.sh",
        "Pipes_s_2_attempt_2026-03-02-14-05-11_a.sh",
    ]);
    fill(&workspace, utf_16(BLACKBOARD), "")
        .exits(1)
        .says("handed in nothing: Cy Park (s_3).");
    let filled = BLACKBOARD
        .replace("Needs Grading", "20")
        .replace("\"s_2\"\t\"\"", "\"s_2\"\t\"\"\t0");
    assert!(std::fs::read(workspace.path("out/gradebook.csv")).unwrap() == utf_16(&filled));
    assert!(!workspace.path("out/feedback.zip").exists());
}

#[test]
fn a_sheet_that_a_spreadsheet_saved_keeps_every_other_byte() {
    let sheet = b"My class;;;\r\nStudent;ID;SIS Login ID;Pipes (77)\r\nPoints Possible;;;7,5\r\nM\xfcller;1042;ann;\r\n;;;\r\n";
    let workspace = hand_in(&["ann.sh"]);
    fill(&workspace, sheet, "").exits(0);
    let filled = [&sheet[..sheet.len() - 7], b"7,5\r\n;;;\r\n"].concat();
    assert!(std::fs::read(workspace.path("out/gradebook.csv")).unwrap() == filled);
}

#[test]
fn a_sheet_whose_columns_were_moved_is_read_by_its_headers() {
    let sheet = "Pipes [Total Pts: 20 Score] |2,Username,First Name,Last Name\n,s_1,Ann,Lee\n7,s_3,Cy,Park\n";
    let workspace = hand_in(&["Pipes_s_1_attempt_2026-03-02-14-05-11_a.sh"]);
    fill(&workspace, sheet, "")
        .exits(0)
        .says("handed in nothing: Cy Park (s_3).");
    assert_eq!(
        workspace.read("out/gradebook.csv"),
        sheet.replace(",s_1", "20,s_1")
    );
}

#[test]
fn a_sheet_that_does_not_fit_is_refused_before_any_program_runs() {
    let workspace = hand_in(&["leeann_7_88340_a.sh"]);
    for (sheet, flags, words) in [
        ("Name,Mark\nAnn,3\n", "", "Its columns are:\n  Name\n  Mark"),
        ("", "", "it is empty"),
        ("PK\x03\x04", "", "save it as CSV"),
        (CANVAS, "--column essay", "no assignment has `essay`"),
        (
            &CANVAS.replace("12.50", "0"),
            "--column 77",
            "how many points Pipes has",
        ),
        (
            &CANVAS.replace("12.50", "#REF!"),
            "--column 77",
            "Pipes has: `#REF!`",
        ),
        (CANVAS, "--column 77", "none of those who handed in"),
        (MOODLE, "", "the submissions are from Canvas"),
    ] {
        fill(&workspace, sheet, flags)
            .exits(2)
            .says("sheet.csv")
            .says(words);
        assert!(!workspace.path("out").exists());
    }
}
