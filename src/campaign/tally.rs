//! Everything that a campaign has counted. Its size does not grow with the number of cases.

use std::time::{Duration, Instant};

use anyhow::Result;
use pipefuzz_generator::{Puzzle, Trait};
use serde::{Deserialize, Serialize};

use super::{Contestant, Facts, Failure, Judged, Outcome, ROUTE_CLASSES, SIZE_CLASSES, Timing, Verdict};

/// Each costs seconds, so after this many a program gets no more cases.
const TIME_LIMITS_TOLERATED: u64 = 3;
/// For all of one solver's kinds of failure together.
const SHRINK_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) cases: u64,
    pub(crate) covered: Breakdown,
    pub(crate) sizes: [u64; SIZE_CLASSES.len()],
    pub(crate) routes: [u64; ROUTE_CLASSES.len()],
    pub(crate) gaps: [u64; 3],
    pub(crate) solvers: Vec<Standing>,
}

/// Counts of cases by answer and by trait.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Breakdown {
    pub(crate) answers: [u64; 7],
    pub(crate) traits: [u64; 4],
    pub(crate) no_trait: u64,
}

/// One solver's record.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Standing {
    pub(crate) name: String,
    pub(crate) verdicts: [u64; Verdict::ALL.len()],
    pub(crate) tried: Breakdown,
    pub(crate) failed: Breakdown,
    pub(crate) timings: [Timing; SIZE_CLASSES.len()],
    pub(crate) specimens: Vec<Specimen>,
    pub(crate) notes: Vec<String>,
}

/// The smallest case of one kind of failure: a verdict and a set of traits.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Specimen {
    pub(crate) case: u64,
    pub(crate) failure: Failure,
}

fn add<const N: usize>(counts: &mut [u64; N], more: &[u64; N]) {
    counts.iter_mut().zip(more).for_each(|(count, more)| *count = count.saturating_add(*more));
}

impl Tally {
    pub(crate) fn new(contestants: &[Contestant]) -> Tally {
        let standing = |contestant: &Contestant| Standing { name: contestant.name().into(), ..Standing::default() };
        Tally { solvers: contestants.iter().map(standing).collect(), ..Tally::default() }
    }

    /// Counts a case, and tells `counted` of each outcome that it counts, with the standing that includes it.
    #[inline]
    pub(crate) fn record(
        &mut self,
        case: &Judged,
        mut counted: impl FnMut(&Standing, &Outcome) -> Result<()>,
    ) -> Result<()> {
        self.cases += 1;
        self.covered.count(case.facts);
        self.sizes[usize::from(case.facts.size_class)] += 1;
        self.routes[usize::from(case.facts.route_class)] += 1;
        self.gaps[case.facts.gap as usize] += 1;
        for (standing, outcome) in self.solvers.iter_mut().zip(case.outcomes) {
            // Threads that ran ahead may have gone past the case that retired it.
            if let Some(outcome) = outcome.as_ref().filter(|_| !standing.is_retired()) {
                standing.record(case, outcome);
                counted(standing, outcome)?;
            }
        }
        Ok(())
    }

    pub(crate) fn absorb(&mut self, other: &Tally) {
        self.cases = self.cases.saturating_add(other.cases);
        self.covered.absorb(&other.covered);
        add(&mut self.sizes, &other.sizes);
        add(&mut self.routes, &other.routes);
        add(&mut self.gaps, &other.gaps);
        self.solvers.iter_mut().zip(&other.solvers).for_each(|(standing, other)| standing.absorb(other));
    }

    pub(crate) fn failures(&self) -> u64 {
        self.solvers.iter().map(Standing::failures).sum()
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

impl Standing {
    pub(crate) fn count(&self, verdict: Verdict) -> u64 {
        self.verdicts[verdict as usize]
    }

    pub(crate) fn cases(&self) -> u64 {
        self.verdicts.iter().sum()
    }

    pub(crate) fn failures(&self) -> u64 {
        self.cases() - self.count(Verdict::Ok)
    }

    #[inline]
    pub(crate) fn is_retired(&self) -> bool {
        self.count(Verdict::TimeLimit) >= TIME_LIMITS_TOLERATED
    }

    /// Whether more cases could tell anything new about it.
    pub(crate) fn is_running(&self) -> bool {
        !self.is_retired() && self.count(Verdict::CompileError) == 0
    }

    pub(crate) fn overall_timing(&self) -> Timing {
        let mut overall = Timing::default();
        self.timings.iter().for_each(|timing| overall.absorb(timing));
        overall
    }

    pub(crate) fn smallest(&self) -> Option<&Specimen> {
        self.specimens.iter().min_by_key(|specimen| specimen.rank())
    }

    pub(crate) fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Shrinks each specimen within its kind.
    pub(crate) fn shrink(&mut self, contestant: &Contestant) -> Result<()> {
        let end = Instant::now() + SHRINK_TIME;
        let mut left = self.specimens.len() as u32;
        for Specimen { failure, .. } in &mut self.specimens {
            let deadline = Instant::now() + end.saturating_duration_since(Instant::now()) / left;
            *failure = failure.shrunk(contestant, |puzzle| puzzle.traits() == failure.puzzle.traits(), deadline)?;
            left -= 1;
        }
        Ok(())
    }

    #[inline]
    fn record(&mut self, case: &Judged, outcome: &Outcome) {
        self.verdicts[outcome.verdict as usize] += 1;
        if outcome.verdict == Verdict::CompileError {
            return;
        }
        self.tried.count(case.facts);
        self.timings[usize::from(case.facts.size_class)].record(case.number, outcome.nanos);
        if let Some(puzzle) = case.failed.filter(|_| outcome.verdict != Verdict::Ok) {
            self.failed.count(case.facts);
            self.offer(puzzle, outcome.verdict, case.number, || Failure::new(puzzle, outcome));
        }
    }

    /// Keeps the failure if it is the smallest of its kind. Most are not, so it is made only then.
    fn offer(&mut self, puzzle: &Puzzle, verdict: Verdict, case: u64, failure: impl FnOnce() -> Option<Failure>) {
        let kind = |specimen: &Specimen| (specimen.failure.verdict, specimen.failure.puzzle.traits());
        let specimen = || failure().map(|failure| Specimen { case, failure });
        match self.specimens.binary_search_by_key(&(verdict, puzzle.traits()), kind) {
            Ok(at) if self.specimens[at].rank() <= ((puzzle.cells(), puzzle.steps()), case) => {}
            Ok(at) => drop(self.specimens.splice(at..=at, specimen())),
            Err(at) => drop(self.specimens.splice(at..at, specimen())),
        }
    }

    fn absorb(&mut self, other: &Standing) {
        add(&mut self.verdicts, &other.verdicts);
        self.tried.absorb(&other.tried);
        self.failed.absorb(&other.failed);
        self.timings.iter_mut().zip(&other.timings).for_each(|(timing, other)| timing.absorb(other));
        for Specimen { case, failure } in &other.specimens {
            self.offer(&failure.puzzle, failure.verdict, *case, || Some(failure.clone()));
        }
        other.notes.iter().for_each(|note| self.note(note.clone()));
    }
}

impl Specimen {
    fn rank(&self) -> ((usize, usize), u64) {
        (self.failure.size(), self.case)
    }
}
