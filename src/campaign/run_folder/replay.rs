//! Running a few finished cases again, since a program may depend on files that no digest of ours covers.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use pipefuzz_common::escape::csv_text;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::Puzzle;
use rayon::prelude::*;

use super::RunFolder;
use crate::campaign::{Cases, Contestant, SolverStats};
use crate::puzzles::Filter;

const MOST_CASES: u64 = 100;
const MOST_CELLS: usize = 4_000_000;
/// A slow program gets as many as fit in this time, but no fewer than the next constant.
const TIME: Duration = Duration::from_secs(2);
const FEWEST_CASES: usize = 8;
/// Chance may decide a verdict, so it has changed only if none of this many runs gives the saved one.
const TRIES: usize = 12;

/// A puzzle that the run has counted, what it is called, and the verdict that it got.
struct Finished {
    puzzle: Puzzle,
    name: String,
    verdict: String,
}

pub(crate) fn ensure_same_verdicts(
    run: &RunFolder,
    cases: &Cases,
    filter: &Filter,
    contestants: &[Contestant],
) -> Result<()> {
    run.state.tally.solvers.par_iter().zip(contestants).with_max_len(1).try_for_each(|(stats, contestant)| {
        if contestant.program().is_none() || stats.cases() == 0 {
            return Ok(());
        }
        let began = Instant::now();
        for (done, finished) in finished_cases(run, stats, cases.clone(), filter)?.into_iter().enumerate() {
            if done >= FEWEST_CASES && began.elapsed() > TIME {
                break;
            }
            if let Some(now) = changed_verdict(contestant, &finished)? {
                let Finished { name, verdict, .. } = finished;
                let folder = run.path.display();
                bail!("cannot resume {folder}: {} has changed, as {name} was {verdict} and is now {now}", stats.name);
            }
        }
        contestant.stop_processes();
        Ok(())
    })
}

/// Its smallest failures and its first cases, but for time limits, which cost seconds and depend on the machine.
fn finished_cases(
    run: &RunFolder,
    stats: &SolverStats,
    mut cases: Cases,
    filter: &Filter,
) -> Result<Vec<Finished>> {
    let mut finished = Vec::new();
    for kept in &stats.smallest_failures {
        let name = format!("the failure from case {}", kept.case);
        finished.push(Finished {
            puzzle: kept.failure.puzzle.clone(),
            name,
            verdict: kept.failure.verdict.to_string(),
        });
    }
    let options = &run.state.options;
    let numbering = options.numbering();
    let count = stats.cases().min(MOST_CASES);
    let listed = run.listed_failures(numbering.number(count).unwrap_or(u64::MAX))?;
    let mut failures = 0;
    let mut cells = 0;
    for number in (0..count).filter_map(|slot| numbering.number(slot)) {
        // Once a solver has its most rows, a case with no row may have failed too.
        let is_unknown = failures == options.max_failures && stats.failures() > failures;
        if is_unknown || cells >= MOST_CELLS {
            break;
        }
        let is_lead = cases.is_lead(number);
        let Some(puzzle) = cases.case(number) else {
            break;
        };
        if !is_lead && !filter.admits(puzzle) {
            continue;
        }
        let failure = listed.get(&(csv_text(&stats.name), number));
        failures += u64::from(failure.is_some());
        cells += puzzle.cells();
        let verdict = failure.cloned().unwrap_or(Verdict::Ok.to_string());
        finished.push(Finished {
            puzzle: puzzle.clone(),
            name: format!("case {number}"),
            verdict,
        });
        // One row stands for all the cases of a program that does not compile.
        if stats.count(Verdict::CompileError) > 0 {
            break;
        }
    }
    finished.retain(|case| case.verdict != Verdict::TimeLimit.name());
    Ok(finished)
}

fn changed_verdict(contestant: &Contestant, finished: &Finished) -> Result<Option<Verdict>> {
    let mut verdict = contestant.run(&finished.puzzle)?.verdict;
    for _ in 1..TRIES {
        if verdict.name() == finished.verdict || verdict == Verdict::TimeLimit {
            break;
        }
        verdict = contestant.spawn(&finished.puzzle)?.verdict;
    }
    Ok((verdict.name() != finished.verdict).then_some(verdict))
}
