//! Pipefuzz beside other ways of doing the same work: `cargo bench --bench ratios`.
//!
//! Each pair is measured in turns, so that both meet the same noise. It needs bash, g++, python3 and a JDK, and
//! compares with `oj` too if that is installed.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

const PIPEFUZZ: &str = env!("CARGO_BIN_EXE_pipefuzz");
const PROGRAMS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/programs/right");
const ROUNDS: usize = 5;
const FULL: [&str; 4] = ["--rows", "25", "--cols", "25"];
const BASH_LOOP: &str = r#"for ((i = 0; i < $1; i++)); do
    "$0" generate --seed 1 --start $i --cases 1 --rows 25 --cols 25 > case.in
    "$0" solve --solver trace-simulate case.in > one.out
    "$0" solve --solver neighbor-inference case.in > other.out
    diff one.out other.out || exit 1
done"#;
const INPUTS: u32 = 100;

/// Something that can be timed, giving cases a second.
type Work<'a> = &'a dyn Fn() -> Result<f64>;

fn main() -> Result<()> {
    // In memory where possible, so that no baseline is slowed by a disk.
    let folder = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir())?;
    std::env::set_current_dir(&folder)?;
    run(Command::new(PIPEFUZZ).args(["generate", "--seed", "1", "--cases", &INPUTS.to_string(), "--out", "inputs"]))?;
    println!(
        "| Work | Cases a second | Baseline | Cases a second | Ratio | Goal |\n| --- | --- | --- | --- | --- | --- |"
    );

    let full = |jobs: &str| fuzz(1_000_000, &[&FULL[..], &["--jobs", jobs]].concat());
    let bash = || rate(200, Command::new("bash").args(["-c", BASH_LOOP, PIPEFUZZ, "200"]));
    row("`fuzz` at 25×25", &|| full("2"), "a bash loop", &bash, "2000")?;
    row("`fuzz --jobs 2`", &|| full("2"), "`--jobs 1`", &|| full("1"), "1.8")?;
    row("`generate` to a file", &generate, "`fuzz`", &|| full("2"), "0.5")?;

    let source = |name: &str| Path::new(PROGRAMS).join(name).display().to_string();
    run(Command::new("g++").args(["-O2", "-o", "trace", &source("trace.cpp")]))?;
    run(Command::new("javac").args(["-d", ".", &source("Right.java")]))?;
    let python = Command::new(std::env::var("PYTHON").unwrap_or("python3".into()))
        .args(["-c", "import sys; print(sys.executable, end='')"])
        .output()?
        .stdout;
    let programs = [
        ("trace.cpp", 15_000, vec!["./trace".into()], 1000, "5"),
        ("neighbors.py", 4000, vec![String::from_utf8(python)?, source("neighbors.py")], 100, "15"),
        ("Right.java", 6000, ["java", "-cp", ".", "Right"].map(String::from).to_vec(), 30, "20"),
    ];
    for (name, cases, command, spawns, goal) in programs {
        let (label, warm) = (format!("`fuzz {name}`"), || fuzz(cases, &[&source(name), "--jobs", "2"]));
        // Compiles it, which the baselines do not pay for either.
        fuzz(1, &[&source(name)])?;
        row(&label, &warm, "spawning it", &|| spawn_each(&command, spawns), goal)?;
        if which::which("oj").is_ok() {
            row(&label, &warm, "`oj generate-input --hack`", &|| oj_hack(&command), "")?;
        }
    }
    Ok(())
}

fn row(name: &str, work: Work, baseline_name: &str, baseline: Work, goal: &str) -> Result<()> {
    let rounds = (0..ROUNDS).map(|_| Ok((work()?, baseline()?))).collect::<Result<Vec<(f64, f64)>>>()?;
    let median = |figure: fn(&(f64, f64)) -> f64| {
        let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
        *figures.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1
    };
    let (ours, theirs, ratio) = (median(|round| round.0), median(|round| round.1), median(|round| round.0 / round.1));
    let digits = if ratio < 10.0 { 2 } else { 0 };
    let goal = goal
        .parse()
        .map_or(String::new(), |goal: f64| format!("{goal}×{}", if ratio < goal { ", missed" } else { "" }));
    println!("| {name} | {ours:.0} | {baseline_name} | {theirs:.0} | {ratio:.digits$}× | {goal} |");
    Ok(())
}

fn run(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

fn rate(cases: u32, command: &mut Command) -> Result<f64> {
    let began = Instant::now();
    run(command).map(|()| f64::from(cases) / began.elapsed().as_secs_f64())
}

fn fuzz(cases: u32, flags: &[&str]) -> Result<f64> {
    rate(cases, Command::new(PIPEFUZZ).args(["fuzz", "--seed", "1", "--cases", &cases.to_string()]).args(flags))
}

fn generate() -> Result<f64> {
    let file = tempfile::tempfile()?;
    let flags = ["generate", "--seed", "1", "--cases", "1000000", "--jobs", "2"];
    rate(1_000_000, Command::new(PIPEFUZZ).args(flags).args(FULL).stdout(file))
}

fn spawn_each(command: &[String], spawns: u32) -> Result<f64> {
    let began = Instant::now();
    for case in 0..spawns {
        let input = PathBuf::from(format!("inputs/{:03}.in", case % INPUTS + 1));
        let output = Command::new(&command[0]).args(&command[1..]).stdin(File::open(&input)?).output()?;
        ensure!(output.stdout == fs::read(input.with_extension("out"))?, "{command:?} failed {}", input.display());
    }
    Ok(f64::from(spawns) / began.elapsed().as_secs_f64())
}

/// It goes on until it finds a failure, so it is stopped after a while and its attempts are counted.
fn oj_hack(command: &[String]) -> Result<f64> {
    let tool = shell_words::quote(PIPEFUZZ);
    let mut oj = Command::new("oj");
    oj.args(["generate-input", &format!("{tool} generate"), "--hack-expected", &format!("{tool} solve")]);
    oj.args(["--hack", &shell_words::join(command), "--jobs", "2"]);
    let mut oj = oj.stdout(File::create("oj.log")?).stderr(Stdio::null()).spawn()?;
    let attempts_after = |time: Duration| -> Result<usize> {
        std::thread::sleep(time);
        Ok(fs::read_to_string("oj.log")?.matches("-th attempt").count())
    };
    let (before, after) = (attempts_after(Duration::from_secs(2))?, attempts_after(Duration::from_secs(3))?);
    ensure!(oj.try_wait()?.is_none() && after > before, "oj stopped early");
    oj.kill().and_then(|()| oj.wait())?;
    Ok((after - before) as f64 / 3.0)
}
