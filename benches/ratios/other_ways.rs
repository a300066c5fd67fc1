//! Beside a shell loop, spawning a program for each case, and `oj` if that is installed.
//!
//! It needs bash, g++, python3 and a JDK.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::process_group::ProcessGroup;
use crate::table::{FULL_BOARDS, fuzz, rate, row, run};
use crate::{PIPEFUZZ, example};

const BASH_LOOP: &str = r#"for ((i = 0; i < $1; i++)); do
    "$0" generate --seed 1 --start $i --cases 1 --rows 25 --cols 25 > case.in
    "$0" solve --solver trace-simulate case.in > one.out
    "$0" solve --solver neighbor-inference case.in > other.out
    diff one.out other.out || exit 1
done"#;
const INPUTS: u32 = 100;

pub(crate) fn rows() -> Result<()> {
    run(Command::new(PIPEFUZZ).args([
        "generate",
        "--seed",
        "1",
        "--cases",
        &INPUTS.to_string(),
        "--out",
        "inputs",
    ]))?;

    let full = |jobs: &str| fuzz(1_000_000, &[&FULL_BOARDS[..], &["--jobs", jobs]].concat());
    let bash = || {
        rate(200, || {
            run(Command::new("bash").args(["-c", BASH_LOOP, PIPEFUZZ, "200"]))
        })
    };
    row(
        "`fuzz` at 25×25",
        &|| full("2"),
        "a bash loop",
        &bash,
        Some(5000.0),
    )?;
    row(
        "`fuzz --jobs 2`",
        &|| full("2"),
        "`--jobs 1`",
        &|| full("1"),
        Some(1.8),
    )?;
    row(
        "`generate` to a file",
        &generate,
        "`fuzz`",
        &|| full("2"),
        Some(0.5),
    )?;

    run(Command::new("g++").args(["-O2", "-o", "trace", &example("trace.cpp")]))?;
    run(Command::new("javac").args(["-d", ".", &example("Right.java")]))?;
    let python = Command::new(std::env::var("PYTHON").unwrap_or("python3".into()))
        .args(["-c", "import sys; print(sys.executable, end='')"])
        .output()?
        .stdout;
    let programs = [
        ("trace.cpp", 100_000, vec!["./trace".into()], 1000, 5.0),
        (
            "neighbors.py",
            20_000,
            vec![String::from_utf8(python)?, example("neighbors.py")],
            100,
            15.0,
        ),
        (
            "Right.java",
            30_000,
            ["java", "-cp", ".", "Right"].map(String::from).to_vec(),
            30,
            20.0,
        ),
    ];
    for (name, cases, command, spawns, goal) in programs {
        let label = format!("`fuzz {name}`");
        let warm = || fuzz(cases, &[&example(name), "--jobs", "2"]);
        row(
            &label,
            &warm,
            "spawning it",
            &|| spawn_each(&command, spawns),
            Some(goal),
        )?;
        if which::which("oj").is_ok() {
            row(
                &label,
                &warm,
                "`oj generate-input --hack`",
                &|| oj_hack(&command),
                None,
            )?;
        }
    }
    Ok(())
}

fn generate() -> Result<f64> {
    let file = tempfile::tempfile()?;
    let flags = [
        "generate", "--seed", "1", "--cases", "1000000", "--jobs", "2",
    ];
    rate(1_000_000, || {
        run(Command::new(PIPEFUZZ)
            .args(flags)
            .args(FULL_BOARDS)
            .stdout(file))
    })
}

fn spawn_each(command: &[String], spawns: u32) -> Result<f64> {
    let began = Instant::now();
    for case in 0..spawns {
        let input = PathBuf::from(format!("inputs/{:03}.in", case % INPUTS + 1));
        let output = Command::new(&command[0])
            .args(&command[1..])
            .stdin(File::open(&input)?)
            .output()?;
        ensure!(
            output.stdout == fs::read(input.with_extension("out"))?,
            "{command:?} failed {}",
            input.display()
        );
    }
    Ok(f64::from(spawns) / began.elapsed().as_secs_f64())
}

/// It goes on until it finds a failure, so it is stopped after a while and its attempts are counted.
fn oj_hack(command: &[String]) -> Result<f64> {
    let tool = shell_words::quote(PIPEFUZZ);
    let mut oj = Command::new("oj");
    oj.args([
        "generate-input",
        &format!("{tool} generate"),
        "--hack-expected",
        &format!("{tool} solve"),
    ]);
    oj.args(["--hack", &shell_words::join(command), "--jobs", "2"]);
    let mut oj = ProcessGroup::start(oj.stdout(File::create("oj.log")?).stderr(Stdio::null()))?;
    let attempts_after = |time: Duration| -> Result<usize> {
        std::thread::sleep(time);
        Ok(fs::read_to_string("oj.log")?.matches("-th attempt").count())
    };
    let before = attempts_after(Duration::from_secs(2))?;
    let after = attempts_after(Duration::from_secs(3))?;
    ensure!(oj.is_running()? && after > before, "oj stopped early");
    Ok((after - before) as f64 / 3.0)
}
