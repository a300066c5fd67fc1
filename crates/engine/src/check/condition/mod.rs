//! Learning when a program fails, from its passes and failures.
//!
//! Half of the cases choose a condition of one or two properties. The other half, which had no say, must bear it out.

mod properties;

use pipefuzz_generator::Puzzle;
use properties::{MEASURES, View, properties};

/// On the fresh half, this share of the failures must meet the condition, and this share of those that meet it must fail.
const PERCENT_RIGHT: u64 = 97;
const FEWEST_FRESH_FAILURES: u64 = 15;
/// Two properties are taken over one only if they make less than a third of its errors, and it makes at least this many.
const ERRORS_WORTH_A_SECOND_PROPERTY: u64 = 3;

pub struct Condition {
    /// It completes "It fails when".
    pub words: String,
    /// Of the fresh cases: how many meet it, how many fail, and how many do both.
    pub meeting: u64,
    pub failing: u64,
    pub both: u64,
}

/// A bit for each case. Even cases choose the condition, and odd ones are fresh.
#[derive(Clone)]
struct Bits(Vec<u64>);

type Join = fn(u64, u64) -> u64;

const CHOOSING: u64 = 0x5555_5555_5555_5555;

impl Bits {
    fn of(values: impl Iterator<Item = bool>) -> Bits {
        let word = |bits: &[bool]| bits.iter().rev().fold(0, |word, &bit| word << 1 | u64::from(bit));
        Bits(values.collect::<Vec<_>>().chunks(64).map(word).collect())
    }

    fn with(&self, other: &Bits, join: Join) -> Bits {
        Bits(self.0.iter().zip(&other.0).map(|(&one, &other)| join(one, other)).collect())
    }

    fn count(&self, half: u64) -> u64 {
        self.0.iter().map(|word| u64::from((word & half).count_ones())).sum()
    }
}

/// Each case is a puzzle and whether the program failed it.
pub(super) fn learn(cases: &[(Puzzle, bool)]) -> Option<Condition> {
    let (failed, singles) = (Bits::of(cases.iter().map(|&(_, failed)| failed)), single_conditions(cases));
    let errors = |bits: &Bits| bits.with(&failed, |one, other| one ^ other).count(CHOOSING);
    let (mut words, mut bits) = singles.iter().min_by_key(|(_, bits)| errors(bits))?.clone();
    let single_errors = errors(&bits);
    if single_errors >= ERRORS_WORTH_A_SECOND_PROPERTY {
        let joins: [(&str, Join); 2] = [("and", |one, other| one & other), ("or", |one, other| one | other)];
        let pairs = (0..singles.len())
            .flat_map(|second| (0..second).flat_map(move |first| joins.map(|join| (first, second, join))));
        let joined =
            |&(first, second, (_, join)): &(usize, usize, (&str, _))| singles[first].1.with(&singles[second].1, join);
        let best @ (first, second, (word, _)) = pairs.min_by_key(|pair| errors(&joined(pair)))?;
        if 3 * errors(&joined(&best)) < single_errors {
            (words, bits) = (format!("{}, {word} {}", singles[first].0, singles[second].0), joined(&best));
        }
    }
    let [meeting, failing, both] =
        [&bits, &failed, &bits.with(&failed, |one, other| one & other)].map(|bits| bits.count(!CHOOSING));
    let holds_up = both >= FEWEST_FRESH_FAILURES && 100 * both >= PERCENT_RIGHT * meeting.max(failing);
    holds_up.then_some(Condition { words, meeting, failing, both })
}

fn single_conditions(cases: &[(Puzzle, bool)]) -> Vec<(String, Bits)> {
    let views: Vec<View> = cases.iter().map(|(puzzle, _)| View::new(puzzle)).collect();
    let mut singles = vec![("the input is any puzzle".to_owned(), Bits::of(views.iter().map(|_| true)))];
    for property in properties() {
        let holds: Vec<bool> = views.iter().map(&property.holds).collect();
        singles.push((property.words, Bits::of(holds.iter().copied())));
        singles.extend(property.opposite.map(|words| (words, Bits::of(holds.iter().map(|holds| !holds)))));
    }
    for measure in &MEASURES {
        let values: Vec<usize> = views.iter().map(measure.of).collect();
        let least =
            best_threshold(values.iter().zip(cases).step_by(2).map(|(&value, &(_, failed))| (value, failed)).collect());
        singles.push((
            measure.words.replace("{}", &least.to_string()),
            Bits::of(values.iter().map(|&value| value >= least)),
        ));
    }
    singles
}

/// The value from which on calling every case a failure is right most often.
fn best_threshold(mut values: Vec<(usize, bool)>) -> usize {
    values.sort_unstable();
    let mut gain = 0;
    let gains = values.chunk_by(|one, other| one.0 == other.0).rev().map(|same| {
        gain += same.iter().map(|&(_, failed)| if failed { 1 } else { -1 }).sum::<i64>();
        (gain, same[0].0)
    });
    gains.max().map_or(0, |(_, value)| value)
}

#[cfg(test)]
mod tests;
