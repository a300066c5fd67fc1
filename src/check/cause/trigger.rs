//! Learning what some failures share.
//!
//! Half of the puzzles choose the triggers. The other half, which had no say, must bear them out.

use pipefuzz_generator::Puzzle;

use crate::puzzles::properties::View;
use crate::puzzles::properties::terms::{MEASURES, Term, properties};

/// Together, the triggers must hold for this share of the failures that they were not learnt from.
const PERCENT_COVERED: usize = 99;
const FEWEST_FRESH_FAILURES: usize = 5;
/// One in this many of the failures that they are learnt from may be left out.
const STRAY_SHARE: usize = 250;
/// A trigger that most puzzles have says nothing.
const MOST_PERCENT_MET: usize = 40;
/// A second term must leave no more than this share of the puzzles that the first one lets through.
const MOST_PERCENT_LEFT: usize = 60;

/// A bit for each puzzle.
#[derive(Clone)]
pub(super) struct Bits(Vec<u64>);

/// The puzzles go to the halves two at a time, since small and large ones take turns.
const CHOOSING: u64 = 0x3333_3333_3333_3333;

impl Bits {
    pub(super) fn of(values: impl Iterator<Item = bool>) -> Bits {
        let word = |bits: &[bool]| {
            bits.iter()
                .rev()
                .fold(0, |word, &bit| word << 1 | u64::from(bit))
        };
        Bits(values.collect::<Vec<_>>().chunks(64).map(word).collect())
    }

    fn with(&self, other: &Bits, join: impl Fn(u64, u64) -> u64) -> Bits {
        Bits(
            self.0
                .iter()
                .zip(&other.0)
                .map(|(&one, &other)| join(one, other))
                .collect(),
        )
    }

    pub(super) fn and(&self, other: &Bits) -> Bits {
        self.with(other, |one, other| one & other)
    }

    pub(super) fn without(&self, other: &Bits) -> Bits {
        self.with(other, |one, other| one & !other)
    }

    fn half(&self, half: u64) -> Bits {
        Bits(self.0.iter().map(|word| word & half).collect())
    }

    pub(super) fn has(&self, index: usize) -> bool {
        self.0[index / 64] >> (index % 64) & 1 == 1
    }

    pub(super) fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn is_within(&self, other: &Bits, strays: usize) -> bool {
        let mut outside = self
            .0
            .iter()
            .zip(&other.0)
            .map(|(one, other)| (one & !other).count_ones() as usize);
        outside.try_fold(strays, usize::checked_sub).is_some()
    }
}

/// The properties and the measures of each of some puzzles.
pub(super) struct Table {
    properties: Vec<(Term, Bits)>,
    measures: Vec<Vec<usize>>,
}

/// One or two terms that must both hold, and the puzzles for which they do.
#[derive(Clone)]
pub(super) struct Trigger {
    pub(super) terms: Vec<Term>,
    pub(super) met: Bits,
}

impl Trigger {
    pub(super) fn words(&self) -> String {
        self.terms
            .iter()
            .map(|term| term.words.as_str())
            .collect::<Vec<_>>()
            .join(", and ")
    }

    pub(super) fn holds(&self, puzzle: &Puzzle) -> bool {
        let view = View::new(puzzle);
        self.terms.iter().all(|term| (term.holds)(&view))
    }
}

impl Table {
    pub(super) fn of(puzzles: &[Puzzle]) -> Table {
        let views: Vec<View> = puzzles.iter().map(View::new).collect();
        let with_bits = |term: Term| {
            let bits = Bits::of(views.iter().map(&*term.holds));
            (term, bits)
        };
        let measures = MEASURES
            .iter()
            .map(|measure| views.iter().map(measure.of).collect())
            .collect();
        Table {
            properties: properties().into_iter().map(with_bits).collect(),
            measures,
        }
    }

    /// Up to three triggers, of which each failure has one. There are none if the failures share nothing that we know.
    /// `run` are the puzzles that the program was given.
    pub(super) fn learn(&self, failed: &Bits, run: &Bits) -> Vec<Trigger> {
        let choosing = failed.half(CHOOSING);
        let fresh = failed.half(!CHOOSING);
        let single = |(term, met): (Term, Bits)| Trigger {
            terms: vec![term],
            met: met.and(run),
        };
        let all = self
            .properties
            .iter()
            .cloned()
            .chain(self.thresholds(&choosing, run))
            .map(single);
        let terms: Vec<Trigger> = all
            .filter(|term| choosing.and(&term.met).count() > 0)
            .collect();
        let left = |failures: &Bits, triggers: &[Trigger]| {
            triggers
                .iter()
                .fold(failures.clone(), |left, trigger| left.without(&trigger.met))
        };
        let is_telling = |trigger: &Trigger| {
            trigger.terms[0].is_usual || 100 * trigger.met.count() <= MOST_PERCENT_MET * run.count()
        };
        let met = |triggers: &[Trigger]| run.count() - left(run, triggers).count();
        let is_borne_out = |triggers: &[Trigger]| {
            fresh.count() >= FEWEST_FRESH_FAILURES
                && 100 * left(&fresh, triggers).count() <= (100 - PERCENT_COVERED) * fresh.count()
                && triggers.iter().all(is_telling)
        };
        let narrowed = |mains: Vec<Trigger>| {
            let own =
                |index: usize| left(&choosing, &[&mains[..index], &mains[index + 1..]].concat());
            let narrow: Vec<Trigger> = mains
                .iter()
                .enumerate()
                .map(|(index, main)| narrowed(main, &own(index), &terms))
                .collect();
            // A second term is dropped if it loses even one failure that the first ones had.
            let loses_none = left(failed, &narrow).count() == left(failed, &mains).count();
            Some(if loses_none { narrow } else { mains }).filter(|triggers| is_borne_out(triggers))
        };
        // The usual situations come first, since a student knows what they mean and a class shares them.
        let usual: Vec<Trigger> = terms
            .iter()
            .filter(|trigger| trigger.terms[0].is_usual)
            .cloned()
            .collect();
        let telling: Vec<Trigger> = terms
            .iter()
            .filter(|trigger| is_telling(trigger))
            .cloned()
            .collect();
        let best = |choices: &[&[Trigger]]| {
            narrowest_cover(choices, &choosing, choosing.count() / STRAY_SHARE).and_then(narrowed)
        };
        let by_usual = (1..=3).find_map(|count| best(&[&usual[..]; 3][..count]));
        by_usual.unwrap_or_else(|| {
            // A second trigger must halve the puzzles that are suspect.
            let others = [best(&[&terms]), best(&[&telling, &telling])]
                .into_iter()
                .flatten();
            others
                .reduce(|one, two| if 2 * met(&two) < met(&one) { two } else { one })
                .or_else(|| best(&[&usual, &usual, &telling]))
                .unwrap_or_default()
        })
    }

    /// For each measure, the least value among the failures, and the value from which on most puzzles fail.
    fn thresholds(&self, failed: &Bits, run: &Bits) -> Vec<(Term, Bits)> {
        let mut terms = Vec::new();
        for (measure, values) in MEASURES.iter().zip(&self.measures) {
            let choosing = run.half(CHOOSING);
            let known =
                (0..values.len().min(64 * choosing.0.len())).filter(|&index| choosing.has(index));
            let mut known: Vec<(usize, bool)> = known
                .map(|index| (values[index], failed.has(index)))
                .collect();
            known.sort_unstable();
            let mut gain = 0;
            let gains = known
                .chunk_by(|one, other| one.0 == other.0)
                .rev()
                .map(|same| {
                    gain += same
                        .iter()
                        .map(|&(_, failed)| if failed { 1 } else { -1 })
                        .sum::<i64>();
                    (gain, same[0].0)
                });
            let sharpest = gains
                .max()
                .filter(|&(gain, _)| gain > 0)
                .map(|(_, value)| value);
            for least in known
                .iter()
                .find(|&&(_, failed)| failed)
                .map(|&(value, _)| value)
                .into_iter()
                .chain(sharpest)
            {
                // Any limit above the last value that passed fits as well, and the lowest errs on the safe side.
                let below = known
                    .iter()
                    .map(|&(value, _)| value)
                    .filter(|&value| value < least)
                    .max();
                let least = below.map_or(least, |below| below + 1);
                terms.push((
                    measure.at_least(least),
                    Bits::of(values.iter().map(|&value| value >= least)),
                ));
            }
        }
        terms
    }
}

/// A term from each list, such that they hold for all the failures but some strays, and for the fewest puzzles.
fn narrowest_cover(choices: &[&[Trigger]], failures: &Bits, strays: usize) -> Option<Vec<Trigger>> {
    let (first, others) = choices.split_first()?;
    if others.is_empty() {
        let covering = first
            .iter()
            .filter(|term| failures.is_within(&term.met, strays));
        return covering
            .min_by_key(|term| term.met.count())
            .map(|term| vec![term.clone()]);
    }
    let starting_with = |term: &Trigger| {
        let rest = Some(failures.without(&term.met))
            .filter(|rest| (strays + 1..failures.count() - strays).contains(&rest.count()))?;
        Some([vec![term.clone()], narrowest_cover(others, &rest, strays)?].concat())
    };
    first
        .iter()
        .filter_map(starting_with)
        .min_by_key(|cover| cover.iter().map(|term| term.met.count()).sum::<usize>())
}

/// Adds the term that all these failures have too and that rules out the most, if that is much.
fn narrowed(main: &Trigger, failures: &Bits, terms: &[Trigger]) -> Trigger {
    let shared = terms.iter().filter(|term| {
        failures.count() >= 2 * FEWEST_FRESH_FAILURES && failures.is_within(&term.met, 0)
    });
    let both = shared.map(|term| Trigger {
        terms: [&main.terms[..], &term.terms].concat(),
        met: main.met.and(&term.met),
    });
    let best = both.min_by_key(|both| both.met.count());
    best.filter(|both| 100 * both.met.count() <= MOST_PERCENT_LEFT * main.met.count())
        .unwrap_or_else(|| main.clone())
}
