//! Why a program is wrong. A cause is a symptom, a trigger, and a small puzzle that shows both.

pub(super) mod crash;
mod explain;
mod mistake;
mod nearest;
mod sample;
mod share;
mod symptom;
mod trials;
mod trigger;

pub(super) use explain::{Explanation, Findings};
pub(crate) use mistake::Mistake;
use pipefuzz_common::escape::visible;
use pipefuzz_common::units;
use pipefuzz_generator::Puzzle;
pub(super) use sample::Common;
pub(crate) use sample::FailedPuzzles;
pub(super) use symptom::CELLS_OF_A_LOOP;
pub(crate) use symptom::{PlacedAnswer, Symptom};

use crate::campaign::Failure;

#[derive(Clone)]
pub(crate) struct Cause {
    pub(crate) symptom: Symptom,
    /// The ids of the terms of its trigger, and their words, which complete "It fails when". Both may be empty.
    pub(crate) when: Vec<String>,
    pub(crate) when_words: String,
    /// Of some usual puzzles that have the trigger: how many fail, and how many there are.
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

impl Cause {
    pub(crate) fn symptom_sentence(&self) -> String {
        self.symptom
            .sentence(&self.example, &at_line(self.line, self.file.as_deref()))
    }

    pub(crate) fn trigger_sentence(&self) -> String {
        let percent = units::percent(self.share.0, self.share.1);
        let only = if self.is_only { " only" } else { "" };
        match self.share {
            (0, _) if self.when.is_empty() => {
                "This is rare: hardly any of the usual puzzles shows it.".into()
            }
            (0, _) => format!("It fails{only} when {}, and rarely then.", self.when_words),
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

#[cfg(test)]
mod tests;
