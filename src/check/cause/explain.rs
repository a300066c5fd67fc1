//! Sorting a program's failures by what they share, and making a cause of each part.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_generator::{Layout, Puzzle};

use super::sample::{FailedPuzzles, Sample};
use super::share::usual_outcomes;
use super::symptom::MISPRINTS;
use super::trigger::{Bits, MOST_PERCENT_MET, Table, Trigger, left_by};
use super::{Cause, Mistake, Symptom, crash, nearest};
use crate::campaign::{Contestant, Failure, shrink_keeping};
use crate::check::floor::ALL_UP_TO_CELLS;
use crate::check::hurry::at_full_limit;
use crate::check::sanitize::sanitizer_report;
use crate::puzzles::Bounds;

const MOST_CAUSES: usize = 5;
/// A misprint is named if it explains this share of the failures.
const PERCENT_MISPRINTED: usize = 90;
/// With no trigger for them all, a symptom is a cause of its own if it has this share of the failures.
const PERCENT_FOR_A_CAUSE: usize = 10;
/// The triggers of single symptoms take the place of wide ones if they are this many times as precise.
const SHARPER_BY_SYMPTOM: f64 = 2.0;
/// The failures that no cause has are looked into if there are this many, and at least one in the next so many.
const FEWEST_LEFT_OVER: usize = 2;
const LEFT_OVER_SHARE: usize = 400;
/// The triggers make a condition if this share of the puzzles that have one fail.
const PERCENT_FOR_A_CONDITION: usize = 97;
/// If a failure of the sample does not show in a process of its own, this many are tried.
const EXAMPLES_TRIED: usize = 3;

pub(in crate::check) struct Explanation {
    /// The commonest first. There is at least one.
    pub(in crate::check) causes: Vec<Cause>,
    /// A condition that holds both ways: for the puzzles that fail, and for no others.
    pub(in crate::check) fails_when: Option<String>,
    pub(in crate::check) failed_puzzles: FailedPuzzles,
}

/// Some failures of the sample that go together.
struct Part {
    failed: Bits,
    trigger: Option<Trigger>,
}

/// A symptom, and the exception if it is a crash.
type FailureKind = (Symptom, Option<String>);

struct Explainer<'a> {
    contestant: &'a Contestant,
    bounds: Bounds,
    sample: Sample<'a>,
    table: Table,
    misprint: Option<Symptom>,
    /// One for each failure of the sample.
    kinds: Vec<Option<FailureKind>>,
}

/// What a program's failures on the fixed puzzles show. So its causes are the same on every run.
pub(in crate::check) struct Findings<'a> {
    explainer: Explainer<'a>,
    parts: Vec<Part>,
    causes: Vec<Cause>,
}

impl<'a> Findings<'a> {
    /// `first` is a failure that the search met. It matters if the fixed puzzles show none, and it saves a wait if it
    /// is a time limit.
    pub(in crate::check) fn of(
        contestant: &'a Contestant,
        bounds: Bounds,
        first: &Failure,
    ) -> Result<Findings<'a>> {
        let mut sample = Sample::draw(contestant, bounds)?;
        let mut known: Vec<Puzzle> = sample.failed().cloned().collect();
        if known.is_empty() {
            known.push(first.puzzle.clone());
        }
        sample.add_nearby_failures(known, |_| true)?;
        let mut explainer = Explainer::new(contestant, bounds, sample);
        let mut parts = explainer.parts();
        explainer.add_parts_for_the_rest(&mut parts)?;
        let mut causes = Vec::new();
        for (index, part) in parts.iter().enumerate().take(MOST_CAUSES) {
            let others = parts[..index].iter().chain(&parts[index + 1..]);
            let others: Vec<&Trigger> = others.flat_map(|other| &other.trigger).collect();
            if let Some(example) = explainer.example(part, &others, first)? {
                causes.push(explainer.cause(example, Some(part))?);
            }
        }
        Ok(Findings {
            explainer,
            parts,
            causes,
        })
    }

    /// `found` is the smallest failure that the search met. It stands in as the cause if there is no other.
    pub(in crate::check) fn explain(self, found: Failure) -> Result<Explanation> {
        let Findings {
            mut explainer,
            parts,
            mut causes,
        } = self;
        for cause in &mut causes {
            // The example may be this very failure, as it was before the real time limit confirmed it.
            if cause.example.puzzle == found.puzzle && found.verdict == Verdict::TimeLimit {
                cause.example = found.clone();
            }
        }
        let failed = explainer.failing(|_| true);
        let triggers: Option<Vec<&Trigger>> =
            parts.iter().map(|part| part.trigger.as_ref()).collect();
        // Nothing that is said may contradict the counterexample.
        let triggers = triggers.filter(|triggers| {
            causes.len() == parts.len()
                && 100 * left_by(triggers.iter().copied(), &failed).count() <= failed.count()
                && triggers.iter().any(|trigger| trigger.holds(&found.puzzle))
        });
        if let ([cause], Some(_)) = (&mut causes[..], &triggers) {
            cause.is_only = true;
        }
        if Symptom::of(&found, None) == Symptom::Loops {
            // What never ends on a small board is not merely slow on a large one.
            for cause in &mut causes {
                if cause.symptom == Symptom::TooSlow {
                    cause.symptom = Symptom::Loops;
                }
            }
        }
        if causes.is_empty() {
            causes.push(explainer.cause(found, None)?);
        }
        let fails_when = triggers.and_then(|triggers| {
            let suspects = explainer.suspects(&parts).count();
            let mut words: Vec<String> = triggers.iter().map(|trigger| trigger.words()).collect();
            words.dedup();
            let is_exact = suspects > 0
                && 100 * explainer.sample.run.and(&failed).count()
                    >= PERCENT_FOR_A_CONDITION * suspects;
            is_exact.then(|| words.join(", or "))
        });
        Ok(Explanation {
            causes,
            fails_when,
            failed_puzzles: explainer.sample.failed_puzzles(),
        })
    }
}

impl<'a> Explainer<'a> {
    fn new(contestant: &'a Contestant, bounds: Bounds, sample: Sample<'a>) -> Explainer<'a> {
        let failures = || sample.failures.iter().flatten();
        let misprint = MISPRINTS.into_iter().find(|misprint| {
            100 * failures().filter(|failure| misprint.fits(failure)).count()
                > PERCENT_MISPRINTED * failures().count()
        });
        let mut explainer = Explainer {
            contestant,
            bounds,
            table: sample.table(),
            sample,
            misprint,
            kinds: Vec::new(),
        };
        explainer.find_kinds();
        explainer
    }

    fn find_kinds(&mut self) {
        self.kinds = self
            .sample
            .failures
            .iter()
            .map(|failure| Some(self.kind(failure.as_ref()?)))
            .collect();
    }

    fn kind(&self, failure: &Failure) -> FailureKind {
        match Symptom::of(failure, self.misprint) {
            Symptom::Crash => (
                Symptom::Crash,
                crash::exception(&failure.evidence).map(String::from),
            ),
            Symptom::TooSlow if self.sample.loops() => (Symptom::Loops, None),
            symptom => (symptom, None),
        }
    }

    fn failing(&self, is_such: impl Fn(&FailureKind) -> bool) -> Bits {
        Bits::of(
            self.kinds
                .iter()
                .map(|kind| kind.as_ref().is_some_and(&is_such)),
        )
    }

    /// The kinds of these failures with their counts, the commonest first.
    fn kinds_of(&self, failed: &Bits) -> Vec<(&FailureKind, usize)> {
        let mut counts = BTreeMap::new();
        for (index, kind) in self.kinds.iter().enumerate() {
            if let Some(kind) = kind
                && failed.has(index)
            {
                *counts.entry(kind).or_insert(0) += 1;
            }
        }
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| Reverse(count));
        counts
    }

    /// The largest first. A later part has only the failures that the triggers of the earlier ones leave.
    fn parts(&self) -> Vec<Part> {
        let failed = self.failing(|_| true);
        // One bug often has several symptoms, so those split the failures only where triggers alone say little.
        let mut found = self.by_trigger(&failed, &self.sample.run);
        let is_wide =
            100 * self.suspects(&found).count() > MOST_PERCENT_MET * self.sample.run.count();
        if found.is_empty() || is_wide {
            let split = self.by_symptom(&failed);
            if self.precision(&split, &failed)
                >= SHARPER_BY_SYMPTOM * self.precision(&found, &failed)
            {
                found = split;
            }
        }
        found.sort_by_key(|part| Reverse(part.failed.count()));
        let mut parts: Vec<Part> = Vec::new();
        for mut part in found {
            part.failed = left_by(
                parts.iter().flat_map(|earlier| &earlier.trigger),
                &part.failed,
            );
            if part.failed.count() > 0 {
                parts.push(part);
            }
        }
        parts
    }

    /// The puzzles of the sample that have one of the parts' triggers.
    fn suspects(&self, parts: &[Part]) -> Bits {
        let run = &self.sample.run;
        run.without(&left_by(parts.iter().flat_map(|part| &part.trigger), run))
    }

    /// The share of the suspects that fail. It is 0 if a part has no trigger.
    fn precision(&self, parts: &[Part], failed: &Bits) -> f64 {
        if parts.iter().any(|part| part.trigger.is_none()) {
            return 0.0;
        }
        let suspects = self.suspects(parts);
        suspects.and(failed).count() as f64 / suspects.count().max(1) as f64
    }

    fn by_symptom(&self, failed: &Bits) -> Vec<Part> {
        let mut parts: Vec<Part> = Vec::new();
        for (kind, _) in self.kinds_of(failed) {
            let earlier = || parts.iter().flat_map(|part| &part.trigger);
            let alike = left_by(earlier(), &self.failing(|other| other == kind));
            if !parts.is_empty() && 100 * alike.count() < PERCENT_FOR_A_CAUSE * failed.count() {
                continue;
            }
            let triggered = self.by_trigger(&alike, &left_by(earlier(), &self.sample.run));
            if triggered.is_empty() {
                parts.push(Part {
                    failed: alike,
                    trigger: None,
                });
            }
            parts.extend(triggered);
        }
        parts
    }

    /// The failures that the parts leave may be a rarer bug, or rare symptoms that share a trigger.
    fn add_parts_for_the_rest(&mut self, parts: &mut Vec<Part>) -> Result<()> {
        let triggers: Vec<Trigger> = parts.iter().flat_map(|part| part.trigger.clone()).collect();
        let rest_of = |failed: &Bits| {
            let mut rest = left_by(&triggers, failed);
            for part in parts.iter() {
                rest = rest.without(&part.failed);
            }
            rest
        };
        let failed = self.failing(|_| true);
        let rest = rest_of(&failed);
        if rest.count() < FEWEST_LEFT_OVER.max(failed.count() / LEFT_OVER_SHARE) {
            return Ok(());
        }
        let mut known = Vec::new();
        for (index, failure) in self.sample.failures.iter().enumerate() {
            if let Some(failure) = failure
                && rest.has(index)
            {
                known.push(failure.puzzle.clone());
            }
        }
        let has_no_trigger =
            |puzzle: &Puzzle| !triggers.iter().any(|trigger| trigger.holds(puzzle));
        self.sample.add_nearby_failures(known, has_no_trigger)?;
        self.table = self.sample.table();
        self.find_kinds();
        let rest = rest_of(&self.failing(|_| true));
        let mut more = self.by_trigger(&rest, &left_by(&triggers, &self.sample.run));
        more.sort_by_key(|part| Reverse(part.failed.count()));
        parts.extend(more);
        Ok(())
    }

    /// A failure that has several triggers goes with the one that most often makes a puzzle fail.
    fn by_trigger(&self, failed: &Bits, run: &Bits) -> Vec<Part> {
        let mut triggers = self.table.learn(failed, run);
        triggers.sort_by_key(|trigger| {
            Reverse(1000 * run.and(failed).and(&trigger.met).count() / trigger.suspects.max(1))
        });
        let mut left = failed.clone();
        let mut parts = Vec::new();
        for trigger in triggers {
            let own = left.and(&trigger.met);
            left = left.without(&own);
            if own.count() > 0 {
                parts.push(Part {
                    failed: own,
                    trigger: Some(trigger),
                });
            }
        }
        parts
    }

    /// The smallest puzzle with the part's trigger and its commonest symptom, confirmed by a spawn. Where it can, it
    /// has none of the `others`, so that mending this one bug makes the program pass it.
    fn example(
        &self,
        part: &Part,
        others: &[&Trigger],
        first: &Failure,
    ) -> Result<Option<Failure>> {
        let mut failed = left_by(others.iter().copied(), &part.failed);
        if failed.count() == 0 {
            failed = part.failed.clone();
        }
        let Some(&(usual, _)) = self.kinds_of(&failed).first() else {
            return Ok(None);
        };
        let alike = (0..self.kinds.len())
            .filter(|&index| failed.has(index) && self.kinds[index].as_ref() == Some(usual));
        let mut alike: Vec<&Failure> = alike
            .flat_map(|index| &self.sample.failures[index])
            .collect();
        // Of equal sizes, one that is flat and starts at the top left is the easiest to read.
        alike.sort_by_key(|failure| {
            (
                failure.size(),
                failure.puzzle.profile(),
                failure.puzzle.grid().rows(),
                Layout::of(failure.puzzle.grid()).m,
            )
        });
        let is_alike = |failure: &Failure| self.kind(failure).0 == usual.0;
        for warm in alike.into_iter().take(EXAMPLES_TRIED) {
            let fits = |puzzle: &Puzzle| {
                part.trigger.iter().all(|trigger| trigger.holds(puzzle))
                    && others
                        .iter()
                        .all(|other| other.holds(&warm.puzzle) || !other.holds(puzzle))
            };
            if warm.verdict == Verdict::TimeLimit {
                if is_alike(first)
                    && first.puzzle.cells() <= warm.puzzle.cells()
                    && fits(&first.puzzle)
                {
                    return Ok(Some(first.clone()));
                }
                if let Some(confirmed) = at_full_limit(self.contestant, warm)? {
                    return Ok(Some(confirmed));
                }
                continue;
            }
            let spawned = Failure::new(&warm.puzzle, &self.contestant.spawn(&warm.puzzle)?);
            let Some(spawned) = spawned.filter(is_alike) else {
                continue;
            };
            if spawned.puzzle.cells() <= ALL_UP_TO_CELLS {
                return Ok(Some(spawned));
            }
            let keep = |puzzle: &Puzzle| self.bounds.admits(puzzle) && fits(puzzle);
            return shrink_keeping(&spawned, self.sample.hurried(), &keep, &is_alike, None)
                .map(Some);
        }
        Ok(None)
    }

    /// Of the puzzles with the part's trigger, those that fail. With no trigger, of all puzzles, those that fail like `example`.
    fn share(&mut self, part: &Part, example: &Failure) -> Result<(usize, usize)> {
        let kind = self.kind(example);
        let counts = |other: &FailureKind| part.trigger.is_some() || *other == kind;
        let run = &self.sample.run;
        let suspects = part
            .trigger
            .as_ref()
            .map_or(run.clone(), |trigger| run.and(&trigger.met));
        let in_sample = (
            suspects.and(&self.failing(counts)).count(),
            suspects.count(),
        );
        let usual = usual_outcomes(&mut self.sample, self.bounds, part.trigger.as_ref())?;
        let (failed, all) = usual.map_or(in_sample, |outcomes| {
            let failures = outcomes.iter().flatten();
            let counted = failures.filter(|failure| counts(&self.kind(failure)));
            (counted.count(), outcomes.len())
        });
        // It must not say "every" if the sample has an exception.
        Ok((
            failed,
            all + usize::from(failed == all && in_sample.0 < in_sample.1),
        ))
    }

    fn mistake(&self, part: &Part, (symptom, exception): &FailureKind) -> Option<Mistake> {
        let trigger = part.trigger.as_ref()?;
        let failing = self.sample.run.and(&part.failed).count();
        Mistake::guess(
            *symptom,
            exception.as_deref(),
            &trigger.terms[0].id,
            100 * failing / trigger.suspects.max(1),
        )
    }

    fn cause(&mut self, example: Failure, part: Option<&Part>) -> Result<Cause> {
        let kind = self.kind(&example);
        let symptom = kind.0;
        let trigger = part.and_then(|part| part.trigger.as_ref());
        let share = match part {
            Some(part) => self.share(part, &example)?,
            None => (0, self.sample.run.count()),
        };
        let mut suspicion = None;
        let mut line = None;
        if let Some(program) = self.contestant.program() {
            if matches!(
                symptom,
                Symptom::Crash | Symptom::Loops | Symptom::TooMuchMemory
            ) {
                let no_return = program
                    .warnings(true)
                    .into_iter()
                    .find(|warning| warning.message.contains("non-void"));
                suspicion = no_return.and_then(|warning| warning.line).map(|line| format!("The likely cause is at line {line}, where a function can end without a `return`."));
            }
            if symptom == Symptom::Crash {
                line = crash::line(&example.evidence, &program.name, &program.other_files());
            }
            if symptom == Symptom::Crash && line.is_none() {
                line = sanitizer_report(program, [example.puzzle.clone()].into(), true)?
                    .and_then(|warning| Some((warning.line?, warning.file)));
            }
        }
        Ok(Cause {
            symptom,
            mistake: part.and_then(|part| self.mistake(part, &kind)),
            suspicion,
            when: trigger
                .iter()
                .flat_map(|trigger| &trigger.terms)
                .map(|term| term.id.clone())
                .collect(),
            when_words: trigger.map(Trigger::words).unwrap_or_default(),
            share: (share.0 as u64, share.1 as u64),
            is_only: false,
            exception: kind.1,
            line: line.as_ref().map(|(number, _)| *number),
            file: line.and_then(|(_, file)| file),
            nearest_pass: nearest::nearest_pass(
                &example,
                self.contestant,
                &self.sample,
                self.bounds,
            )?,
            example,
            group: None,
        })
    }
}
