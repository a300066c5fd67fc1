//! Why a program is wrong. A cause is a symptom, a trigger, and a small puzzle that shows both.

pub(super) mod crash;
mod mistake;
mod nearest;
mod sample;
mod symptom;
mod trigger;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
pub(crate) use mistake::Mistake;
use pipefuzz_common::escape::visible;
use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;
use pipefuzz_generator::{Layout, Puzzle};
use sample::Sample;
use symptom::MISPRINTS;
pub(crate) use symptom::{PlacedAnswer, Symptom};
use trigger::{Bits, Trigger};

use super::sanitize::sanitizer_report;
use crate::campaign::{Contestant, Failure, shrink_keeping};
use crate::puzzles::Bounds;

const MOST_CAUSES: usize = 3;
/// A misprint is named if it explains this share of the failures.
const PERCENT_MISPRINTED: usize = 90;
/// With no trigger for them all, a symptom is a cause of its own if it has this share of the failures.
const PERCENT_FOR_A_CAUSE: usize = 10;
/// The triggers make a condition if this share of the puzzles that have one fail.
const PERCENT_FOR_A_CONDITION: usize = 97;
/// If a failure of the sample does not show in a process of its own, this many are tried.
const EXAMPLES_TRIED: usize = 3;

#[derive(Clone)]
pub(crate) struct Cause {
    pub(crate) symptom: Symptom,
    /// The ids of the terms of its trigger, and their words, which complete "It fails when". Both may be empty.
    pub(crate) when: Vec<String>,
    pub(crate) when_words: String,
    /// Of the sample's puzzles that have the trigger: how many fail so, and how many there are.
    pub(crate) share: (u64, u64),
    /// It is the program's only cause, and the trigger holds for the failures that it was not learnt from.
    pub(crate) is_only: bool,
    pub(crate) exception: Option<String>,
    /// The line of a crash.
    pub(crate) line: Option<usize>,
    /// The file of that line, unless it is the main one.
    pub(crate) file: Option<String>,
    pub(crate) mistake: Option<Mistake>,
    /// What else may lie behind it, as a sentence.
    pub(crate) suspicion: Option<String>,
    /// It failed this in a process of its own.
    pub(crate) example: Failure,
    pub(crate) nearest_pass: Option<Puzzle>,
    /// Causes that programs share have the same number.
    pub(crate) group: Option<usize>,
}

pub(super) struct Explanation {
    /// The commonest first. There is at least one.
    pub(super) causes: Vec<Cause>,
    /// A condition that holds both ways: for the puzzles that fail, and for no others.
    pub(super) fails_when: Option<String>,
}

impl Cause {
    pub(crate) fn symptom_sentence(&self) -> String {
        self.symptom
            .sentence(&self.example, &at_line(self.line, self.file.as_deref()))
    }

    pub(crate) fn trigger_sentence(&self) -> String {
        let percent = units::percent(self.share.0, self.share.1);
        let only = if self.is_only { " only" } else { "" };
        match self.share {
            (0, _) => "This is rare: none of the usual puzzles showed it.".into(),
            (failed, all) if self.when.is_empty() && failed == all => {
                "It fails every puzzle.".into()
            }
            _ if self.when.is_empty() => format!("This happens on {percent} of the puzzles tried."),
            (failed, all) if failed == all => format!(
                "It fails{only} when {}, on every such puzzle.",
                self.when_words
            ),
            _ => format!(
                "It fails{only} when {}, on {percent} of such puzzles.",
                self.when_words
            ),
        }
    }

    /// Whether nearly every puzzle with its trigger fails, so that the trigger alone tells the bug.
    pub(crate) fn is_sharp(&self) -> bool {
        !self.when.is_empty()
            && self.symptom > Symptom::PrintsATuple
            && 10 * self.share.0 >= 9 * self.share.1
    }

    /// A guess at what to mend.
    pub(crate) fn advice(&self) -> Option<&str> {
        // After a known mistake, a function without a `return` is only where the program ends up.
        self.mistake
            .map(Mistake::advice)
            .or(self.suspicion.as_deref())
    }

    pub(crate) fn message(&self) -> String {
        let sentences = [self.symptom_sentence(), self.trigger_sentence()];
        sentences
            .into_iter()
            .chain(self.advice().map(String::from))
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// The one sentence that says most about what to change, if there is one.
    pub(super) fn hint(&self) -> Option<String> {
        let is_about_printing = self.symptom <= Symptom::ExtraOutput && self.mistake.is_none();
        self.advice()
            .map(String::from)
            .or_else(|| is_about_printing.then(|| self.symptom_sentence()))
    }
}

/// Such as " at line 7 of blocks.py", or nothing.
pub(crate) fn at_line(line: Option<usize>, file: Option<&str>) -> String {
    match (line, file) {
        (Some(line), Some(file)) => {
            format!(" at line {line} of {}", visible(file.as_bytes(), false))
        }
        (Some(line), None) => format!(" at line {line}"),
        (None, _) => String::new(),
    }
}

/// Some failures of the sample that go together.
struct FailureGroup {
    failed: Bits,
    trigger: Option<Trigger>,
}

struct Explainer<'a> {
    contestant: &'a Contestant,
    bounds: Bounds,
    sample: Sample,
    run: Bits,
    misprint: Option<Symptom>,
    /// For each failure of the sample, its symptom and its exception.
    kinds: Vec<Option<FailureKind>>,
}

type FailureKind = (Symptom, Option<String>);

fn kind(failure: &Failure, misprint: Option<Symptom>) -> FailureKind {
    let symptom = Symptom::of(failure, misprint);
    let exception = if symptom == Symptom::Crash {
        crash::exception(&failure.evidence)
    } else {
        None
    };
    (symptom, exception.map(String::from))
}

/// What a program's failures on the fixed puzzles show. So its causes are the same on every run.
pub(super) struct Findings<'a> {
    explainer: Explainer<'a>,
    parts: Vec<FailureGroup>,
    causes: Vec<Cause>,
}

impl<'a> Findings<'a> {
    pub(super) fn of(contestant: &'a Contestant, bounds: Bounds) -> Result<Findings<'a>> {
        let sample = Sample::draw(contestant, bounds)?;
        let failures = || sample.failures.iter().flatten();
        let misprint = MISPRINTS.into_iter().find(|misprint| {
            100 * failures().filter(|failure| misprint.fits(failure)).count()
                > PERCENT_MISPRINTED * failures().count()
        });
        let kinds = sample
            .failures
            .iter()
            .map(|failure| Some(kind(failure.as_ref()?, misprint)))
            .collect();
        let run = Bits::of(sample.failures.iter().map(|_| true));
        let explainer = Explainer {
            contestant,
            bounds,
            sample,
            run,
            misprint,
            kinds,
        };
        let parts = explainer.parts();
        let mut causes = Vec::new();
        for part in parts.iter().take(MOST_CAUSES) {
            if let Some(example) = explainer.example(part)? {
                causes.push(explainer.cause(example, Some(part))?);
            }
        }
        Ok(Findings {
            explainer,
            parts,
            causes,
        })
    }

    /// `found` is the failure that the search met. It stands in as the cause only if the fixed puzzles show none.
    pub(super) fn explain(self, found: Failure) -> Result<Explanation> {
        let Findings {
            explainer,
            parts,
            mut causes,
        } = self;
        let failed = explainer.failing(|_| true);
        let is_whole = causes.len() == parts.len();
        let triggers: Option<Vec<&Trigger>> =
            parts.iter().map(|part| part.trigger.as_ref()).collect();
        let triggers = triggers.filter(|triggers| {
            let missed = triggers
                .iter()
                .fold(failed.clone(), |left, trigger| left.without(&trigger.met));
            // Nothing that is said may contradict the counterexample.
            is_whole
                && 100 * missed.count() <= failed.count()
                && triggers.iter().any(|trigger| trigger.holds(&found.puzzle))
        });
        if let ([cause], Some(_)) = (&mut causes[..], &triggers) {
            cause.is_only = true;
        }
        if causes.is_empty() {
            causes.push(explainer.cause(found, None)?);
        }
        let fails_when = triggers.and_then(|triggers| {
            let unmet = triggers
                .iter()
                .fold(explainer.run.clone(), |left, trigger| {
                    left.without(&trigger.met)
                });
            let mut words: Vec<String> = triggers.iter().map(|trigger| trigger.words()).collect();
            words.dedup();
            (100 * failed.count()
                >= PERCENT_FOR_A_CONDITION * explainer.run.without(&unmet).count())
            .then(|| words.join(", or "))
        });
        Ok(Explanation { causes, fails_when })
    }
}

impl Explainer<'_> {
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

    /// One bug often has several symptoms, so the failures are split by trigger, and by symptom only where that fails.
    fn parts(&self) -> Vec<FailureGroup> {
        let failed = self.failing(|_| true);
        let mut parts = self.by_trigger(&failed);
        if parts.is_empty() {
            for (nth, (kind, count)) in self.kinds_of(&failed).into_iter().enumerate() {
                let alike = self.failing(|other| other == kind);
                match self.by_trigger(&alike) {
                    _ if nth > 0 && 100 * count < PERCENT_FOR_A_CAUSE * failed.count() => break,
                    none if none.is_empty() => parts.push(FailureGroup {
                        failed: alike,
                        trigger: None,
                    }),
                    some => parts.extend(some),
                }
            }
        }
        parts.sort_by_key(|part| Reverse(part.failed.count()));
        parts
    }

    /// A failure that has several triggers goes with the one that most often makes a puzzle fail.
    fn by_trigger(&self, failed: &Bits) -> Vec<FailureGroup> {
        let mut triggers = self.sample.common.table.learn(failed, &self.run);
        let mut left = failed.clone();
        triggers.sort_by_key(|trigger| {
            Reverse(1000 * failed.and(&trigger.met).count() / trigger.met.count().max(1))
        });
        let part = |trigger: Trigger| {
            let own = left.and(&trigger.met);
            left = left.without(&own);
            (own.count() > 0).then_some(FailureGroup {
                failed: own,
                trigger: Some(trigger),
            })
        };
        triggers.into_iter().filter_map(part).collect()
    }

    /// The smallest puzzle with the part's trigger and its commonest symptom, confirmed by a spawn.
    fn example(&self, part: &FailureGroup) -> Result<Option<Failure>> {
        let Some(&(usual, _)) = self.kinds_of(&part.failed).first() else {
            return Ok(None);
        };
        let alike = (0..self.kinds.len())
            .filter(|&index| part.failed.has(index) && self.kinds[index].as_ref() == Some(usual));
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
        let is_alike = |failure: &Failure| Symptom::of(failure, self.misprint) == usual.0;
        let keep = |puzzle: &Puzzle| {
            self.bounds.admits(puzzle)
                && part
                    .trigger
                    .as_ref()
                    .is_none_or(|trigger| trigger.holds(puzzle))
        };
        for warm in alike.into_iter().take(EXAMPLES_TRIED) {
            if let Some(spawned) =
                Failure::new(&warm.puzzle, &self.contestant.spawn(&warm.puzzle)?).filter(is_alike)
            {
                let is_final = spawned.verdict == Verdict::TimeLimit
                    || spawned.puzzle.cells() <= super::floor::ALL_UP_TO_CELLS;
                return if is_final {
                    Ok(spawned)
                } else {
                    shrink_keeping(
                        &spawned,
                        self.sample.hurried(self.contestant),
                        &keep,
                        &is_alike,
                        None,
                    )
                }
                .map(Some);
            }
        }
        Ok(None)
    }

    fn cause(&self, example: Failure, part: Option<&FailureGroup>) -> Result<Cause> {
        let (symptom, exception) = kind(&example, self.misprint);
        let trigger = part.and_then(|part| part.trigger.as_ref());
        let when: Vec<String> = trigger
            .iter()
            .flat_map(|trigger| &trigger.terms)
            .map(|term| term.id.clone())
            .collect();
        let share = (
            part.map_or(0, |part| part.failed.count()),
            trigger.map_or(&self.run, |trigger| &trigger.met).count(),
        );
        let may_lack_a_return = matches!(
            symptom,
            Symptom::Crash | Symptom::Loops | Symptom::TooMuchMemory
        );
        let program = if may_lack_a_return {
            self.contestant.program()
        } else {
            None
        };
        let no_return = program.and_then(|program| {
            program
                .warnings(true)
                .into_iter()
                .find(|warning| warning.message.contains("non-void"))
        });
        let main = when.first().map_or("", String::as_str);
        let alike = part
            .and_then(|part| Some(self.kinds_of(&part.failed).first()?.1))
            .unwrap_or(0);
        let mut line = None;
        if let Some(program) = program
            && symptom == Symptom::Crash
        {
            line = crash::line(&example.evidence, &program.name, &program.other_files());
            if line.is_none() {
                line = sanitizer_report(program, [example.puzzle.clone()].into())?
                    .and_then(|warning| Some((warning.line?, warning.file)));
            }
        }
        Ok(Cause {
            symptom,
            mistake: Mistake::guess(
                symptom,
                exception.as_deref(),
                main,
                100 * share.0 / share.1.max(1),
                100 * alike / share.0.max(1),
            ),
            suspicion: no_return.and_then(|warning| warning.line).map(|line| {
                format!("The likely cause is at line {line}, where a function can end without a `return`.")
            }),
            when,
            when_words: trigger.map(Trigger::words).unwrap_or_default(),
            share: (share.0 as u64, share.1 as u64),
            is_only: false,
            exception,
line: line.as_ref().map(|(number, _)| *number),
file: line.and_then(|(_, file)| file),
nearest_pass: nearest::nearest_pass(&example, self.contestant, &self.sample, self.bounds)?,
            example,
            group: None,
        })
    }
}

#[cfg(test)]
mod tests;
