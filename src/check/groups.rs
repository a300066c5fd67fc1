//! Sorting the causes of a class's programs into groups.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{Cause, CheckResult, Conclusion, Mistake, Symptom};

/// What the causes of a group have in common.
#[derive(PartialEq)]
enum Bond {
    /// One mistake may crash in one language and print nonsense in another.
    Mistake(Mistake),
    /// If the trigger alone does not tell the bug, a crash has its exception too.
    Trigger(BTreeSet<String>, Option<String>),
    Symptom(Symptom),
    /// Two crashes with no trigger have nothing to do with each other.
    Alone(usize),
}

#[derive(Default)]
pub(crate) struct Groups(Vec<Bond>);

impl Groups {
    /// Gives each of its causes the number of a group, counted from 1.
    pub(crate) fn place(&mut self, result: &mut CheckResult) {
        let Conclusion::Fails(finding) = &mut result.conclusion else {
            return;
        };
        for cause in &mut finding.causes {
            // Which of two terms comes first can depend on the size of the sample.
            let when = cause.when.iter().cloned().collect();
            let bond = match cause.mistake {
                Some(mistake) => Bond::Mistake(mistake),
                None if cause.is_sharp() => Bond::Trigger(when, None),
                None if cause.symptom == Symptom::Crash && cause.when.is_empty() => {
                    Bond::Alone(self.0.len())
                }
                None if cause.symptom == Symptom::Crash => {
                    Bond::Trigger(when, cause.exception.clone())
                }
                None => Bond::Symptom(cause.symptom),
            };
            let known = self.0.iter().position(|other| *other == bond);
            cause.group = Some(known.unwrap_or(self.0.len()) + 1);
            if known.is_none() {
                self.0.push(bond);
            }
        }
    }
}

/// The programs of each group, each with its cause there. The largest group comes first.
pub(crate) fn by_group(results: &[CheckResult]) -> Vec<Vec<(&CheckResult, &Cause)>> {
    let members = |number: usize| {
        let member = |result| {
            Some((
                result,
                CheckResult::causes(result)
                    .iter()
                    .find(|cause| cause.group == Some(number))?,
            ))
        };
        results.iter().filter_map(member).collect::<Vec<_>>()
    };
    let mut groups: Vec<_> = (1..)
        .map(members)
        .take_while(|members| !members.is_empty())
        .collect();
    groups.sort_by_key(|members| Reverse(members.len()));
    groups
}
