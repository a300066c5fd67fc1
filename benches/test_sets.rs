//! How many wrong mutants of other programs pass the exported tests: `cargo bench --bench test_sets`.
//!
//! The programs in `benches/blind` have no part in choosing tests. Arguments narrow the table to some
//! profiles or sizes, such as `-- statement 50`. `PROGRAMS` names another folder of programs. It needs g++ and python3.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Result, ensure};
use pipefuzz::{Generator, Grid, MutantSet, Options, Profile, Puzzle, validate};
use pipefuzz_generator::Enumerator;
use rayon::prelude::*;

const PIPEFUZZ: &str = env!("CARGO_BIN_EXE_pipefuzz");
const SEEDS: u32 = 5;
const SIZES: [u32; 4] = [10, 20, 50, 100];
/// To save time, a mutant that fails this many random puzzles in a row counts as failed by every set.
const FAILURES_IN_A_ROW: usize = 6;

type Fails<'a> = &'a dyn Fn(&Puzzle) -> Result<bool>;
/// A profile and a size.
type Cell = (Profile, u32);

fn main() -> Result<ExitCode> {
    // Programs run under a second copy of the running binary.
    if env::args()
        .nth(1)
        .is_some_and(|first| first.starts_with("--internal"))
    {
        return Ok(pipefuzz::run_command_line());
    }
    let profiles = chosen(Profile::ALL);
    let sizes = chosen(&SIZES);
    let mut sets: Vec<(Cell, Vec<Puzzle>)> = Vec::new();
    for &profile in &profiles {
        for cell in sizes.iter().map(|&size| (profile, size)) {
            for seed in 1..=SEEDS {
                sets.push((cell, exported(cell, seed)?));
            }
        }
    }
    let reference = reference_puzzles()?;
    let mut wrong = BTreeMap::<Profile, u32>::new();
    let mut passed = BTreeMap::<Cell, u32>::new();
    let folder = env::var("PROGRAMS")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/blind").into());
    for path in fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<Result<Vec<PathBuf>>>()?
    {
        let widest = if fs::read_to_string(&path)?.contains("Right on `loose`") {
            Profile::Loose
        } else {
            Profile::Statement
        };
        let mutants = MutantSet::of(&path, widest)?;
        let descriptions = mutants.descriptions();
        let measure = |number: usize| {
            let fails =
                |puzzle: &Puzzle| Ok(mutants.run_warm(number, puzzle)? != pipefuzz::Verdict::Ok);
            let measured = measure(&fails, widest, &reference, &sets);
            mutants.stop(number);
            measured
        };
        let measured = (0..descriptions.len())
            .into_par_iter()
            .map(measure)
            .collect::<Result<Vec<_>>>()?;
        for ((wrong_from, passes), description) in measured.into_iter().zip(descriptions) {
            for &profile in profiles.iter().filter(|&&profile| {
                wrong_from.is_some_and(|from| from <= profile) && profile <= widest
            }) {
                *wrong.entry(profile).or_default() += SEEDS;
                for &cell in passes.iter().filter(|cell| cell.0 == profile) {
                    *passed.entry(cell).or_default() += 1;
                }
            }
            let times = passes
                .iter()
                .filter(|&&cell| cell == (Profile::Statement, 50))
                .count();
            if times > 0 && wrong_from.is_some_and(|from| from <= Profile::Statement) {
                eprintln!("{times} of the sets of 50 statement tests pass {description}");
            }
        }
    }
    println!("| Profile | Wrong mutants | Tests | Pass them |\n| --- | --- | --- | --- |");
    for (&profile, &wrong) in &wrong {
        for &size in &sizes {
            let passed = f64::from(passed.get(&(profile, size)).copied().unwrap_or(0));
            let mean = passed / f64::from(SEEDS);
            let percent = 100.0 * passed / f64::from(wrong);
            println!(
                "| `{profile}` | {} | {size} | {mean:.1} ({percent:.2}%) |",
                wrong / SEEDS
            );
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Those that the arguments name, or else all.
fn chosen<T: Copy + ToString>(all: &[T]) -> Vec<T> {
    let named: Vec<T> = all
        .iter()
        .copied()
        .filter(|each| env::args().any(|word| word == each.to_string()))
        .collect();
    if named.is_empty() {
        all.to_vec()
    } else {
        named
    }
}

fn exported((profile, size): Cell, seed: u32) -> Result<Vec<Puzzle>> {
    let folder = tempfile::tempdir()?;
    let flags =
        format!("export --format plain --profile {profile} --cases {size} --seed {seed} --out");
    ensure!(
        Command::new(PIPEFUZZ)
            .args(flags.split(' '))
            .arg(folder.path())
            .output()?
            .status
            .success(),
        "{flags} failed"
    );
    let read = |path: &Path| Ok(validate(Grid::read(&fs::read(path)?)?)?);
    let width = size.to_string().len().max(2);
    (1..=size)
        .map(|number| read(&folder.path().join(format!("{number:0width$}.in"))))
        .collect()
}

/// What decides whether a mutant is wrong: puzzles that `export` did not choose, the narrowest profile first.
fn reference_puzzles() -> Result<Vec<Puzzle>> {
    let mut puzzles = Vec::new();
    for &profile in Profile::ALL {
        let options = Options::new(0).profile(profile);
        let random = |options: Options, count: u64| {
            Generator::new(options)
                .map(|mut cases| (0..count).map(move |case| cases.case(case).clone()))
        };
        let mut small = Enumerator::new(options.clone())?;
        let all = random(options.clone(), 300)?
            .chain(random(options.clone().rows(2..=7).cols(2..=7), 900)?)
            .chain(random(options.rows(25..=25).cols(25..=25), 100)?)
            .chain((0..1200).map_while(|case| small.case(case).cloned()));
        puzzles.extend(all.filter(|puzzle| {
            puzzle.profile() == profile && (puzzle.cells() <= 9 || puzzle.cells() > 10)
        }));
    }
    Ok(puzzles)
}

fn first_failed<'a>(
    fails: Fails,
    puzzles: impl IntoIterator<Item = &'a Puzzle>,
) -> Result<Option<&'a Puzzle>> {
    for puzzle in puzzles {
        if fails(puzzle)? {
            return Ok(Some(puzzle));
        }
    }
    Ok(None)
}

/// The narrowest profile on which a mutant is wrong, and the cell of each set that it passes.
fn measure(
    fails: Fails,
    widest: Profile,
    reference: &[Puzzle],
    sets: &[(Cell, Vec<Puzzle>)],
) -> Result<(Option<Profile>, Vec<Cell>)> {
    if first_failed(
        &|puzzle| Ok(!fails(puzzle)?),
        &reference[..FAILURES_IN_A_ROW],
    )?
    .is_none()
    {
        return Ok((Some(Profile::Strict), Vec::new()));
    }
    let wrong_from = first_failed(
        fails,
        reference.iter().filter(|puzzle| puzzle.profile() <= widest),
    )?
    .map(Puzzle::profile);
    let mut passes = Vec::new();
    for (cell, set) in sets
        .iter()
        .filter(|(cell, _)| wrong_from.is_some_and(|from| (from..=widest).contains(&cell.0)))
    {
        if first_failed(fails, set)?.is_none() {
            passes.push(*cell);
        }
    }
    Ok((wrong_from, passes))
}
