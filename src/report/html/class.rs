//! The pages of `check --out`: one for the whole class, and one for each program.

use maud::{Markup, html};
use pipefuzz_engine::check::{CheckResult, Conclusion, Finding, OnStrict, by_group};

use super::tables::breakable;
use super::{counterexample, document, glossary};
use crate::report::check::{self, verdict_name};
use crate::report::{warnings, words};

pub(crate) fn report(results: &[CheckResult], folders: &[String]) -> String {
    let title = check::passed(results);
    let body = html! {
        h1 { (title) }
        p.faint { "Each name leads to a page that can be handed back. pipefuzz " (env!("CARGO_PKG_VERSION")) }
        h2 { "Submissions" }
        div.scroll { table #submissions {
            thead { tr { th { "program" } th { "verdict" } th { "group" } th { "wrong from" } th.text { "why" } } }
            tbody { @for (result, folder) in results.iter().zip(folders) { tr {
                th scope="row" { a href={ "./" (folder) "/feedback.html" } { (breakable(&result.name)) } }
                td .good[result.is_ok()] .bad[!result.is_ok()] data-label="verdict" { (verdict_name(result)) }
                td data-label="group" { @if let Some(group) = result.group { a href={ "#group-" (group) } { (group) } } }
                td data-label="wrong from" { @if let Some(finding) = result.finding() { (finding.narrowest_profile()) } }
                td.text data-label="why" { (check::reason(result)) }
            } } }
        } }
        @let groups = by_group(results);
        @if !groups.is_empty() { h2 { "Programs that share a bug" } (counterexample::key()) }
        div.cards style="--least:26rem" { @for members in groups { @if let Some(finding) = members[0].finding() {
            article.card id={ "group-" (members[0].group.unwrap_or_default()) } {
                h3 { (check::group_headline(&members)) }
                p { "Each fails this puzzle. The answer shown is that of the first." }
                (counterexample::picture_and_answers(&finding.failure, "its folder"))
                ul { @for member in &members { li { (breakable(&member.name)) } } }
            }
        } } }
        (glossary::section())
    };
    document(&title, body)
}

/// It is made from one result, so it can name nobody else.
pub(crate) fn feedback(result: &CheckResult) -> String {
    let body = html! {
        h1 .good[result.is_ok()] .bad[!result.is_ok()] { (verdict_name(result)) }
        p.faint { (breakable(&result.name)) }
        @match &result.conclusion {
            Conclusion::Fails(finding) => (failure(finding)),
            Conclusion::DoesNotCompile(message) => { p { "The compiler says:" } pre { (message) } }
            _ => p { (check::summary(result)) },
        }
        @let remarks: Vec<String> = result.hints.iter().cloned().chain(result.warnings.iter().map(warnings::sentence)).collect();
        @if !remarks.is_empty() { h2 { "What to look at" } ul { @for remark in remarks { li { (remark) } } } }
        @if result.finding().is_some() { (glossary::section()) }
    };
    document(&format!("{}: {}", result.name, verdict_name(result)), body)
}

fn failure(finding: &Finding) -> Markup {
    html! {
        @if let Some(condition) = &finding.fails_when { p { strong { "It fails when " (condition.words) "." } } }
        h2 { @if finding.is_proved { "The smallest counterexample" } @else { "The smallest counterexample found" } }
        (counterexample::key())
        div.card {
            p { (counterexample::caption(&finding.failure)) }
            (counterexample::picture_and_answers(&finding.failure, "counterexample.in"))
        }
        p { "To try it, give your program " code { "counterexample.in" } " as its standard input. The right answer is in " code { "counterexample.out" } "." }
        @if !finding.reruns.are_alike() { p { "It does not give the same answer each time." } }
        @match &finding.on_strict {
            OnStrict::Same => p { (words::WRONG_ON_STRICT) },
            OnStrict::Passes(_) => p { (words::PASSES_STRICT) },
            OnStrict::Fails(other) => {
                h2 { "It also fails a strict puzzle" }
                div.card { p { (counterexample::caption(other)) } (counterexample::picture_and_answers(other, "strict.in")) }
            }
        }
    }
}
