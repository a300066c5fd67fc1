//! Looking for one solver's smallest counterexample within a time budget.

mod search;
mod shrink;

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_generator::{Profile, Puzzle};
pub(crate) use search::Covered;
use search::{Deadlines, Search};
use shrink::shrink;
pub(crate) use shrink::shrink_each_kind;

use crate::campaign::{Cases, Contestant, Failure};
use crate::outcome::Verdict;
use crate::selection::{self, Test};

/// The share of the budget for finding a failure. The rest is kept for shrinking one that is found late.
const SEARCH_SHARE: f64 = 0.9;
/// The most of the budget that goes to asking whether it also fails on a strict puzzle.
const STRICT_SHARE: f64 = 0.2;
/// How many more times a counterexample is run, to see whether the result changes.
const RERUNS: usize = 5;

#[derive(Clone)]
pub(crate) struct Checker {
    seed: u64,
    profile: Profile,
    budget: Duration,
    /// The hard cases of the profile and of `strict`, built when first needed.
    hard_cases: Arc<[OnceLock<Cases>; 2]>,
}

/// All that was learned about one solver.
pub(crate) struct CheckResult {
    pub(crate) name: String,
    pub(crate) profile: Profile,
    pub(crate) compile_error: Option<String>,
    pub(crate) finding: Option<Finding>,
    pub(crate) covered: Covered,
    pub(crate) notes: Vec<String>,
}

pub(crate) struct Finding {
    pub(crate) failure: Failure,
    /// It passed every puzzle of the profile with fewer cells.
    pub(crate) is_proved: bool,
    /// What else it did on the same input.
    pub(crate) other_results: Vec<String>,
    pub(crate) on_strict: OnStrict,
}

pub(crate) enum OnStrict {
    /// The counterexample is strict itself.
    Same,
    Fails(Box<Failure>),
    Passes(Covered),
}

impl CheckResult {
    pub(crate) fn verdict(&self) -> Verdict {
        let found = self.finding.as_ref().map_or(Verdict::Ok, |finding| finding.failure.verdict);
        if self.compile_error.is_some() { Verdict::CompileError } else { found }
    }

    /// The cases that it passed, and the one that it failed.
    pub(crate) fn cases(&self) -> u64 {
        self.covered.cases() + u64::from(self.finding.is_some())
    }
}

impl Finding {
    pub(crate) fn fails_strict(&self) -> bool {
        !matches!(self.on_strict, OnStrict::Passes(_))
    }
}

impl Checker {
    pub(crate) fn new(seed: u64, profile: Profile, budget: Duration) -> Checker {
        Checker { seed, profile, budget, hard_cases: Default::default() }
    }

    pub(crate) fn check(&self, contestant: &Contestant) -> Result<CheckResult> {
        let compile_error = contestant.compile_error().map(str::to_owned);
        let (mut finding, mut covered) = (None, Covered::default());
        if compile_error.is_none() {
            let mut search = self.search(contestant, self.profile)?;
            let end = Instant::now() + self.budget;
            let deadlines = Deadlines { search: Instant::now() + self.budget.mul_f64(SEARCH_SHARE), end };
            if let Some((failure, is_proved)) = search.smallest_failure(deadlines)? {
                let other_results = other_results(contestant, &failure, end)?;
                let on_strict = self.on_strict(contestant, &failure, search.strict_failure.take(), end)?;
                finding = Some(Finding { failure, is_proved, other_results, on_strict });
            }
            covered = search.covered();
        }
        contestant.stop_processes();
        let notes = contestant.program().map(|program| program.notes(finding.is_some())).unwrap_or_default();
        Ok(CheckResult {
            name: contestant.name().into(),
            profile: self.profile,
            compile_error,
            finding,
            covered,
            notes,
        })
    }

    /// The same checker with a share of the budget.
    pub(crate) fn with_share(&self, share: f64) -> Checker {
        Checker { budget: self.budget.mul_f64(share), ..self.clone() }
    }

    /// Some puzzles that take a program longest.
    pub(crate) fn hardest(&self, count: usize) -> Result<Vec<Puzzle>> {
        let mut puzzles = selection::hard_cases(self.seed, self.profile)?;
        puzzles.sort_by_key(|puzzle| std::cmp::Reverse(puzzle.cells() + puzzle.steps()));
        Ok(puzzles.into_iter().take(count).collect())
    }

    /// A small failure that shows each time that it is run, with no explanation.
    pub(crate) fn steady_failure(&self, contestant: &Contestant) -> Result<Option<Failure>> {
        let (mut search, end) = (self.search(contestant, self.profile)?, Instant::now() + self.budget);
        let found = search.smallest_failure(Deadlines { search: end, end })?.map(|(failure, _)| failure);
        let passes = found.as_ref().map_or(Ok(Vec::new()), |failure| other_results(contestant, failure, end))?;
        contestant.stop_processes();
        Ok(found.filter(|_| passes.iter().all(|result| result != "the right answer")))
    }

    fn search<'a>(&self, contestant: &'a Contestant, profile: Profile) -> Result<Search<'a>> {
        let slot = &self.hard_cases[usize::from(profile != self.profile)];
        let hard = match slot.get() {
            Some(hard) => hard,
            None => selection::hard_cases(self.seed, profile)
                .map(|puzzles| slot.get_or_init(|| Cases::Listed(puzzles.into())))?,
        };
        Search::new(contestant, self.seed, profile, hard.clone())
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
        // The question deserves an answer even when the budget is spent.
        let most = self.budget.mul_f64(STRICT_SHARE);
        let time = end.saturating_duration_since(Instant::now()).clamp(most / 4, most);
        let mut search = self.search(contestant, Profile::Strict)?;
        let end = Instant::now() + time;
        let found = match known {
            Some(known) => Some(known),
            None => search.first_failure(end)?,
        };
        Ok(match found {
            Some(found) => {
                OnStrict::Fails(shrink(&found, contestant, |puzzle| puzzle.profile() == Profile::Strict, end)?.into())
            }
            None => OnStrict::Passes(search.covered()),
        })
    }
}

fn other_results(contestant: &Contestant, failure: &Failure, end: Instant) -> Result<Vec<String>> {
    let mut results = Vec::new();
    // A time limit has been met twice already, and what a stopped program had printed is a matter of chance.
    let reruns = if failure.verdict == Verdict::TimeLimit { 0 } else { RERUNS };
    for _ in (0..reruns).take_while(|&rerun| rerun == 0 || Instant::now() < end) {
        let outcome = contestant.run(&failure.puzzle)?;
        let result = match outcome.verdict {
            Verdict::WrongAnswer if outcome.got() != failure.evidence.got => format!("`{}`", outcome.got()),
            same if same == failure.verdict => continue,
            Verdict::Ok => "the right answer".into(),
            other => other.to_string(),
        };
        if !results.contains(&result) {
            results.push(result);
        }
    }
    Ok(results)
}

/// A test for each distinct counterexample.
pub(crate) fn counterexamples(results: &[CheckResult], profile: Profile) -> Vec<Test> {
    let mut tests = Vec::new();
    for result in results {
        if let Some(finding) = &result.finding {
            Test::add_new(&mut tests, &finding.failure.puzzle, &format!("fails {}", result.name), profile);
        }
    }
    tests
}

#[cfg(test)]
mod tests;
