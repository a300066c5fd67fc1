//! Saying which solvers fail together.

use std::cmp::Reverse;

use pipefuzz_common::outcome::Verdict;
use pipefuzz_common::units;

use crate::campaign::Tally;

const MOST_PAIRS: usize = 5;

pub(super) fn sentences(tally: &Tally) -> Vec<String> {
    let Some(together) = &tally.together else {
        return Vec::new();
    };
    let failures = |solver: usize| tally.solvers[solver].failures();
    let name = |solver: usize| tally.solvers[solver].name.as_str();
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (solver, stats) in tally.solvers.iter().enumerate() {
        if stats.failures() == stats.count(Verdict::CompileError) {
            continue;
        }
        let is_alike = |other: usize| {
            failures(other) == stats.failures() && together.count(solver, other) == stats.failures()
        };
        match groups.iter_mut().find(|group| is_alike(group[0])) {
            Some(group) => group.push(solver),
            None => groups.push(vec![solver]),
        }
    }

    let mut sentences = Vec::new();
    let mut pairs = Vec::new();
    for (at, group) in groups.iter().enumerate() {
        if let [first @ .., last] = &group[..]
            && !first.is_empty()
        {
            let names: Vec<&str> = first.iter().map(|&solver| name(solver)).collect();
            let cases = units::counted(failures(*last), "case");
            sentences.push(format!(
                "{} and {} fail exactly the same {cases}.",
                names.join(", "),
                name(*last)
            ));
        }
        for other in &groups[at + 1..] {
            pairs.push((group[0], other[0], together.count(group[0], other[0])));
        }
    }
    pairs.retain(|&(.., both)| both > 0);
    pairs.sort_by_key(|&(one, other, both)| {
        Reverse(1000 * u128::from(both) / u128::from(failures(one).max(failures(other))))
    });
    for &(one, other, both) in pairs.iter().take(MOST_PAIRS) {
        sentences.push(format!(
            "{} and {} fail together on {}: {} of the first one's failures, and {} of the second's.",
            name(one),
            name(other),
            units::counted(both, "case"),
            units::percent(both, failures(one)),
            units::percent(both, failures(other)),
        ));
    }
    if sentences.is_empty() && groups.len() > 1 {
        sentences.push("No two solvers fail the same case.".into());
    }
    sentences
}
