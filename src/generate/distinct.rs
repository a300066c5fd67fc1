//! Choosing cases so that no puzzle repeats. It is settled before anything is printed, so a refusal leaves no output.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use anyhow::{Result, ensure};
use pipefuzz_generator::internal::Enumerator;
use pipefuzz_generator::{Generator, Options, Puzzle};

use super::{CaseSelection, Numbers};
use crate::campaign::Cases;
use crate::progress::Progress;
use crate::units::count as thousands;

/// Drawing stops when a round of this many draws finds fewer new puzzles than the next constant.
const DRAWS_PER_ROUND: u64 = 200_000;
const FEWEST_NEW_PER_ROUND: usize = 200;

/// The first `count` distinct puzzles from case `start` on. When draws run dry, `may_top_up` takes the rest from the
/// enumeration.
pub(crate) fn distinct(
    options: Options,
    start: u64,
    count: u64,
    may_top_up: bool,
    progress: &dyn Progress,
) -> Result<CaseSelection> {
    let mut all = Enumerator::new(options.clone())?;
    let existing = all.count_up_to(count);
    ensure!(
        existing == count,
        "--unique asks for {} puzzles, and these options admit only {}",
        thousands(count),
        thousands(existing)
    );

    // 128 bits stand for a puzzle, so that memory does not grow with the board and a collision never happens.
    let (hashers, mut seen) = ([RandomState::new(), RandomState::new()], HashSet::new());
    let mut is_new = |puzzle: &Puzzle| seen.insert(hashers.each_ref().map(|hasher| hasher.hash_one(puzzle.grid())));
    let (mut generator, mut picked, mut next) = (Generator::new(options)?, Vec::new(), start);
    loop {
        let (before, end) = (picked.len(), next.saturating_add(DRAWS_PER_ROUND));
        picked.extend((next..end).filter(|&case| is_new(generator.case(case))).take(count as usize - before));
        next = end;
        if picked.len() as u64 == count || picked.len() - before < FEWEST_NEW_PER_ROUND {
            break;
        }
    }
    let (found, missing) = (thousands(picked.len() as u64), count as usize - picked.len());
    ensure!(
        missing == 0 || may_top_up,
        "--unique asks for {} puzzles, and this shape ran dry after {found}",
        thousands(count)
    );
    let unseen = (0..).map_while(|case| all.case(case).cloned()).filter(|puzzle| is_new(puzzle));
    let rest: Vec<(u64, Puzzle)> = (next..=u64::MAX).zip(unseen).take(missing).collect();
    if missing > 0 {
        progress.remark(&format!(
            "Draws ran dry after {found} puzzles. The rest come from the enumeration, and --start cannot give them back."
        ));
    }
    Ok(CaseSelection { cases: Cases::Random(generator), count, numbers: Numbers::Picked(picked, rest) })
}
