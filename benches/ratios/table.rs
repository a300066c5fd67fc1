//! Timing two ways of doing some work. They run in turns, so that both meet the same noise.

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};

const ROUNDS: usize = 5;
pub(crate) const FULL_BOARDS: [&str; 4] = ["--rows", "25", "--cols", "25"];

/// Something that can be timed, giving cases a second.
type Work<'a> = &'a dyn Fn() -> Result<f64>;

pub(crate) fn head() {
    println!("| Work | Cases a second | Baseline | Cases a second | Ratio | Goal |");
    println!("| --- | --- | --- | --- | --- | --- |");
}

pub(crate) fn row(
    name: &str,
    work: Work,
    baseline_name: &str,
    baseline: Work,
    goal: Option<f64>,
) -> Result<()> {
    let wanted: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    if !wanted.is_empty()
        && !wanted
            .iter()
            .any(|word| name.contains(word) || baseline_name.contains(word))
    {
        return Ok(());
    }
    // The first turn fills the caches of compiled programs, and does not count.
    work().and_then(|_| baseline())?;
    let rounds = (0..ROUNDS)
        .map(|_| Ok((work()?, baseline()?)))
        .collect::<Result<Vec<(f64, f64)>>>()?;
    let median = |figure: fn(&(f64, f64)) -> f64| {
        let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
        *figures.select_nth_unstable_by(ROUNDS / 2, f64::total_cmp).1
    };
    let ours = median(|round| round.0);
    let theirs = median(|round| round.1);
    let ratio = median(|round| round.0 / round.1);
    let digits = if ratio < 10.0 { 2 } else { 0 };
    let goal = goal.map_or(String::new(), |goal| {
        format!("{goal}×{}", if ratio < goal { ", missed" } else { "" })
    });
    println!("| {name} | {ours:.0} | {baseline_name} | {theirs:.0} | {ratio:.digits$}× | {goal} |");
    Ok(())
}

pub(crate) fn run(command: &mut Command) -> Result<()> {
    let output = command.output()?;
    ensure!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

pub(crate) fn rate(cases: u32, work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let began = Instant::now();
    work().map(|()| f64::from(cases) / began.elapsed().as_secs_f64())
}

pub(crate) fn fuzz(cases: u32, flags: &[&str]) -> Result<f64> {
    let mut command = Command::new(crate::PIPEFUZZ);
    rate(cases, || {
        run(command
            .args(["fuzz", "--seed", "1", "--cases", &cases.to_string()])
            .args(flags))
    })
}
