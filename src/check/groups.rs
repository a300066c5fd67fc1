//! Sorting the causes of a class's programs into groups, each with a puzzle that most of its programs fail.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::Result;
use pipefuzz_generator::Puzzle;

use super::cause::Common;
use super::{Cause, CheckResult, Conclusion, Mistake, Symptom};
use crate::puzzles::properties::{View, terms};

pub(crate) struct Group {
    /// Counted from 1, and the largest group comes first.
    pub(crate) number: usize,
    /// The position of each program among the results, and of its cause.
    pub(crate) members: Vec<(usize, usize)>,
    /// The cause that speaks for them all.
    pub(crate) cause: Cause,
    pub(crate) example: Puzzle,
    /// How many of the members fail the example. It is more than half.
    pub(crate) failing: usize,
}

/// What the causes of a group have in common.
#[derive(PartialEq)]
enum Bond {
    /// One mistake may crash in one language and print nonsense in another.
    Mistake(Mistake),
    /// Nearly every puzzle with the trigger fails, so that alone tells the bug.
    Trigger(BTreeSet<String>),
    /// A trigger if there is one, a symptom, and the exception of a crash.
    Symptom(BTreeSet<String>, Symptom, Option<String>),
    /// Two crashes with no trigger have nothing to do with each other.
    Alone((usize, usize)),
}

fn bond(cause: &Cause, member: (usize, usize)) -> Bond {
    // Which of two terms comes first can depend on the size of the sample.
    let when = cause.when.iter().cloned().collect();
    match cause.mistake {
        Some(mistake) => Bond::Mistake(mistake),
        None if cause.is_sharp() && cause.symptom > Symptom::ExtraOutput => Bond::Trigger(when),
        None if cause.symptom == Symptom::Crash && cause.when.is_empty() => Bond::Alone(member),
        None => Bond::Symptom(when, cause.symptom, cause.exception.clone()),
    }
}

/// Also gives each cause the number of its group.
pub(crate) fn form_groups(results: &mut [CheckResult]) -> Result<Vec<Group>> {
    let mut bonded: Vec<(Bond, Vec<(usize, usize)>)> = Vec::new();
    // The other causes of a program that is in a group already, each with the cause that stands for it there.
    let mut twins = Vec::new();
    for (program, result) in results.iter().enumerate() {
        for (index, cause) in result.causes().iter().enumerate() {
            let member = (program, index);
            let bond = bond(cause, member);
            let Some((_, members)) = bonded.iter_mut().find(|(other, _)| *other == bond) else {
                bonded.push((bond, vec![member]));
                continue;
            };
            match members.iter().find(|other| other.0 == program) {
                Some(&first) => twins.push((member, first)),
                None => members.push(member),
            }
        }
    }
    let mut groups = Vec::new();
    for (_, mut members) in bonded {
        while !members.is_empty() {
            groups.push(take_group(&mut members, results)?);
        }
    }
    groups.sort_by_key(|group| Reverse(group.members.len()));
    for (number, group) in (1..).zip(&mut groups) {
        group.number = number;
        let own_twins = twins
            .iter()
            .filter(|(_, first)| group.members.contains(first))
            .map(|(twin, _)| twin);
        for &(program, index) in group.members.iter().chain(own_twins) {
            if let Conclusion::Fails(finding) = &mut results[program].conclusion {
                finding.causes[index].group = Some(number);
            }
        }
    }
    Ok(groups)
}

/// Takes all the members if one puzzle fails most of them, and else only those that the best puzzle fails.
fn take_group(members: &mut Vec<(usize, usize)>, results: &[CheckResult]) -> Result<Group> {
    let cause_of = |(program, index): (usize, usize)| &results[program].causes()[index];
    let common = Common::of(results[members[0].0].bounds)?;
    let mut failed_by: HashMap<&Puzzle, Vec<(usize, usize)>> = HashMap::new();
    for &member in members.iter() {
        let mut failed = HashSet::from([&cause_of(member).example.puzzle]);
        if let Some(finding) = results[member.0].finding()
            && members.len() > 1
            && finding.failed_puzzles.list == common.digest
        {
            failed.extend(
                finding
                    .failed_puzzles
                    .positions
                    .iter()
                    .filter_map(|&at| common.puzzles.get(at)),
            );
        }
        for puzzle in failed {
            failed_by.entry(puzzle).or_default().push(member);
        }
    }

    // A puzzle that they fail for another reason would not show this mistake.
    let showing = |puzzle: &Puzzle, failing: &[(usize, usize)]| {
        let view = View::new(puzzle);
        let shows = |member: &&(usize, usize)| {
            let cause = cause_of(**member);
            cause.example.puzzle == *puzzle || cause.when.iter().all(|id| terms::holds(id, &view))
        };
        failing.iter().filter(shows).copied().collect::<Vec<_>>()
    };
    let rank = |(puzzle, failing): &(&Puzzle, Vec<(usize, usize)>)| {
        let is_nobodys = failing
            .iter()
            .all(|&member| cause_of(member).example.puzzle != **puzzle);
        (
            Reverse(showing(puzzle, failing).len()),
            puzzle.cells(),
            is_nobodys,
            puzzle.steps(),
            puzzle.grid().to_string(),
        )
    };
    let (example, failing) = failed_by
        .into_iter()
        .min_by_key(rank)
        .expect("each member has an example");
    let shown = showing(example, &failing);
    let speaker = shown
        .iter()
        .find(|&&member| cause_of(member).example.puzzle == *example)
        .unwrap_or(&shown[0]);
    let cause = cause_of(*speaker).clone();
    let taken = if 2 * failing.len() > members.len() {
        members.clone()
    } else {
        failing.clone()
    };
    members.retain(|member| !taken.contains(member));
    Ok(Group {
        number: 0,
        members: taken,
        cause,
        example: example.clone(),
        failing: failing.len(),
    })
}
