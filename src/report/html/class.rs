//! The page of a whole class.

use maud::html;

use super::tables::breakable;
use super::{counterexample, document_with_script, glossary};
use crate::check::{CheckResult, by_group};
use crate::class::{Class, Member};
use crate::report::check::{self, verdict_name};

/// A submission that has a result, with the name of its folder.
pub(in crate::report) struct Row<'a> {
    pub(in crate::report) member: &'a Member,
    pub(in crate::report) result: &'a CheckResult,
    pub(in crate::report) folder: String,
}

pub(in crate::report) fn report(class: &Class, rows: &[Row]) -> String {
    let title = check::passed(&class.results);
    let left = class.members.len() - rows.len();
    let body = html! {
        h1 { (title) }
        @if left > 0 { p.bad { "The check was stopped, with " (left) " still to do. " code { "--resume" } " goes on." } }
        p.faint { (class.conditions) }
        @let groups = by_group(&class.results);
        @if !groups.is_empty() { h2 { "The commonest mistakes" } (counterexample::key()) }
        div.cards #groups style="--least:21rem" { @for members in groups { @let cause = check::plainest(&members);
            article.card id={ "group-" (cause.group.unwrap_or_default()) } {
                h3 { (check::group_headline(&members)) }
                p { (cause.advice().map_or_else(|| cause.symptom_sentence(), String::from)) }
                (counterexample::picture_and_answers(&cause.example, "its folder"))
                details { summary { "Who" } ul { @for row in rows.iter().filter(|row| members.iter().any(|(member, _)| std::ptr::eq(*member, row.result))) {
                    li { a href={ "./" (row.folder) "/feedback.html" } { (row.member.submission.student.name) } }
                } } }
            }
        } }
        h2 { "Submissions" }
        p.faint {
            "Each name leads to a page that can be handed back. Click a heading to sort. "
            a href="grades.csv" { "grades.csv" } " has one row for each student. pipefuzz " (env!("CARGO_PKG_VERSION"))
        }
        div.scroll { table #submissions .sortable {
            thead { tr { @for heading in ["student", "program", "points", "verdict", "group", "wrong from", "why"] {
                th .text[["program", "why"].contains(&heading)] { button { (heading) } }
            } } }
            tbody { @for Row { member, result, folder } in rows { tr {
                th scope="row" { a href={ "./" (folder) "/feedback.html" } { (breakable(&member.submission.student.name)) } }
                td.text data-label="program" title=(result.name) { (breakable(&member.submission.file)) }
                td data-label="points" { @if let Some(total) = class.total(member) { (total) } }
                td .good[result.is_ok()] .bad[!result.is_ok()] data-label="verdict" { (verdict_name(result)) }
                td data-label="group" { @for group in result.causes().iter().filter_map(|cause| cause.group) { a href={ "#group-" (group) } { (group) } " " } }
                td data-label="wrong from" { @if let Some(finding) = result.finding() { (finding.narrowest_profile()) } }
                td.text.why data-label="why" { (check::reason(result)) }
            } } }
        } }
        (glossary::section())
    };
    document_with_script(&title, body, Some(include_str!("sort.js")))
}
