//! From the results of programs to one grade for each student.

use std::collections::HashMap;

use pipefuzz_common::outcome::Verdict;
use pipefuzz_runner::program::WarningKind;

use super::{Class, Member, NOT_ALL_READ};
use crate::check::Conclusion;

/// What a right program earns if the task has no subtasks.
const FULL_MARKS: u32 = 100;

#[derive(Clone)]
pub(crate) struct Grade<'a> {
    /// Partners have the same submission, and each has a grade.
    pub(crate) name: &'a str,
    pub(crate) id: &'a str,
    /// The submission that counts.
    pub(crate) best: &'a Member,
    /// `None` if we could not judge something that might have earned more.
    pub(crate) total: Option<u32>,
    pub(crate) notes: Vec<String>,
}

impl Class {
    pub(crate) fn full_marks(&self) -> u32 {
        if self.subtasks.is_empty() {
            FULL_MARKS
        } else {
            self.subtasks.iter().map(|(_, points)| points).sum()
        }
    }

    /// What it earns in each subtask.
    pub(crate) fn points(&self, member: &Member) -> Vec<u32> {
        let has_passed = |at: usize| member.verdicts.get(at) == Some(&Verdict::Ok);
        self.subtasks
            .iter()
            .enumerate()
            .map(|(at, &(_, points))| if has_passed(at) { points } else { 0 })
            .collect()
    }

    /// `None` if it was not judged.
    pub(crate) fn total(&self, member: &Member) -> Option<u32> {
        match self.result(member)?.conclusion {
            Conclusion::Skipped(_) => None,
            Conclusion::NoProgram(_) if !member.submission.student.unread.is_empty() => None,
            Conclusion::Passes if self.subtasks.is_empty() => Some(FULL_MARKS),
            _ => Some(self.points(member).iter().sum()),
        }
    }

    /// In the order of each student's first submission.
    pub(crate) fn grades(&self) -> Vec<Grade<'_>> {
        let mut places = HashMap::new();
        let mut students = Vec::<Vec<&Member>>::new();
        for member in &self.members {
            let place = *places
                .entry(&member.submission.student.key)
                .or_insert(students.len());
            students.resize_with(students.len().max(place + 1), Vec::new);
            students[place].push(member);
        }
        let mut grades = Vec::new();
        for grade in students.iter().filter_map(|members| self.grade(members)) {
            grades.push(grade.clone());
            for (name, id) in &grade.best.submission.student.partners {
                grades.push(Grade {
                    name,
                    id,
                    ..grade.clone()
                });
            }
        }
        grades
    }

    /// What this one submission earns, unless what was not read or is perhaps someone else's could still change that.
    pub(crate) fn settled_total(&self, member: &Member) -> Option<u32> {
        self.grade(&[member])?.total
    }

    fn grade<'a>(&'a self, members: &[&'a Member]) -> Option<Grade<'a>> {
        let is_program = |member: &Member| {
            self.result(member)
                .is_none_or(|result| !matches!(result.conclusion, Conclusion::NoProgram(_)))
        };
        let is_ok = |member: &Member| self.result(member).is_some_and(|result| result.is_ok());
        let best = *members
            .iter()
            .rev()
            .max_by_key(|member| (is_program(member), self.total(member), is_ok(member)))?;
        let mut unjudged: Vec<String> = Vec::new();
        for member in members {
            let file = &member.submission.file;
            let student = &member.submission.student;
            unjudged.extend(
                student
                    .unread
                    .iter()
                    .map(|why| format!("{NOT_ALL_READ}: {why}.")),
            );
            match self.result(member).map(|result| &result.conclusion) {
                None => unjudged.push(
                    format!("{file} has not been checked yet. Go on with --resume.")
                        .trim()
                        .into(),
                ),
                Some(Conclusion::Skipped(why)) => {
                    unjudged.push(format!("{file} could not be judged here: {why}"))
                }
                _ => {}
            }
        }
        unjudged.sort();
        unjudged.dedup();
        let student = &best.submission.student;
        let is_settled = |total: u32| unjudged.is_empty() || total == self.full_marks();
        let total = self
            .total(best)
            .filter(|&total| is_settled(total) && student.doubt.is_none());
        let programs = members.iter().filter(|member| is_program(member)).count();
        let mut notes = unjudged;
        notes.extend(student.doubt.clone());
        if programs > 1 {
            notes.push(format!("The best of {programs} programs counts."));
        }
        if student.has_earlier_attempts {
            notes.push("The last attempt counts.".into());
        }
        notes.extend(total.and_then(|total| self.note(best, total)));
        Some(Grade {
            name: &student.name,
            id: &student.id,
            best,
            total,
            notes,
        })
    }

    /// What the points do not show.
    fn note(&self, member: &Member, total: u32) -> Option<String> {
        let result = self.result(member)?;
        let has_odd_layout = result
            .warnings
            .iter()
            .any(|warning| warning.kind == WarningKind::AnswerLayout);
        Some(match &result.conclusion {
            Conclusion::NoProgram(why) => format!("There is nothing to run: {why}."),
            Conclusion::DoesNotCompile(_) => "It does not compile.".into(),
            Conclusion::Fails(_) if total == self.full_marks() => {
                "It passes the task's tests and the fixed puzzles, but it is wrong: its page has a counterexample."
                    .into()
            }
            Conclusion::Fails(finding) => {
                let cause = &finding.causes[0];
                let only_some_judges = if finding.fails_strict() { "" } else { " A judge with only strict puzzles would accept it." };
                format!("{} {}{only_some_judges}", cause.symptom_sentence(), cause.trigger_sentence())
            }
            _ if total > 0 && has_odd_layout => "Its answer is not on one line, which DMOJ would reject.".into(),
            _ if result.thorough() == Some(false) => "It is slow, so the check was not thorough.".into(),
            _ => return None,
        })
    }
}
