//! Everything that a campaign has counted. Its size does not grow with the number of cases.

use std::ops::ControlFlow;
use std::slice;

use anyhow::Result;
use pipefuzz_common::outcome::{Mode, Outcome, Verdict};
use pipefuzz_generator::{Puzzle, Trait};
use pipefuzz_runner::program::RunMode;

use super::{
    Batch, CaseResult, Cases, Contestant, Facts, FailedTogether, Failure, Job, ROUTE_CLASSES,
    SIZE_CLASSES, Timing,
};

pub(super) const CELLS_AT_ONCE: usize = 6_000_000;
/// A judge's set is seldom larger, and each of its tests gets a new process as on the judge.
const MOST_TESTS_SPAWNED: usize = 200;
/// Each costs seconds, so after this many a program gets no more cases.
pub(crate) const TIME_LIMITS_TOLERATED: u64 = 3;

#[derive(Clone, Default)]
pub(crate) struct Tally {
    pub(crate) cases: u64,
    pub(crate) covered: Breakdown,
    pub(crate) sizes: [u64; SIZE_CLASSES.len()],
    pub(crate) routes: [u64; ROUTE_CLASSES.len()],
    pub(crate) gaps: [u64; 3],
    pub(crate) solvers: Vec<SolverStats>,
    /// `None` if some cases were counted without it.
    pub(crate) together: Option<FailedTogether>,
}

/// When to stop, if it is not at the end.
#[derive(Clone, Copy, Default)]
pub(crate) struct Patience {
    /// No number of time limits retires a program.
    pub(crate) keep_going: bool,
    /// The first failure ends the run.
    pub(crate) fail_fast: bool,
}

/// Counts of cases by answer and by trait.
#[derive(Clone, Default)]
pub(crate) struct Breakdown {
    pub(crate) answers: [u64; 7],
    pub(crate) traits: [u64; 4],
    pub(crate) no_trait: u64,
}

/// One solver's record.
#[derive(Clone, Default)]
pub(crate) struct SolverStats {
    pub(crate) name: String,
    /// The slowest way in which it has been run. A run of format 1 does not say.
    pub(crate) mode: Option<Mode>,
    pub(crate) verdicts: [u64; Verdict::ALL.len()],
    pub(crate) tried: Breakdown,
    pub(crate) failed: Breakdown,
    pub(crate) timings: [Timing; SIZE_CLASSES.len()],
    pub(crate) smallest_failures: Vec<SmallestFailure>,
    pub(crate) notes: Vec<String>,
    pub(crate) compile_error: Option<String>,
    /// For each shard in which the machine or the set-up kept it from finishing: the first case that it missed, and why.
    pub(crate) left_out: Vec<(u64, String)>,
    /// It gets no more cases, for its time limits or since it cannot be run. After a merge, that happened in some shard.
    pub(crate) is_retired: bool,
    /// A host misled the run, which then started over with a new process for each of its cases.
    pub(crate) distrusts_hosts: bool,
}

/// The smallest case of one kind of failure: a verdict and a set of traits.
#[derive(Clone)]
pub(crate) struct SmallestFailure {
    pub(crate) case: u64,
    pub(crate) failure: Failure,
}

fn add<const N: usize>(counts: &mut [u64; N], more: &[u64; N]) {
    for (count, more) in counts.iter_mut().zip(more) {
        *count = count.saturating_add(*more);
    }
}

impl Tally {
    pub(crate) fn new(contestants: &[Contestant]) -> Tally {
        let stats = |contestant: &Contestant| SolverStats {
            name: contestant.name().into(),
            ..SolverStats::default()
        };
        Tally {
            solvers: contestants.iter().map(stats).collect(),
            together: Some(FailedTogether::default()),
            ..Tally::default()
        }
    }

    /// Counts the cases, and tells `counted` of each outcome that it counts, with the stats that include it. It breaks
    /// once no solver is left running.
    pub(crate) fn record(
        &mut self,
        batch: &Batch,
        patience: Patience,
        mut counted: impl FnMut(&CaseResult, &SolverStats, &Outcome) -> Result<()>,
    ) -> Result<ControlFlow<()>> {
        for case in batch.cases() {
            self.record_case(&case, patience.keep_going, &mut counted)?;
            let is_enough = patience.fail_fast && case.failed.is_some() && self.failures() > 0;
            if is_enough || !self.solvers.iter().any(SolverStats::is_running) {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn record_case(
        &mut self,
        case: &CaseResult,
        keep_going: bool,
        mut counted: impl FnMut(&CaseResult, &SolverStats, &Outcome) -> Result<()>,
    ) -> Result<()> {
        self.cases += 1;
        self.covered.count(case.facts);
        self.sizes[usize::from(case.facts.size_class)] += 1;
        self.routes[usize::from(case.facts.route_class)] += 1;
        self.gaps[case.facts.gap as usize] += 1;
        if case.failed.is_some() {
            self.record_who_failed(case);
        }
        for (stats, outcome) in self.solvers.iter_mut().zip(case.outcomes) {
            // It was not run, so it has been left out.
            stats.is_retired |= outcome.is_none();
            // Threads that ran ahead may have gone past the case that retired it.
            if let Some(outcome) = outcome.as_ref()
                && !stats.is_retired
            {
                stats.record(case, outcome);
                stats.is_retired =
                    !keep_going && stats.count(Verdict::TimeLimit) >= TIME_LIMITS_TOLERATED;
                counted(case, stats, outcome)?;
            }
        }
        Ok(())
    }

    fn record_who_failed(&mut self, case: &CaseResult) {
        let mut failing = Vec::new();
        for (solver, outcome) in case.outcomes.iter().enumerate() {
            if let Some(outcome) = outcome
                && !matches!(outcome.verdict, Verdict::Ok | Verdict::CompileError)
                && !self.solvers[solver].is_retired
            {
                failing.push(solver);
            }
        }
        if let Some(together) = &mut self.together {
            together.record(&failing);
        }
    }

    pub(crate) fn absorb(&mut self, other: &Tally) {
        match (&mut self.together, &other.together) {
            (Some(own), Some(other)) => own.absorb(other),
            _ => self.together = None,
        }
        self.cases = self.cases.saturating_add(other.cases);
        self.covered.absorb(&other.covered);
        add(&mut self.sizes, &other.sizes);
        add(&mut self.routes, &other.routes);
        add(&mut self.gaps, &other.gaps);
        for (stats, other) in self.solvers.iter_mut().zip(&other.solvers) {
            stats.absorb(other);
        }
    }

    /// Forgets every count. The failures that were kept stay, since a new process has confirmed each.
    pub(crate) fn start_over(&mut self) {
        let mut solvers = Vec::new();
        for stats in self.solvers.drain(..) {
            let SolverStats {
                name,
                smallest_failures,
                notes,
                compile_error,
                distrusts_hosts,
                ..
            } = stats;
            solvers.push(SolverStats {
                name,
                smallest_failures,
                notes,
                compile_error,
                distrusts_hosts,
                ..SolverStats::default()
            });
        }
        *self = Tally {
            solvers,
            together: Some(FailedTogether::default()),
            ..Tally::default()
        };
    }

    pub(crate) fn has_findings(&self) -> bool {
        self.solvers.iter().any(SolverStats::has_failed)
    }

    pub(crate) fn left_out(&self) -> usize {
        self.solvers
            .iter()
            .filter(|stats| stats.is_left_out())
            .count()
    }

    pub(crate) fn failures(&self) -> u64 {
        self.solvers.iter().map(SolverStats::failures).sum()
    }
}

impl Breakdown {
    #[inline]
    fn count(&mut self, facts: Facts) {
        self.answers[facts.block as usize] += 1;
        self.no_trait += u64::from(facts.traits == Default::default());
        for (count, &member) in self.traits.iter_mut().zip(Trait::ALL) {
            *count += u64::from(facts.traits.contains(member));
        }
    }

    fn absorb(&mut self, other: &Breakdown) {
        add(&mut self.answers, &other.answers);
        add(&mut self.traits, &other.traits);
        self.no_trait = self.no_trait.saturating_add(other.no_trait);
    }
}

impl SolverStats {
    pub(crate) fn count(&self, verdict: Verdict) -> u64 {
        self.verdicts[verdict as usize]
    }

    pub(crate) fn cases(&self) -> u64 {
        self.verdicts.iter().sum()
    }

    pub(crate) fn failures(&self) -> u64 {
        self.cases() - self.count(Verdict::Ok)
    }

    /// A program that does not compile has failed, even if there was no case to run.
    pub(crate) fn has_failed(&self) -> bool {
        self.failures() > 0 || !self.smallest_failures.is_empty() || self.compile_error.is_some()
    }

    pub(crate) fn leave_out(&mut self, case: u64, reason: &str) {
        let fault = (case, reason.to_owned());
        if !self.left_out.contains(&fault) {
            self.left_out.push(fault);
        }
    }

    /// Whether the machine or the set-up kept it from finishing.
    pub(crate) fn is_left_out(&self) -> bool {
        !self.left_out.is_empty()
    }

    /// Its compiler's message, its notes, and why it was left out.
    pub(crate) fn all_notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(message) = &self.compile_error {
            notes.push(format!("compile-error\n{message}"));
        }
        notes.extend(self.notes.iter().cloned());
        for (case, reason) in &self.left_out {
            notes.push(format!(
                "It was left out from case {case} on, as it could not be run: {reason}"
            ));
        }
        notes
    }

    /// Whether more cases could tell anything new about it.
    pub(crate) fn is_running(&self) -> bool {
        !self.is_retired && self.count(Verdict::CompileError) == 0
    }

    pub(crate) fn overall_timing(&self) -> Timing {
        let mut overall = Timing::default();
        for timing in &self.timings {
            overall.absorb(timing);
        }
        overall
    }

    pub(crate) fn smallest(&self) -> Option<&SmallestFailure> {
        self.smallest_failures.iter().min_by_key(|kept| kept.rank())
    }

    /// The smallest of those in the narrowest profile, which is the hardest to argue with.
    pub(crate) fn narrowest(&self) -> Option<&SmallestFailure> {
        self.smallest_failures
            .iter()
            .min_by_key(|kept| (kept.failure.puzzle.profile(), kept.rank()))
    }

    pub(crate) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    #[inline]
    fn record(&mut self, case: &CaseResult, outcome: &Outcome) {
        self.verdicts[outcome.verdict as usize] += 1;
        if outcome.verdict == Verdict::CompileError {
            return;
        }
        self.tried.count(case.facts);
        // The moment at which a program was killed is no time that it took.
        if outcome.verdict != Verdict::TimeLimit {
            self.timings[usize::from(case.facts.size_class)].record(case.number, outcome.nanos);
        }
        if let Some(puzzle) = case.failed
            && outcome.verdict != Verdict::Ok
        {
            self.failed.count(case.facts);
            self.offer(puzzle, outcome.verdict, case.number, || {
                Failure::new(puzzle, outcome)
            });
        }
    }

    /// Keeps the failure if it is the smallest of its kind. Most are not, so it is made only then.
    fn offer(
        &mut self,
        puzzle: &Puzzle,
        verdict: Verdict,
        case: u64,
        failure: impl FnOnce() -> Option<Failure>,
    ) {
        let kind = |kept: &SmallestFailure| (kept.failure.verdict, kept.failure.puzzle.traits());
        let kept = || failure().map(|failure| SmallestFailure { case, failure });
        match self
            .smallest_failures
            .binary_search_by_key(&(verdict, puzzle.traits()), kind)
        {
            Ok(at)
                if self.smallest_failures[at].rank()
                    <= ((puzzle.cells(), puzzle.steps()), case) => {}
            Ok(at) => drop(self.smallest_failures.splice(at..=at, kept())),
            Err(at) => drop(self.smallest_failures.splice(at..at, kept())),
        }
    }

    fn absorb(&mut self, other: &SolverStats) {
        self.is_retired |= other.is_retired;
        self.mode = self.mode.max(other.mode);
        self.distrusts_hosts |= other.distrusts_hosts;
        add(&mut self.verdicts, &other.verdicts);
        self.tried.absorb(&other.tried);
        self.failed.absorb(&other.failed);
        for (timing, other) in self.timings.iter_mut().zip(&other.timings) {
            timing.absorb(other);
        }
        for SmallestFailure { case, failure } in &other.smallest_failures {
            self.offer(&failure.puzzle, failure.verdict, *case, || {
                Some(failure.clone())
            });
        }
        if self.compile_error.is_none() {
            self.compile_error.clone_from(&other.compile_error);
        }
        for (case, reason) in &other.left_out {
            self.leave_out(*case, reason);
        }
        for note in &other.notes {
            self.note(note.clone());
        }
    }
}

impl SmallestFailure {
    fn rank(&self) -> ((usize, usize), u64) {
        (self.failure.size(), self.case)
    }
}

/// The positions of the tests that a program fails. One that keeps running out of time is not run to the end.
pub(crate) fn failed_cases(
    program: &Contestant,
    count: usize,
    test: impl Fn(usize) -> Puzzle,
) -> Result<Vec<usize>> {
    let mode = if count <= MOST_TESTS_SPAWNED {
        RunMode::Spawned
    } else {
        RunMode::Confirmed
    };
    let mut failed = failed_in(mode, program, count, &test)?;
    if mode == RunMode::Confirmed && program.passes_are_in_doubt() {
        failed = failed_in(RunMode::Spawned, program, count, &test)?;
    }
    program.stop_processes();
    Ok(failed)
}

fn failed_in(
    mode: RunMode,
    program: &Contestant,
    count: usize,
    test: impl Fn(usize) -> Puzzle,
) -> Result<Vec<usize>> {
    let contestants = slice::from_ref(program);
    let mut tally = Tally::new(contestants);
    let mut failed = Vec::new();
    let mut first = 0;
    while first < count && tally.solvers[0].is_running() {
        // The engine needs its own copy, so large boards go a few at a time.
        let mut some = Vec::new();
        let mut cells = 0;
        while first + some.len() < count && cells < CELLS_AT_ONCE {
            let puzzle = test(first + some.len());
            cells += puzzle.cells();
            some.push(puzzle);
        }
        let next = first + some.len();
        Job {
            mode,
            ..Job::new(&Cases::Listed(some.into()), contestants)
        }
        .run(|batch| {
            tally.record(batch, Patience::default(), |case, _, _| {
                failed.extend(case.failed.map(|_| first + case.number as usize));
                Ok(())
            })
        })?;
        first = next;
    }
    Ok(failed)
}
