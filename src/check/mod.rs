//! Finding one solver's smallest counterexample, and saying why it fails.

mod cause;
mod floor;
mod groups;
mod hurry;
mod investigation;
mod loops;
mod rerun;
mod result;
mod sanitize;
mod search;
mod strict;

use std::time::{Duration, Instant};

use anyhow::Result;
pub(crate) use cause::{Cause, FailedPuzzles, Mistake, PlacedAnswer, Symptom, at_line};
pub(crate) use floor::FLOOR_CPU_TIME;
pub(crate) use groups::{Group, form_groups};
use pipefuzz_common::outcome::{SetupFault, Verdict};
use pipefuzz_generator::Puzzle;
pub(crate) use rerun::Reruns;
pub(crate) use result::{CheckResult, Conclusion, Finding, OnStrict};
pub(crate) use search::Covered;
use search::{Deadlines, Search};

use crate::campaign::{Contestant, Failure, shrink};
use crate::puzzles::{Bounds, Effort, required};

/// The share of the budget for finding a failure. The rest is kept for shrinking one that is found late.
const SEARCH_SHARE: f64 = 0.9;
/// A check that takes this much longer than its budget says so.
const OVERRUN_WORTH_SAYING: Duration = Duration::from_millis(250);
/// A mutant's failure counts once it has shown this many more times.
const STEADY_RERUNS: u64 = 4;

#[derive(Clone, Copy)]
pub(crate) struct Checker {
    seed: u64,
    bounds: Bounds,
    budget: Duration,
    effort: Effort,
}

impl Checker {
    pub(crate) fn new(seed: u64, bounds: Bounds, budget: Duration) -> Checker {
        Checker {
            seed,
            bounds,
            budget,
            effort: Effort::FULL,
        }
    }

    pub(crate) fn with_effort(self, effort: Effort) -> Checker {
        Checker { effort, ..self }
    }

    pub(crate) fn effort(&self) -> Effort {
        self.effort
    }

    /// The first of the fixed puzzles within some narrower bounds that it fails. The budget has no part in this.
    pub(crate) fn fixed_failure(
        &self,
        contestant: &Contestant,
        within: Bounds,
    ) -> Result<Option<Failure>> {
        let failure = self
            .thorough_search(contestant)?
            .only_within(within)
            .first_fixed_failure();
        contestant.stop_processes();
        failure
    }

    fn thorough_search<'a>(&self, contestant: &'a Contestant) -> Result<Search<'a>> {
        let search = Search::new(contestant, self.seed, self.bounds)?;
        search
            .spawning_the_required()
            .with_floor(FLOOR_CPU_TIME, self.effort)
    }

    /// The same checker with a share of the budget.
    pub(crate) fn with_share(self, share: f64) -> Checker {
        Checker {
            budget: self.budget.mul_f64(share),
            ..self
        }
    }

    pub(crate) fn within(self, bounds: Bounds) -> Checker {
        Checker { bounds, ..self }
    }

    /// A failure that is fit for a test. One for time is not shrunk, since that would leave it barely too slow.
    pub(crate) fn test_against(&self, contestant: &Contestant) -> Result<Option<Puzzle>> {
        let mut search = Search::new(contestant, self.seed, self.bounds)?;
        let end = Instant::now() + self.budget;
        let found = match search.first_failure(end)? {
            Some(failure) if failure.verdict != Verdict::TimeLimit => Some(shrink(
                &failure,
                contestant,
                |puzzle| self.bounds.admits(puzzle),
                end,
            )?),
            other => other,
        };
        contestant.stop_processes();
        Ok(found.map(|failure| failure.puzzle))
    }

    pub(crate) fn check(&self, contestant: &Contestant) -> Result<CheckResult> {
        self.check_after(&[], contestant)
    }

    /// Runs some named puzzles first, which may lie outside the bounds.
    pub(crate) fn check_after(
        &self,
        corpus: &[(String, Puzzle)],
        contestant: &Contestant,
    ) -> Result<CheckResult> {
        if let Some(program) = contestant.program() {
            program.follow_seed(self.seed);
        }
        let mut result = CheckResult {
            name: contestant.name().into(),
            bounds: self.bounds,
            conclusion: Conclusion::Passes,
            covered: Covered::default(),
            hints: Vec::new(),
            warnings: Vec::new(),
            fallback_note: None,
            build_command: contestant
                .program()
                .and_then(|program| program.build_command()),
            overrun: None,
            corpus: Vec::new(),
        };
        result.conclusion = match (contestant.compile_error(), contestant.why_no_program()) {
            (Some(message), _) => Conclusion::DoesNotCompile(message.into()),
            (_, Some(reason)) => Conclusion::NoProgram(reason.into()),
            _ => self
                .conclude(corpus, contestant, &mut result)
                .or_else(|error| {
                    error
                        .downcast()
                        .map(|SetupFault(reason)| Conclusion::Skipped(reason))
                })?,
        };
        contestant.stop_processes();
        if let Some(program) = contestant.program()
            && result.verdict().is_some()
        {
            if !matches!(result.conclusion, Conclusion::Passes) {
                result.hints.splice(..0, program.hints());
            }
            result.warnings = program.warnings(!result.is_ok());
            result.fallback_note = program.fallback_note();
            if result.verdict() != Some(Verdict::CompileError) {
                let report = sanitize::sanitizer_report(
                    program,
                    required::required_within(self.bounds.small()),
                    !result.is_ok(),
                )?;
                if let Some(mut warning) = report {
                    warning.message += if result.is_ok() {
                        " It did no harm here, and may still fail on a judge."
                    } else {
                        " This may be why it fails."
                    };
                    result.warnings.push(warning);
                }
            }
        }
        Ok(result)
    }

    /// Also notes in `result` how far the search came, and what the failures suggest.
    fn conclude(
        &self,
        corpus: &[(String, Puzzle)],
        contestant: &Contestant,
        result: &mut CheckResult,
    ) -> Result<Conclusion> {
        let mut known: Option<Failure> = None;
        for (name, puzzle) in corpus {
            let outcome = contestant.spawn(puzzle)?;
            result.corpus.push((name.clone(), outcome.verdict));
            known = known
                .into_iter()
                .chain(Failure::new(puzzle, &outcome))
                .min_by_key(Failure::size);
        }
        let mut search = self.thorough_search(contestant)?;
        let began = Instant::now();
        let end = began + self.budget;
        let deadlines = Deadlines {
            search: began + self.budget.mul_f64(SEARCH_SHARE),
            end,
        };
        let mut finding = None;
        if known.is_none()
            && let Some((found, covered)) = self.early_loop(contestant, deadlines)?
        {
            finding = Some(found);
            result.covered = covered;
        } else {
            let first = match known {
                Some(known) if self.bounds.admits(&known.puzzle) => Some(known),
                outside => search.first_failure(deadlines.search)?.or(outside),
            };
            if let Some(first) = first {
                finding = Some(self.investigate(contestant, &mut search, first, deadlines)?);
            }
            result.covered = search.covered();
        }
        result.overrun = Some((self.budget, began.elapsed()))
            .filter(|&(budget, took)| took > budget + OVERRUN_WORTH_SAYING);
        let Some(finding) = finding else {
            return Ok(Conclusion::Passes);
        };
        result
            .hints
            .extend(finding.causes.iter().filter_map(Cause::hint));
        result.hints.dedup();
        result.covered.all_up_to_cells.take_if(|&mut cells| {
            finding.reruns.passes > 0 || cells >= finding.failure.puzzle.cells()
        });
        Ok(Conclusion::Fails(finding.into()))
    }

    /// Some puzzles that take a program longest.
    pub(crate) fn hardest(&self, count: usize) -> Vec<Puzzle> {
        required::required_within(self.bounds)
            .iter()
            .rev()
            .take(count)
            .cloned()
            .collect()
    }

    /// A small failure that shows each time that it is run, with no explanation. It is quick enough for a mutant.
    pub(crate) fn steady_failure(&self, contestant: &Contestant) -> Result<Option<Failure>> {
        let mut search = Search::new(contestant, self.seed, self.bounds)?;
        let end = Instant::now() + self.budget;
        let mut steady = None;
        if let Some(first) = search.first_failure(end)? {
            let (failure, _) = search.smallest_failure(first, Deadlines { search: end, end })?;
            if Reruns::counted(contestant, &failure, STEADY_RERUNS)?.passes == 0 {
                steady = Some(failure);
            }
        }
        contestant.stop_processes();
        Ok(steady)
    }
}

#[cfg(test)]
mod tests;
