//! The puzzles that a test set is chosen from.

use std::collections::HashSet;

use anyhow::Result;
use pipefuzz_generator::internal::{Cases, Enumerator, JUDGE_SIDE};
use pipefuzz_generator::{Generator, Options, Profile, Puzzle, Shape};
use rayon::prelude::*;

use crate::Test;
use crate::solvers::Builtin;

/// About `size` distinct puzzles. The same arguments must give the same pool in every release.
pub(super) fn draw(seed: u64, profile: Profile, size: u64, faulty: &[Builtin]) -> Result<Vec<Test>> {
    const FULL: (usize, usize) = (JUDGE_SIDE, JUDGE_SIDE);
    let options = Options::new(seed).profile(profile);
    let mut sources = vec![(Cases::Exhaustive(Enumerator::new(options.clone())?), "--exhaustive".to_owned(), 4)];
    // Rows, columns, shape, and the share in 32 parts.
    for (rows, cols, shape, share) in [
        ((1, JUDGE_SIDE), (1, JUDGE_SIDE), None, 6),
        ((3, 7), (3, 7), None, 6),
        (FULL, FULL, None, 8),
        (FULL, FULL, Some(Shape::Weave), 6),
        ((1, 1), FULL, None, 1),
        (FULL, (1, 1), None, 1),
    ] {
        let sized = options.clone().rows(rows.0..=rows.1).cols(cols.0..=cols.1);
        let generator = Generator::new(shape.into_iter().fold(sized, Options::shape))?;
        let shape = shape.map(|shape| format!(" --shape {shape}")).unwrap_or_default();
        let flags = format!("--seed {seed} --rows {}..{} --cols {}..{}{shape}", rows.0, rows.1, cols.0, cols.1);
        sources.push((Cases::Random(generator), flags, share));
    }
    let puzzles_of = |(mut cases, flags, share): (Cases, String, u64)| {
        let origin = move |case: u64| format!("generate {flags} --profile {profile} --start {case} --cases 1");
        (0..size * share / 32).map_while(move |case| Some((cases.case(case)?.clone(), origin(case))))
    };
    let drawn: Vec<(Puzzle, String)> = sources.into_par_iter().flat_map_iter(puzzles_of).collect();
    let mut seen = HashSet::new();
    let distinct: Vec<&(Puzzle, String)> = drawn.iter().filter(|(puzzle, _)| seen.insert(puzzle)).collect();
    Ok(distinct.into_par_iter().map(|(puzzle, origin)| Test::new(puzzle.clone(), origin.clone(), faulty)).collect())
}
