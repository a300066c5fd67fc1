//! Learning what some failures share.
//!
//! Half of the puzzles choose the triggers. The other half, which had no say, must bear them out.

use pipefuzz_generator::Puzzle;

use crate::puzzles::properties::View;
use crate::puzzles::properties::terms::{MEASURES, Term, trigger_terms};

/// Together, the triggers must hold for this share of the failures that they were not learnt from.
const PERCENT_COVERED: usize = 99;
const FEWEST_FRESH_FAILURES: usize = 5;
/// One in this many of the failures that they are learnt from may be left out.
const STRAY_SHARE: usize = 250;
/// A trigger that more puzzles have says little, and is taken only if no other fits.
pub(super) const MOST_PERCENT_MET: usize = 40;
/// Triggers that together hold for more than this say nothing.
const MOST_PERCENT_MET_IN_ALL: usize = 80;
/// A second term must leave no more than this share of the puzzles that the first one lets through.
const MOST_PERCENT_LEFT: usize = 60;

/// A bit for each puzzle. Those past its end are not set.
#[derive(Clone, Default)]
pub(super) struct Bits(Vec<u64>);

/// The puzzles go to the halves two at a time, since small and large ones take turns.
const CHOOSING: u64 = 0x3333_3333_3333_3333;

impl Bits {
    pub(super) fn of(values: impl Iterator<Item = bool>) -> Bits {
        let mut words = Vec::new();
        for (index, value) in values.enumerate() {
            if index % 64 == 0 {
                words.push(0);
            }
            words[index / 64] |= u64::from(value) << (index % 64);
        }
        Bits(words)
    }

    fn word(&self, at: usize) -> u64 {
        self.0.get(at).copied().unwrap_or(0)
    }

    fn with(&self, other: &Bits, join: impl Fn(u64, u64) -> u64) -> Bits {
        Bits(
            (0..self.0.len())
                .map(|at| join(self.0[at], other.word(at)))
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
        self.word(index / 64) >> (index % 64) & 1 == 1
    }

    pub(super) fn count(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    fn is_within(&self, other: &Bits, strays: usize) -> bool {
        let mut outside =
            (0..self.0.len()).map(|at| (self.0[at] & !other.word(at)).count_ones() as usize);
        outside.try_fold(strays, usize::checked_sub).is_some()
    }
}

/// The properties and the measures of each of some puzzles.
#[derive(Clone)]
pub(super) struct Table {
    length: usize,
    properties: Vec<(Term, Bits)>,
    measures: Vec<Vec<usize>>,
}

/// One or two terms that must both hold.
#[derive(Clone)]
pub(super) struct Trigger {
    pub(super) terms: Vec<Term>,
    /// The puzzles of the table for which they do.
    pub(super) met: Bits,
    /// How many of those the program was given.
    pub(super) suspects: usize,
}

impl Trigger {
    fn new(terms: Vec<Term>, met: Bits, run: &Bits) -> Trigger {
        Trigger {
            terms,
            suspects: run.and(&met).count(),
            met,
        }
    }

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

/// The puzzles that have none of the triggers.
pub(super) fn left_by<'a>(triggers: impl IntoIterator<Item = &'a Trigger>, puzzles: &Bits) -> Bits {
    triggers
        .into_iter()
        .fold(puzzles.clone(), |left, trigger| left.without(&trigger.met))
}

impl Table {
    pub(super) fn of(puzzles: &[Puzzle]) -> Table {
        let views: Vec<View> = puzzles.iter().map(View::new).collect();
        let with_bits = |term: Term| {
            let bits = Bits::of(views.iter().map(&*term.holds));
            (term, bits)
        };
        Table {
            length: puzzles.len(),
            properties: trigger_terms().into_iter().map(with_bits).collect(),
            measures: MEASURES
                .iter()
                .map(|measure| views.iter().map(measure.of).collect())
                .collect(),
        }
    }

    pub(super) fn followed_by(&self, more: &Table) -> Table {
        let mut table = self.clone();
        if more.length == 0 {
            return table;
        }
        for ((_, bits), (_, added)) in table.properties.iter_mut().zip(&more.properties) {
            let first = (0..self.length).map(|at| bits.has(at));
            *bits = Bits::of(first.chain((0..more.length).map(|at| added.has(at))));
        }
        for (values, added) in table.measures.iter_mut().zip(&more.measures) {
            values.extend(added);
        }
        table.length += more.length;
        table
    }

    /// Up to three triggers, of which each failure has one. There are none if the failures share nothing that we know.
    /// `run` are the puzzles that the program was given blindly, by which a trigger is narrow or wide.
    pub(super) fn learn(&self, failed: &Bits, run: &Bits) -> Vec<Trigger> {
        let choosing = failed.half(CHOOSING);
        let fresh = failed.half(!CHOOSING);
        let mut terms = Vec::new();
        for (term, met) in self
            .properties
            .iter()
            .cloned()
            .chain(self.thresholds(&choosing, run))
        {
            if choosing.and(&met).count() > 0 {
                terms.push(Trigger::new(vec![term], met, run));
            }
        }
        let given = run.count();
        let is_telling = |trigger: &Trigger| {
            trigger.terms[0].is_usual || 100 * trigger.suspects <= MOST_PERCENT_MET * given
        };
        let met = |triggers: &[Trigger]| given - left_by(triggers, run).count();
        let is_borne_out = |triggers: &[Trigger]| {
            fresh.count() >= FEWEST_FRESH_FAILURES
                && 100 * left_by(triggers, &fresh).count()
                    <= (100 - PERCENT_COVERED) * fresh.count()
        };
        let narrowed = |mains: Vec<Trigger>| {
            let mut narrow = Vec::new();
            for (index, main) in mains.iter().enumerate() {
                let own = left_by(mains[..index].iter().chain(&mains[index + 1..]), &choosing);
                narrow.push(narrowed(main, &own, &terms, run));
            }
            // A second term is dropped if it loses even one failure that the first ones had.
            let loses_none = left_by(&narrow, failed).count() == left_by(&mains, failed).count();
            if loses_none { narrow } else { mains }
        };
        let cover = |choices: &[&[Trigger]]| {
            let triggers = narrowed(narrowest_cover(
                choices,
                &choosing,
                choosing.count() / STRAY_SHARE,
            )?);
            is_borne_out(&triggers).then_some(triggers)
        };
        let telling_cover = |choices: &[&[Trigger]]| {
            cover(choices).filter(|triggers| triggers.iter().all(is_telling))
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
        if let Some(triggers) = (1..=3).find_map(|count| telling_cover(&[&usual[..]; 3][..count])) {
            return triggers;
        }
        // A second trigger must halve the puzzles that are suspect.
        let one_or_two = [
            telling_cover(&[&terms]),
            telling_cover(&[&telling, &telling]),
        ];
        let best = one_or_two
            .into_iter()
            .flatten()
            .reduce(|one, two| if 2 * met(&two) < met(&one) { two } else { one });
        if let Some(triggers) = best.or_else(|| telling_cover(&[&usual, &usual, &telling])) {
            return triggers;
        }
        let wide = [cover(&[&terms]), cover(&[&terms, &telling])];
        wide.into_iter()
            .flatten()
            .find(|triggers| 100 * met(triggers) <= MOST_PERCENT_MET_IN_ALL * given)
            .unwrap_or_default()
    }

    /// For each measure, the least value among the failures, and the value from which on most puzzles fail.
    fn thresholds(&self, failed: &Bits, run: &Bits) -> Vec<(Term, Bits)> {
        let choosing = run.half(CHOOSING);
        let mut terms = Vec::new();
        for (measure, values) in MEASURES.iter().zip(&self.measures) {
            let known = (0..self.length).filter(|&index| choosing.has(index) || failed.has(index));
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
            let lowest = known
                .iter()
                .find(|&&(_, failed)| failed)
                .map(|&(value, _)| value);
            for least in lowest.into_iter().chain(sharpest) {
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
            .min_by_key(|term| term.suspects)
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
        .min_by_key(|cover| cover.iter().map(|term| term.suspects).sum::<usize>())
}

/// Adds the term that all these failures have too and that rules out the most, if that is much.
fn narrowed(main: &Trigger, failures: &Bits, terms: &[Trigger], run: &Bits) -> Trigger {
    let shared = terms.iter().filter(|term| {
        failures.count() >= 2 * FEWEST_FRESH_FAILURES && failures.is_within(&term.met, 0)
    });
    let both = shared.map(|term| {
        Trigger::new(
            [&main.terms[..], &term.terms].concat(),
            main.met.and(&term.met),
            run,
        )
    });
    let best = both.min_by_key(|both| both.suspects);
    best.filter(|both| {
        100 * both.suspects <= MOST_PERCENT_LEFT * main.suspects && both.suspects < main.suspects
    })
    .unwrap_or_else(|| main.clone())
}
