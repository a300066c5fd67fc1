//! Finding one solver's smallest counterexample, and saying why it fails.

mod cause;
mod floor;
mod groups;
mod hurry;
mod rerun;
mod result;
mod sanitize;
mod search;

use std::panic::resume_unwind;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use cause::Findings;
pub(crate) use cause::{Cause, FailedPuzzles, Mistake, PlacedAnswer, Symptom, at_line};
pub(crate) use floor::FLOOR_CPU_TIME;
pub(crate) use groups::{Group, form_groups};
use hurry::{SHORT_LIMIT, at_full_limit, hurried};
use pipefuzz_common::outcome::{SetupFault, Verdict};
use pipefuzz_generator::{Generator, Profile, Puzzle};
pub(crate) use rerun::Reruns;
pub(crate) use result::{CheckResult, Conclusion, Finding, OnStrict};
pub(crate) use search::Covered;
use search::{Deadlines, Search};

use crate::campaign::{Contestant, Failure, shrink};
use crate::puzzles::{Bounds, Effort, required};

/// The share of the budget for finding a failure. The rest is kept for shrinking one that is found late.
const SEARCH_SHARE: f64 = 0.9;
/// The most of the budget that goes to asking whether it also fails on a strict puzzle.
const STRICT_SHARE: f64 = 0.2;
/// A program that is known to be wrong gets this much CPU time for the floor of strict puzzles.
const STRICT_FLOOR_TIME: Duration = Duration::from_secs(2);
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
        let first = match known {
            Some(known) if self.bounds.admits(&known.puzzle) => Some(known),
            outside => search.first_failure(deadlines.search)?.or(outside),
        };
        let found = first
            .map(|first| self.shrink_and_explain(contestant, &mut search, first, deadlines))
            .transpose()?;
        result.covered = search.covered();
        let mut conclusion = Conclusion::Passes;
        if let Some((
            mut failure,
            mut is_proved,
            cause::Explanation {
                causes,
                fails_when,
                failed_puzzles,
            },
        )) = found
        {
            // One puzzle then serves as both the counterexample and the picture of a cause.
            let smallest = causes
                .iter()
                .map(|cause| &cause.example)
                .min_by_key(|example| example.size());
            if let Some(example) = smallest.filter(|example| example.size() <= failure.size()) {
                is_proved &= example.puzzle.cells() == failure.puzzle.cells();
                failure = example.clone();
            }
            let reruns = Reruns::of(contestant, &failure)?;
            let strict = causes
                .iter()
                .map(|cause| &cause.example)
                .find(|example| example.puzzle.profile() == Profile::Strict);
            let on_strict = self.on_strict(
                contestant,
                &failure,
                strict.cloned().or(search.strict_failure.take()),
                end,
            )?;
            result.hints.extend(causes.iter().filter_map(Cause::hint));
            result.hints.dedup();
            // A program that passes by chance may have passed the smaller puzzles by chance too.
            let is_proved = is_proved && reruns.passes == 0;
            result
                .covered
                .all_up_to_cells
                .take_if(|&mut cells| reruns.passes > 0 || cells >= failure.puzzle.cells());
            conclusion = Conclusion::Fails(
                Finding {
                    failure,
                    is_proved,
                    reruns,
                    on_strict,
                    causes,
                    fails_when,
                    failed_puzzles,
                }
                .into(),
            );
        }
        result.overrun = Some((self.budget, began.elapsed()))
            .filter(|&(budget, took)| took > budget + OVERRUN_WORTH_SAYING);
        Ok(conclusion)
    }

    /// Also says whether the failure is proved smallest.
    fn shrink_and_explain(
        &self,
        contestant: &Contestant,
        search: &mut Search,
        first: Failure,
        deadlines: Deadlines,
    ) -> Result<(Failure, bool, cause::Explanation)> {
        let (smallest, findings) = if first.verdict == Verdict::TimeLimit {
            // Shrinking a time limit keeps one core waiting for seconds, so the others look for causes meanwhile.
            thread::scope(|scope| {
                let shrinking =
                    scope.spawn(|| self.smallest_time_limit(contestant, search, &first, deadlines));
                let findings = Findings::of(contestant, self.bounds, &first);
                (
                    shrinking
                        .join()
                        .unwrap_or_else(|panic| resume_unwind(panic)),
                    findings,
                )
            })
        } else {
            let smallest = search.smallest_failure(first, deadlines)?;
            let findings = Findings::of(contestant, self.bounds, &smallest.0);
            (Ok(smallest), findings)
        };
        let (failure, is_proved) = smallest?;
        let explanation = findings?.explain(failure.clone())?;
        Ok((failure, is_proved, explanation))
    }

    /// It shrinks under a short limit, unless the program turns out to be slow and not in a loop.
    fn smallest_time_limit(
        &self,
        contestant: &Contestant,
        search: &mut Search,
        first: &Failure,
        deadlines: Deadlines,
    ) -> Result<(Failure, bool)> {
        if let Some(quick) = hurried(contestant, SHORT_LIMIT)? {
            let (small, is_proved) = Search::new(&quick, self.seed, self.bounds)?
                .smallest_failure(first.clone(), deadlines)?;
            if small.puzzle == first.puzzle {
                return Ok((first.clone(), is_proved));
            }
            if let Some(confirmed) = at_full_limit(contestant, &small)? {
                return Ok((confirmed, is_proved));
            }
        }
        search.smallest_failure(first.clone(), deadlines)
    }

    /// A deadline that leaves this share of the budget, or less if the end is near, but always a quarter of that share.
    fn share_from_now(&self, share: f64, end: Instant) -> Instant {
        let now = Instant::now();
        let most = self.budget.mul_f64(share);
        now + end.saturating_duration_since(now).clamp(most / 4, most)
    }

    fn on_strict(
        &self,
        contestant: &Contestant,
        failure: &Failure,
        known: Option<Failure>,
        end: Instant,
    ) -> Result<OnStrict> {
        if failure.puzzle.profile() == Profile::Strict {
            return Ok(OnStrict::Same);
        }
        if failure.verdict == Verdict::TimeLimit
            && let Some(quick) = hurried(contestant, SHORT_LIMIT)?
        {
            let found = match self.search_strict(&quick, known.clone(), end)? {
                OnStrict::Fails(found) => found,
                passes => return Ok(passes),
            };
            if let Some(confirmed) = at_full_limit(contestant, &found)? {
                return Ok(OnStrict::Fails(confirmed.into()));
            }
        }
        self.search_strict(contestant, known, end)
    }

    fn search_strict(
        &self,
        contestant: &Contestant,
        known: Option<Failure>,
        end: Instant,
    ) -> Result<OnStrict> {
        let strict = Bounds {
            profile: Profile::Strict,
            ..self.bounds
        };
        if Generator::new(strict.options(0)).is_err() {
            return Ok(OnStrict::Passes(Covered::default()));
        }
        let mut search = Search::new(contestant, self.seed, strict)?
            .with_floor(STRICT_FLOOR_TIME, self.effort)?;
        let end = self.share_from_now(STRICT_SHARE, end);
        Ok(
            match known.map_or_else(|| search.first_failure(end), |known| Ok(Some(known)))? {
                Some(found) => OnStrict::Fails(
                    shrink(&found, contestant, |puzzle| strict.admits(puzzle), end)?.into(),
                ),
                None => OnStrict::Passes(search.covered()),
            },
        )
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
