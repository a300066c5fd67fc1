//! The page of a whole class: the grades, and then the mistakes that students share.

use maud::{Markup, html};

use super::tables::breakable;
use super::{counterexample, document_with_script, glossary};
use crate::check::{CheckResult, Group};
use crate::class::{Class, Filled, Grade, Member};
use crate::report::check::verdict_name;
use crate::report::overview;

/// A submission that has a result, with the name of its folder.
pub(in crate::report) struct Row<'a> {
    pub(in crate::report) member: &'a Member,
    pub(in crate::report) result: &'a CheckResult,
    pub(in crate::report) folder: String,
}

pub(in crate::report) fn report(class: &Class, rows: &[Row], sheet: Option<&Filled>) -> String {
    let title = overview::students_passed(class);
    let left = class.members.len() - rows.len();
    let grades = class.grades();
    let others: Vec<&Row> = rows
        .iter()
        .filter(|row| !counts(row.member, &grades))
        .collect();
    let body = html! {
        h1 { (title) }
        @if left > 0 { p.bad { "The check was stopped, with " (left) " still to do. " code { "--resume" } " goes on." } }
        @for remark in sheet.iter().flat_map(|sheet| &sheet.remarks) { p { (remark) } }
        p.faint {
            "Each name leads to a page that can be handed back. The same grades are in " a href="grades.csv" { "grades.csv" } "."
            @if !class.groups.is_empty() { " Below are " a href="#groups" { "the commonest mistakes" } "." }
        }
        div.scroll { table #students .sortable {
            thead { tr { @for heading in ["student", "points", "verdict", "group", "note"] { th .text[heading == "note"] { button { (heading) } } } } }
            tbody { @for grade in &grades { (student(class, grade, rows)) } }
        } }
        @if !class.groups.is_empty() {
            h2 #groups { "The commonest mistakes" }
            (counterexample::key())
            div.cards style="--least:21rem" { @for group in &class.groups { (group_card(class, group, rows, &grades)) } }
        }
        @if !others.is_empty() {
            h2 { "Programs that do not count" }
            p.faint { "Of a student's several programs, the best counts. These are the others." }
            ul { @for row in others { li { (link(row, &row.member.submission.student.name)) ", " (row.member.submission.file) ": " (verdict_name(row.result)) } } }
        }
        (glossary::section())
        p.faint.footer { (class.conditions) " pipefuzz " (env!("CARGO_PKG_VERSION")) }
    };
    document_with_script(&title, body, Some(include_str!("sort.js")))
}

fn counts(member: &Member, grades: &[Grade]) -> bool {
    grades.iter().any(|grade| std::ptr::eq(grade.best, member))
}

fn row_of<'a>(member: &Member, rows: &'a [Row]) -> Option<&'a Row<'a>> {
    rows.iter().find(|row| std::ptr::eq(row.member, member))
}

fn link(row: &Row, text: &str) -> Markup {
    html! { a.tap href={ "./" (row.folder) "/feedback.html" } title=(row.result.name) { (breakable(text)) } }
}

fn student(class: &Class, grade: &Grade, rows: &[Row]) -> Markup {
    let row = row_of(grade.best, rows);
    let result = class.result(grade.best);
    let is_ok = result.is_some_and(CheckResult::is_ok);
    let mut groups: Vec<usize> = result
        .iter()
        .flat_map(|result| result.causes())
        .filter_map(|cause| cause.group)
        .collect();
    groups.sort_unstable();
    groups.dedup();
    html! { tr {
        th scope="row" { @if let Some(row) = row { (link(row, grade.name)) } @else { (breakable(grade.name)) } }
        td data-label="points" { @if let Some(total) = grade.total { (total) } @else { "none" } }
        td .good[is_ok] .bad[!is_ok] data-label="verdict" { (result.map_or("", verdict_name)) }
        td data-label="group" { @for group in groups { a.tap href={ "#group-" (group) } { (group) } " " } }
        td.text.why data-label="note" { @if grade.best.submission.student.is_late == Some(true) { "Late. " } (grade.notes.join(" ")) }
    } }
}

fn group_card(class: &Class, group: &Group, rows: &[Row], grades: &[Grade]) -> Markup {
    let cause = &group.cause;
    let count = group.members.len();
    let members = group
        .members
        .iter()
        .filter_map(|&(result, _)| row_of(class.member_at(result)?, rows));
    html! { article.card id={ "group-" (group.number) } {
        h3 { (overview::group_headline(group)) }
        @if let Some(advice) = cause.advice() { p { (advice) } } @else if !cause.when.is_empty() { p { (cause.symptom_sentence()) } }
        @if count > 1 { p { (group.failing) " of the " (count) " fail this puzzle:" } }
        @if cause.example.puzzle == group.example {
            (counterexample::picture_and_answers(&cause.example, "its folder"))
        } @else {
            (counterexample::board(&group.example))
        }
        p { "Who: " @for row in members {
            (link(row, &row.member.submission.student.name))
            @if !counts(row.member, grades) { span.faint { " (" (row.member.submission.file) ", which does not count)" } }
            " "
        } }
    } }
}
