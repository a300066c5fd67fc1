//! The pages of `check --out`: one for the whole class, and one for each program.

use maud::{Markup, html};
use pipefuzz_engine::campaign::Failure;
use pipefuzz_engine::check::{CheckResult, Conclusion, Finding, OnStrict, by_group};

use super::tables::breakable;
use super::{counterexample, document, glossary};
use crate::report::check::{self, verdict_name};
use crate::report::{svg, words};

pub(crate) fn report(results: &[CheckResult], folders: &[String]) -> String {
    let title = check::passed(results);
    let body = html! {
        h1 { (title) }
        @let groups = by_group(results);
        @if !groups.is_empty() { h2 { "The commonest mistakes" } (counterexample::key()) }
        div.cards #groups style="--least:21rem" { @for members in groups { @let cause = check::plainest(&members);
            article.card id={ "group-" (cause.group.unwrap_or_default()) } {
                h3 { (check::group_headline(&members)) }
                p { (cause.advice().map_or_else(|| cause.symptom_sentence(), String::from)) }
                (counterexample::picture_and_answers(&cause.example, "its folder"))
                details { summary { "Who" } ul { @for (member, _) in &members { li { (breakable(&member.name)) } } } }
            }
        } }
        h2 { "Submissions" }
        p.faint { "Each name leads to a page that can be handed back. pipefuzz " (env!("CARGO_PKG_VERSION")) }
        div.scroll { table #submissions {
            thead { tr { th { "program" } th { "verdict" } th { "group" } th { "wrong from" } th.text { "why" } } }
            tbody { @for (result, folder) in results.iter().zip(folders) { tr {
                th scope="row" { a href={ "./" (folder) "/feedback.html" } { (breakable(&result.name)) } }
                td .good[result.is_ok()] .bad[!result.is_ok()] data-label="verdict" { (verdict_name(result)) }
                td data-label="group" { @for group in result.causes().iter().filter_map(|cause| cause.group) { a href={ "#group-" (group) } { (group) } " " } }
                td data-label="wrong from" { @if let Some(finding) = result.finding() { (finding.narrowest_profile()) } }
                td.text data-label="why" { (check::reason(result)) }
            } } }
        } }
        (glossary::section())
    };
    document(&title, body)
}

/// It is made from one result, so it can name nobody else.
pub(crate) fn feedback(result: &CheckResult) -> String {
    let body = html! {
        h1 .good[result.is_ok()] .bad[!result.is_ok()] { (verdict_name(result)) }
        p.faint { (breakable(&result.name)) }
        @if !result.corpus.is_empty() { ul { @for (number, (_, verdict)) in (1..).zip(&result.corpus) { li { "Given puzzle " (number) ": " (verdict) } } } }
        @match &result.conclusion {
            Conclusion::Fails(finding) => (failure(finding, result)),
            Conclusion::DoesNotCompile(message) => { p { "The compiler says:" } pre { (message) } }
            _ => p { (check::summary(result)) },
        }
        @let remarks = check::remarks(result);
        @if !remarks.is_empty() { h2 { "What to look at" } ul { @for remark in remarks { li { (remark) } } } }
        @if result.finding().is_some() { (glossary::section()) }
    };
    document(&format!("{}: {}", result.name, verdict_name(result)), body)
}

fn failure(finding: &Finding, result: &CheckResult) -> Markup {
    let card = |failure: &Failure, file: &str| {
        html! { div.card {
            p { (counterexample::caption(failure)) }
            (counterexample::picture_and_answers(failure, file))
            p.faint { "To try it, give your program " code { (file) } " as its standard input." }
        } }
    };
    html! {
        @for (number, cause) in (1..).zip(&finding.causes) {
            h2 { (cause.symptom_sentence()) }
            p { strong { (cause.trigger_sentence()) } " " (cause.advice().unwrap_or_default()) }
            @if number == 1 { (counterexample::key()) }
            @let is_smallest = cause.example.puzzle == finding.failure.puzzle;
            (card(&cause.example, &if is_smallest { "counterexample.in".into() } else { format!("cause-{number}.in") }))
            @if let Some(near) = &cause.nearest_pass {
                p { "It passes this puzzle, which is nearly the same:" }
                div.failure { figure.scroll { (svg::picture(near, None, usize::MAX, html! {})) } div { pre { (near.grid()) } } }
            }
        }
        h2 { "What this means" }
        p { (check::smallness(finding, result)) }
        @if !check::is_shown(finding, &finding.failure) { (card(&finding.failure, "counterexample.in")) }
        @if !finding.reruns.are_alike() { p { "It does not give the same answer each time." } }
        @match &finding.on_strict {
            OnStrict::Passes(_) => p { (words::passes_strict(&finding.failure.puzzle)) },
            OnStrict::Fails(other) if !check::is_shown(finding, other) => {
                p { "It also fails this one. " (words::WRONG_ON_STRICT) }
                (card(other, "strict.in"))
            }
            OnStrict::Fails(_) => p { (words::ALSO_ON_STRICT) },
            OnStrict::Same => p { (words::WRONG_ON_STRICT) },
        }
    }
}
