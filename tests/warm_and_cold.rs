//! Runs mutants of right programs both warm and in new processes, and fails if a host passes what a new process fails.
//!
//! `cargo test --test warm_and_cold -- PROGRAM...` takes other programs than our examples. `SEED`, `MUTANTS` (for each
//! program) and `PUZZLES` change the draw. It needs gcc, g++, python3 and a JDK.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use pipefuzz::{Generator, MutantSet, Options, Profile, Puzzle, Verdict};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

const EXAMPLES: [&str; 4] = ["trace.cpp", "neighbors.c", "neighbors.py", "Right.java"];
/// A failure is no chance if this many more new processes repeat it.
const REPEATS: usize = 20;
/// A mutant that hangs is given up after this many time limits.
const TIME_LIMITS: usize = 2;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Comparison {
    Alike,
    /// The host failed a puzzle that a new process passes. No verdict rests on that.
    FailsOnlyWarm,
    DependsOnChance,
    PassesOnlyWarm,
}

fn setting(name: &str, usual: u64) -> u64 {
    std::env::var(name).map_or(usual, |value| value.parse().unwrap())
}

fn compare(
    mutants: &MutantSet,
    number: usize,
    puzzles: &[Puzzle],
    description: &str,
) -> Result<Comparison> {
    let mut comparison = Comparison::Alike;
    let mut time_limits = 0;
    for puzzle in puzzles {
        let warm = mutants.run_warm(number, puzzle)?;
        let cold = mutants.spawn(number, puzzle)?;
        if warm == Verdict::Ok && cold != Verdict::Ok {
            for _ in 0..REPEATS {
                if mutants.spawn(number, puzzle)? == Verdict::Ok {
                    return Ok(Comparison::DependsOnChance);
                }
            }
            println!(
                "{description} is ok warm and {cold} in a new process, on\n{}",
                puzzle.grid()
            );
            return Ok(Comparison::PassesOnlyWarm);
        }
        if warm != Verdict::Ok && cold == Verdict::Ok {
            comparison = Comparison::FailsOnlyWarm;
        }
        time_limits += usize::from(matches!(
            cold,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
        ));
        if time_limits == TIME_LIMITS {
            break;
        }
    }
    Ok(comparison)
}

fn main() -> Result<ExitCode> {
    if let Some(served) = pipefuzz_runner::exec::serve_if_helper() {
        return served.map(|()| ExitCode::SUCCESS);
    }
    let mut programs: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    if programs.is_empty() {
        programs.extend(EXAMPLES.map(|name| PathBuf::from("examples/programs/right").join(name)));
    }
    let seed = setting("SEED", 1);
    let mut random = StdRng::seed_from_u64(seed);
    let mut small = Generator::new(Options::new(seed).rows(1..=6).cols(1..=6))?;
    let mut any = Generator::new(Options::new(seed))?;
    let mut puzzles = Vec::new();
    for case in 0..setting("PUZZLES", 12) {
        puzzles.push(if case % 2 == 0 {
            small.case(case).clone()
        } else {
            any.case(case).clone()
        });
    }
    let mut false_passes = 0;
    for program in programs {
        let mutants = MutantSet::of(&program, Profile::Statement)?;
        let mut drawn: Vec<(usize, String)> =
            mutants.descriptions().into_iter().enumerate().collect();
        drawn.shuffle(&mut random);
        drawn.truncate(setting("MUTANTS", 20) as usize);
        let compare_one = |(number, description): &(usize, String)| {
            let comparison = compare(&mutants, *number, &puzzles, description);
            mutants.stop(*number);
            comparison
        };
        let comparisons: Vec<Comparison> =
            drawn.par_iter().map(compare_one).collect::<Result<_>>()?;
        let count = |kind: Comparison| {
            comparisons
                .iter()
                .filter(|&&comparison| comparison == kind)
                .count()
        };
        assert!(
            count(Comparison::Alike) > 0,
            "no mutant of {} ran alike",
            program.display()
        );
        println!(
            "{}: {} mutants, {} fail only warm, {} depend on chance, {} pass only warm",
            program.display(),
            comparisons.len(),
            count(Comparison::FailsOnlyWarm),
            count(Comparison::DependsOnChance),
            count(Comparison::PassesOnlyWarm)
        );
        false_passes += count(Comparison::PassesOnlyWarm);
    }
    Ok(if false_passes == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}
